using WpaExtensions.Etl.Container;

namespace WpaExtensions.Etl;

/// <summary>An .etl file, or a zip archive or .diagsession that holds the .etl files of one recording.</summary>
public sealed class EtlRecording : IDisposable
{
    private const long MinBytesForThreads = 4 << 20;
    private const double ProgressStep = 0.005;

    private readonly IReadOnlyList<Damage> _archiveDamage;
    private readonly int _copies;
    private BufferLocation[]? _buffers;

    private EtlRecording(string path, bool isArchive, List<EtlFile> files, IReadOnlyList<Damage> archiveDamage, int copies)
    {
        (Path, IsArchive, _archiveDamage, _copies) = (path, isArchive, archiveDamage, copies);
        Files = [.. files.OrderBy(file => file.Header.StartTimeUtc).ThenBy(file => file.Header.StartTicks)];
        foreach (EtlFile later in Files.Skip(1))
        {
            later.AlignTo(Files[0]);
        }
    }

    public string Path { get; }

    public bool IsArchive { get; }

    /// <summary>In the order in which they began.</summary>
    public IReadOnlyList<EtlFile> Files { get; }

    /// <summary>The header of the earliest file. Its start is time zero.</summary>
    public LogFileHeader Header => Files[0].Header;

    /// <summary>The files on disk that it is read from. <see cref="Path"/> is the first.</summary>
    internal IReadOnlyList<string> Paths { get => field ?? [Path]; private init; }

    /// <summary>The content decides whether the file is a trace or an archive, not the extension.</summary>
    /// <exception cref="UnreadableTraceException">The file is missing, unreadable, or no trace.</exception>
    public static EtlRecording Open(string path, CancellationToken cancellation = default)
    {
        FileStream? stream = null;
        try
        {
            stream = OpenStream(path);
            if (FileKinds.Of(stream) is (FileKind.Zip or FileKind.Compound) and var kind)
            {
                (List<Damage> damage, int copies) = ([], 0);
                List<EtlFile> files = kind == FileKind.Zip
                    ? ZippedRecording.Unpack(stream, damage, out copies, cancellation)
                    : CompoundRecording.Unpack(stream, damage, cancellation);
                return new EtlRecording(path, isArchive: true, files, damage, copies);
            }

            var file = EtlFile.Open(System.IO.Path.GetFileName(path), stream);
            stream = null;
            return new EtlRecording(path, isArchive: false, [file], [], copies: 0);
        }
        catch (Exception error) when (error is IOException or InvalidDataException or UnauthorizedAccessException)
        {
            throw new UnreadableTraceException(path, error.Message, error);
        }
        finally
        {
            stream?.Dispose();
        }
    }

    /// <summary>Loose files, such as a kernel session's and a user session's, read as they would be from one archive.</summary>
    /// <param name="leftOut">Gets a sentence for each file that cannot be read, or is no part of the largest recording.</param>
    /// <exception cref="UnreadableTraceException">None of them can be read.</exception>
    internal static EtlRecording Open(IReadOnlyList<string> paths, List<string> leftOut, CancellationToken cancellation)
    {
        if (paths is [var only])
        {
            return Open(only, cancellation);
        }

        List<(EtlFile File, string Path)> parts = RecordingParts.OpenLargest(paths, OpenStream, leftOut);
        return new(parts[0].Path, isArchive: false, parts.ConvertAll(part => part.File), [], copies: 0)
        {
            Paths = parts.ConvertAll(part => part.Path),
        };
    }

    /// <summary>
    /// Delivers events in time order, on the calling thread, while other cores read, decompress and merge ahead. Damage does not
    /// stop it: what can be read is delivered, and the rest is listed. A recording can be read again.
    /// </summary>
    /// <param name="progress">Gets the share done, from 0 to 1, on the calling thread.</param>
    /// <param name="oddities">Where to count oddities, if the caller has some of its own to add.</param>
    /// <exception cref="UnreadableTraceException">The system failed to read the file.</exception>
    public ReadSummary Read(
        EventRouter router, IProgress<double>? progress = null, OddityLog? oddities = null, CancellationToken cancellation = default) =>
        Read(router, progress, oddities, session => _buffers = BufferIndex.Build(Files, session, cancellation), cancellation);

    /// <summary>
    /// Delivers the events from a time on just as <see cref="Read(EventRouter, IProgress{double}, OddityLog, CancellationToken)"/> does.
    /// It skips the buffers that the last read found to end before that time, so only some of the earlier events come.
    /// </summary>
    internal void ReadAgainFrom(long fromNs, EventRouter router, CancellationToken cancellation) => Read(
        router,
        progress: null,
        oddities: null,
        session => [.. (_buffers ?? BufferIndex.Build(Files, session, cancellation)).Where(buffer => buffer.LastNs >= fromNs)],
        cancellation);

