using System.Xml.Linq;
using WpaExtensions.Etl.Events;
using WpaExtensions.Tables.Queries;
using WpaExtensions.WpaFiles;

namespace WpaExtensions.Cli.Recorder;

/// <summary>What to record: a profile of the pack, or a file of the user's.</summary>
internal sealed class RecordingProfile
{
    private const string Prefix = "profiles/wpax-", Extension = ".wprp";

    // Win32k's message queue events, whose parameters hold the codes of keys.
    // Win32k's keywords are undocumented, so the pack's follow its manifest and public programs such as MSO-Scripts.
    private const ulong MessageQueueKeyword = 0x400000;

    private RecordingProfile()
    {
    }

    public static IReadOnlyList<string> PackNames { get; } =
    [
        .. Pack.Files.Where(file => file.EndsWith(Extension, StringComparison.Ordinal))
            .Select(file => file[Prefix.Length..^Extension.Length]),
    ];

    /// <summary>The user's file, which is used as it is.</summary>
    public string? OwnFile { get; private init; }

    /// <summary>The pack's profile, which has to be written out for wpr.</summary>
    public XElement? Content { get; private init; }

    /// <summary>What follows the file's name for wpr: <c>!</c> and a profile's name, or nothing.</summary>
    public string Selector { get; private init; } = "";

    /// <summary>Whether symbols of precompiled .NET code are worth a longer save.</summary>
    public bool NeedsPdbs { get; private init; }

    public bool LeavesOutKeys { get; private init; }

    /// <param name="text">A name of the pack's, <c>FILE.wprp</c> or <c>FILE.wprp!PROFILE</c>.</param>
    /// <exception cref="UsageException">There is no such profile.</exception>
    public static RecordingProfile Choose(string text, bool withKeys)
    {
        int fileLength = text.LastIndexOf(Extension, StringComparison.OrdinalIgnoreCase) + Extension.Length;
        if (fileLength > Extension.Length && text[fileLength..] is "" or ['!', ..] && File.Exists(text[..fileLength]))
        {
            return new() { OwnFile = Path.GetFullPath(text[..fileLength]), Selector = text[fileLength..], NeedsPdbs = true };
        }

        string name = PackNames.FirstOrDefault(known => known.Equals(text, StringComparison.OrdinalIgnoreCase))
            ?? throw new UsageException($"{text} is neither a .wprp file nor one of the pack. {Spelling.Advice(text, [.. PackNames])}");
        XElement whole = Pack.Parse(Prefix + name + Extension), content = withKeys ? whole : WithoutKeys(new(whole));
        return new()
        {
            Content = content,
            Selector = $"!{content.Descendants("Profile").Attributes("Name").First().Value}",
            NeedsPdbs = name == "dotnet",
            LeavesOutKeys = !XNode.DeepEquals(content, whole),
        };
    }

    private static XElement WithoutKeys(XElement root)
    {
        foreach (XElement provider in root.Descendants("EventProvider").ToList())
        {
            string? name = (string?)provider.Attribute("Name"), id = (string?)provider.Attribute("Id");
            if (Guid.TryParse(name, out Guid guid) && guid == UIforEtwInputEvent.Provider)
            {
                root.Descendants("EventProviderId").Where(use => (string?)use.Attribute("Value") == id).Remove();
                provider.Remove();
            }
            else if (name == "Microsoft-Windows-Win32k")
            {
                foreach (XAttribute mask in provider.Descendants("Keyword").Attributes("Value"))
                {
                    mask.Value = $"0x{Convert.ToUInt64(mask.Value, 16) & ~MessageQueueKeyword:X}";
                }
            }
        }

        return root;
    }
}
