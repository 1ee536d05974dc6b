using System.Runtime.CompilerServices;
using WpaExtensions.Etl.Events;

namespace WpaExtensions.Etl.Container;

/// <summary>
/// Counts a buffer's events and lists the wanted ones, in one walk while the bytes are in this core's cache. Ordering and delivery
/// cost by the event. Half of a trace's events are stacks, and most directly follow their event, so the two travel on as one.
/// </summary>
internal sealed class EventSelector(EventCensus census, ProviderSieve sieve, OddityLog oddities)
{
    private readonly EventFramer _framer = new(census, sieve);
    private readonly BufferTimes _times = new(oddities);

    // The latest wanted event, to which a stack may belong.
    private (int NextOffset, long Ticks, bool WasKept) _owner;

    /// <summary>Fills in the buffer's frames, in time order, and returns the offset at which its valid events end.</summary>
    public int Select(BufferLocation location, LoadedBuffer buffer, int length)
    {
        (buffer.FrameCount, _owner.NextOffset) = (0, -1);
        _times.Begin(buffer.File.Clock, location.FirstNs);
        sieve.Begin(length);
        int end = Walk(buffer, buffer.Bytes.AsSpan(0, buffer.Start + length)) - buffer.Start;
        (location.LastNs, location.Providers) = (_times.End(), sieve.End(_times.AreAllGiven));
        census.EndBuffer(buffer.File.Clock);
        if (!_times.AreInOrder)
        {
            buffer.Frames.AsSpan(0, buffer.FrameCount).Sort(static (left, right) =>
                left.Time != right.Time ? left.Time.CompareTo(right.Time) : left.Offset - right.Offset);
        }

        return end;
    }

    private int Walk(LoadedBuffer buffer, ReadOnlySpan<byte> events)
    {
        ref EventFrame frame = ref buffer.NextFrame();
        for (int offset = buffer.Start; ;)
        {
            if (_framer.Frame(events, ref offset, ref frame) is not { } kind)
            {
                return offset;
            }

            long ticks = frame.Time;
            if (_times.TryAdd(ticks))
            {
                kind.AddTicks(ticks);
                if (kind.Use == EventUse.None || (kind.Use == EventUse.Stack && !_owner.WasKept && FollowsOwner(buffer, frame)))
                {
                    continue;
                }

                frame.Time = buffer.File.Clock.UsualTimeNs(ticks);
            }
            else
            {
                kind.Add(frame.Time = _times.AddUnusual(ticks));
            }

            if (Keeps(kind, buffer, ref frame, ticks, offset))
            {
                buffer.FrameCount++;
                frame = ref buffer.NextFrame();
            }
        }
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool Keeps(EventCensus.Tally kind, LoadedBuffer buffer, ref EventFrame frame, long ticks, int nextOffset)
    {
        if (kind.Use == EventUse.Ordered)
        {
            (_owner.NextOffset, _owner.Ticks) = (nextOffset, ticks);
            return _owner.WasKept = kind.Filter is null || Passes(kind.Filter, buffer, ref frame);
        }

        if (kind.Use == EventUse.ByBuffer)
        {
            ReadNow(kind.Reader!, buffer, ref frame);
            return kind.IsWanted;
        }

        return kind.Use == EventUse.Stack && KeepsStackApart(buffer, ref frame);
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private bool FollowsOwner(LoadedBuffer buffer, in EventFrame stack) => stack.Offset == _owner.NextOffset
        && new StackEvent(buffer.PayloadOf(stack), stack.PointerSize) is { HasFrames: true } read && read.EventTicks == _owner.Ticks;

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static bool Passes(EventPredicate filter, LoadedBuffer buffer, ref EventFrame frame) => filter(new EtlEvent(buffer, ref frame));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private static void ReadNow(IBufferReader reader, LoadedBuffer buffer, ref EventFrame frame) =>
        reader.Read(new EtlEvent(buffer, ref frame));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private bool KeepsStackApart(LoadedBuffer buffer, ref EventFrame frame)
    {
        bool hasOwner = FollowsOwner(buffer, frame);
        if (hasOwner && !_owner.WasKept)
        {
            return false;
        }

        ref EventFrame carrier = ref hasOwner ? ref buffer.Frames[buffer.FrameCount - 1] : ref frame;
        carrier.StackPayloadOffset = hasOwner ? frame.PayloadOffset : default;
        if (new StackEvent(buffer.PayloadOf(frame), frame.PointerSize) is { HasFrames: true } stack)
        {
            carrier.StackPart = stack.Part;
            carrier.StackDigest = FastHash.Of(stack.Frames.Bytes);
        }

        return !hasOwner;
    }
}
