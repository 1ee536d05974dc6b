using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace WpaExtensions.Etl.Container;

/// <summary>
/// Frames events and tells their kind. Nearly all have one of a few kernel headers that differ only in the event's size, so each
/// of those is worked out once and then copied.
/// </summary>
internal sealed class EventFramer(EventCensus census, ProviderSieve sieve)
{
    private const int SlotBits = 8;
    private const int SizeShift = 32;
    private const ulong AllButSize = ~((ulong)ushort.MaxValue << SizeShift);

    private readonly KnownHeader[] _known = NoKnownHeaders();

    /// <summary>Moves the offset past the event. Null if no valid event is there.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public EventCensus.Tally? Frame(ReadOnlySpan<byte> events, ref int offset, ref EventFrame frame)
    {
        if (offset > events.Length - sizeof(ulong))
        {
            return null;
        }

        ref byte record = ref Unsafe.Add(ref MemoryMarshal.GetReference(events), (uint)offset);
        Prefetch.Near(record, bytesAfter: 1024);
        ulong start = Unsafe.ReadUnaligned<ulong>(ref record);
        int size = (ushort)(start >> SizeShift);
        ref KnownHeader known = ref SlotFor(start & AllButSize);
        if (known.Start != (start & AllButSize) || size < known.Frame.PayloadOffset || size > events.Length - offset)
        {
            EventCensus.Tally? kind = FrameUnknown(events, offset, ref frame);
            offset = kind is null ? offset : frame.NextOffset;
            return kind;
        }

        frame = known.Frame;
        frame.Offset = offset;
        frame.Size = (ushort)size;
        frame.Time = Unsafe.ReadUnaligned<long>(ref Unsafe.Add(ref record, known.TicksOffset));
        offset += EventHeaders.Align(size);
        return known.Kind;
    }

    // No header matches, since the bits of the size are set.
    private static KnownHeader[] NoKnownHeaders() => [.. Enumerable.Repeat(new KnownHeader { Start = ulong.MaxValue }, 1 << SlotBits)];

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private ref KnownHeader SlotFor(ulong start) =>
        ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(_known), (nint)((start * FastHash.Golden) >> (64 - SlotBits)));

    [MethodImpl(MethodImplOptions.NoInlining)]
    private EventCensus.Tally? FrameUnknown(ReadOnlySpan<byte> events, int offset, ref EventFrame frame)
    {
        if (!EventHeaders.TryFrame(events, offset, out frame))
        {
            return null;
        }

        EventCensus.Tally kind = census.KindOf(frame, events[offset..]);
        if (frame.Hook == KernelGroups.NoHook)
        {
            sieve.Add(kind.ProviderBit, events.Slice(offset, frame.Size));
        }
        else if (frame.HasKernelHeader)
        {
            ulong start = MemoryMarshal.Read<ulong>(events[offset..]) & AllButSize;
            SlotFor(start) = new() { Start = start, Frame = frame, TicksOffset = EventHeaders.TicksOffset(frame.Kind), Kind = kind };
        }

        return kind;
    }

    private struct KnownHeader
    {
        public ulong Start;
        public EventFrame Frame;
        public nint TicksOffset;
        public EventCensus.Tally Kind;
    }
}
