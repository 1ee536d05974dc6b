using System.Globalization;
using CsCheck;
using WpaExtensions.Analysis.Facts;
using WpaExtensions.Model;

namespace WpaExtensions.Analysis.Tests.Disk;

[TestClass]
public sealed class QueuePositionTests
{
    // Few distinct times, so that ties and requests of no length are common.
    private static readonly Gen<TimeRange[]> Queues =
        Gen.Select(Gen.Long[0, 30], Gen.Long[0, 12], (start, io) => new TimeRange(start, start + io))
        .Array[1, 60].Select(requests => requests.OrderBy(request => (request.EndNs, request.StartNs)).ToArray());

    [TestMethod]
    public void Overtaking_agrees_with_its_definition() => Queues.Check(requests =>
        QueuePosition.Of(requests).Select(position => (position.Iacb, position.Ibca)).Should().Equal(requests.Select(own => (
            requests.Count(other => other.StartNs > own.StartNs && other.EndNs < own.EndNs),
            requests.Count(other => other.StartNs < own.StartNs && other.EndNs > own.EndNs)))));

    [TestMethod]
    public void The_four_counts_are_never_negative_and_service_fits_in_the_io_time() => Queues.Check(requests =>
        QueuePosition.Of(requests).Zip(requests).Should().OnlyContain(pair =>
            pair.First.Ibcb >= 0 && pair.First.Iaca >= 0 && pair.First.ServiceNs >= 0 && pair.First.ServiceNs <= pair.Second.DurationNs));

    [TestMethod]
    public void Without_ties_the_depths_agree_with_their_definitions() => Gen.Shuffle(Enumerable.Range(0, 80).ToArray()).Check(times =>
    {
        TimeRange[] requests = [.. times.Chunk(2).Select(pair => new TimeRange(pair.Min(), pair.Max())).OrderBy(request => request.EndNs)];

        QueuePosition.Of(requests).Select(position => (position.QueueAtStart, position.QueueAtEnd)).Should().Equal(
            requests.Select(own => (InFlight(own.StartNs), InFlight(own.EndNs))));

        int InFlight(long time) => requests.Count(other => other.StartNs < time && time < other.EndNs);
    });

    [TestMethod]
    public void Service_times_and_depths_agree_with_an_export_from_wpa_itself()
    {
        string path = SharedFiles.PathOf("wpa-files/csv/Siemens-Healthineers-ETWAnalyzer-Disk_Usage_Utilization_by_Disk.csv");
        var rows = File.ReadLines(path).Skip(1).Select(ExportedRow.Parse).ToList();

        var compared = rows.GroupBy(row => row.Disk)
            .Select(disk => disk.OrderBy(row => (row.Range.EndNs, row.Range.StartNs)).ToList())
            .SelectMany(disk => disk.Zip(QueuePosition.Of([.. disk.Select(row => row.Range)]))).ToList();

        // WPA seems to order requests by their init events, which the export lacks, and it breaks one tie differently.
        // No export with the IACB column was available, so that is not compared.
        compared.Should().HaveCount(600);
        compared.Count(pair => Math.Abs(pair.First.ServiceNs - pair.Second.ServiceNs) <= 2).Should().BeGreaterThanOrEqualTo(599);
        compared.Count(pair => pair.First.QueueAtStart == pair.Second.QueueAtStart).Should().BeGreaterThanOrEqualTo(594);
        compared.Count(pair => pair.First.QueueAtEnd == pair.Second.QueueAtEnd).Should().BeGreaterThanOrEqualTo(594);
    }

    private sealed record ExportedRow(string Disk, TimeRange Range, long ServiceNs, long QueueAtStart, long QueueAtEnd)
    {
        public static ExportedRow Parse(string line)
        {
            using var parser = new Microsoft.VisualBasic.FileIO.TextFieldParser(new StringReader(line)) { Delimiters = [","] };
            string[] cells = parser.ReadFields();
            long endNs = Number(9, 1e9m);
            return new(cells[0], new TimeRange(endNs - Number(7, 1e3m), endNs), Number(6, 1e3m), Number(10, 1), Number(11, 1));

            long Number(int column, decimal scale) => (long)(decimal.Parse(cells[column], CultureInfo.InvariantCulture) * scale);
        }
    }
}
