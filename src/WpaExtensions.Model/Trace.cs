using WpaExtensions.Etl;
using WpaExtensions.Model.Code;
using WpaExtensions.Model.DotNet;
using WpaExtensions.Model.Memory;
using WpaExtensions.Model.Processes;
using WpaExtensions.Model.Registry;
using WpaExtensions.Model.Sampling;
using WpaExtensions.Model.Scheduling;
using WpaExtensions.Model.Stacks;
using WpaExtensions.Model.Storage;
using WpaExtensions.Model.Ui;

namespace WpaExtensions.Model;

/// <summary>What happened on a machine during one recording. It does not change once loaded, and holds no file open.</summary>
public sealed class Trace
{
    private readonly IReadOnlyList<string> _paths;
    private readonly object _readingDetails = new();
    private ClrDetails? _details;

    // One tracker for each subject: each subscribes to its events, the file is read once, and each hands over what it built.
    internal Trace(
        EtlRecording recording, EventRouter router, TraceParts parts, IProgress<double>? progress, CancellationToken cancellation)
    {
        // A tracker that is not needed subscribes to a router that gets no events.
        EventRouter For(TraceParts part) => parts.HasFlag(part) ? router : new();

        var oddities = new OddityLog();
        var flags = new KernelFlagsTracker(router);
        var driveLetters = new DriveLetters(router);
        var processes = new ProcessTracker(router);
        var threads = new ThreadTracker(router, processes);
        var images = new ImageTracker(router, processes, driveLetters);
        Code = new TraceCode(router, processes);
        var files = new FileNameTracker(For(TraceParts.Storage), driveLetters);
        var stacks = new StackJoiner(For(TraceParts.Samples), threads, Stacks);
        var trim = new TrimTracker(router);
        var scheduler = new SchedulerTracker(For(TraceParts.Switches), threads, stacks, trim, oddities);
        var samples = new SampleTracker(For(TraceParts.Samples), threads, stacks, scheduler);
        var disk = new DiskTracker(For(TraceParts.Storage), threads, files, stacks);
        var fileOperations = new FileOperationTracker(For(TraceParts.Storage), threads, files, driveLetters, stacks);
        var registry = new RegistryTracker(For(TraceParts.Registry), threads, stacks);
        var virtualMemory = new VirtualMemoryTracker(For(TraceParts.All), processes, threads, stacks);
        var pageFaults = new PageFaultTracker(For(TraceParts.Storage), threads, files, stacks);
        var dotNet = new DotNetTracker(For(TraceParts.DotNet), processes, threads);
        var ui = new UiTracker(For(TraceParts.All), processes, threads);
        var tracking = new Tracking(For(TraceParts.DotNet), processes, threads, scheduler, files, driveLetters, stacks);
        Logs = new TraceLogs(part => tracking with { Router = For(part) });

        Summary = recording.Read(router, progress, oddities, cancellation);

        (Path, _paths, Header, RecordedKernelFlags) = (recording.Path, recording.Paths, recording.Header, flags.Flags);
        TrimmedFromNs = Math.Min(trim.FromNs, DurationNs);
        stacks.Finish(oddities, mayTrustKeys: true);
        Stacks.Count = Stacks.CountWithLater;
        Threads = threads.Finish(oddities);
        KernelImages = images.Finish();
        Processes = processes.Finish();
        SampleIntervals = samples.Finish(oddities);
        Scheduler = scheduler.Finish(Summary, SampleIntervals);
        DiskRequests = disk.Finish();
        FileOperations = fileOperations.Finish();
        RegistryOperations = registry.Finish();
        AddressSpaces = virtualMemory.Finish();
        (PageFaults, HardFaults) = (pageFaults.Finish(), pageFaults.HardFaults);
        DotNet = dotNet.Finish(Summary);
        Ui = ui.Finish();
    }

    public string Path { get; }

    public LogFileHeader Header { get; }

    /// <summary>Counts of every kind of event, with the losses, damage and oddities that were met.</summary>
    public ReadSummary Summary { get; }

    public long DurationNs => Summary.LastNs;

    /// <summary>Where the part that <c>wpax trim</c> kept begins. The least number if the trace was not trimmed.</summary>
    internal long TrimmedFromNs { get; }

