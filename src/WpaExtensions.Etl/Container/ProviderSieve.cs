using System.Buffers;

namespace WpaExtensions.Etl.Container;

/// <summary>What a buffer holds besides the kernel's events.</summary>
/// <param name="Bits">Their <see cref="ProviderBits"/>.</param>
/// <param name="Records">The events themselves, if they are few.</param>
internal readonly record struct ProviderEvents(ulong Bits, byte[]? Records)
{
    public static ProviderEvents Unknown => new(ProviderBits.All, null);
}

/// <summary>
/// Notes each buffer's <see cref="ProviderEvents"/>. Merging scatters a few of them over all the kernel's buffers, and a second reading
/// that wants only those would have to read everything.
/// </summary>
internal sealed class ProviderSieve
{
    private const int BufferBytesOfKeptByte = 64;

    private readonly ArrayBufferWriter<byte> _records = new();
    private ulong _bits;
    private int _room;

    public void Begin(int bufferBytes)
    {
        _records.Clear();
        (_bits, _room) = (0, bufferBytes / BufferBytesOfKeptByte);
    }

    public void Add(ulong providerBit, ReadOnlySpan<byte> record)
    {
        int padded = EventHeaders.Align(record.Length);
        (_bits, _room) = (_bits | providerBit, _room - padded);
        if (_room >= 0)
        {
            record.CopyTo(_records.GetSpan(padded));
            _records.Advance(padded);
        }
    }

    /// <param name="haveOwnTimes">False if some event took its time from the one before it, which may be the kernel's.</param>
    public ProviderEvents End(bool haveOwnTimes) => new(_bits, _room >= 0 && haveOwnTimes ? _records.WrittenSpan.ToArray() : null);
}
