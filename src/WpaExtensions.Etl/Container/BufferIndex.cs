namespace WpaExtensions.Etl.Container;

/// <param name="FirstNs">The time of its earliest leading event.</param>
/// <param name="Sequence">Its place among all the recording's buffers, in file order.</param>
internal sealed record BufferLocation(EtlFile File, long Offset, BufferHeader Header, long FirstNs, int Sequence)
{
    /// <summary>No event in it is later, wanted or not. It is known once the buffer has been loaded.</summary>
    public long LastNs { get; set; } = long.MaxValue;

    /// <summary>Known likewise.</summary>
    public ProviderEvents Providers { get; set; } = ProviderEvents.Unknown;

    /// <summary>Events from an earlier reading, to be loaded instead of all that the file has here.</summary>
    public byte[]? StandIn { get; init; }

    public bool IsCut => Offset + Header.StoredBytes > File.Length;
}

/// <summary>
/// Finds a file's buffers and when each begins, reading only their first bytes. Sorted by that time, they can be read ahead in
/// exactly the order that the merge needs them, also from circular files and from several files at once.
/// </summary>
internal sealed class BufferIndex
{
    private const int PeekBytes = 256;
    private const int SearchBlockBytes = 1 << 16;
    private const int BuffersOfThread = 2048;
    private const int MostThreads = 4;
    private const int MostHeadsAhead = 1 << 20;

    private readonly EtlFile _file;
    private readonly ReadSession _session;
    private readonly List<BufferLocation> _buffers;
    private readonly CancellationToken _cancellation;
    private long _previousFirstNs;
    private Head?[] _headsByStride = [];

    private BufferIndex(EtlFile file, ReadSession session, List<BufferLocation> buffers, CancellationToken cancellation) =>
        (_file, _session, _buffers, _cancellation) = (file, session, buffers, cancellation);

    /// <summary>In a plain file every buffer has this size, so a bad one can be stepped over. 0 if there is no such size.</summary>
    private long Stride => !_file.Header.IsCompressed && _file.Header.BufferBytes is >= 1024 and <= Limits.BufferBytes and long size
        && size % 1024 == 0 ? size : 0;

    public static BufferLocation[] Build(IReadOnlyList<EtlFile> files, ReadSession session, CancellationToken cancellation)
    {
        var buffers = new List<BufferLocation>();
        foreach (EtlFile file in files)
        {
            new BufferIndex(file, session, buffers, cancellation).Scan();
            session.Oddities.Add(ReaderOddities.LostEvents, file.Header.EventsLost);
            session.Oddities.Add(ReaderOddities.LostBuffers, file.Header.BuffersLost);
        }

        buffers.Sort((left, right) =>
            left.FirstNs != right.FirstNs ? left.FirstNs.CompareTo(right.FirstNs) : left.Sequence - right.Sequence);
        return [.. buffers];
    }

    private void Scan()
    {
        int firstIndex = _buffers.Count;
        bool damaged = false;
        long offset = 0, searchFrom = 1;
        ReadHeadsAtStrides();
        while (offset < _file.Length)
        {
            _cancellation.ThrowIfCancellationRequested();
            if (Peek(offset, mustHoldEvent: false) is { } buffer && (!buffer.IsCut || FindBuffer(offset + 1) == _file.Length))
            {
                _buffers.Add(buffer);
                (_previousFirstNs, searchFrom) = (buffer.FirstNs, offset + BufferHeader.Length);
                damaged |= buffer.IsCut && Report(_file.Length, "the file ends in the middle of a buffer");
                offset += buffer.Header.StoredBytes;
                continue;
            }

            // The search starts inside the last good buffer, in case its size overshot the next one.
            long next = FindBuffer(searchFrom);
            next = next == offset ? FindBuffer(offset + 1) : next;
            if (next < _file.Length || !IsUnwritten(offset))
            {
                damaged = Report(Math.Min(offset, next), next > offset
                    ? FormattableString.Invariant($"no valid buffer header; {next - offset} bytes were skipped")
                    : "the buffer before this one gives a wrong size");
            }

            (offset, searchFrom) = (next, next + 1);
        }

        CheckAgainstHeader(_buffers.GetRange(firstIndex, _buffers.Count - firstIndex), damaged);
    }

    private void CheckAgainstHeader(List<BufferLocation> found, bool damaged)
    {
        LogFileHeader header = _file.Header;
        if (header.IsCircular && (header.BuffersWritten > found.Count || StepsBackOnSomeCpu(found)))
        {
            _session.Oddities.Add(ReaderOddities.WrappedFile);
        }
        else if (!damaged && header.BuffersWritten > found.Count)
        {
            Report(_file.Length, FormattableString.Invariant($"the file ends after {found.Count} of its {header.BuffersWritten} buffers"));
        }
    }

