using WpaExtensions.Model.Collections;

namespace WpaExtensions.Model.Sampling;

/// <summary>How much CPU time a sample stands for. The rate can change during a trace.</summary>
public sealed class SampleIntervals
{
    private const long DefaultNs = 1_000_000;

    private readonly long[] _fromNs;
    private readonly long[] _intervalsNs;

    internal SampleIntervals(List<(long FromNs, long IntervalNs)> changes)
    {
        _fromNs = [.. changes.Select(change => change.FromNs).DefaultIfEmpty()];
        _intervalsNs = [.. changes.Select(change => change.IntervalNs).DefaultIfEmpty(DefaultNs)];
    }

    internal long ShortestNs => _intervalsNs.Min();

    public long IntervalNsAt(long timeNs) => _intervalsNs[_fromNs.LastAtOrBeforeOrFirst(timeNs)];
}