    /// <summary>Tells "not recorded" from "recorded, and nothing happened". Some files do not say.</summary>
    public KernelKeywords RecordedKernelFlags { get; }

    /// <summary>Ids are reused, so several can have the same one.</summary>
    public IReadOnlyList<TraceProcess> Processes { get; }

    /// <summary>By <see cref="TraceThread.Index"/>. Each has its own samples and timeline.</summary>
    public IReadOnlyList<TraceThread> Threads { get; }

    public ImageMap KernelImages { get; }

    public TraceCode Code { get; }

    public StackTable Stacks { get; } = new();

    public SampleIntervals SampleIntervals { get; }

    public Scheduler Scheduler { get; }

    /// <summary>In order of completion.</summary>
    public IReadOnlyList<DiskRequest> DiskRequests { get; }

    public FileOperations FileOperations { get; }

    /// <summary>In order of completion.</summary>
    public IReadOnlyList<RegistryOperation> RegistryOperations { get; }

    /// <summary>One for each process that has VirtualAlloc or VirtualFree events.</summary>
    public IReadOnlyList<AddressSpaceHistory> AddressSpaces { get; }

    /// <summary>In time order.</summary>
    public IReadOnlyList<PageFaultSlice> PageFaults { get; }

    /// <summary>In order of completion.</summary>
    public IReadOnlyList<HardFault> HardFaults { get; }

    public DotNetActivity DotNet { get; }

    public UiActivity Ui { get; }

    /// <summary>For rows that tie. The order of <see cref="Threads"/> depends on which <see cref="TraceParts"/> were loaded.</summary>
    internal IReadOnlyList<TraceThread> ThreadsById => field ??= [.. Threads.OrderBy(thread => thread.Tid)];

    /// <summary>Interrupts, the network, calls to other processes and to the file system, memory peaks, and .NET's events.</summary>
    internal TraceLogs Logs { get; }

    /// <param name="path">An .etl file, or a zip archive that holds one recording.</param>
    /// <param name="progress">Gets the share done, from 0 to 1.</param>
    /// <exception cref="UnreadableTraceException">The file is missing, unreadable, or no trace.</exception>
    public static Trace Load(string path, IProgress<double>? progress = null, CancellationToken cancellation = default) =>
        Load(path, TraceParts.All, progress, cancellation);

    internal static Trace Load(string path, TraceParts parts, IProgress<double>? progress, CancellationToken cancellation)
    {
        using var recording = EtlRecording.Open(path, cancellation);
        var trace = new Trace(recording, new EventRouter(), parts, progress, cancellation);

        // Without a rundown, an event of any kind can be the one that tells a thread's process.
        return parts == TraceParts.All || trace.Threads.All(thread => thread.Process is not null)
            ? trace
            : new Trace(recording, new EventRouter(), TraceParts.All, progress, cancellation);
    }

    /// <summary>Opens its files again, for events that the model does not keep.</summary>
    /// <exception cref="UnreadableTraceException">One of them has gone, or is no longer part of the recording.</exception>
    internal EtlRecording OpenRecording(CancellationToken cancellation)
    {
        List<string> leftOut = [];
        var recording = EtlRecording.Open(_paths, leftOut, cancellation);
        if (leftOut.Count > 0)
        {
            recording.Dispose();
            throw new UnreadableTraceException(Path, leftOut[0]);
        }

        return recording;
    }

    /// <summary>The first call reads the recording again. One that is cancelled spoils nothing for the next.</summary>
    internal ClrDetails ReadClrDetails(CancellationToken cancellation)
    {
        lock (_readingDetails)
        {
            return _details ??= ClrDetails.Read(this, cancellation);
        }
    }

    /// <summary>The image that held an address at a time, in the process or in the kernel.</summary>
    public TraceImage? ImageAt(TraceProcess? process, ulong address, long timeNs) =>
        process?.Images.Find(address, timeNs) ?? KernelImages.Find(address, timeNs);

    /// <summary>Stands for a thread that only a program's own events name. It is not among <see cref="Threads"/>.</summary>
    internal TraceThread UnseenThread(int tid, TraceProcess? process) =>
        new(Threads.Count, tid) { Process = process, Timeline = { Scheduler = Scheduler } };
}
