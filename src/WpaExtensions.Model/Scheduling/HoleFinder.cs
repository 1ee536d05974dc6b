using WpaExtensions.Etl.Events;
using WpaExtensions.Model.Collections;
using WpaExtensions.Model.DotNet;
using WpaExtensions.Model.Processes;
using WpaExtensions.Model.Sampling;

namespace WpaExtensions.Model.Scheduling;

/// <summary>
/// Finds the holes: the times in which it is not known who had some CPU, so that any waiting thread may have had a turn there. A switch
/// that takes out the wrong thread shows one. Switches that were lost in pairs leave the chain whole, and show only against other
/// events: a sample of another thread, a long turn with no samples, a wake-up of a thread that is not waiting.
/// A turn that reaches into a hole is cut short where its thread was last seen.
/// </summary>
internal sealed class HoleFinder
{
    /// <summary>A turn with no sample for this long is in doubt.</summary>
    public const long UnsampledNs = 30_000_000;

    /// <summary>A sample, or another CPU's switch, can fall between the kernel's change of thread and its logging of that.</summary>
    public const long SwitchRaceNs = 200_000;

    private const int MaxWakeUpsInLastTurn = 8;
    private const long MinBetweenWakeUpsNs = 10_000_000;
    private const int MaxMissedSamples = 4;
    private const double MinSampledShare = 0.05;

    private readonly List<TimeRange> _holes = [];
    private readonly List<(int Cpu, TimeRange Range)> _unsampled = [];
    private readonly List<(int Cpu, TimeRange Since)> _wokenWhileRunning = [];
    private readonly List<(int Cpu, TimeRange Since, TraceThread Thread)> _strays = [];

    public long BrokenChains { get; private set; }

    /// <summary>The holes that only other events show.</summary>
    public long Hidden { get; private set; }

    public bool FoundAny => BrokenChains + Hidden > 0;

    /// <param name="since">From when the expected thread was last seen.</param>
    public void AddMissingSwitches(TimeRange since, bool breaksChain)
    {
        (BrokenChains, Hidden) = breaksChain ? (BrokenChains + 1, Hidden) : (BrokenChains, Hidden + 1);
        _holes.Add(since);
    }

    /// <param name="since">From when the expected thread was last seen, to the sample.</param>
    public void AddStraySample(int cpu, TimeRange since, TraceThread sampled) => _strays.Add((cpu, since, sampled));

    public void AddUnsampled(int cpu, TimeRange range) => _unsampled.Add((cpu, range));

    /// <inheritdoc cref="AddMissingSwitches"/>
    public void AddWakeUpOfRunning(int cpu, TimeRange since) => _wokenWhileRunning.Add((cpu, since));

    /// <summary>A thread is woken once for each wait, unless its stack has to be swapped in.</summary>
    public void AddSecondWakeUp(TimeRange between) => AddHidden(between, MinBetweenWakeUpsNs);

    /// <summary>A CPU does not stay idle for long while a thread that it ran last, or runs next, is ready.</summary>
    public void AddReadyForIdleCpu(TimeRange both) => AddHidden(both, UnsampledNs);

    /// <param name="sampled">When samples were being taken. Null if none were.</param>
    /// <param name="hasLosses">Whether the recorder says that it lost events.</param>
    public TimeSet Finish(Scheduler scheduler, TimeRange? sampled, SampleIntervals intervals, bool hasLosses)
    {
        foreach ((int cpu, TimeRange since, TraceThread thread) in _strays.Where(stray => scheduler.Recorded.Contains(stray.Since.EndNs)))
        {
            CheckStray(scheduler, cpu, since, thread);
        }

        // A thread can be woken before it has left its CPU, and then run on. It does not miss samples first, though.
        foreach ((int cpu, TimeRange since) in sampled is null ? [] : _wokenWhileRunning)
        {
            if (sampled!.Value.Clip(since).DurationNs > 2 * intervals.IntervalNsAt(since.EndNs))
            {
                CheckStray(scheduler, cpu, since, sampled: null);
            }
        }

        foreach (IGrouping<int, TimeRange> wakeUps in _wokenWhileRunning.GroupBy(woken => woken.Cpu, woken => woken.Since))
        {
            CheckLastTurn(scheduler, wakeUps);
        }

        if (FoundAny || hasLosses)
        {
            // A trace that is known to lose events cannot vouch for any turn that went unsampled, or for one with no end.
            long tooShortNs = MaxMissedSamples * intervals.ShortestNs;
            foreach (TraceThread thread in scheduler.Threads)
            {
                ChunkedList<CpuSlice> slices = thread.Timeline.Slices;
                for (int index = 0; index < slices.Count; index++)
                {
                    if (slices[index].EndNs - slices[index].StartNs > tooShortNs)
                    {
                        CheckTurn(new CpuTurn(thread, index), sampled, intervals, minGapNs: 0);
                    }
                }
            }
        }
        else if (sampled is { } sampling)
        {
            CheckUnsampled(scheduler, sampling, intervals);
        }

        return new TimeSet(_holes);
    }

