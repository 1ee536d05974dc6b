using WpaExtensions.Analysis.Findings;
using WpaExtensions.Reports.Formats;
using WpaExtensions.Reports.Overviews;
using WpaExtensions.Tables;

namespace WpaExtensions.Reports.Diagnoses;

/// <summary>A diagnosis for people: the worst first, a sentence each, the evidence, and then what could not be checked.</summary>
public static class DiagnosisDocument
{
    private const int FindingsInFull = 10;
    private const int WithEvidenceOfOneSort = 2;
    private const int MostFindingsInStory = 4;
    private const int MaxGroups = 20;

    /// <param name="top">How many findings of each trace to tell in full. Without it, a readable choice.</param>
    public static void WriteDiagnoses(
        this Document document, IReadOnlyList<TraceReport> reports, IReadOnlyList<UnreadableTrace> unreadable, int? top = null)
    {
        foreach (TraceReport report in reports)
        {
            WriteTrace(document, report, top, isAlone: reports.Count == 1);
        }

        if (reports.Count > 1 && reports.Any(report => report.NotChecked.Count > 0))
        {
            document.Heading("What kept checks from running, in one trace or more");
            WriteGaps(document, reports.SelectMany(report => report.NotChecked));
        }

        if (unreadable.Count > 0)
        {
            document.Heading("Could not be read");
            unreadable.ToList().ForEach(trace => document.Bullet($"{trace.File}: {trace.Cause}"));
        }

        if (reports.Count > 1)
        {
            document.Heading($"By cause, across {Quantity.Count(reports.Count, "trace")}");
            WriteSignatures(document, reports);
        }
    }

    public static void WriteDiagnosis(this Document document, TraceReport report) => WriteTrace(document, report, null, isAlone: true);

    private static void WriteTrace(Document document, TraceReport report, int? top, bool isAlone)
    {
        document.Heading(report.File);
        if (report.IsSimulated)
        {
            document.Paragraph(Wording.Simulated(report), Tone.Notice);
        }

        document.Paragraph(Wording.Overview(report));
        if (report.FirstLines is { Sections.Count: > 0 } overview)
        {
            document.Paragraph("What the machine did, which 'wpax overview TRACE' tells in full:");
            document.WriteSections(overview);
        }

        // Asked for the worst N, a reader gets each in full. Otherwise each incident is told once, by its first finding.
        IReadOnlyList<IReadOnlyList<int>> stories = top is { } count
            ? [.. Enumerable.Range(0, Math.Min(count, report.Findings.Count)).Select(index => new[] { index })]
            : Highlights.OfIncidents(report, FindingsInFull, MostFindingsInStory);
        WriteStories(document, report, stories, abridges: top is null && !report.IsOfExplanations);
        List<int> told = [.. stories.SelectMany(story => story)];
        if (told.Count < report.Findings.Count)
        {
            string rest = Quantity.Count(report.Findings.Count - told.Count, "more finding");
            document.Paragraph($"{rest}, by cause (--top N tells the worst N in full):");
            WriteCauses(document, report with { Findings = [.. Enumerable.Range(0, report.Findings.Count).Except(told).Select(At)] });
        }

        if (report.NotChecked.Count > 0)
        {
            string kinds = isAlone ? "" : $" {string.Join(", ", report.NotChecked.Select(check => check.Kind).Distinct())}.";
            document.Paragraph($"Not checked, or only in part:{kinds}");
            WriteGaps(document, isAlone ? report.NotChecked : []);
        }

        ReportedFinding At(int index) => report.Findings[index];
    }

    private static void WriteStories(Document document, TraceReport report, IReadOnlyList<IReadOnlyList<int>> stories, bool abridges)
    {
        ILookup<object, int> bySort = stories.Select(story => story[0]).ToLookup(index => Highlights.SortOf(report.Findings[index]));
        var entries = new EntryWriter(document, "finding");
        foreach (IReadOnlyList<int> story in stories)
        {
            ReportedFinding lead = report.Findings[story[0]];
            Tone tone = lead.Severity switch { Severity.High => Tone.Alarm, Severity.Medium => Tone.Notice, _ => Tone.Plain };
            document.Entry(story[0] + 1, Wording.Label(lead), tone, lead.Summary);
            bool isInFull = !abridges || bySort[Highlights.SortOf(lead)].Take(WithEvidenceOfOneSort).Contains(story[0]);
            if (isInFull)
            {
                entries.WriteEvidence(story[0] + 1, lead);
            }

            foreach (int index in story.Skip(1))
            {
                document.Bullet(Wording.InSameIncident(index + 1, report.Findings[index], lead));
            }

            if (isInFull)
            {
                entries.WriteEnding(lead);
            }
        }

        if (abridges && (bySort.Any(sort => sort.Count() > WithEvidenceOfOneSort) || stories.Any(story => story.Count > 1)))
        {
            document.Paragraph(
                "Findings that share an incident, or repeat an earlier kind and cause, are abridged. --top N tells them in full.",
                    Tone.Quiet);
        }
    }

    private static void WriteCauses(Document document, TraceReport report)
    {
        IReadOnlyList<FindingGroup> groups = FindingGroup.ByCause([report]);
        document.Grid(
            [new("Kind"), new("Cause"), new("Suffered by"), new("Findings", true), new("Cost", true), new("Worst", true)],
            groups.Take(MaxGroups).Select(group => new[]
            {
                group.Kind, Wording.CauseOf(group), Wording.Few(group.Processes), Quantity.Count(group.Count),
                Wording.Length(group.CostNs), Wording.Length(group.WorstNs),
            }));
        WriteRest(document, groups.Count);
    }

    private static void WriteSignatures(Document document, IReadOnlyList<TraceReport> reports)
    {
        IReadOnlyList<SignatureGroup> groups = SignatureGroup.Of(reports);
        if (groups.Count == 0)
        {
            document.Paragraph(
                reports.All(report => report.NothingChecked) ? "Nothing could be checked." : "The checks that could run found no problem.");
        }

        foreach ((int index, SignatureGroup group) in groups.Take(MaxGroups).Index())
        {
            // A leak of memory need not have cost anyone time.
            string cost = group.CostNs == 0 ? "No time lost" : Wording.Length(group.CostNs);
            string amounts = $"{cost} in {Quantity.Count(group.Files.Count, "trace")}";
            string worst = group.WorstNs == 0 ? "" : $", the worst of {Wording.Length(group.WorstNs)}";
            string victims = group.Processes.Count == 0 ? "" : $" in {Wording.Few(group.Processes)}";
            document.Entry(index + 1, amounts, Tone.Plain, group.Signature);
            document.Bullet($"{Quantity.Count(group.Count, "finding")} ({string.Join(", ", group.Kinds)}){victims}{worst}: "
                + Wording.Few([.. group.Files.Select(file => Path.GetFileName(file))]));
        }

        WriteRest(document, groups.Count);
    }

    private static void WriteRest(Document document, int groups)
    {
        if (groups > MaxGroups)
        {
            document.Paragraph($"--format json also has the other {Quantity.Count(groups - MaxGroups, "cause")}.", Tone.Quiet);
        }
    }

    private static void WriteGaps(Document document, IEnumerable<NotChecked> notChecked)
    {
        foreach ((string text, string? recordWith) in Wording.Gaps(notChecked))
        {
            document.Bullet(recordWith is null ? text : $"{text} Record with:");
            if (recordWith is not null)
            {
                document.Code([recordWith]);
            }
        }
    }
}
