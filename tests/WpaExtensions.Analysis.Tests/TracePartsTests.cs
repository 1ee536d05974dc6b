using WpaExtensions.Analysis.Stacks;
using WpaExtensions.Analysis.Tests.Mechanisms;
using WpaExtensions.Model;
using WpaExtensions.Tables;

namespace WpaExtensions.Analysis.Tests;

/// <summary>A table or a call tree says which parts of a trace it reads. The whole trace says what its answer must be.</summary>
[TestClass]
public sealed class TracePartsTests
{
    private const int MostRowsCompared = 500;

    [TestMethod]
    [DataRow("ra-slow-ppt")]
    [DataRow("pv-net452-x64")]
    [DataRow("pv-diaghub")]
    [DataRow("ft-diskio")]
    public void The_parts_of_a_real_trace_give_what_the_whole_does(string name) => CompareWithParts(Analyzed.Real(name));

    [TestMethod]
    [DataRow("paging")]
    [DataRow("file-filter")]
    [DataRow("gc-lock")]
    [DataRow("interrupts")]
    [DataRow("thread-pool")]
    public void The_parts_of_a_simulated_trace_give_what_the_whole_does(string id)
    {
        using var scene = new PlayedScene(id, seed: 1);

        CompareWithParts(scene.Analysis);
    }

    [TestMethod]
    public void What_is_not_asked_for_is_not_kept()
    {
        using var scene = new PlayedScene("disk", seed: 1);

        var trace = Trace.Load(scene.Path, TraceParts.Samples, progress: null, default);

        (trace.Scheduler.HasContextSwitches, trace.DiskRequests.Count).Should().Be((false, 0));
        trace.Threads.Should().Contain(thread => thread.Samples.Count > 0);
        trace.Summary.Kinds.Should().Equal(scene.Analysis.Trace.Summary.Kinds);
    }

    private static void CompareWithParts(TraceAnalysis whole)
    {
        ILookup<TraceParts, TableDefinition> tables = Investigations.Tables.ToLookup(Investigations.PartsFor);
        ILookup<TraceParts, StackMeasure> measures = StackMeasure.All.ToLookup(measure => measure.Reads);
        foreach (TraceParts parts in tables.Select(same => same.Key).Union(measures.Select(same => same.Key)).Except([TraceParts.All]))
        {
            var part = new TraceAnalysis(Trace.Load(whole.Trace.Path, parts, progress: null, default));
            foreach (TableDefinition table in tables[parts])
            {
                Lines(part.GetTable(table.Id)).Should().Equal(Lines(whole.GetTable(table.Id)), table.Id);
            }

            foreach (StackMeasure measure in measures[parts])
            {
                Lines(part, measure).Should().Equal(Lines(whole, measure), measure.Key);
            }
        }
    }

    private static List<string> Lines(Table table) =>
    [
        $"{table.RowCount} rows",
        .. table.Notes,
        .. Enumerable.Range(0, table.RowCount).Where(row => row % (1 + (table.RowCount / MostRowsCompared)) == 0)
            .Select(row => new TableRow(table, row).ToString()),
    ];

    private static List<string> Lines(TraceAnalysis analysis, StackMeasure measure)
    {
        var profile = StackProfile.Of(analysis, analysis.Trace.Threads, measure);
        return [$"{profile.Tree().DescendantCount} nodes", .. profile.Notes, .. Lines(profile.Tree()).Take(MostRowsCompared)];
    }

    private static IEnumerable<string> Lines(CallNode node) => node.Children.SelectMany(Lines).Prepend($"{node.Name} {node.Weight}");
}
