using WpaExtensions.Analysis.Detectors;
using WpaExtensions.Analysis.Detectors.ControlFlowGuard;
using WpaExtensions.Analysis.Detectors.Disk;
using WpaExtensions.Analysis.Detectors.DotNet;
using WpaExtensions.Analysis.Detectors.Hangs;
using WpaExtensions.Analysis.Detectors.Notifications;
using WpaExtensions.Analysis.Detectors.PageFaults;
using WpaExtensions.Analysis.Detectors.Regions;
using WpaExtensions.Analysis.Detectors.Registry;
using WpaExtensions.Analysis.Detectors.RepeatedReads;
using WpaExtensions.Analysis.Detectors.Sampling;
using WpaExtensions.Analysis.Detectors.Spinning;
using WpaExtensions.Analysis.Detectors.Stalls;
using WpaExtensions.Analysis.Detectors.StartStop;
using WpaExtensions.Analysis.Detectors.Usage;
using WpaExtensions.Analysis.Detectors.Waits;
using WpaExtensions.Analysis.Incidents;

namespace WpaExtensions.Analysis;

/// <summary>Everything that the engine can compute. The plugin and the command offer whatever is listed here.</summary>
public static class Investigations
{
    internal static IReadOnlyList<Investigation<TraceAnalysis>> All { get; } =
    [
        IncidentsTable.Investigation.Given((TraceAnalysis analysis) => (analysis.Diagnosis, analysis.Incidents)),
        FindingsTable.Investigation.Given((TraceAnalysis analysis) => analysis.Diagnosis),
        Wired(Health.TraceHealth.Investigation, e => (e.View, Lacking(e.View.Trace))),
        Wired(HangTables.Investigation, e => new(e.View, e.ExplainedHangs, e.Input, e.Details, e.Backgrounds)),
        Wired(WaitTables.Investigation, e => new(e.View, e.Hangs, new(e.View, e.Paths, e.Kinds), e.Starvation, e.StarvationRule)),
        Wired(StallDetector.Investigation, e => new(e.View, e.Standstills, e.Pools, e.Hangs, e.Explainer, e.PoolRule)),
        Wired(BusyWaitInvestigation.Investigation, e => new(e.View, e.Spins)),
        Wired(DiskTables.Investigation, e => new(e.View, e.Disks, e.Hangs, e.Signs)),
        Wired(GcInvestigation.Investigation, e => new(e.View, e.Suspensions)),
        Wired(WebInvestigation.Investigation, e => new(e.View, e.WebLoad, e.Suspensions, e.Pools, e.PoolRule)),
        Wired(RepeatedReadsTable.Investigation, e => new(e.View, new(e.View.Trace))),
        Wired(RegistryTable.Investigation, e => e.View),
        Wired(ActivitiesTable.Investigation, e => (e.View, e.Activities)),
        Wired(RegionsTable.Investigation, e => new(e.View, e.Subjects, e.Explainer)),
        Wired(NotifyBuffersTable.Investigation, e => new(e.View, e.Watches, new(e.View, e.Kernel))),
        Wired(PageFaultsTable.Investigation, e => new(e.View, e.Watches, new(e.View, e.Kernel))),
        Wired(CfgTables.Investigation, e => new(e.View, e.Cfg, e.Kernel, e.StarvationRule)),
        Wired(CpuSamples.Investigation, e => e.View),
        Wired(UsageTables.Investigation, e => e.View),
    ];

    internal static IReadOnlyList<TableSource<TraceAnalysis>> Sources { get; } =
        [.. All.SelectMany(investigation => investigation.Tables)];

    public static IReadOnlyList<TableDefinition> Tables { get; } = [.. Sources.Select(table => table.Definition)];

    public static IReadOnlyList<string> FindingKinds { get; } =
        [.. All.SelectMany(investigation => investigation.Detectors).Select(detector => detector.Kind).Distinct()];

    public static TableDefinition? FindTable(string id) => Tables.FirstOrDefault(table => table.Id == id);

    internal static TraceParts PartsFor(TableDefinition definition) => Sources.First(table => table.Definition == definition).Reads;

    /// <summary>The tables whose events the trace lacks, each with what to record.</summary>
    private static IEnumerable<(TableDefinition Table, string Advice)> Lacking(Trace trace) =>
        from table in Sources
        let unmet = table.Needs.FirstOrDefault(need => !need.IsMetBy(trace))
        where unmet is not null
        select (table.Definition, unmet.Note);

    private static Investigation<TraceAnalysis> Wired<T>(Investigation<T> investigation, Func<Engine, T> create) =>
        investigation.Given((TraceAnalysis analysis) => create(analysis.Engine));
}
