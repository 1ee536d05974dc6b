using System.Globalization;
using WpaExtensions.Analysis;
using WpaExtensions.Analysis.Health;
using WpaExtensions.Model;
using WpaExtensions.Model.Code;
using WpaExtensions.Model.Stacks;
using WpaExtensions.Reports;
using WpaExtensions.Symbols;
using WpaExtensions.Tables;
using WpaExtensions.Tables.Queries;

namespace WpaExtensions.Cli;

/// <summary>The one way in which commands get from a path to a trace and its analysis.</summary>
internal static class TraceLoader
{
    public static AnalysisOptions AnalysisOptions(this Invocation run) => new()
    {
        Range = run.Scope.Range,
        IncludesProcess = run.Scope.Includes,
        CodeStacks = run.Get(SharedOptions.CodeStack) ?? [],
        ShowKeys = run.Get(SharedOptions.ShowKeys),
        ShowQueryStrings = run.Get(SharedOptions.ShowQueryStrings),
        Cancellation = run.Cancellation,
    };

    /// <summary>The command must have <see cref="SharedOptions.Analysis"/>.</summary>
    /// <param name="warnsOfScope">As for <see cref="Load"/>.</param>
    /// <param name="isOneQuestion">The command gives one table, call tree or diagnosis, and so needs only the names in that.</param>
    /// <param name="parts">What that question needs.</param>
    public static TraceAnalysis Analyze(
        this Invocation run, string path, bool warnsOfScope = true, bool isOneQuestion = false, TraceParts parts = TraceParts.All)
    {
        AnalysisOptions options = run.AnalysisOptions();

        // What is to be said of an earlier trace is said now, so that it need not stay in memory.
        run.Afterwards?.Invoke();
        run.Afterwards = null;

        SymbolPath symbolPath = run.ChosenSymbolPath();
        Trace trace = run.Load(path, warnsOfScope, parts);
        TraceAnalysis analysis = run.Call?.Traces.Holding(trace).Analyze(run.Scope, options, symbolPath)
            ?? new TraceAnalysis(trace, options, new FrameResolver(trace, run.SymbolsOf(trace, symbolPath)));
        TraceSymbols symbols = analysis.Frames.Symbols;
        symbols.MayNameClrDetailsLater = !isOneQuestion || run.Call is not null;
        run.Afterwards = () => run.ReportOn(trace, symbols, symbolPath);
        return analysis;
    }

    /// <summary>Reads a trace behind a progress bar, and warns of whatever can change the results.</summary>
    /// <param name="warnsOfScope">False for a command that reports <see cref="Misses"/> itself, as an error.</param>
    /// <param name="parts">A trace that is kept for later questions is loaded whole.</param>
    public static Trace Load(this Invocation run, string path, bool warnsOfScope = true, TraceParts parts = TraceParts.All)
    {
        Scope scope = run.Scope;
        Trace trace = run.Call?.Traces.Of(path) is { } kept ? kept.Trace ??= Read(TraceParts.All) : Read(parts);
        foreach (string warning in TraceHealth.Warnings(trace.Summary))
        {
            run.Warn($"{path}: {warning}");
        }

        scope.Misses(trace).Where(_ => warnsOfScope).ToList().ForEach(miss => run.Warn($"{path}: {miss}."));

        // So many seconds are more likely the nanoseconds of a start_ns.
        foreach (long timeNs in new[] { scope.Range.StartNs, scope.Range.EndNs }.Where(timeNs => timeNs > trace.DurationNs))
        {
            (long seconds, long rest) = long.DivRem(timeNs, TypedAmount.Second);
            if (rest == 0 && seconds >= 10_000 && seconds <= trace.DurationNs)
            {
                run.Warn(SharedOptions.AdviceOnNanoseconds(seconds.ToString(CultureInfo.InvariantCulture)));
            }
        }

        return trace;

        Trace Read(TraceParts wanted)
        {
            Collector.PostponeFor(path);
            return run.WithProgress($"Reading {Path.GetFileName(path)}", progress => Trace.Load(path, wanted, progress, run.Cancellation));
        }
    }

    /// <summary>The ways in which <c>--process</c>, <c>--from</c> and <c>--to</c> name nothing that is in the trace.</summary>
    public static IEnumerable<string> Misses(this Scope scope, Trace trace)
    {
        if (scope.Process is not null && !trace.Processes.Any(scope.Includes))
        {
            string? meant = Spelling.Nearest(
                Path.GetFileNameWithoutExtension(scope.Process),
                trace.Processes.Select(process => Path.GetFileNameWithoutExtension(process.Name)).OfType<string>());
            yield return $"no process has the name or id '{scope.Process}'{(meant is null ? "" : $" (the nearest is {meant})")}";
        }

        if (scope.Range.StartNs > trace.DurationNs)
        {
            yield return $"the trace ends at {Quantity.Time(trace.DurationNs)}, before --from";
        }

        if (scope.Range.EndNs <= trace.TrimmedFromNs)
        {
            yield return $"the trace was trimmed to begin at {Quantity.Time(trace.TrimmedFromNs)}, not before --to";
        }
        else if (trace.Summary.Kinds.All(kind => kind.FirstNs >= scope.Range.EndNs))
        {
            yield return "the trace does not begin before --to";
        }
    }
}
