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

    // Tables ask for every cell of every sample, so this search has no delegate and no branch on the time.
    public long IntervalNsAt(long timeNs)
    {
        int at = 0;
        for (int left = _fromNs.Length; left > 1; left -= left >> 1)
        {
            at += (left >> 1) & -(_fromNs[at + (left >> 1)] <= timeNs ? 1 : 0);
        }

        return _intervalsNs[at];
    }
}
