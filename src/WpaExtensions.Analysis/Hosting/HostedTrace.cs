using WpaExtensions.Etl;
using WpaExtensions.Tables.Hosting;

namespace WpaExtensions.Analysis.Hosting;

/// <summary>
/// A trace that is open in a host such as WPA. Nothing here throws: if the trace cannot be read, every table is empty and says why.
/// </summary>
public sealed class HostedTrace : IDisposable
{
    // These say what is wrong and what to record, so they are offered whatever the trace is.
    private static readonly string[] AlwaysOffered = ["incidents", "findings", "trace-health"];

    private readonly ITraceHost _host;
    private readonly HostedAnalysis? _analysis;

    private HostedTrace(ITraceHost host, Trace? trace, DateTime? startUtc, params string[] notes)
    {
        (_host, StartUtc, Notes) = (host, startUtc, notes);
        Array.ForEach(notes, host.Warn);
        if (trace is not null)
        {
            DurationNs = Math.Max(0, trace.DurationNs);
            _analysis = new HostedAnalysis(trace, host);
        }
    }

    /// <summary>Time zero: the start that the file's header states. Null if the file has no header.</summary>
    public DateTime? StartUtc { get; }

    public long DurationNs { get; }

    /// <summary>Null if the trace could not be read.</summary>
    internal TraceAnalysis? Analysis => _analysis?.AtHand;

    /// <summary>Why it could not be read, or which files were left out.</summary>
    internal IReadOnlyList<string> Notes { get; }

    /// <param name="paths">The files that the host opened together. Those of the largest recording are read as one.</param>
    public static HostedTrace Open(IReadOnlyList<string> paths, ITraceHost host, CancellationToken cancellation = default)
    {
        var progress = new WholePercent(host);
        try
        {
            progress.Report(0);
            List<string> leftOut = [];
            using var recording = EtlRecording.Open(paths, leftOut, cancellation);
            var trace = new Trace(recording, new EventRouter(), TraceParts.All, progress, cancellation);
            progress.Report(1);
            return new(host, trace, trace.Header.StartTimeUtc, [.. leftOut]);
        }
        catch (OperationCanceledException)
        {
            return new(host, null, StartOf(paths), "Reading the trace was cancelled.");
        }
        catch (Exception failure)
        {
            if (failure is not UnreadableTraceException)
            {
                host.ReportDefect(failure);
            }

            progress.Report(1);
            return new(host, null, StartOf(paths), $"The trace could not be read: {failure.Message}");
        }
    }

    /// <summary>Computes the table, unless that has been done. An interactive host gets it without waiting for a symbol server.</summary>
    public HostedTable GetTable(TableDefinition definition) =>
        _analysis?.Show(definition, analysis => analysis.GetTable(definition.Id).WithNotes(Notes))
        ?? HostedTable.Compute(definition, () => definition.Empty([.. Notes]), _host.ReportDefect);

    /// <summary>Whether <see cref="GetTable"/> would still give a table that lacks symbols which may arrive.</summary>
    public bool IsLoadingSymbols(TableDefinition definition) => _analysis?.IsNaming(definition) == true;

    /// <summary>Stops whatever is being computed or loaded.</summary>
    public void Dispose() => _analysis?.Dispose();

    /// <summary>Whether the trace has the table's events. Nothing is computed, and the table can be built either way.</summary>
    internal bool Offers(TableDefinition definition) =>
        AlwaysOffered.Contains(definition.Id) || Analysis?.Trace.HasEventsFor(definition.Id) == true;

    /// <param name="table">One that has rows.</param>
    internal Selection Select(HostedTable table, IReadOnlyList<int> rows) => new(_analysis!.OriginOf(table), table, rows);

    internal HostedTable Explain(Selection selection) => _analysis!.ShowAnew(
        ExplanationTable.Definition,
        selection.Analysis,
        analysis => ExplanationTable.Create(analysis, selection.Explanations, selection.Notes));

    // A host puts its sources on one axis by the wall clock, so even a source with nothing to show should know its start.
    private static DateTime? StartOf(IReadOnlyList<string> paths)
    {
        try
        {
            using var recording = EtlRecording.Open(paths, [], CancellationToken.None);
            return recording.Header.StartTimeUtc;
        }
        catch (Exception)
        {
            return null;
        }
    }

    private sealed class WholePercent(ITraceHost host) : IProgress<double>
    {
        private int _last = -1;

        public void Report(double value)
        {
            int percent = (int)Math.Clamp(value * 100, 0, 100);
            if (percent > _last)
            {
                host.ReportProgress(_last = percent);
            }
        }
    }
}
