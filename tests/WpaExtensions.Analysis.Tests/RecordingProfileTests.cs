using System.Text.RegularExpressions;
using System.Xml.Linq;
using WpaExtensions.Analysis.Causes;
using WpaExtensions.Analysis.Findings;

namespace WpaExtensions.Analysis.Tests;

/// <summary>Holds the pack's recording profiles to the events that rules, detectors and tables say they read.</summary>
[TestClass]
public sealed class RecordingProfileTests
{
    private const string Win32k = "Microsoft-Windows-Win32k", Clr = "DotNetProvider";
    private const int Verbose = 5;

    // The names are those of Microsoft's WPRControlProfiles schema, and .NET's masks those of its "CLR ETW Keywords and Levels".
    private static readonly Dictionary<Recorded, Func<XElement, bool>> Switches = new()
    {
        [Recorded.Samples] = Kernel("SampledProfile", stacks: "SampledProfile"),
        [Recorded.ContextSwitches] = Kernel("CSwitch"),
        [Recorded.WakeUps] = Kernel("ReadyThread"),
        [Recorded.WaitStacks] = Kernel("CSwitch ReadyThread", stacks: "CSwitch ReadyThread"),
        [Recorded.Disk] = Kernel("DiskIO DiskIOInit Filename"),
        [Recorded.HardFaults] = Kernel("HardFaults Filename"),
        [Recorded.SoftFaults] = Kernel("AllFaults"),
        [Recorded.VirtualAlloc] = Kernel("VirtualAllocation"),
        [Recorded.Interrupts] = Kernel("DPC Interrupt"),
        [Recorded.Network] = Kernel("NetworkTrace"),
        [Recorded.Alpc] = Kernel("Alpc"),
        [Recorded.FileCalls] = Kernel("FileIO FileIOInit Filename"),
        [Recorded.FilterCalls] = Kernel("FilterIO"),
        [Recorded.Registry] = Kernel("Registry"),
        [Recorded.Windows] = Provider(Win32k, 0x2E2000),
        [Recorded.Messages] = Provider(Win32k, 0x400000),
        [Recorded.Gc] = Provider(Clr, 0x1),
        [Recorded.Allocations] = Provider(Clr, 0x1, Verbose),
        [Recorded.Exceptions] = Provider(Clr, 0x8000),
        [Recorded.Contention] = Provider(Clr, 0x4000),
        [Recorded.ThreadPool] = Provider(Clr, 0x10000),
        [Recorded.ClrStacks] = Provider(Clr, 0x40000000),
        [Recorded.WebRequests] = file => Provider("aff081fe-0247-4275-9c4e-021f3dc1da35", 0x1)(file)
            && Provider("9ded64a4-414c-5251-dcf7-1e4e20c15e70", 0)(file) && Provider("2e5dba47-a3d2-4d16-8ee0-6671ffdcd7b5", 0x80)(file),
    };

    private static readonly IReadOnlyList<Rule> Rules = Analyzed.Simulated(0.01, _ => { }).Engine.Rules;

    public static IEnumerable<string> Profiles =>
        Directory.GetFiles(Repository.PathOf("profiles"), "*.wprp")
            .Select(path => Path.GetFileNameWithoutExtension(path)["wpax-".Length..]);

    [TestMethod]
    public void Every_hint_names_a_profile_that_records_what_is_missing()
    {
        Requirement[] needs =
        [
            .. Investigations.All.SelectMany(each => each.Tables).SelectMany(table => table.Needs),
            .. Investigations.All.SelectMany(each => each.Detectors).SelectMany(detector => detector.Needs.Concat(detector.SeesMoreWith)),
        ];

        needs.Should().AllSatisfy(need => Lacking(ProfileOf(need), need.Events).Should().Be(Recorded.None, need.Missing));

        // Whoever follows the hint in an explanation must get that explanation again.
        Rules.SelectMany(rule => rule.Needs).Should()
            .AllSatisfy(need => Lacking(ProfileOf(need), need.Events | Recorded.Paths).Should().Be(Recorded.None, need.Missing));
    }

