using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Detectors;

/// <summary>One line of inquiry: the tables that it computes and the kinds of problem that it finds.</summary>
/// <typeparam name="T">What they are computed from.</typeparam>
internal sealed record Investigation<T>(IReadOnlyList<TableSource<T>> Tables, IReadOnlyList<Detector<T>> Detectors)
{
    /// <summary>The same, for whoever can supply its facts.</summary>
    public Investigation<TOuter> Given<TOuter>(Func<TOuter, T> create) => new(
        [
            .. Tables.Select(table =>
                new TableSource<TOuter>(table.Definition, outer => table.Compute(create(outer)), table.WhenEmpty, table.Needs)
                {
                    Reads = table.Reads,
                }),
        ],
        [
            .. Detectors.Select(detector =>
                new Detector<TOuter>(detector.Kind, outer => detector.Detect(create(outer)), detector.NextStep, detector.Needs)
                {
                    SeesMoreWith = detector.SeesMoreWith,
                    GetsByWith = detector.GetsByWith,
                    Topic = detector.Topic,
                }),
        ]);
}

/// <param name="WhenEmpty">What it means if the trace has what is needed and there are still no rows.</param>
internal sealed record TableSource<T>(TableDefinition Definition, Func<T, Table> Compute, string WhenEmpty, params Requirement[] Needs)
{
    /// <summary>All that has to be loaded if only this table is asked for.</summary>
    public TraceParts Reads { get; init; } = TraceParts.All;
}

/// <param name="NextStep">What to try next, for findings that have no advice of their own.</param>
internal sealed record Detector<T>(string Kind, Func<T, IEnumerable<Finding>> Detect, string NextStep, params Requirement[] Needs)
{
    /// <summary>Without these it still runs, and the user is told what it could not see.</summary>
    public IReadOnlyList<Requirement> SeesMoreWith { get; init; } = [];

    /// <summary>For findings that state none.</summary>
    public Topic Topic { get; init; }

    /// <summary>For one that needs nothing: lesser events with which it still checks something.</summary>
    public Func<Trace, bool>? GetsByWith { get; init; }

    /// <summary>If it throws, that costs only its own findings, and is listed with what was not checked.</summary>
    public Diagnosis Run(TraceView view, T facts)
    {
        Requirement? unmet = Needs.FirstOrDefault(need => !need.IsMetBy(view.Trace));
        IEnumerable<Requirement> missing = unmet is null ? SeesMoreWith.Where(need => !need.IsMetBy(view.Trace)) : [unmet];
        try
        {
            List<Finding> findings = unmet is null ? [.. view.UntilCancelled(Detect(facts)).Select(Completed)] : [];
            return new Diagnosis(findings, [.. missing.Select(need => new NotChecked(Kind, need.Missing, need.RecordWith))])
            {
                Checked = findings.Count > 0 || HasEventsIn(view.Trace) ? [Kind] : [],
            };
        }
        catch (Exception error) when (Defects.IsOurs(error))
        {
            return new Diagnosis([], [new NotChecked(Kind, Defects.Describe("The check", error), RecordWith: null)]);
        }
    }

    private bool HasEventsIn(Trace trace) => Needs.Length > 0
        ? Needs.All(need => need.IsMetBy(trace))
        : SeesMoreWith.Any(need => need.IsMetBy(trace)) || GetsByWith?.Invoke(trace) == true;

    private Finding Completed(Finding finding) =>
        finding with { NextStep = finding.NextStep ?? NextStep, Topic = finding.Topic == Topic.Threads ? Topic : finding.Topic };
}
