using System.Runtime.CompilerServices;

namespace WpaExtensions.Etl;

/// <summary>Turns one file's clock ticks into nanoseconds from the start of the recording.</summary>
public sealed class TraceClock
{
    private const long NanosecondsPerSecond = 1_000_000_000;

    private readonly long _originTicks;
    private readonly long _originNs;
    private readonly ulong _wholeNsPerTick;
    private readonly ulong _fractionNsPerTick;
    private readonly ulong _maxTicks;

    internal TraceClock(long ticksPerSecond, long originTicks, long originNs)
    {
        (_originTicks, _originNs) = (originTicks, originNs);

        // A 64.64 fixed-point factor spares a 128-bit division for each event. Rounding it up keeps exact results exact.
        _wholeNsPerTick = (ulong)Math.DivRem(NanosecondsPerSecond, ticksPerSecond, out long remainder);
        _fractionNsPerTick = (ulong)Math.Ceiling(remainder * (ulong.MaxValue + 1m) / ticksPerSecond);
        _maxTicks = (ulong)Math.Min((double)Limits.TimeNs / NanosecondsPerSecond * ticksPerSecond, 1L << 62);
    }

    /// <summary>The first timestamp that is too late to believe.</summary>
    internal long EndOfUsualTicks => Math.Min(_originTicks, long.MaxValue - (long)_maxTicks) + (long)_maxTicks;

    /// <summary>The time of a timestamp. An absurd one gives a time 417 days away.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long TimeNs(long ticks) => _originNs + DurationNs(ticks - _originTicks);

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public long DurationNs(long ticks) => (ulong)ticks < _maxTicks ? Scale((ulong)ticks) : ScaleUnusual(ticks);

    /// <summary>Whether it is believable and not before the start. So are all later ones, up to <see cref="EndOfUsualTicks"/>.</summary>
    internal bool IsUsual(long ticks) => ticks > 0 && ticks >= _originTicks && ticks < EndOfUsualTicks;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal long UsualTimeNs(long ticks) => _originNs + Scale((ulong)(ticks - _originTicks));

    /// <summary>Fails for a timestamp that is missing or absurd.</summary>
    internal bool TryGetTimeNs(long ticks, out long timeNs)
    {
        timeNs = TimeNs(ticks);
        return (ticks != 0 || _originTicks == 0) && Magnitude(ticks - _originTicks) < _maxTicks;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private long Scale(ulong ticks) =>
        (long)((ticks * _wholeNsPerTick) + (_fractionNsPerTick == 0 ? 0 : MultiplyHigh(ticks, _fractionNsPerTick)));

    // Inlined, this would take registers from the loops that convert every event's time.
    [MethodImpl(MethodImplOptions.NoInlining)]
    private long ScaleUnusual(long ticks) => Math.Sign(ticks) * Scale(Math.Min(Magnitude(ticks), _maxTicks));

    // Math.BigMul becomes a call under Native AOT, which cannot assume the instruction for it.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private static ulong MultiplyHigh(ulong left, ulong right)
    {
        (ulong leftLow, ulong leftHigh, ulong rightLow, ulong rightHigh) = ((uint)left, left >> 32, (uint)right, right >> 32);
        if (leftHigh == 0)
        {
            return ((leftLow * rightHigh) + ((leftLow * rightLow) >> 32)) >> 32;
        }

        ulong middle = (leftHigh * rightLow) + ((leftLow * rightLow) >> 32);
        return (leftHigh * rightHigh) + (middle >> 32) + (((leftLow * rightHigh) + (uint)middle) >> 32);
    }

    private static ulong Magnitude(long value) => (ulong)(value < 0 ? -value : value);
}
