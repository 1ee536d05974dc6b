using WpaExtensions.Reports;
using WpaExtensions.Reports.Sharing;
using WpaExtensions.Tables;

namespace WpaExtensions.Cli.Extraction;

/// <summary>What <c>traces</c> says of a trace.</summary>
internal sealed record Entry(string? Error);

/// <summary>
/// The output folder, with a file for each table and trace. Writers need no lock: a file is named after the trace's content and appears
/// by a rename, so two that take the same trace leave one copy. The file in <c>traces</c> comes last, and marks the trace as done.
/// </summary>
internal sealed class ExtractFolder(string root, CancellationToken cancellation)
{
    // It only speeds up skipping, so it can be deleted.
    private const string StampsFolder = ".seen";

    // It has the columns and no rows, since engines refuse a pattern that matches no file.
    private const string EmptyName = "empty";

    // Of a stamp, or of a trace's row. A larger file is damaged.
    private const int MostReadBytes = 4 << 20;

    // A newer temporary file may be another machine's.
    private static readonly TimeSpan Abandoned = TimeSpan.FromDays(1);

    /// <summary>Makes what is missing, and removes what killed runs left.</summary>
    public void Prepare(ExtractSettings settings)
    {
        TableDefinition[] tables = [.. ExtractedTables.Summaries, .. settings.LargeTables];
        foreach (string name in tables.Select(table => table.Id).Concat([TraceFacts.TableId, StampsFolder]))
        {
            AtomicOutput.MakeSharedFolder(Path.Combine(root, name), Abandoned);
        }

        var mask = new TextMask(new PrivateNames(), settings);
        Commit(EmptyName, from table in tables where !Has(table, EmptyName) select (table.Id, ParquetTable.Of(table.Empty(), "", mask)));
    }

    /// <summary>The trace that a file with this stamp held.</summary>
    public string? Recall(string stamp) => Path.Combine(root, StampsFolder, stamp) is var path && File.Exists(path)
        && ReadText(path) is { Length: > 0 } id && id.All(char.IsAsciiHexDigitLower) ? id : null;

    public void Remember(string stamp, string traceId)
    {
        using var output = new AtomicOutput();
        output.AddText(Path.Combine(root, StampsFolder, stamp), writer => writer.Write(traceId));
        output.Commit();
    }

    public bool Has(TableDefinition table, string traceId) => File.Exists(PathOf(table.Id, traceId));

    /// <summary>Null also where the file is damaged, as after a power cut, so that it is written again.</summary>
    public Entry? EntryOf(string traceId)
    {
        try
        {
            return PathOf(TraceFacts.TableId, traceId) is var path && File.Exists(path)
                ? new(TraceFacts.ReadErrorAsync(ReadBytes(path)).GetAwaiter().GetResult())
                : null;
        }
        catch (Exception error) when (!MemoryShortage.Caused(error))
        {
            return null;
        }
    }

    /// <summary>All are written before the first is renamed, and they are renamed in this order.</summary>
    public void Commit(string traceId, IEnumerable<(string Id, ParquetTable Content)> tables)
    {
        using var output = new AtomicOutput();
        foreach ((string id, ParquetTable content) in tables)
        {
            output.Add(PathOf(id, traceId), file => content.Write(file, cancellation));
        }

        output.Commit();
    }

    private static string ReadText(string path) => AtomicOutput.Utf8.GetString(ReadBytes(path));

    // On Windows, a plain read would keep another writer from replacing the file.
    private static byte[] ReadBytes(string path)
    {
        using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite | FileShare.Delete);
        byte[] bytes = new byte[file.Length <= MostReadBytes ? file.Length : 0];
        file.ReadExactly(bytes);
        return bytes;
    }

    private string PathOf(string tableId, string traceId) => Path.Combine(root, tableId, $"{traceId}.parquet");
}
