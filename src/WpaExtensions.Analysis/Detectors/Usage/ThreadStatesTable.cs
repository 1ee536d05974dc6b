using WpaExtensions.Analysis.Facts;
using static WpaExtensions.Tables.ColumnType;

namespace WpaExtensions.Analysis.Detectors.Usage;

internal static class ThreadStatesTable
{
    public static TableDefinition<Row> Definition { get; } =
        new TableDefinition<Row>(
            "thread-states", "83ce48e9-cf7e-4a01-afdc-c93d104f6400", "Thread States", "A thread, and how it spent its time.")
            .AddThread(row => row.Thread)
            .Add("running_ns", "6903e4af-d23c-43c6-837e-6467abf4aa5c", "Running", Duration, "On a CPU.", row => row.Totals.RunningNs)
            .Add("ready_ns", "88f35110-5da1-4be5-bfe2-0e2138e2b8c5", "Ready", Duration, "Able to run, but without a CPU.",
                row => row.Trace.ReadyCell(row.Totals))
            .Add("waiting_ns", "570158c4-429a-43d0-98fe-c9c4c9625fd3", "Waiting", Duration, "Blocked.", row => row.Totals.WaitingNs)
            .Add("unknown_ns", "55cce0c9-1387-4108-81e7-f024d2afd593", "Unknown", Duration,
                "No event shows what it did, as for a thread that never ran.", row => row.Totals.UnknownNs)
            .AddInterval(
                row => row.Range,
                CommonColumns.Duration with { Help = "Its life within the recorded and chosen time: the sum of the four." })
            .Add(Ranked("By time running", "running_ns"))
            .Add(Ranked("By time ready", "ready_ns"));

    public static Table Compute(TraceView view)
    {
        Trace trace = view.Trace;
        var activities = new ThreadActivities(trace);
        TimeRange watched = trace.CpuRecorded().Clip(view.Options.Range);
        IEnumerable<Row> rows = view.UntilCancelled(trace.ThreadsById).Where(thread => !thread.IsIdle && view.Includes(thread.Process))
            .Select(thread => (Thread: thread, Range: LifeOf(thread).Clip(watched))).Where(life => !life.Range.IsEmpty)
            .Select(life => new Row(trace, life.Thread, life.Range, activities.TotalsIn(life.Thread, life.Range)));
        IEnumerable<string> readyNote = !trace.Scheduler.HasContextSwitches ? [] : Requirement.ReadyEvents.NoteFor(trace)
            .Select(note => $"Ready is only the time after being preempted. After a wait it counts as waiting. {note}");
        return Definition.Create([.. rows.OrderByDescending(row => row.Totals.RunningNs)], UsageColumns.NoteOnCpu(trace).Concat(readyNote));
    }

    // A thread logs its own end, and so runs a little longer.
    private static TimeRange LifeOf(TraceThread thread) => new(
        thread.StartNs ?? TimeRange.All.StartNs,
        Math.Max(thread.EndNs ?? TimeRange.All.EndNs, thread.Timeline.Slices is [.., var last] ? last.EndNs : TimeRange.All.StartNs));

    private static Preset Ranked(string name, string key) => new(name)
    {
        GroupBy = ["process", "tid"],
        Show = ["thread_name", "running_ns", "ready_ns", "waiting_ns", "unknown_ns"],
        Graph = ["start_ns", "end_ns"],
        SortDescending = key,
    };

    internal sealed record Row(Trace Trace, TraceThread Thread, TimeRange Range, ActivityTotals Totals);
}
