using System.Collections.Concurrent;
using WpaExtensions.Analysis.Causes;
using WpaExtensions.Analysis.Detectors;
using WpaExtensions.Analysis.Facts;
using WpaExtensions.Analysis.Incidents;
using WpaExtensions.Analysis.Paths;

namespace WpaExtensions.Analysis;

/// <summary>The tables and findings of one trace. Each is computed when it is first asked for. Safe from several threads.</summary>
public sealed class TraceAnalysis
{
    private readonly ConcurrentDictionary<string, Lazy<Table>> _tables = new();
    private readonly Lazy<Diagnosis> _diagnosis;
    private readonly Lazy<IReadOnlyList<Incident>> _incidents;

    /// <param name="frames">Names the frames of stacks. Without one, they are named from the trace alone.</param>
    public TraceAnalysis(Trace trace, AnalysisOptions? options = null, FrameResolver? frames = null)
    {
        Engine = new Engine(new TraceView(trace, frames ?? new FrameResolver(trace), options ?? new AnalysisOptions()));
        (_diagnosis, _incidents) = (new(Diagnose), new(() => IncidentGrouping.Group(Diagnosis.Findings)));
    }

    public Trace Trace => Engine.View.Trace;

    public AnalysisOptions Options => Engine.View.Options;

    public FrameResolver Frames => Engine.View.Frames;

    public Diagnosis Diagnosis => _diagnosis.Value;

    /// <summary>The findings, grouped by the trouble that raised them. Worst first.</summary>
    public IReadOnlyList<Incident> Incidents => _incidents.Value;

    internal Engine Engine { get; }

    /// <summary>Says why something took its time, from whatever the trace recorded.</summary>
    public Explanation Explain(Subject subject) => Engine.Explainer.Explain(subject);

    /// <summary>A table with no rows always has a note that says why.</summary>
    /// <exception cref="ArgumentException">No table has the id.</exception>
    public Table GetTable(string id)
    {
        TableSource<TraceAnalysis> source = Investigations.Sources.FirstOrDefault(table => table.Definition.Id == id)
            ?? throw new ArgumentException($"There is no table '{id}'.", nameof(id));
        return _tables.GetOrAdd(id, _ => new Lazy<Table>(() => Compute(source))).Value;
    }

    private Table Compute(TableSource<TraceAnalysis> source)
    {
        if (source.Needs.FirstOrDefault(need => !need.IsMetBy(Trace)) is { } unmet)
        {
            return source.Definition.Empty(unmet.Note);
        }

        Engine.View.ThrowIfCancelled();
        Table table = source.Compute(this);
        return table.RowCount == 0 ? table.WithNotes(source.WhenEmpty) : table;
    }

    private Diagnosis Diagnose()
    {
        Detector<TraceAnalysis>[] detectors = [.. Investigations.All.SelectMany(investigation => investigation.Detectors)];
        Diagnosis[] each = Engine.View.MapAll(detectors, detector => detector.Run(Engine.View, this));
        IEnumerable<Finding> findings = each.SelectMany(one => one.Findings);
        return new Diagnosis(
            [.. findings.OrderByDescending(finding => finding.Severity).ThenByDescending(finding => finding.CostNs)],
            [.. each.SelectMany(one => one.NotChecked)])
        {
            Checked = [.. each.SelectMany(one => one.Checked)],
            NothingChecked = each.All(one => one.Checked.Count == 0),
        };
    }
}
