using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace WpaExtensions.Etl.Container;

/// <summary>Reads, decompresses and frames buffers. Each thread has its own.</summary>
internal sealed class BufferDecoder
{
    private const int CacheLineBytes = 64;

    private readonly DamageLog _damage;
    private readonly EventSelector _selector;
    private byte[] _compressed = [];

    public BufferDecoder(EventRouter router, ReadSession session)
    {
        (Census, _damage) = (new EventCensus(router), session.Damage);
        _selector = new EventSelector(Census, new ProviderSieve(), session.Oddities);
    }

    public EventCensus Census { get; }

    // The unused tail of a buffer is filled with these.
    private static ReadOnlySpan<byte> Filler => [0xFF, 0xFF, 0xFF, 0xFF];

    public void Load(BufferLocation location, LoadedBuffer buffer)
    {
        (buffer.File, buffer.Cpu) = (location.File, location.Header.Cpu);
        ReadOnlySpan<byte> events = ReadEvents(location, buffer, out bool isWhole);
        int end = _selector.Select(location, buffer, events.Length);
        if (location.IsCut)
        {
            return;
        }

        if (!isWhole)
        {
            Report(location, "a compressed buffer is corrupt; its events were read up to the fault");
        }
        else if (end < events.Length && !events[end..].StartsWith(Filler))
        {
            Report(location, FormattableString.Invariant(
                $"an event header is corrupt; the buffer's last {events.Length - end} bytes were skipped"));
        }
    }

    private static Span<byte> Reserve(ref byte[] array, int length)
    {
        if (array.Length < length)
        {
            array = GC.AllocateUninitializedArray<byte>((int)BitOperations.RoundUpToPowerOf2((uint)length));
        }

        return array.AsSpan(0, length);
    }

    // A read from the page cache takes a third less time if the bytes keep their place in a cache line.
    private static Span<byte> ReserveInLine(LoadedBuffer buffer, int length, long fileOffset)
    {
        Span<byte> room = Reserve(ref buffer.Bytes, length + CacheLineBytes);
        nint address = Unsafe.ByteOffset(ref Unsafe.NullRef<byte>(), ref MemoryMarshal.GetReference(room));
        buffer.Start = (int)(fileOffset - address) & (CacheLineBytes - EventHeaders.Alignment);
        return room.Slice(buffer.Start, length);
    }

    private ReadOnlySpan<byte> ReadEvents(BufferLocation location, LoadedBuffer buffer, out bool isWhole)
    {
        (EtlFile file, long start, BufferHeader header) = (location.File, location.Offset + BufferHeader.Length, location.Header);
        int stored = (int)Math.Min(header.StoredBytes - BufferHeader.Length, file.Length - start);
        int used = header.UsedBytes - BufferHeader.Length;
        (buffer.Start, isWhole) = (0, true);
        if (location.StandIn is { } kept)
        {
            kept.CopyTo(Reserve(ref buffer.Bytes, kept.Length));
            return kept;
        }

        if (!header.IsCompressed)
        {
            return file.Read(start, ReserveInLine(buffer, Math.Min(used, stored), start));
        }

        Span<byte> events = Reserve(ref buffer.Bytes, (int)Math.Min(used, (stored + (long)BufferHeader.Length) * Limits.BufferExpansion));
        isWhole = Xpress.TryDecompress(file.Read(start, Reserve(ref _compressed, stored)), events, out int written) && written == used;
        return events[..written];
    }

    private void Report(BufferLocation location, string description) =>
        _damage.Add(new Damage(location.File.Name, location.Offset, description));
}