    private static void Cut(CpuTurn turn, long atNs)
    {
        ref CpuSlice slice = ref turn.Thread.Timeline.Slices.At(turn.Index);
        (slice.EndNs, slice.ExitState, slice.ExitReason) =
            (Math.Clamp(atNs, slice.StartNs, slice.EndNs), KernelThreadState.Running, WaitReason.Unknown);
    }

    private static List<TimeRange> Gaps(TraceThread thread, TimeRange range, long maxNs)
    {
        (List<TimeRange> gaps, ChunkedList<Sample> samples, long seenNs) = ([], thread.Samples, range.StartNs);
        for (int next = samples.FirstAtOrAfter(seenNs, static sample => sample.TimeNs); seenNs < range.EndNs; next++)
        {
            long timeNs = next < samples.Count ? Math.Min(samples[next].TimeNs, range.EndNs) : range.EndNs;
            if (timeNs - seenNs > maxNs)
            {
                gaps.Add(new TimeRange(seenNs, timeNs));
            }

            seenNs = timeNs;
        }

        return gaps;
    }

    private void AddHidden(TimeRange hole, long minNs)
    {
        if (hole.DurationNs >= minNs)
        {
            Hidden++;
            _holes.Add(hole);
        }
    }

    private void CheckStray(Scheduler scheduler, int cpu, TimeRange since, TraceThread? sampled)
    {
        var around = new TimeRange(since.EndNs - SwitchRaceNs, since.EndNs + SwitchRaceNs);
        List<CpuTurn> turns = [.. scheduler.TurnsOn(cpu, around)];
        bool isCovered = turns is [var only] && only.Slice.StartNs <= around.StartNs && only.Slice.EndNs >= around.EndNs;
        if (sampled is null or { IsIdle: true } ? !isCovered : turns.Exists(turn => turn.Thread == sampled))
        {
            return;
        }

        // The samples of one hole all count from the same sighting.
        Hidden += _holes.Count > 0 && _holes[^1].StartNs == since.StartNs ? 0 : 1;
        _holes.Add(since with { EndNs = isCovered ? turns[0].Slice.EndNs : around.EndNs });
        if (isCovered)
        {
            Cut(turns[0], since.StartNs);
        }
    }

    // Waits too short to miss a sample show only by their number, in a turn that no switch ends.
    private void CheckLastTurn(Scheduler scheduler, IGrouping<int, TimeRange> wakeUps)
    {
        if (scheduler.TurnsOn(wakeUps.Key, wakeUps.Last()).ToList() is [.., { Slice.ExitState: KernelThreadState.Running } turn]
            && wakeUps.Where(since => since.StartNs >= turn.Slice.StartNs).ToList() is { Count: > MaxWakeUpsInLastTurn } inTurn)
        {
            AddHidden(turn.Slice.Range with { StartNs = inTurn[0].StartNs }, minNs: 1);
            Cut(turn, inTurn[0].StartNs);
        }
    }

    // Where nearly all the running goes unsampled, the samples were thinned or filtered, and their lack says nothing.
    private void CheckUnsampled(Scheduler scheduler, TimeRange sampled, SampleIntervals intervals)
    {
        List<CpuTurn> turns = [.. _unsampled.SelectMany(doubt => scheduler.TurnsOn(doubt.Cpu, doubt.Range)).Distinct()];
        double unsampledNs = turns.SelectMany(turn => Gaps(turn.Thread, turn.Slice.Range.Clip(sampled), UnsampledNs))
            .Sum(gap => (double)gap.DurationNs);
        double sampledNs = scheduler.Threads.Sum(thread => (double)thread.Samples.Count) * intervals.IntervalNsAt(sampled.StartNs);
        if (unsampledNs > 0 && sampledNs > MinSampledShare * unsampledNs)
        {
            turns.ForEach(turn => CheckTurn(turn, sampled, intervals, UnsampledNs));
        }
    }

    private void CheckTurn(CpuTurn turn, TimeRange? sampled, SampleIntervals intervals, long minGapNs)
    {
        CpuSlice slice = turn.Slice;
        long maxGapNs = Math.Max(minGapNs, MaxMissedSamples * intervals.IntervalNsAt(slice.StartNs));
        bool lacksEnd = minGapNs == 0 && slice.ExitState == KernelThreadState.Running;
        if (slice.Range.DurationNs > maxGapNs && (lacksEnd ? slice.Range : sampled?.Clip(slice.Range)) is { } watched
            && Gaps(turn.Thread, watched, maxGapNs) is [var first, ..] gaps)
        {
            Hidden++;
            _holes.AddRange(gaps);
            Cut(turn, first.StartNs);
        }
    }
}
