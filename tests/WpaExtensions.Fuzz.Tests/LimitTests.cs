using System.IO.Compression;
using WpaExtensions.Etl.Tests.Reading;
using WpaExtensions.WpaFiles;

namespace WpaExtensions.Fuzz.Tests;

/// <summary>Input past a stated limit, given to a process that has 96 MiB of heap, files of 8 MiB and a minute of CPU time.</summary>
[TestClass]
public sealed class LimitTests : IDisposable
{
    private const string Caps = "export DOTNET_GCHeapHardLimit=0x6000000; ulimit -f 16384; ulimit -t 60; trap '' XFSZ";
    private const long Huge = 200 << 20;

    private static readonly byte[] Trace = SmallTraces.Simulated[0].Thinned(1).ToFile();

    private readonly TempFolder _folder = new();

    public void Dispose() => _folder.Dispose();

    [TestMethod]
    public void A_zip_bomb_is_refused_before_anything_is_unpacked()
    {
        string path = _folder.PathOf("bomb.zip");
        using (ZipArchive zip = ZipFile.Open(path, ZipArchiveMode.Create))
        {
            WriteBomb(zip.CreateEntry("a.etl", CompressionLevel.SmallestSize).Open());
        }

        Said(2, "info", path).Should().Contain("over 500 times its size");
    }

    [TestMethod]
    public void A_gzip_bomb_is_neither_read_nor_replaced()
    {
        string path = _folder.PathOf("bomb.gz");
        WriteBomb(new GZipStream(File.Create(path), CompressionLevel.Fastest));

        Said(2, "info", path).Should().Contain("unpack");
        Said(2, "timeline", _folder.Write("a.etl", Trace), "--output", path).Should().Contain("may hold a trace");
    }

    [TestMethod]
    [DataRow(uint.MaxValue, 300u)]
    [DataRow(300u, uint.MaxValue)]
    [DataRow(1u << 20, 300u)]
    public void A_chunk_that_claims_too_much_is_damage(uint plainBytes, uint storedBytes)
    {
        byte[] chunk = CompoundFiles.Chunk([], new byte[300]);
        BitConverter.TryWriteBytes(chunk.AsSpan(4), plainBytes);
        BitConverter.TryWriteBytes(chunk.AsSpan(12), storedBytes);
        byte[] session = CompoundFiles.Session([.. CompoundFiles.Packed(Trace), .. CompoundFiles.Group(plainBytes, chunk)]);

        Said(0, "info", _folder.Write("a.diagsession", session)).Should().Contain("impossible size");
    }

    [TestMethod]
    public void A_compound_file_of_too_many_streams_is_refused() =>
        Said(2, "info", _folder.Write("a.diagsession", CompoundFiles.Session([.. Enumerable.Repeat<byte[]>([], 4096)])))
            .Should().Contain("more than 4096 streams");

    [TestMethod]
    public void An_endless_line_is_answered_and_the_server_reads_on()
    {
        string input = Sparse("input", Huge);
        File.AppendAllText(input, "\nnonsense\r{");

        using var wpax = new WpaxProcess(["mcp"], $"{Caps}; exec < '{input}'");

        wpax.Output.ReadToEnd().Should().ContainAll("more than 1,000,000 characters", "must be one JSON-RPC message", "ended before");
        wpax.Finish().Should().Be((0, ""));
    }

    [TestMethod]
    [DataRow(101, 1)]
    [DataRow(1, 1000)]
    public void Too_many_or_too_long_labels_are_refused(int count, int length)
    {
        IEnumerable<string> labels = Enumerable.Range(0, count).Select(number => $"--label={number}={new string('x', length)}");

        Said(2, ["extract", _folder.Write("a.etl", Trace), "--output", "fleet", .. labels]).Should().Contain("up to 100 labels");
    }

