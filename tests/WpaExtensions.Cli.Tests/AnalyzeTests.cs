using System.Text.Json;
using WpaExtensions.Reports.Tests;

namespace WpaExtensions.Cli.Tests;

[TestClass]
public sealed class AnalyzeTests
{
    [TestMethod]
    public void The_real_trace_has_PowerPoints_two_hangs_once_each()
    {
        JsonElement[] hangs = Hangs(WpaxRun.Succeeding("analyze", SharedFiles.Trace("ra-slow-ppt"), "--format", "json"));

        hangs.Select(hang => (hang.GetProperty("process").GetString(), hang.GetProperty("tid").GetInt32(), Milliseconds(hang)))
            .Should().Equal(("POWERPNT.EXE", 5984, 1294), ("POWERPNT.EXE", 5984, 1108));
    }

    [TestMethod]
    public void Json_has_the_promised_keys_and_whole_stacks()
    {
        WpaxRun run = WpaxRun.Succeeding("analyze", Traces.ThreeHangs, "--format", "json");

        JsonElement trace = run.Json.GetProperty("traces")[0], hang = Hangs(run)[0];
        run.Json.GetProperty("schema").GetInt32().Should().Be(1);
        trace.GetProperty("simulated").GetBoolean().Should().BeTrue();
        Keys(hang)
            .Should().Contain(["kind", "severity", "summary", "process", "pid", "tid", "start_ns", "duration_ns", "evidence", "cause"]);
        Keys(hang.GetProperty("cause")).Should().Equal("kind", "mechanism", "process", "pid", "tid", "module", "basis");
        Keys(trace.GetProperty("not_checked")[0]).Should().Equal("kind", "reason", "record_with");
        hang.GetProperty("evidence").EnumerateArray().Select(evidence => evidence.GetProperty("stack"))
            .First(stack => stack.ValueKind == JsonValueKind.Array)[0].GetString().Should().Be("ntdll.dll!RtlUserThreadStart");
    }

    [TestMethod]
    [DataRow("--top 9", new[] { 12, 6, 3 })]
    [DataRow("--top 1", new[] { 12 })]
    [DataRow("--from 1s", new[] { 12, 6 })]
    [DataRow("--from 0.2 --to 450ms", new[] { 3 })]
    [DataRow("--process explorer", new int[0])]
    public void Findings_come_worst_first_and_can_be_narrowed(string options, int[] tenthsOfSeconds) =>
        Hangs(WpaxRun.Succeeding(["analyze", Traces.ThreeHangs, "--format", "json", .. options.Split(' ')]))
            .Select(hang => Milliseconds(hang) / 100).Should().Equal(tenthsOfSeconds);

    [TestMethod]
    public void Findings_that_were_narrowed_away_do_not_pass_for_a_healthy_trace()
    {
        WpaxRun.Succeeding("analyze", Traces.OneHang, "--process", "explorer").Output
            .Should().Contain("The chosen time and process leave none of 1 finding.").And.NotContain("no problem");
        WpaxRun.Succeeding("analyze", Traces.ThreeHangs, "--from", "1s").Output.Should().Contain("leave out 1 more.");
    }

    [TestMethod]
    public void A_trace_that_no_check_can_use_does_not_pass_for_a_healthy_one()
    {
        string unusable = SharedFiles.Trace("fn-wpp-types"), healthy = SharedFiles.Trace("ft-diskio");

        WpaxRun.Succeeding("analyze", unusable).Output.Should().Contain("Nothing could be checked").And.NotContain("no problem");
        WpaxRun.Succeeding("analyze", unusable, SharedFiles.Trace("s4-waasmedic")).Output.Should().NotContain("no problem");
        WpaxRun.Succeeding("analyze", healthy).Output.Should().Contain("no problem").And.NotContain("Nothing could be checked");
    }

    [TestMethod]
    public void A_process_has_the_findings_that_it_is_to_blame_for()
    {
        using var folder = new TempFolder();
        string[] options = [new Simulation.Cases.LockStarvationCase().Write(folder.Path), "--process", "wmiprvse", "--format", "json"];

        Hangs(WpaxRun.Succeeding(["analyze", .. options])).Select(hang => hang.GetProperty("process").GetString())
            .Should().Equal("browser.exe");
        WpaxRun.Succeeding(["table", "findings", .. options]).Rows.Select(row => row.GetProperty("kind").GetString())
            .Should().Contain(["hang", "lock-starvation"]);
    }

    [TestMethod]
    public void Text_from_the_trace_stays_text_in_every_format()
    {
        Output("text").Should().Contain(AwkwardTrace.Process).And.Contain(@"\u001b[31m").And.NotContain("\e");
        Output("markdown").Should().Contain("&lt;img src=x").And.NotContain("<img").And.NotContain("[a](");
        Output("csv").Should().Contain($",'{AwkwardTrace.Process},");

        static string Output(string format) => WpaxRun.Succeeding("analyze", Traces.ThreeHangs, "--format", format).Output;
    }

