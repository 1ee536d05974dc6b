using WpaExtensions.Model.Collections;

namespace WpaExtensions.Model.Sampling;

/// <summary>How much CPU time a sample stands for. The rate can change during a trace.</summary>
public sealed class SampleIntervals
{
    private const long DefaultNs = 1_000_000;

    private readonly List<(long FromNs, long IntervalNs)> _changes;

    internal SampleIntervals(List<(long FromNs, long IntervalNs)> changes) => _changes = changes;

    internal long ShortestNs => _changes.Count == 0 ? DefaultNs : _changes.Min(change => change.IntervalNs);

    public long IntervalNsAt(long timeNs) => _changes.Count switch
    {
        0 => DefaultNs,
        1 => _changes[0].IntervalNs,
        _ => _changes[Math.Max(0, _changes.LastAtOrBefore(timeNs, static change => change.FromNs))].IntervalNs,
    };
}
