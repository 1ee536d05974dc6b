using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace WpaExtensions.Etl.Container;

/// <summary>A decompressed buffer and its wanted events, in time order. Instances are reused.</summary>
internal sealed class LoadedBuffer(ReadSession session)
{
    public byte[] Bytes = [];

    /// <summary>Where the events begin in <see cref="Bytes"/>.</summary>
    public int Start;

    public EventFrame[] Frames = new EventFrame[16];
    public int FrameCount;
    public int Cpu;

    /// <summary>Its place in the order of first events.</summary>
    public int Rank;

    public ReadSession Session { get; } = session;

    public EtlFile File { get; set; } = null!;

    /// <summary>Room for a frame, which stays only if <see cref="FrameCount"/> is then raised.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ref EventFrame NextFrame()
    {
        if (FrameCount == Frames.Length)
        {
            Grow();
        }

        return ref Frames[FrameCount];
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ReadOnlySpan<byte> PayloadOf(scoped in EventFrame frame) =>
        Slice(frame.Offset + frame.PayloadOffset, frame.Size - frame.PayloadOffset);

    // Framing has checked the bounds. Checking again would read the array's length, from a cache line needed for nothing else.
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public ReadOnlySpan<byte> Slice(int offset, int length) =>
        MemoryMarshal.CreateReadOnlySpan(ref Unsafe.Add(ref MemoryMarshal.GetArrayDataReference(Bytes), (uint)offset), length);

    [MethodImpl(MethodImplOptions.NoInlining)]
    private void Grow() => Array.Resize(ref Frames, Frames.Length * 2);
}