    /// <summary>
    /// For a router that wants some providers' events and none of the kernel's. It reads only the buffers in which an earlier read of the
    /// same files met some of them, and too many events to keep.
    /// </summary>
    /// <returns>False if the files have changed since.</returns>
    internal bool TryReadProvidersAgain(EventRouter router, ReadSummary earlier, CancellationToken cancellation)
    {
        (ProviderEvents[] providers, ulong wanted) = (earlier.ProvidersOfBuffers, router.WantedProviders);
        bool isSame = false;
        ReadSummary again = Read(router, progress: null, oddities: null, Locate, cancellation);
        return isSame && again.Kinds.Where(IsWanted).SequenceEqual(earlier.Kinds.Where(IsWanted));

        bool IsWanted(EventCount kind) => kind.Hook == KernelGroups.NoHook && router.Wants(kind.Provider, kind.Id);

        BufferLocation[] Locate(ReadSession session)
        {
            BufferLocation[] all = BufferIndex.Build(Files, session, cancellation);
            isSame = all.Length == providers.Length;
            return !isSame ? [] : [.. all.Zip(providers).Where(both => (both.Second.Bits & wanted) != 0)
                .Select(both => both.First with { StandIn = both.Second.Records })];
        }
    }

    private ReadSummary Read(
        EventRouter router,
        IProgress<double>? progress,
        OddityLog? oddities,
        Func<ReadSession, BufferLocation[]> locate,
        CancellationToken cancellation)
    {
        var session = new ReadSession(oddities ?? new OddityLog(), Files.Sum(file => file.Length));
        session.Oddities.Add(ReaderOddities.RepeatedFile, _copies);
        foreach (Damage damage in _archiveDamage)
        {
            session.Damage.Add(damage);
        }

        try
        {
            BufferLocation[] buffers = locate(session);
            bool useThreads = Environment.ProcessorCount > 1 && buffers.Sum(buffer => (long)buffer.Header.UsedBytes) >= MinBytesForThreads;
            using var loader = new ReadAhead(buffers, router, session, useThreads);
            var merge = new TimeOrderMerge(buffers, loader, session.Oddities);
            Deliver(MergeAhead.Run(merge, loader, useThreads), merge.Buffers, router, progress, cancellation);
            return new ReadSummary(loader.CountEvents(), session.Damage.ToList(), session.Oddities)
            {
                ProvidersOfBuffers = Array.ConvertAll(buffers, buffer => buffer.Providers),
            };
        }
        catch (FileReadException error)
        {
            throw new UnreadableTraceException(Path, error.Message, error.InnerException);
        }
    }

    public void Dispose()
    {
        foreach (EtlFile file in Files)
        {
            file.Close();
        }
    }

    /// <summary>Whether the file's content is a trace, or an archive that holds one. Nothing is unpacked to the disk.</summary>
    internal static bool IsOne(string path)
    {
        try
        {
            using FileStream stream = OpenStream(path);
            return FileKinds.Of(stream) switch
            {
                FileKind.Trace => true,
                FileKind.Zip => ZippedRecording.HoldsTrace(stream),
                FileKind.Compound => CompoundRecording.HoldsTrace(stream),
                _ => false,
            };
        }
        catch (Exception error) when (error is IOException or InvalidDataException or UnauthorizedAccessException or ArgumentException)
        {
            return false;
        }
    }

    private static void Deliver(
        IEnumerable<EventBatch> batches,
        LoadedBuffer?[] buffers,
        EventRouter router,
        IProgress<double>? progress,
        CancellationToken cancellation)
    {
        double reported = 0;
        progress?.Report(reported);
        foreach (EventBatch batch in batches)
        {
            cancellation.ThrowIfCancellationRequested();
            batch.Deliver(router, buffers);
            if (batch.Progress >= reported + ProgressStep && batch.Progress < 1)
            {
                progress?.Report(reported = batch.Progress);
            }
        }

        cancellation.ThrowIfCancellationRequested();
        progress?.Report(1);
    }

    internal static FileStream OpenStream(string path)
    {
        if (!File.Exists(path))
        {
            throw new IOException(Directory.Exists(path) ? "this is a folder, not a trace" : "no such file");
        }

        // WPA, or the recorder, may have the same file open.
        FileStream? stream = Pipes.IsPipe(path)
            ? null
            : new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete, bufferSize: 0);
        if (stream is not { CanSeek: true })
        {
            stream?.Dispose();
            throw new IOException("a trace cannot be read from a pipe; save it to a file first");
        }

        return stream;
    }
}