    /// <summary>What the profiles' table in docs/recording.md promises rests on this.</summary>
    [TestMethod]
    [DataRow("general", "*", "page-fault-storm")]
    [DataRow("hangs", "*", "page-fault-storm request-queueing")]
    [DataRow("dotnet", "computing spinning gc thread-pool lock-holder lock-convoy disk disk-queue paging page-reads interrupts",
        "page-fault-storm notify-buffer hang")]
    [DataRow("disk", "disk disk-queue page-reads file-filter",
        "page-fault-storm request-queueing gc-suspension gc-pressure cfg-growth hang")]
    [DataRow("memory", "paging page-reads", "request-queueing gc-suspension gc-pressure hang")]
    public void A_profile_records_all_that_its_mechanisms_and_findings_read(string profile, string mechanisms, string findingsSeenInPart)
    {
        Rule[] promised = mechanisms == "*" ? [.. Rules] : [.. mechanisms.Split(' ').Select(name => Rules.First(r => r.Mechanism == name))];

        promised.Should().AllSatisfy(rule => Lacking(profile, rule.Reads).Should().Be(Recorded.None, rule.Mechanism));
        Investigations.All.SelectMany(each => each.Detectors)
            .Where(detector => detector.Needs.Concat(detector.SeesMoreWith).Any(need => Lacking(profile, need.Events) != Recorded.None))
            .Select(detector => detector.Kind).Should().BeEquivalentTo(findingsSeenInPart.Split(' '));
    }

    [TestMethod]
    [DataRow("hangs")]
    [DataRow("dotnet")]
    [DataRow("general")]
    public void A_hang_can_have_a_collection_as_its_cause(string profile) =>
        Lacking(profile, Recorded.Windows | Rules.First(rule => rule.Mechanism == "gc").Reads).Should().Be(Recorded.None);

    [TestMethod]
    public void The_general_profile_fills_every_table() =>
        Investigations.All.SelectMany(each => each.Tables).SelectMany(table => table.Needs)
            .Should().AllSatisfy(need => Lacking("general", need.Events).Should().Be(Recorded.None, need.Missing));

    [TestMethod]
    public void The_light_profile_shows_hangs_and_their_paths_and_has_nothing_else() => RecordedBy("light").Should().Be(
        Recorded.Samples | Recorded.ContextSwitches | Recorded.WakeUps | Recorded.Disk | Recorded.HardFaults | Recorded.Windows);

    [TestMethod]
    [DynamicData(nameof(Profiles))]
    public void A_profile_names_code_in_both_modes_and_uses_each_provider_that_it_declares(string profile)
    {
        XElement file = Load(profile);

        (Kernel("ProcessThread Loader")(file) && Provider(Clr, 0x98, Verbose)(file)).Should().BeTrue();
        Values(file, "EventProviderId").Should().Equal(file.Descendants("EventProvider").Attributes("Id").Select(id => id.Value));
        file.Descendants("Profile").Attributes("LoggingMode").Select(mode => mode.Value).Should().Equal("File", "Memory");
    }

    private static string ProfileOf(Requirement need) => Regex.Match(need.Note, @"--profile (\w+)") is { Success: true } named
        ? named.Groups[1].Value
        : "hangs";

    private static XElement Load(string profile) => XElement.Load(Repository.PathOf($"profiles/wpax-{profile}.wprp"));

    private static Recorded Lacking(string profile, Recorded wanted) => wanted & ~RecordedBy(profile);

    private static Recorded RecordedBy(string profile)
    {
        XElement file = Load(profile);
        return Switches.Where(each => each.Value(file)).Aggregate(Recorded.None, (all, each) => all | each.Key);
    }

    private static Func<XElement, bool> Kernel(string keywords, string stacks = "") => file =>
        keywords.Split(' ').All(Values(file, "Keyword").Contains)
        && stacks.Split(' ', StringSplitOptions.RemoveEmptyEntries).All(Values(file, "Stack").Contains);

    private static Func<XElement, bool> Provider(string name, long mask, int level = 4) => file => file.Descendants("EventProvider").Any(
        provider => provider.Attribute("Name").Value == name && ((int?)provider.Attribute("Level") ?? byte.MaxValue) >= level
            && (mask & ~provider.Elements("Keywords").Elements().Sum(hex => Convert.ToInt64(hex.Attribute("Value").Value, 16))) == 0);

    private static IEnumerable<string> Values(XElement parent, string name) =>
        parent.Descendants(name).Select(e => e.Attribute("Value").Value);
}
