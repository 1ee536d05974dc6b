using System.Runtime.CompilerServices;

namespace WpaExtensions.Etl.Container;

/// <summary>
/// Follows the timestamps of one buffer. Nearly all are believable and in order, and those stay in ticks unless someone wants the event.
/// </summary>
internal sealed class BufferTimes(OddityLog oddities)
{
    // No timestamp is in order after this.
    private const long NotUsual = long.MaxValue;

    private TraceClock _clock = null!;
    private long _endTicks;
    private long _previousTicks;
    private long _previousNs;
    private long _lastNs;
    private int _stepsBack;
    private int _timeless;

    public bool AreInOrder => _stepsBack == 0;

    public bool AreAllGiven => _timeless == 0;

    private long PreviousNs => _previousTicks == NotUsual ? _previousNs : _clock.UsualTimeNs(_previousTicks);

    public void Begin(TraceClock clock, long firstNs) =>
        (_clock, _endTicks, _previousTicks, _previousNs, _lastNs, _stepsBack, _timeless) =
            (clock, clock.EndOfUsualTicks, NotUsual, firstNs, firstNs, 0, 0);

    /// <summary>If it fails, the timestamp is for <see cref="AddUnusual"/>.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryAdd(long ticks)
    {
        if (ticks < _previousTicks || ticks >= _endTicks)
        {
            return false;
        }

        _previousTicks = ticks;
        return true;
    }

    /// <summary>Returns the event's time, which is that of the one before if it has none.</summary>
    [MethodImpl(MethodImplOptions.NoInlining)]
    public long AddUnusual(long ticks)
    {
        long previousNs = PreviousNs;
        if (!_clock.TryGetTimeNs(ticks, out long timeNs))
        {
            _timeless++;
            return previousNs;
        }

        _stepsBack += timeNs < previousNs ? 1 : 0;
        (_lastNs, _previousNs, _previousTicks) = (Math.Max(_lastNs, previousNs), timeNs, _clock.IsUsual(ticks) ? ticks : NotUsual);
        return timeNs;
    }

    /// <summary>Returns a time that no event in the buffer is later than.</summary>
    public long End()
    {
        oddities.Add(ReaderOddities.MissingTimestamp, _timeless);
        oddities.Add(ReaderOddities.StepBack, _stepsBack);
        return Math.Max(_lastNs, PreviousNs);
    }
}
