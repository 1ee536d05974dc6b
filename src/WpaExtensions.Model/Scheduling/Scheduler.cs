using WpaExtensions.Model.Collections;
using WpaExtensions.Model.DotNet;
using WpaExtensions.Model.Processes;

namespace WpaExtensions.Model.Scheduling;

/// <summary>One slice of one thread.</summary>
public readonly record struct CpuTurn(TraceThread Thread, int Index)
{
    public CpuSlice Slice => Thread.Timeline.Slices[Index];
}

/// <summary>Who ran on each CPU. For one thread's view, see <see cref="TraceThread.Timeline"/>.</summary>
public sealed class Scheduler
{
    private const int MilestoneTurns = 32;

    private readonly IReadOnlyList<ChunkedList<TurnIndex>> _turnsByCpu;
    private readonly ChunkedList<CpuSlice>[] _slicesByThread;

    // Made once, since a search may run for each of thousands of CPUs.
    private readonly Func<TurnIndex, long> _endOf;

    internal Scheduler(IReadOnlyList<TraceThread> threads, IReadOnlyList<ChunkedList<TurnIndex>> turnsByCpu)
    {
        (Threads, _turnsByCpu, _endOf) = (threads, turnsByCpu, EndOf);
        _slicesByThread = [.. threads.Select(thread => thread.Timeline.Slices)];
    }

    /// <summary>The time for which context switches were recorded. It is empty if none were.</summary>
    public TimeRange Recorded { get; internal init; }

    public bool HasContextSwitches { get; internal init; }

    public bool HasReadyEvents { get; internal init; }

    /// <summary>Whether some switches are known to be missing.</summary>
    public bool HasHoles { get; internal set; }

    /// <summary>One more than the highest CPU that ran a thread.</summary>
    public int CpuCount => _turnsByCpu.Count;

    internal IReadOnlyList<TraceThread> Threads { get; }

    /// <summary>The times in which it is not known who had some CPU.</summary>
    internal TimeSet Holes { get; set; } = new([]);

    // Some turns' ends, side by side. A search of the turns themselves misses the cache three times at each step.
    private long[][] Milestones => field ??=
    [
        .. _turnsByCpu.Select(turns => Enumerable.Range(0, (turns.Count + MilestoneTurns - 1) / MilestoneTurns)
            .Select(milestone => EndOf(turns[milestone * MilestoneTurns])).ToArray()),
    ];

    internal bool HasHoleIn(TimeRange range) => HasHoles && Holes.Overlaps(range);

    /// <summary>The turns on a CPU that touch the range, its ends included, in time order. The idle thread has none.</summary>
    public IEnumerable<CpuTurn> TurnsOn(int cpu, TimeRange range)
    {
        ChunkedList<TurnIndex> turns = _turnsByCpu[cpu];
        for (int at = FirstEndingAtOrAfter(turns, range.StartNs); at < turns.Count; at++)
        {
            CpuTurn turn = Expand(turns[at]);
            if (turn.Slice.StartNs > range.EndNs)
            {
                break;
            }

            yield return turn;
        }
    }

    /// <summary>The turns on all CPUs that end within the range.</summary>
    public List<CpuTurn> TurnsEndingIn(TimeRange range)
    {
        var ending = new List<CpuTurn>();
        for (int cpu = 0; cpu < _turnsByCpu.Count; cpu++)
        {
            ChunkedList<TurnIndex> turns = _turnsByCpu[cpu];
            int at = MilestoneTurns * Milestones[cpu].LastAtOrBeforeOrFirst(range.StartNs - 1);
            for (int step = MilestoneTurns / 2; step > 0; step /= 2)
            {
                at += at + step < turns.Count && EndOf(turns[at + step]) < range.StartNs ? step : 0;
            }

            for (; at < turns.Count && EndOf(turns[at]) is var endNs && endNs < range.EndNs; at++)
            {
                if (endNs >= range.StartNs)
                {
                    ending.Add(Expand(turns[at]));
                }
            }
        }

        return ending;
    }

    private long EndOf(TurnIndex turn) => _slicesByThread[turn.Thread][turn.Slice].EndNs;

    private int FirstEndingAtOrAfter(ChunkedList<TurnIndex> turns, long timeNs) => turns.FirstAtOrAfter(timeNs, _endOf);

    private CpuTurn Expand(TurnIndex turn) => new(Threads[turn.Thread], turn.Slice);
}

internal readonly record struct TurnIndex(int Thread, int Slice);
