using System.CommandLine;
using System.Globalization;
using WpaExtensions.Analysis;
using WpaExtensions.Analysis.Stacks;
using WpaExtensions.Model.Processes;
using WpaExtensions.Reports;
using WpaExtensions.Reports.Stacks;

namespace WpaExtensions.Cli.Commands;

internal sealed class StacksCommand() : WpaxCommand(
    "stacks",
    "Show the call tree of a trace's CPU samples, waits, allocations, exceptions, lock contention or I/O.",
    [SharedOptions.Trace],
    [Format, Of, Waits, Callers, Callees, Thread, MinPercent, SharedOptions.Top, .. SharedOptions.Scope, SymbolOption.Option])
{
    private const double ReadablePercent = 1;

    private static readonly string[] Formats = ["text", "json", "csv", "markdown", "folded"];

    private static readonly Option<string?> Format = new("--format")
    {
        Description = "How to write the result. The default is text; folded is for flame graph tools.",
        HelpName = string.Join('|', Formats),
    };

    private static readonly Option<string?> Of = new("--of")
    {
        Description = $"What to weigh: {string.Join(", ", StackMeasure.All.Select(measure => measure.Key))}. The default is samples.",
        HelpName = "KIND",
    };

    private static readonly Option<bool> Waits = new("--waits") { Description = "Show where threads were blocked, not where they ran." };

    private static readonly Option<string?> Callers =
        new("--callers") { Description = "Start at this function and go up to its callers. * and ? are wildcards.", HelpName = "PATTERN" };

    private static readonly Option<string?> Callees =
        new("--callees") { Description = "Start at this function and go down to what it calls.", HelpName = "PATTERN" };

    private static readonly Option<string?> Thread = new("--thread") { Description = "Keep only this thread.", HelpName = "NAME-OR-TID" };

    private static readonly Option<string?> MinPercent =
        new("--min-percent") { Description = "Leave out lighter branches. The default is 1 for text and Markdown.", HelpName = "P" };

    public override void Run(Invocation run)
    {
        (string format, StackMeasure measure) = (ChosenFormat(run), ChosenMeasure(run));
        double minPercent = ChosenPercent(run)
            ?? (format is "text" or "markdown" && run.Get(SharedOptions.Top) is null ? ReadablePercent : 0);
        if (run.Get(Callers) is not null && run.Get(Callees) is not null)
        {
            throw new UsageException("Give either --callers or --callees, not both.");
        }

        TraceAnalysis analysis = run.Analyze(run.Get(SharedOptions.Trace), isOneQuestion: true, parts: measure.Reads);
        TraceThread[] threads = ChosenThreads(run, analysis);
        var profile = StackProfile.Of(analysis, threads, measure);
        CallTreeReport report = run.Get(Callers) is { } callee ? CallTreeReport.OfCallers(profile, callee)
            : run.Get(Callees) is { } caller ? CallTreeReport.OfCallees(profile, caller)
            : CallTreeReport.Of(profile);
        Write(run, report with { MinPercent = minPercent, Top = run.Get(SharedOptions.Top) }, format);
    }

    private static string ChosenFormat(Invocation run) =>
        Array.Find(Formats, format => format.Equals(run.Get(Format) ?? "text", StringComparison.OrdinalIgnoreCase))
        ?? throw new UsageException($"--format takes text, json, csv, markdown or folded, not '{run.Get(Format)}'.");

    private static StackMeasure ChosenMeasure(Invocation run) => run.Get(Of) switch
    {
        null => run.Get(Waits) ? StackMeasure.Waits : StackMeasure.Samples,
        _ when run.Get(Waits) => throw new UsageException("Give either --of or --waits, not both."),
        var key => StackMeasure.All.FirstOrDefault(measure => measure.Key.Equals(key, StringComparison.OrdinalIgnoreCase))
            ?? throw new UsageException(
                $"--of takes {string.Join(", ", StackMeasure.All.Select(measure => measure.Key))}, not '{key}'."),
    };

    private static double? ChosenPercent(Invocation run) => run.Get(MinPercent) is not { } text ? null
        : double.TryParse(text.TrimEnd('%'), NumberStyles.AllowDecimalPoint, CultureInfo.InvariantCulture, out double percent)
            && percent is >= 0 and <= 100 ? percent
        : throw new UsageException($"--min-percent takes a number from 0 to 100, not '{text}'.");

    private static TraceThread[] ChosenThreads(Invocation run, TraceAnalysis analysis)
    {
        Scope scope = run.Scope;
        string? wanted = run.Get(Thread);
        TraceThread[] threads = [.. analysis.Trace.ThreadsById.Where(thread => scope.Includes(thread.Process) && IsWanted(thread))];
        if (threads.Length == 0 && wanted is not null)
        {
            run.Warn($"no thread has the name or id '{wanted}'.");
        }

        return threads;

        bool IsWanted(TraceThread thread) => wanted is null
            || wanted == thread.Tid.ToString(CultureInfo.InvariantCulture)
            || wanted.Equals(thread.Name, StringComparison.OrdinalIgnoreCase);
    }

    private static void Write(Invocation run, CallTreeReport report, string format)
    {
        switch (format)
        {
            case "json":
                run.WriteJson(json => json.WriteCallTree(report));
                break;
            case "csv" or "folded":
                report.Notes.ToList().ForEach(note => run.Tell($"wpax: note: {note}"));
                Action<TextWriter, CallTreeReport> write = format == "csv" ? CallTreeData.WriteCsv : CallTreeData.WriteFolded;
                write(run.Out, report);
                break;
            default:
                run.NewDocument(format == "markdown" ? OutputFormat.Markdown : OutputFormat.Text).WriteCallTree(report);
                break;
        }
    }
}
