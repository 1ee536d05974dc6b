using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using WpaExtensions.Etl.Container;
using WpaExtensions.Etl.Events;

namespace WpaExtensions.Etl;

/// <summary>One event, read in place. It is valid only during the call that delivers it.</summary>
public readonly ref struct EtlEvent
{
    /// <summary>The thread or process id of an event whose header has none.</summary>
    public const int NoId = -1;

    private readonly LoadedBuffer _buffer;

    // A span of one, since .NET 6 has no ref fields and copying the frame stalls the processor.
    private readonly Span<EventFrame> _frame;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    internal EtlEvent(LoadedBuffer buffer, ref EventFrame frame)
    {
        _buffer = buffer;
        _frame = MemoryMarshal.CreateSpan(ref frame, 1);
    }

    /// <summary>The header and the payload.</summary>
    public ReadOnlySpan<byte> Record => _buffer.Slice(Frame.Offset, Frame.Size);

    public ReadOnlySpan<byte> Payload
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get => _buffer.PayloadOf(Frame);
    }

    /// <summary>
    /// After <see cref="EventRouter.AttachStacks"/>, the <see cref="FastHash"/> of the frames of this stack event, or of the one that
    /// is attached to this event.
    /// </summary>
    public ulong StackDigest => Frame.StackDigest;

    /// <summary>What <see cref="StackDigest"/> stands for.</summary>
    public StackPart StackPart => Frame.StackPart;

    /// <summary>The frames that <see cref="StackDigest"/> stands for.</summary>
    public StackAddresses StackFrames
    {
        get
        {
            if (StackPart == StackPart.None)
            {
                return default;
            }

            EventFrame stack = Hook == Hooks.Stack ? Frame : AttachedFrame();
            return new StackEvent(_buffer.PayloadOf(stack), stack.PointerSize).Frames;
        }
    }

    /// <summary>Nanoseconds from the start of the recording. It never goes back from one event to the next.</summary>
    public long TimeNs => Frame.Time;

    /// <summary>The timestamp as the file has it; 0 if it has none.</summary>
    public long Ticks => EventHeaders.Ticks(Record, Kind);

    public int Cpu => _buffer.Cpu;

    public EtlFile File => _buffer.File;

    /// <summary>Converts the timestamps and durations inside the payload.</summary>
    public TraceClock Clock => File.Clock;

    public HeaderKind Kind => Frame.Kind;

    /// <summary>4 or 8. It belongs to the event, not to the file.</summary>
    public int PointerSize => Frame.PointerSize;

    /// <summary>A kernel event's group and opcode, whatever its header; otherwise <see cref="KernelGroups.NoHook"/>.</summary>
    public ushort Hook => Frame.Hook;

    public bool IsKernel => Hook != KernelGroups.NoHook;

    /// <summary>A modern event's provider, a WPP message's GUID, or the class of any other event.</summary>
    public Guid Provider => HasKernelHeader ? KernelGroups.ClassOf(Hook) : EventHeaders.Provider(Record, Kind);

    /// <summary>A modern event's id, a WPP message's number, or the opcode of any other event.</summary>
    public int Id => HasKernelHeader ? (byte)Hook : EventHeaders.Id(Record, Kind);

    public int Version => HasKernelHeader ? Record[0] : IsClassic ? Field<ushort>(6) : IsModern ? Record[42] : 0;

    public byte Opcode => IsModern ? Record[45] : Kind == HeaderKind.WppMessage ? default : (byte)Id;

    public byte Level => IsModern ? Record[44] : IsClassic ? Record[5] : default;

    public byte Channel => IsModern ? Record[43] : default;

    public ushort Task => IsModern ? Field<ushort>(46) : default;

    public ulong Keywords => IsModern ? Field<ulong>(48) : 0;

    public Guid ActivityId => IsModern ? Field<Guid>(64) : default;

    /// <summary>Whether the payload is a single UTF-16 string, with no schema.</summary>
    public bool IsStringOnly => IsModern && (Field<ushort>(4) & 0x4) != 0;

    /// <summary>The thread that logged the event, which need not be the one it is about; or <see cref="NoId"/>.</summary>
    public int ThreadId => Ids.Thread;

    public int ProcessId => Ids.Process;

    /// <summary>Both, for the cost of one.</summary>
    public (int Thread, int Process) Ids
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        get
        {
            long both = EventHeaders.IdsOffset(Record, Kind) is > 0 and int offset ? Field<long>(offset) : NoId;
            return ((int)both, (int)(both >> 32));
        }
    }

    /// <summary>Of events with the same time, the one with the lower place is delivered first.</summary>
    internal long Place => ((long)_buffer.Rank << 32) | (uint)(Frame.Offset - _buffer.Start);

    private ref EventFrame Frame => ref MemoryMarshal.GetReference(_frame);

    private bool HasKernelHeader => Frame.HasKernelHeader;

    private bool IsClassic => Kind is HeaderKind.Classic or HeaderKind.Instance;

    private bool IsModern => Kind == HeaderKind.Modern;

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public PayloadReader ReadPayload() => new(Payload, PointerSize, _buffer.Session);

    /// <summary>For decoders that read the most frequent events at fixed offsets. A shorter payload is counted as an oddity.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool HasPayloadOf(int bytes)
    {
        if (Frame.Size - Frame.PayloadOffset >= bytes)
        {
            return true;
        }

        Report(ReaderOddities.ShortPayload);
        return false;
    }

    /// <summary>The data of an extended item, or nothing if the event has none of that kind.</summary>
    public ReadOnlySpan<byte> Extended(ExtendedItem item) =>
        IsModern ? EventHeaders.FindExtendedItem(Record[..Frame.PayloadOffset], item) : default;

    /// <summary>Counts something irregular about this event in the trace's health.</summary>
    public void Report(Oddity oddity) => _buffer.Session.Oddities.Add(oddity);

    /// <summary>Succeeds if a stack of that thread is attached. That stack event is then not delivered.</summary>
    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    public bool TryTakeStack(int tid)
    {
        ref EventFrame frame = ref Frame;
        if (frame.StackPayloadOffset == 0
            || StackEvent.TidIn(_buffer.Slice(frame.NextOffset + frame.StackPayloadOffset, StackEvent.FramesOffset)) != tid)
        {
            return false;
        }

        frame.StackPayloadOffset = 0;
        return true;
    }

    /// <param name="storage">Must outlive the result.</param>
    internal EtlEvent AttachedStack(ref EventFrame storage)
    {
        storage = AttachedFrame() with { Time = TimeNs, StackDigest = StackDigest, StackPart = StackPart };
        return new EtlEvent(_buffer, ref storage);
    }

    private EventFrame AttachedFrame()
    {
        EventHeaders.TryFrame(_buffer.Bytes, Frame.NextOffset, out EventFrame frame);
        return frame;
    }

    [MethodImpl(MethodImplOptions.AggressiveInlining)]
    private T Field<T>(int offset)
        where T : unmanaged => MemoryMarshal.Read<T>(Record[offset..]);
}
