using WpaExtensions.Simulation.Kernel;
using WpaExtensions.Simulation.Writing;

namespace WpaExtensions.Simulation;

/// <summary>
/// A Windows machine that is being traced. Add processes and threads, <see cref="Run"/> it, then <see cref="Save"/>. Whatever is
/// added before it first runs was already there when the recording began.
/// </summary>
/// <remarks>DPCs and ISRs are only scripted, and do not nest. Stacks omit many frames, and few were compared with real ones.</remarks>
public sealed partial class SimulatedMachine : IDisposable
{
    private const int ScatteredIdCount = 9973;

    private readonly int _idStride;
    private readonly string _path;
    private readonly FileStream _file;
    private readonly Random _seeds;
    private readonly List<SimProcess> _processes = [];
    private readonly List<SimDisk> _disks = [];
    private readonly Dictionary<string, SimModule> _modules = new(StringComparer.OrdinalIgnoreCase);
    private int _lastId = 1000;
    private ulong _kernelObjectCount;

    public SimulatedMachine(string tracePath, MachineOptions? options = null)
    {
        (_path, Options) = (Path.GetFullPath(tracePath), options ?? new MachineOptions());
        _seeds = new Random(Options.Seed);
        _idStride = 4 * new Random(Options.Seed).Next(1, ScatteredIdCount);
        _payload = new Payload(Options.PointerSize);
        _stackItem = new Payload(Options.PointerSize);
        Random = NewRandom();
        Scheduler = new Scheduler(this);

        Directory.CreateDirectory(Folder);
        _file = new FileStream(UnfinishedPath, FileMode.Create, FileAccess.Write, FileShare.None, bufferSize: 1 << 20);
        Recorder = new Recorder(this, new EtlWriter(_file, Options));
        Lifetimes = new LifetimeEvents(Recorder, Options);
        Lifetimes.RecordingStarted();

        IdleProcess = AddProcess(0, "Idle", 0, "");
        SystemProcess = AddProcess(4, "System", 0, "");
        IdleProcess.Load(Module("ntoskrnl.exe"));
        SystemDisk = AddDisk('C', DiskModel.SolidState);
        new DiskEvents(this).Volume(@"\SystemRoot\", @"C:\Windows\");
        if (Options.SampleInterval > TimeSpan.Zero)
        {
            Scheduler.StartSampling();
        }
    }

    public MachineOptions Options { get; }

    /// <summary>The time since the recording began.</summary>
    public TimeSpan Now => Scheduler.Now;

    /// <summary>Seeded by the options.</summary>
    public Random Random { get; }

    /// <summary>The thread whose script is running.</summary>
    public SimThread Current => Scheduler.Current ?? throw new InvalidOperationException("No script is running.");

    public SimProcess SystemProcess { get; }

    /// <summary>Disk 0, drive C, solid state.</summary>
    public SimDisk SystemDisk { get; }

    public SimDesktop Desktop => field ??= new SimDesktop(this);

    public SimInputLogger InputLogger => field ??= new SimInputLogger(this);

    internal bool HasStarted { get; private set; }

    internal SimProcess IdleProcess { get; }

    internal Scheduler Scheduler { get; }

    internal Recorder Recorder { get; }

    internal LifetimeEvents Lifetimes { get; }

    private string Folder => Path.GetDirectoryName(_path) ?? _path;

    private string UnfinishedPath => _path + ".partial";

    /// <param name="id">Give one to reuse the id of a process that has exited. The machine's own start above 1,000.</param>
    public SimProcess StartProcess(string name, SimProcess? parent = null, string arguments = "", int? id = null)
    {
        SimProcess process = AddProcess(id ?? NewId(), name, (parent ?? SystemProcess).Id, $"\"{name}\" {arguments}".TrimEnd());
        process.Load(Module(name));
        return process;
    }

    public SimDisk AddDisk(char driveLetter, DiskModel model)
    {
        _disks.Add(new SimDisk(this, _disks.Count, driveLetter, model));
        return _disks[^1];
    }

    /// <summary>Finds or makes a module. The kernel's are ntoskrnl.exe, hal.dll and *.sys. No extension means .dll.</summary>
    public SimModule Module(string name)
    {
        name = name == "ntoskrnl" ? "ntoskrnl.exe" : Path.HasExtension(name) ? name : name + ".dll";
        if (!_modules.TryGetValue(name, out SimModule? module))
        {
            bool isKernel = name is "ntoskrnl.exe" or "hal.dll" || name.EndsWith(".sys", StringComparison.OrdinalIgnoreCase);
            Guid pdbGuid = SimModule.PdbGuidFor(Path.GetFileName(_path), Options.Seed, name);
            _modules[name] = module = new SimModule(name, NextModuleBase(isKernel), isKernel, pdbGuid);
        }

        return module;
    }

    /// <inheritdoc cref="SimStack"/>
    public SimStack Stack(params IEnumerable<string> framesFromRoot) => new SimStack(this, [], [], []).Then(framesFromRoot);

    /// <summary>A stack that begins as every user thread's does.</summary>
    public SimStack ThreadStack(params IEnumerable<string> framesFromRoot) =>
        Stack(["ntdll.dll!RtlUserThreadStart", "kernel32.dll!BaseThreadInitThunk", .. framesFromRoot]);

    /// <summary>A generator of its own keeps one script's choices from shifting when another changes.</summary>
    public Random NewRandom() => new(_seeds.Next());

    /// <summary>An address to stand for a file object, an IRP or the like.</summary>
    public ulong NewKernelObject() => 0xFFFF_9000_E000_0000 + (++_kernelObjectCount % 0x100_0000 * 0x10);

    /// <summary>Calls the action at that time, outside any thread.</summary>
    public void At(TimeSpan time, Action action) => Scheduler.At(time, action);

    /// <summary>Signals from an <see cref="At"/> action, as a device's DPC would. Scripts use <see cref="Step.Signal"/>.</summary>
    public void Signal(SimEvent signal, int count = 1) => Scheduler.Signal(signal, count, stack: null);

    /// <summary>Lets this much time pass, or less if a script calls <see cref="Stop"/>.</summary>
    public void Run(TimeSpan duration)
    {
        HasStarted = true;
        Scheduler.RunUntil(Now + duration);
    }

    public void Stop() => Scheduler.RequestStop();

    /// <summary>Ends the recording, and writes the symbol files.</summary>
    /// <returns>The path of the trace.</returns>
    public string Save()
    {
        Scheduler.Events.Flush();
        _processes.Where(process => !process.HasExited).ToList().ForEach(Lifetimes.RundownAtEnd);
        _disks.ForEach(disk => disk.WriteRundown());
        Recorder.Stacks.WriteRundown();
        Writer.Complete();
        _file.Dispose();
        foreach (SimModule module in _modules.Values.Where(_ => Options.SymbolFiles))
        {
            module.WriteSymbolFile(Path.Combine(Folder, "symbols"), Options.PointerSize);
        }

        File.Move(UnfinishedPath, _path, overwrite: true);
        return _path;
    }

    /// <summary>Deletes a trace that was not saved.</summary>
    public void Dispose()
    {
        try
        {
            _file.Dispose();
        }
        finally
        {
            File.Delete(UnfinishedPath);
        }
    }

    // A stride that is coprime to the number of ids visits each of them once.
    internal int NewId() => Options.ScatteredIds ? _lastId = 1000 + ((_lastId - 1000 + _idStride) % (4 * ScatteredIdCount)) : _lastId += 4;

    private SimProcess AddProcess(int id, string name, int parentId, string commandLine)
    {
        _processes.Add(new SimProcess(this, id, name, parentId, commandLine));
        Lifetimes.Process(_processes[^1], HasStarted ? Lifetime.Start : Lifetime.RundownAtStart);
        return _processes[^1];
    }

    private ulong NextModuleBase(bool isKernel)
    {
        const int MaxModulesIn32Bits = 96;
        int index = _modules.Values.Count(module => module.IsKernel == isKernel);
        ulong first = (Options.PointerSize, isKernel) switch
        {
            (8, true) => 0xFFFF_F800_0000_0000,
            (8, false) => 0x7FF8_0000_0000,
            _ when index >= MaxModulesIn32Bits => throw new InvalidOperationException("There is no room for another 32-bit module."),
            (_, true) => 0x8100_0000,
            (_, false) => 0x1000_0000,
        };
        return first + ((ulong)index * SimModule.Size);
    }
}
