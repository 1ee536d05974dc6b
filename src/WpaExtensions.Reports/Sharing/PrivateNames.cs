using System.Text.RegularExpressions;
using WpaExtensions.Etl;
using WpaExtensions.Etl.Events;
using WpaExtensions.Model;
using WpaExtensions.Model.Storage;

namespace WpaExtensions.Reports.Sharing;

/// <summary>The names of people and machines that a trace gives away, learnt so that they can be hidden everywhere.</summary>
public sealed partial class PrivateNames
{
    // Far more than one machine has. Any further name is still hidden where it stands in a path.
    private const int MaxNames = 1000;

    // As far as \Device\Mup\MACHINE\Users\NAME\. Deeper down, a folder called users is seldom one of profiles.
    private const int TellingSeparators = 6;

    private readonly HashSet<string> _seenRoots = [];

    internal HashSet<string> Users { get; } = new(StringComparer.OrdinalIgnoreCase);

    internal HashSet<string> Machines { get; } = new(StringComparer.OrdinalIgnoreCase);

    internal string? ComputerName { get; private set; }

    /// <summary>A profile folder's name, unless it is one that every machine has.</summary>
    [GeneratedRegex("""
        (?<=[\\/](?:Users|Documents\ and\ Settings|DOCUME~1)[\\/]{1,2})
        (?!(?:Public|Default|Default\ User|All\ Users|desktop\.ini)(?![\w.-]))
        (?:[^\\/:*?"<>|]{1,64}(?=[\\/])|[^\\/:*?"<>|\s]{0,63}[^\\/:*?"<>|\s.,;)])
        """, RegexOptions.IgnoreCase | RegexOptions.IgnorePatternWhitespace | RegexOptions.CultureInvariant)]
    internal static partial Regex UserInPath { get; }

    /// <summary>The server of a network path, in its DOS, NT and WebDAV forms.</summary>
    [GeneratedRegex("""
        (?<=(?<![\w:\\])\\\\|\\UNC\\|\\Device\\(?:Mup|LanmanRedirector)\\(?:(?:DfsClient|;[^\\]{0,64})\\){0,3})
        (?!DfsClient\\)\w[\w.-]{0,254}(?=(?:@\w{1,5}){0,2}\\)
        """, RegexOptions.IgnoreCase | RegexOptions.IgnorePatternWhitespace | RegexOptions.CultureInvariant)]
    internal static partial Regex MachineInPath { get; }

    /// <summary>Windows Performance Recorder names a trace MACHINE.MM-DD-YYYY.HH-MM-SS.etl.</summary>
    [GeneratedRegex(@"(?<![\w-])[\w-]{1,63}(?=\.\d\d-\d\d-\d{4}\.\d\d-\d\d-\d\d)")]
    private static partial Regex MachineInTraceName { get; }

    /// <summary>Reads the recording once more, since the model keeps neither the machine's name nor the files that nobody read.</summary>
    public static PrivateNames Of(Trace trace, EtlRecording recording, CancellationToken cancellation = default)
    {
        var names = new PrivateNames();
        recording.Read(names.NewRouter(), cancellation: cancellation);
        names.Learn(trace, recording);
        return names;
    }

    /// <summary>Gets both from one reading.</summary>
    internal static (Trace Trace, PrivateNames Names) LoadWithTrace(EtlRecording recording, CancellationToken cancellation)
    {
        var names = new PrivateNames();
        var trace = new Trace(recording, names.NewRouter(), TraceParts.All, progress: null, cancellation);
        names.Learn(trace, recording);
        return (trace, names);
    }

    /// <summary>For a trace that cannot be read.</summary>
    internal static PrivateNames OfFileName(string path)
    {
        var names = new PrivateNames();
        names.LearnTraceName(path);
        return names;
    }

    private EventRouter NewRouter()
    {
        var router = new EventRouter();
        router.OnKernel(OnMachine, MachineEvent.Hook);
        router.OnKernel(OnFileName, Hooks.FileName, Hooks.FileNameCreate, Hooks.FileNameDelete, Hooks.FileNameRundown);
        router.OnKernel(OnFileCreate, FileCreateEvent.Hook);
        return router;
    }

    private void LearnTraceName(string path) => Add(Machines, MachineInTraceName.Match(Path.GetFileName(path)).Value);

    private void Learn(Trace trace, EtlRecording recording)
    {
        recording.Files.Select(file => file.Name).Prepend(recording.Path).ToList().ForEach(LearnTraceName);

        // A path can be the profile folder itself, and only a separator shows where a name with spaces ends.
        IEnumerable<string?> texts = trace.Processes.SelectMany(process => process.Images.All).Select(image => (string?)image.Path)
            .Concat(trace.Processes.Select(process => process.CommandLine))
            .Concat(FilesOf(trace).Distinct().Select(file => file?.Path + '\\'));
        foreach (string text in texts.OfType<string>().Distinct())
        {
            Learn(text);
        }
    }

    internal void Learn(string text)
    {
        foreach (Match user in UserInPath.Matches(text))
        {
            Add(Users, user.Value);

            // Where two accounts have one name, Windows calls the second folder NAME.DOMAIN or NAME.000.
            Add(Users, user.Value.Split('.')[0]);
        }

        foreach (Match machine in MachineInPath.Matches(text))
        {
            Add(Machines, machine.Value);

            // The first part of a full name is what people call the machine. That of an IP address says nothing.
            Add(Machines, machine.Value.Split('.')[0] is var host && host.Any(char.IsLetter) ? host : "");
        }
    }

    private static IEnumerable<TraceFile?> FilesOf(Trace trace) => trace.DiskRequests.Select(request => request.File)
        .Concat(trace.HardFaults.Select(fault => fault.File))
        .Concat(trace.FileOperations.Reads.Select(read => read.File))
        .Concat(trace.FileOperations.NotifyRequests.Select(request => request.Folder));

    private static void Add(HashSet<string> names, string name)
    {
        if (name.Length > 0 && names.Count < MaxNames)
        {
            names.Add(name);
        }
    }

    private void OnFileName(in EtlEvent e) => LearnRoot(FileNameEvent.TryRead(e, out FileNameEvent file) ? file.Path : "");

    private void OnFileCreate(in EtlEvent e) => LearnRoot(FileCreateEvent.TryRead(e, out FileCreateEvent file) ? file.Path : "");

    // A trace names up to millions of files, which have few different beginnings.
    private void LearnRoot(string path)
    {
        int end = 0;
        for (int count = 0; count < TellingSeparators && path.IndexOf('\\', end) is >= 0 and int separator; count++)
        {
            end = separator + 1;
        }

        if (_seenRoots.Add(path[..end]))
        {
            Learn(path[..end]);
        }
    }

    private void OnMachine(in EtlEvent e)
    {
        if (MachineEvent.TryRead(e, out MachineEvent machine))
        {
            ComputerName = machine.ComputerName;
            Add(Machines, machine.ComputerName);
            Add(Machines, machine.DomainName);
        }
    }
}