    private static bool StepsBackOnSomeCpu(List<BufferLocation> buffers) => buffers.Skip(1).GroupBy(buffer => buffer.Header.Cpu)
        .Any(onCpu => onCpu.Zip(onCpu.Skip(1)).Any(pair => pair.Second.FirstNs < pair.First.FirstNs));

    // Nothing else can begin until the index is built, so where the buffers' places are known, the cores share the reads.
    private void ReadHeadsAtStrides()
    {
        int count = Stride == 0 ? 0 : (int)Math.Min(_file.Length / Stride, Math.Min(_file.Header.BuffersWritten, MostHeadsAhead));
        int threads = Math.Min(count / BuffersOfThread, Math.Min(Environment.ProcessorCount, MostThreads));
        if (threads > 1)
        {
            _headsByStride = new Head?[count];
            Task.WhenAll(Enumerable.Range(0, threads).Select(share => Task.Factory.StartNew(
                () => ReadShare(share), _cancellation, TaskCreationOptions.LongRunning, TaskScheduler.Default))).GetAwaiter().GetResult();
        }

        void ReadShare(int share)
        {
            for (int index = count * share / threads; index < count * (share + 1) / threads; index++)
            {
                _cancellation.ThrowIfCancellationRequested();
                _headsByStride[index] = ReadHead(index * Stride);
            }
        }
    }

    private BufferLocation? Peek(long offset, bool mustHoldEvent)
    {
        bool isRead = offset < _headsByStride.Length * Stride && offset % Stride == 0;
        return (isRead ? _headsByStride[offset / Stride] : ReadHead(offset)) is { } head && (head.FirstNs is not null || !mustHoldEvent)
            ? new BufferLocation(_file, offset, head.Header, head.FirstNs ?? _previousFirstNs, _buffers.Count)
            : null;
    }

    private Head? ReadHead(long offset)
    {
        ReadOnlySpan<byte> start = _file.Read(offset, stackalloc byte[BufferHeader.Length + PeekBytes]);
        if (!BufferHeader.TryParse(start, out BufferHeader header) || (Stride > 0 && header.StoredBytes > Stride && offset > 0))
        {
            return null;
        }

        ReadOnlySpan<byte> events = start[BufferHeader.Length..Math.Min(start.Length, header.StoredBytes)];
        Span<byte> inflated = stackalloc byte[PeekBytes];
        if (header.IsCompressed)
        {
            Xpress.TryDecompress(events, inflated, out int written);
            events = inflated[..written];
        }

        return new(header, EarliestTime(events[..Math.Min(events.Length, header.UsedBytes - BufferHeader.Length)]));
    }

    // Looks past the first event, so that one bad timestamp does not misplace a whole buffer.
    private long? EarliestTime(ReadOnlySpan<byte> events)
    {
        const int BytesThroughTimestamp = 40;
        long? earliest = null;
        for (int at = 0; at + BytesThroughTimestamp <= events.Length;)
        {
            HeaderKind kind = EventHeaders.KindOf(events[at..]);
            if (kind != HeaderKind.None && _file.Clock.TryGetTimeNs(EventHeaders.Ticks(events[at..], kind), out long timeNs))
            {
                earliest = Math.Min(earliest ?? long.MaxValue, timeNs);
            }

            at = EventHeaders.TryFrame(events, at, out EventFrame frame) ? at + EventHeaders.Align(frame.Size) : events.Length;
        }

        return earliest;
    }

    /// <summary>The offset of the next buffer that begins with a believable event, or the file's length.</summary>
    private long FindBuffer(long from)
    {
        if (Stride > 0)
        {
            long offset = (from + Stride - 1) / Stride * Stride;
            for (; offset < _file.Length && Peek(offset, mustHoldEvent: true) is null; offset += Stride)
            {
                _cancellation.ThrowIfCancellationRequested();
            }

            return Math.Min(offset, _file.Length);
        }

        byte[] block = new byte[Math.Min(SearchBlockBytes, _file.Length) + BufferHeader.Length];
        for (long start = from; start < _file.Length; start += SearchBlockBytes)
        {
            _cancellation.ThrowIfCancellationRequested();
            ReadOnlySpan<byte> bytes = _file.Read(start, block);
            for (int at = 0; at < Math.Min(bytes.Length, SearchBlockBytes); at++)
            {
                if (BufferHeader.TryParse(bytes[at..], out _) && Peek(start + at, mustHoldEvent: true) is not null)
                {
                    return start + at;
                }
            }
        }

        return _file.Length;
    }

    // A recorder can allocate the file ahead of its use.
    private bool IsUnwritten(long offset) => _file.Read(offset, stackalloc byte[BufferHeader.Length]).TrimStart((byte)0).IsEmpty;

    private bool Report(long offset, string description)
    {
        _session.Damage.Add(new Damage(_file.Name, offset, description));
        return true;
    }

    private readonly record struct Head(BufferHeader Header, long? FirstNs);
}