    [TestMethod]
    public void Fail_on_sets_the_status_and_warns_where_it_is_blind()
    {
        WpaxRun.Of("analyze", Traces.OneHang, "--fail-on", "cfg-growth,hang").Status.Should().Be(1);
        WpaxRun.Of("analyze", Traces.OneHang, "--fail-on", "any").Status.Should().Be(1);
        WpaxRun.Succeeding("analyze", Traces.OneHang, "--fail-on", "gc-suspension,busy-wait").Error
            .Should().Contain("may miss gc-suspension");
        WpaxRun.Refused("analyze", Traces.OneHang, "--fail-on", "hangs").Should().Contain("Did you mean hang?");
    }

    [TestMethod]
    public void A_folder_is_analyzed_past_a_bad_trace_and_grouped_by_cause()
    {
        using var folder = new TempFolder();
        string bad = folder.Write("a.etl", "no trace");
        folder.Write("b.etl", File.ReadAllBytes(Traces.OneHang));
        folder.Write("deeper/c.ETL", File.ReadAllBytes(Traces.ThreeHangs));
        folder.Write("notes.txt", "left alone");

        var run = WpaxRun.Of("analyze", folder.Path, "--format", "json", "--html", folder.PathOf("report.html"));

        run.Status.Should().Be(2);
        run.Error.Should().StartWith($"wpax: {bad}: ");
        run.Json.GetProperty("traces").GetArrayLength().Should().Be(2);
        run.Json.GetProperty("unreadable").EnumerateArray().Should().ContainSingle().Which.GetProperty("file").GetString().Should().Be(bad);
        JsonElement group = run.Json.GetProperty("by_cause")[0];
        (group.GetProperty("findings").GetInt32(), group.GetProperty("files").GetArrayLength()).Should().Be((4, 2));
        File.ReadAllText(folder.PathOf("report.html")).Should().Contain("4 findings in 2 traces").And.Contain("a.etl could not be read");
        WpaxRun.Of("analyze", folder.Path).Output.Should().Contain("By cause, across 2 traces");
    }

    [TestMethod]
    public void A_cut_trace_is_analyzed_with_a_warning()
    {
        using var folder = new TempFolder();
        string cut = folder.Write("cut.etl", File.ReadAllBytes(Traces.ThreeHangs)[..^1000]);

        WpaxRun.Succeeding("analyze", cut).Error.Should().Contain($"warning: {cut}: Damage in");
        WpaxRun.Succeeding("info", cut, "--format", "json").Json.GetProperty("damage").GetArrayLength().Should().BePositive();
    }

    [TestMethod]
    public void The_page_of_a_trace_with_thousands_of_hangs_stays_small()
    {
        using var folder = new TempFolder();
        string trace = AwkwardTrace.Write(folder.PathOf("many.etl"), [.. Enumerable.Repeat(2, 3000)]);

        WpaxRun run = WpaxRun.Succeeding("analyze", trace, "--html", folder.PathOf("report.html"));

        run.Output.Should().Contain("hang (3,000)");
        new FileInfo(folder.PathOf("report.html")).Length.Should().BeLessThan(1_500_000);
    }

    [TestMethod]
    public void The_demo_says_that_it_is_simulated_and_finds_every_case()
    {
        using var folder = new TempFolder();

        WpaxRun run = WpaxRun.Succeeding("demo", "--output", folder.Path);

        run.Output.Should().Contain("This trace is simulated", Exactly.Times(Simulation.Cases.SimulatedCases.All.Count))
            .And.ContainAll(". disk-queue-jump,", ". notify-buffer,", ". gc-suspension,", ". repeated-reads,")
            .And.ContainAll(". lock-starvation,", ". cfg-growth,", "No time lost in 1 trace").And.NotContain("the worst of 0 ms");
        Directory.GetFileSystemEntries(folder.Path).Select(Path.GetFileName)
            .Should().BeEquivalentTo(Simulation.Cases.SimulatedCases.All.Select(known => known.Id + ".etl").Append("symbols"));
    }

    [TestMethod]
    public void The_whole_demo_adds_the_scenes_to_the_cases()
    {
        JsonElement[] traces = [.. WpaxRun.Succeeding("demo", "--all", "--format", "json").Json.GetProperty("traces").EnumerateArray()];

        traces.Select(trace => trace.GetProperty("file").GetString()).Should().OnlyHaveUniqueItems()
            .And.Contain(["disk-queue.etl", "scene-disk-queue.etl", "scene-deadlock.etl", "scene-loader-lock.etl"]);
    }

    private static IEnumerable<string> Keys(JsonElement json) => json.EnumerateObject().Select(property => property.Name);

    private static int Milliseconds(JsonElement finding) => (int)Math.Round(finding.GetProperty("duration_ns").GetInt64() / 1e6);

    private static JsonElement[] Hangs(WpaxRun run) =>
        [.. run.Json.GetProperty("traces")[0].GetProperty("findings").EnumerateArray()
            .Where(found => found.GetProperty("kind").ValueEquals("hang"))];
}
