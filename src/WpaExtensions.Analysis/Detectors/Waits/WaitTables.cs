using WpaExtensions.Analysis.Causes;
using WpaExtensions.Analysis.Facts;
using WpaExtensions.Analysis.Paths;
using WpaExtensions.Analysis.Subjects;
using static WpaExtensions.Tables.ColumnType;

namespace WpaExtensions.Analysis.Detectors.Waits;

internal sealed class WaitTables(TraceView view, HangList hangs, ReadyingChains chains, LockStarvation starvation, LockStarvationRule rule)
{
    private static readonly Column Reason =
        new("reason", "6f8d97fe-78f3-49b7-948f-1d40e8f2d56d", "Reason", Text, "The kernel's wait reason.");
    private static readonly Column WakerStack =
        new("waker_stack", "f0bc6b24-4dd3-4b43-8665-9a6649f60924", "Waker Stack", Stack, "Where the waker was when it did so.");

    private static readonly TableDefinition<Row<ThreadWait>> Waits =
        new TableDefinition<Row<ThreadWait>>("waits", "a44b8562-e44b-428b-820f-c79ad959b34f", "Waits", "One wait of a thread.")
            .AddThread(row => row.Item.Thread)
            .AddInterval(row => new TimeRange(row.Item.StartNs, row.Item.RunNs))
            .Add("wait_ns", "f841c01e-c858-4944-a99b-a50c673266ef", "Wait", Duration, "From blocking to being woken.",
                row => row.Item.WaitNs)
            .Add("ready_ns", "ba900b35-62db-4ea7-b259-97a82be76c6a", "Ready", Duration,
                "From being woken to running. Unknown without a ReadyThread event.",
                row => row.Item is { Source: WakeSource.Thread or WakeSource.Dpc, CrossesHole: false } ? row.Item.ReadyNs : Cell.Unknown)
            .Add(Reason, row => WaitKinds.Name(row.Item.Reason))
            .Add(CommonColumns.Stack, row => row.View.StackCell(row.Item.Stack))
            .Add("woken_by", "a6fcb4f2-ee00-4d59-b3f2-e444ce0472bf", "Woken By", Text, "Thread, dpc, never or not-recorded.",
                row => row.Item.Source.ToKeyword())
            .AddWaker(row => row.Item.Waker)
            .Add(WakerStack, row => row.View.StackCell(row.Item.WakerStack))
            .Add(SubjectColumns.Basis with { Help = "Inferred if context switches were lost, so that it may be several waits." },
                row => (row.Item.CrossesHole ? Basis.Inferred : Basis.Measured).ToKeyword())
            .Add(new Preset("By thread and waker")
            {
                GroupBy = ["process", "tid", "reason", "waker_process", "waker_tid"],
                Show = ["wait_ns", "ready_ns", "in_view_ns"],
                Graph = ["start_ns", "end_ns"],
                SortDescending = "wait_ns",
            })
            .Add(new Preset("By stack and waker's stack")
            {
                GroupBy = ["process", "tid", "stack", "waker_process", "waker_stack"],
                Show = ["wait_ns", "ready_ns", "in_view_ns"],
                Graph = ["start_ns", "end_ns"],
                SortDescending = "in_view_ns",
            });

    private static readonly TableDefinition<Row<ChainLink>> Chains =
        new TableDefinition<Row<ChainLink>>(
            "readying-chains", "49b8d6b9-df3c-40d2-8f85-81152949ceed", "Readying Chains", "A link in the chain of wakers of a long wait.")
            .Add("chain", "0de96af4-5c46-41cc-bff7-c096973fede0", "Chain", Id, "The chain's number: waits in hangs first, then by length.",
                row => row.Item.Chain)
            .Add("depth", "6c1564a3-f309-43c4-8040-98516a95dcd6", "Depth", Id, "0 is the thread that waited, 1 its waker, and so on.",
                row => row.Item.Depth)
            .AddThread(row => row.Item.Thread)
            .AddInterval(row => row.Item.Range)
            .Add("state", "e38c4b1f-f79d-4ab1-b950-4a6ced272597", "State", Text, "Waiting for the next link, or what ends the chain.",
                row => row.Item.State.ToKeyword())
            .Add(Reason, row => row.Item.Wait is { } wait ? WaitKinds.Name(wait.Reason) : null)
            .Add("detail", "7d3cc0eb-b43b-4ae6-917e-b0cab91b0544", "Detail", Text, "The disk request, or why the chain stops here.",
                row => row.Item.Detail)
            .Add(SubjectColumns.Basis, row => row.Item.Basis.ToKeyword())
            .Add(CommonColumns.Stack, row => row.View.StackCell(row.Item.Stack))
            .Add(new Preset("By chain")
            {
                GroupBy = ["chain", "depth"],
                Show = ["process", "tid", "thread_name", "state", "reason", "duration_ns", "detail", "basis"],
                Graph = ["start_ns", "end_ns"],
            });

