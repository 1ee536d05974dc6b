using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Paths;

internal enum LinkState
{
    /// <summary>Waiting for the next link's thread. Every other state ends the chain.</summary>
    Waiting,
    Running,
    Ready,
    Disk,
    Network,
    Gc,
    ThreadPool,
    Timer,
    Dpc,
    Unfinished,
    Unknown,
}

/// <param name="Range">Clipped to the link before it.</param>
/// <param name="Wait">Null if the thread was not waiting.</param>
internal sealed record ChainLink(TraceThread Thread, TimeRange Range, LinkState State, ThreadWait? Wait, StackRef Stack, Basis Basis)
{
    public int Chain { get; init; }

    public int Depth { get; init; }

    public string? Detail { get; init; }
}

/// <summary>The short form of a wait's critical path: the one line of threads that leads to its largest part.</summary>
internal sealed class ReadyingChains(TraceView view, CriticalPath paths, WaitKinds kinds)
{
    private const long LongWaitNs = 100_000_000;

    // Each wait in a chain of N starts a chain of its own. Past this depth they refer to the first, or there would be N² rows.
    private const int RepeatedDepth = 16;

    private readonly Dictionary<(TraceThread, int), int> _chainByWait = [];

    /// <summary>Chains are numbered from 1: the waits of hangs first, and the longest first.</summary>
    public List<ChainLink> FollowAll(HashSet<ThreadWait> inHangs)
    {
        HashSet<(TraceThread, int)> hung = [.. inHangs.Select(wait => (wait.Thread, wait.Index))];
        IEnumerable<ThreadWait> longWaits = view.UntilCancelled(view.Trace.Threads)
            .SelectMany(thread => thread.Timeline.WaitsOfAtLeast(LongWaitNs))
            .Where(wait => wait.Index > 0 && !hung.Contains((wait.Thread, wait.Index)) && !IsIdle(kinds.Of(wait)));
        var links = new List<ChainLink>();
        int number = 1;
        foreach (ThreadWait wait in LongestFirst(inHangs).Concat(LongestFirst(WithLeads(longWaits))))
        {
            WaitKind kind = hung.Contains((wait.Thread, wait.Index)) ? WaitKind.Lock : kinds.Of(wait);
            List<ChainLink> chain = wait.Blocked.IsEmpty ? [] : Follow(wait);

            // A wait that may be idle is worth showing only if someone was working towards its end.
            if (chain.Count > 0 && (!MayBeIdle(kind) || IsWork(chain[^1].State)))
            {
                links.AddRange(chain.Select((link, depth) => link with { Chain = number, Depth = depth }));
                chain.ForEach(link => _ = link.Wait is { } own && _chainByWait.TryAdd((own.Thread, own.Index), number));
                number++;
            }
        }

        return links;
    }

    // Only their places are sorted, which take a third of the room.
    private static IEnumerable<ThreadWait> LongestFirst(IEnumerable<ThreadWait> waits) => waits
        .Select(wait => (wait.Thread.Timeline, wait.Index, wait.WaitNs)).OrderByDescending(place => place.WaitNs)
        .Select(place => place.Timeline.WaitBefore(place.Index)!.Value);

    private static bool IsIdle(WaitKind kind) => kind is WaitKind.Idle or WaitKind.Sleep;

    private static bool MayBeIdle(WaitKind kind) => kind is WaitKind.Other or WaitKind.LockOrIdle;

    private static bool IsWork(LinkState state) =>
        state is LinkState.Running or LinkState.Ready or LinkState.Disk or LinkState.Gc or LinkState.ThreadPool or LinkState.Waiting;