    [TestMethod]
    [DataRow("traces")]
    [DataRow(".seen")]
    public void A_huge_file_in_the_place_of_extracts_own_is_written_again(string part)
    {
        string[] extract = ["extract", _folder.Write("a.etl", Trace), "--output", _folder.PathOf("fleet")];
        Command.Run([.. extract, "--symbols", ""]).Status.Should().Be(0);
        string file = Sparse(Directory.GetFiles(_folder.PathOf($"fleet/{part}")).Single(), Huge);

        Said(0, extract).Should().Contain("could not read 0");
        new FileInfo(file).Length.Should().BeLessThan(100_000);
    }

    [TestMethod]
    public void A_huge_count_in_a_damaged_row_of_extracts_is_not_believed()
    {
        string[] extract = ["extract", _folder.Write("a.etl", Trace), "--output", _folder.PathOf("fleet")];
        Command.Run([.. extract, "--symbols", ""]).Status.Should().Be(0);
        string path = Directory.GetFiles(_folder.PathOf("fleet/traces")).Single();
        byte[] file = File.ReadAllBytes(path);

        // The length of the list of that column's encodings.
        file.AsSpan(file.AsSpan().LastIndexOf("wpax_version"u8) - 6, 4).Fill(0xFE);
        File.WriteAllBytes(path, file);

        Said(0, extract).Should().Contain("Extracted 1 trace");
        Said(0, extract).Should().Contain("skipped 1");
    }

    [TestMethod]
    public void A_huge_list_of_captures_is_refused_before_recording()
    {
        Sparse(".wpax-captures", Huge);
        using var machine = new SimulatedRecorder(_folder.Path, trace: null);

        machine.Record(["--duration=1s"]).Error.Should().Contain(".wpax-captures has more than 4 MiB").And.NotContain("recording");
    }

    [TestMethod]
    [DataRow(101, 0)]
    [DataRow(20, 30 << 20)]
    public void Too_many_or_too_large_regions_files_beside_a_trace_are_left_out(int count, int bytes)
    {
        byte[] regions = Pack.Read(Pack.Files.First(file => file.EndsWith(".regions.xml", StringComparison.Ordinal)));
        foreach (int number in Enumerable.Range(0, count))
        {
            Sparse(_folder.Write($"{number}.regions.xml", regions), Math.Max(bytes, regions.Length));
        }

        Said(0, "table", "regions", _folder.Write("a.etl", Trace)).Should().Contain("regions files in the trace's folder were left out");
    }

    [TestMethod]
    [DataRow(Caps)]
    [DataRow("true")]
    public void Traces_large_enough_to_postpone_collections_are_read_with_little_memory_or_much(string setUp)
    {
        // A recorder can allocate its file ahead of use.
        string[] traces = [Sparse(_folder.Write("a.etl", Trace), Huge), Sparse(_folder.Write("b.etl", Trace), Huge)];
        using var wpax = new WpaxProcess(["compare", .. traces], setUp);

        wpax.Output.ReadToEnd().Should().ContainAll("a.etl", "b.etl");
        wpax.Finish().Status.Should().Be(0);
    }

    [TestMethod]
    public void Links_in_a_loop_beside_a_trace_are_passed_over()
    {
        File.CreateSymbolicLink(_folder.PathOf("loop.regions.xml"), _folder.PathOf("loop.regions.xml"));

        Said(0, "table", "regions", _folder.Write("a.etl", Trace)).Should().NotContain("loop");
    }

    private static void WriteBomb(Stream packed)
    {
        using (packed)
        {
            byte[] zeros = new byte[1 << 20];
            packed.Write(Trace);
            for (long written = 0; written < Huge; written += zeros.Length)
            {
                packed.Write(zeros);
            }
        }
    }

    private static string Said(int status, params string[] arguments)
    {
        using var wpax = new WpaxProcess(arguments, Caps);
        string output = wpax.Output.ReadToEnd();
        (int actual, string error) = wpax.Finish();
        actual.Should().Be(status, error);
        return output + error;
    }

    private string Sparse(string name, long length)
    {
        using FileStream file = File.OpenWrite(_folder.PathOf(name));
        file.SetLength(length);
        return file.Name;
    }
}