    private static readonly TableDefinition<Row<StarvationEpisode>> Starvation =
        new TableDefinition<Row<StarvationEpisode>>(
            "lock-starvation", "ab0e340e-f407-470b-aeb1-b9fb5d5a7aae", "Lock Starvation", "Many short waits for one lock.")
            .AddThread(row => row.Item.Thread)
            .AddInterval(row => row.Item.Range)
            .Add("wakes", "8e234a49-1a5a-47f0-b179-92a1911e35a1", "Wakes", Count, "How often the thread was woken.", row => row.Item.Wakes)
            .Add("running_ns", "95e03120-1e0e-400a-a726-9af8655ff3bb", "Running", Duration, "The time that it ran between the waits.",
                row => row.Item.RunningNs)
            .Add(Reason, row => WaitKinds.Name(row.Item.Reason))
            .Add(CommonColumns.Stack, row => row.View.StackCell(row.Item.Stack))
            .AddWaker(row => row.Item.Waker)
            .Add(WakerStack, row => row.View.StackCell(row.Item.WakerStack))
            .Add(SubjectColumns.Basis, row => row.Item.Basis.ToKeyword())
            .Add(new Preset("By thread")
            {
                GroupBy = ["process", "tid"],
                Show = ["thread_name", "duration_ns", "wakes", "running_ns", "reason", "waker_process", "waker_tid"],
                Graph = ["start_ns", "end_ns"],
                SortDescending = "duration_ns",
            });

    public static Investigation<WaitTables> Investigation { get; } = new(
        [
            new(Waits, self => self.ComputeWaits(), "No thread waited.", Requirement.ContextSwitches) { Reads = TraceParts.Switches },
            new(Chains, self => self.ComputeChains(),
                "No wait was part of a hang, or long and not idle.", Requirement.ContextSwitches),
            new(Starvation, self => self.ComputeStarvation(),
                "No thread was starved of a lock.", Requirement.ContextSwitches, Requirement.WaitReasons),
        ],
        [
            new(StarvationDetector.Kind, self => self.Detect(), LockStarvationRule.Advice,
                Requirement.ContextSwitches, Requirement.WaitReasons),
        ]);

    private Table Create<T>(TableDefinition<Row<T>> table, IReadOnlyList<T> items) =>
        table.Create(view.Rows(items), Requirement.ReadyEvents.NoteFor(view.Trace));

    private IEnumerable<Finding> Detect() => new StarvationDetector(starvation, rule).Detect();

    private Table ComputeStarvation() => Create(Starvation, starvation.Episodes);

    private Table ComputeChains() =>
        Create(Chains, chains.FollowAll([.. hangs.All.SelectMany(hang => hang.Thread.Timeline.WaitsIn(hang.Range))]));

    private Table ComputeWaits()
    {
        IReadOnlyList<TraceThread> threads = view.Trace.Threads;
        int count = 0, most = threads.Sum(thread => thread.Timeline.Slices.Count + 1);
        (long[] starts, (int Thread, int Index)[] places) = (new long[most], new (int, int)[most]);
        foreach (TraceThread thread in view.UntilCancelled(view.Trace.ThreadsById))
        {
            for (int index = 0; index <= thread.Timeline.Slices.Count; index++)
            {
                if (thread.Timeline.WaitBefore(index) is { StartNs: var startNs })
                {
                    (starts[count], places[count++]) = (startNs, (thread.Index, index));
                }
            }
        }

        int[] order = StableOrder.Of(starts.AsSpan(0, count));
        return Waits.Create(new ProjectedList<Row<ThreadWait>>(count, RowAt), Requirement.ReadyEvents.NoteFor(view.Trace));

        Row<ThreadWait> RowAt(int row) =>
            new(view, threads[places[order[row]].Thread].Timeline.WaitBefore(places[order[row]].Index)!.Value);
    }
}
