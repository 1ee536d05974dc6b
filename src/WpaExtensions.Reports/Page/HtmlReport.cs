using System.Reflection;
using System.Security.Cryptography;
using System.Text;
using WpaExtensions.Analysis;
using WpaExtensions.Analysis.Findings;
using WpaExtensions.Model;
using WpaExtensions.Reports.Diagnoses;
using WpaExtensions.Reports.Page.Fleet;
using WpaExtensions.Reports.Sharing;
using WpaExtensions.Tables;
using static WpaExtensions.Reports.Page.PageText;

namespace WpaExtensions.Reports.Page;

/// <summary>One self-contained page for one or more traces. It keeps no trace in memory once that has been added.</summary>
/// <param name="traceCount">How many traces will share the page's room.</param>
public sealed class HtmlReport(int traceCount = 1)
{
    internal const string NamesNote = "This page can hold the names of users and machines. 'wpax share' writes one without them.";

    private const string MainScript = "page.js";
    private const int MaxNotes = 100;

    private static readonly Assembly Assets = typeof(HtmlReport).Assembly;

    private readonly PageTraces _traces = new();
    private readonly HashSet<string> _filters = [];

    /// <param name="report">The diagnosis of the same analysis and scope, as it is to be shown.</param>
    /// <param name="redactor">For the pictures and tables.</param>
    public void Add(TraceAnalysis analysis, Scope scope, TraceReport report, Redactor? redactor = null) =>
        Add(analysis, scope, report, redactor, [.. analysis.Diagnosis.Findings.Where(scope.Includes)]);

    /// <param name="originals">The report's findings as the analysis has them, from which the pictures are drawn.</param>
    internal void Add(TraceAnalysis analysis, Scope scope, TraceReport report, Redactor? redactor, IReadOnlyList<Finding> originals)
    {
        _filters.UnionWith(FiltersOf(scope).Select((redactor ?? Redactor.None).Hide));
        _traces.Add(report, number => new TraceSection(analysis, scope, redactor, number, new Room(traceCount)).Write(report, originals));
    }

    /// <param name="notes">Sentences for the foot of the page, such as what was hidden.</param>
    public void Write(TextWriter output, IEnumerable<string> notes)
    {
        // Joined here, so that the build needs no npm. There is no chart library: no small one draws lanes with arrows, or flame graphs.
        IEnumerable<string> scripts = Assets.GetManifestResourceNames().Where(name => name.EndsWith(".js", StringComparison.Ordinal))
            .OrderBy(name => name == MainScript).ThenBy(name => name, StringComparer.Ordinal);
        string style = Asset("report.css") + Asset("figures.css"), script = "'use strict';\n" + string.Concat(scripts.Select(Asset));

        // The policy lets nothing load or run but these two, whatever a trace may have put in the text.
        output.Write($"""
            <!DOCTYPE html>
            <html lang="en">
            <head>
            <meta charset="utf-8">
            <meta name="viewport" content="width=device-width, initial-scale=1">
            <meta http-equiv="Content-Security-Policy"
              content="default-src 'none'; img-src data:; style-src '{Hash(style)}'; script-src '{Hash(script)}'">
            <link rel="icon" href="data:,">
            <title>{Html(_traces.Title)} - wpax report</title>
            <style>{style}</style>
            </head>
            <body>
            <main>
            <p class="notice" id="no-scripts">Scripts are blocked here, so there are no pictures or tables. Open the file in a browser.</p>
            {string.Concat(_filters.Select(filter => $"<p class=\"notice filter\">{Html(filter)}</p>\n"))}{_traces.Write()}</main>
            <footer>
            {string.Concat(Few([.. notes]).Select(note => $"<p>{Html(note)}</p>"))}<p>Written by wpax, of WpaExtensions.</p>
            </footer>
            <script>{script}</script>
            </body>
            </html>

            """);
    }

    private static IEnumerable<string> FiltersOf(Scope scope)
    {
        if (scope.Process is { } process)
        {
            yield return $"This page is filtered to the process {process} (--process): its findings, sums and tables leave out the others. "
                + "The charts still show the whole machine.";
        }

        if (scope.Range != TimeRange.All)
        {
            string end = scope.Range.EndNs < TimeRange.All.EndNs ? Quantity.Time(scope.Range.EndNs) : "the end";
            string start = Quantity.Time(Math.Max(0, scope.Range.StartNs));
            yield return $"This page is filtered to the time from {start} to {end} (--from, --to).";
        }
    }

    // A folder can hold thousands of unreadable files, each with a note.
    private static List<string> Few(List<string> notes) => notes.Count <= MaxNotes
        ? notes
        : [.. notes[..(MaxNotes - 1)], $"{Quantity.Count(notes.Count - MaxNotes, "more note")} did not fit here.", notes[^1]];

    private static string Asset(string name)
    {
        using var reader = new StreamReader(Assets.GetManifestResourceStream(name)!);
        return reader.ReadToEnd().ReplaceLineEndings("\n");
    }

    private static string Hash(string text) => "sha256-" + Convert.ToBase64String(SHA256.HashData(Encoding.UTF8.GetBytes(text)));
}
