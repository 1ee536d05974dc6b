using WpaExtensions.Analysis;
using WpaExtensions.Etl.Schemas;
using WpaExtensions.Model;
using WpaExtensions.WpaFiles.Profiles;
using WpaExtensions.WpaFiles.Regions;
using static WpaExtensions.Tables.ColumnType;

namespace WpaExtensions.WpaFiles.Export.Stock;

internal static class RegionSource
{
    public static ExportSource Of(TraceAnalysis analysis, IReadOnlyList<RegionsFile> files, RegionResults found)
    {
        TimeRange range = analysis.Options.Range;
        var subjects = new Subjects(analysis.Trace);
        Dictionary<Guid, string> fileOf = [];
        foreach (RegionsFile file in files)
        {
            Remember(file.Roots, file.Path);
        }

        RegionInstance[] rows = [.. found.Instances.Where(row => row.StartNs < range.EndNs && row.StopNs >= range.StartNs)];
        ExportSource source = new StockSource<RegionInstance>(StockTables.Regions, rows, analysis)
            .AddTree("Region", @"\", row => row.Path)
            .Add("Region Friendly Name", Text, row => row.FriendlyName)
            .Add("Region Guid", Text, row => row.RegionId.ToString())
            .Add("Instance Name", Text, row => row.Name)
            .Add("ManifestFullPath", Text, row => fileOf.GetValueOrDefault(row.RegionId))
            .Add("Metadata 1", Text, row => row.Metadata is [var first, ..] ? first.Value : null)
            .Add("Provider", Text, row => row.Start?.Origin?.ProviderName)
            .Add("Provider Guid", Text, row => row.Start?.Origin?.Provider.ToString())
            .Add("Event Name", Text, row => row.Start?.Origin?.EventName)
            .Add("Opcode", Id, row => row.Start?.Origin?.Opcode)
            .Add("Payload", Text, row => row.Start is { Payload: [_, ..] fields } ? Pairs(fields) : null)
            .AddFields((row, index) => index < row.Start?.Payload.Length ? row.Start.Payload[index].Text : null)
            .AddProcess("Start Process", row => row.Pid is { } pid ? subjects.Process(pid, row.StartNs) : null)
            .AddProcess("Stop Process", row => row.StopPid is { } pid ? subjects.Process(pid, row.StopNs) : null)
            .Add("Start Thread", Id, row => row.Tid)
            .Add("Stop Thread", Id, row => row.StopTid)
            .Add("Thread Name", Text, row => row.Tid is { } tid ? subjects.Thread(tid, row.StartNs)?.Name : null)
            .Add("Start Time", Timestamp, row => row.StartNs)
            .Add("Stop Time", Timestamp, row => row.StopNs)
            .Add("Duration", Duration, row => row.DurationNs, "sN")
            .AddCount()
            .Build(files.Count == 0 ? "No regions file was loaded." : "No region has an instance.");
        IEnumerable<string> warnings = files.SelectMany(file => file.Warnings).Select(warning => $"{warning.Location}: {warning.Message}");
        return source with { Notes = [.. source.Notes, .. warnings, .. found.Notes] };

        void Remember(IEnumerable<Region> regions, string path)
        {
            foreach (Region region in regions)
            {
                fileOf.TryAdd(region.Id, path);
                Remember(region.Children, path);
            }
        }
    }

    // What WPA writes in this column is not known.
    private static string Pairs(FieldValue[] fields) => string.Join("; ", fields.Select(field => $"{field.Name}={field.Text}"));
}