    private static LinkState StateOf(Stretch end) => end switch
    {
        { IsOnCpu: true } => LinkState.Running,
        { State: PathState.Ready } => LinkState.Ready,
        { State: PathState.Disk } => LinkState.Disk,
        { State: PathState.Network } => LinkState.Network,
        { State: PathState.Gc } => LinkState.Gc,
        { State: PathState.ThreadPool } => LinkState.ThreadPool,
        { Wait.Source: WakeSource.Never } => LinkState.Unfinished,
        { State: PathState.Sleep or PathState.Timeout } => LinkState.Timer,
        { Wait.Source: WakeSource.Dpc } => LinkState.Dpc,
        _ => LinkState.Unknown,
    };

    // Without ReadyThread, a search of every CPU's turns shows that most waits lead nowhere. That is far quicker in the order of time.
    private IEnumerable<ThreadWait> WithLeads(IEnumerable<ThreadWait> waits)
    {
        if (view.Trace.Scheduler.HasReadyEvents)
        {
            return waits;
        }

        (ThreadTimeline Timeline, int Index, long WokenNs)[] places =
            [.. waits.Select(wait => (wait.Thread.Timeline, wait.Index, wait.WokenNs))];
        return StableOrder.Of(Array.ConvertAll(places, place => place.WokenNs)).Where(at => HasLead(WaitAt(at))).OrderBy(at => at)
            .Select(WaitAt);

        ThreadWait WaitAt(int at) => places[at].Timeline.WaitBefore(places[at].Index)!.Value;
    }

    private bool HasLead(ThreadWait wait) => !MayBeIdle(kinds.Of(wait)) || (!wait.Blocked.IsEmpty && paths
        .Of(Subject.Awaited(wait.Thread, wait.Blocked), static (_, depth) => depth > 0)
        .Exists(stretch => stretch.Depth > 0 || IsWork(StateOf(stretch))));

    private int? EarlierChainOf(ThreadWait wait, int depth) =>
        depth >= RepeatedDepth && _chainByWait.TryGetValue((wait.Thread, wait.Index), out int chain) ? chain : null;

    private List<ChainLink> Follow(ThreadWait first)
    {
        List<Stretch> path =
            paths.Of(Subject.Awaited(first.Thread, first.Blocked), (wait, depth) => EarlierChainOf(wait, depth) is not null);
        Stretch end = path is [var only] ? only
            : Stretch.MainOf([.. path.GroupBy(stretch => (stretch.Thread, stretch.State)).MaxBy(alike => alike.Total(Length))!]);
        List<ChainLink> chain =
            end.Waiters().ConvertAll(waiter => Link(waiter.Thread, waiter.Range, LinkState.Waiting, waiter.Wait, waiter.Basis));
        ChainLink last = Link(
            end.Thread, (end.Waiter?.Range ?? first.Blocked).Clip(end.Wait?.Blocked ?? TimeRange.All), StateOf(end), end.Wait, end.Basis);
        last = end switch
        {
            { Wait: { } wait } when EarlierChainOf(wait, end.Depth) is int earlier =>
                last with { State = LinkState.Waiting, Detail = FormattableString.Invariant($"continues as in chain {earlier}") },
            { Request: { } queued } => last with { Detail = Overtaking.Describe(queued.Request) },
            { Pause: { } pause } => last with { Detail = pause.Describe() },
            { Episode: { } episode } => last with { Stack = end.IsOnCpu ? episode.WakerStack : episode.Stack },
            _ when view.Trace.Scheduler.HasHoleIn(last.Range) =>
                last with { Basis = Basis.Inferred, Detail = "context switches were lost" },
            { Wait: null, Waiter.Wait: { } ended } when ended.Waker == end.Thread => last with { Stack = ended.WakerStack },
            _ => last,
        };
        chain.Add(last);
        chain[0] = chain[0] with { Range = first.Blocked, Wait = first, Stack = first.Stack };
        return chain;

        static long Length(Stretch stretch) => stretch.Range.DurationNs;

        static ChainLink Link(TraceThread thread, TimeRange range, LinkState state, ThreadWait? wait, Basis basis) =>
            new(thread, range, state, wait, wait?.Stack ?? default, basis);
    }
}
