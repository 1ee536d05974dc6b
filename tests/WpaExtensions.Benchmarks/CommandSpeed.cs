using System.Text.Json;

namespace WpaExtensions.Benchmarks;

/// <summary>Times the whole process of <c>wpax analyze</c>, as <c>dotnet publish</c> builds it.</summary>
internal static class CommandSpeed
{
    public static void Throughput(Workbench workbench)
    {
        Markdown.Headings("1 GiB of", "Events", "`md5sum`", "Plain", "Compressed", "Peak memory, plain", "Peak memory, compressed");
        foreach (Input input in workbench.Inputs)
        {
            string path = workbench.Trace(input, 1);
            (Command plain, Command compressed) =
                (Analyze(workbench, path), Analyze(workbench, workbench.Trace(input, 1, compressed: true)));
            double[] seconds = Command.MedianSeconds(7, new Command("md5sum", path), plain, compressed);
            using var info = JsonDocument.Parse(new Command(workbench.Wpax, "info", path, "--format", "json").Run());
            Markdown.Row(
                input.Title,
                $"{info.RootElement.GetProperty("events").GetInt64() / 1e6:0.0} million",
                $"{seconds[0]:0.00} s",
                $"**{seconds[1] / seconds[0]:0.00}** ({seconds[1]:0.00} s)",
                $"**{seconds[2] / seconds[0]:0.00}** ({seconds[2]:0.00} s)",
                Memory(plain, path),
                Memory(compressed, path));
        }
    }

    public static void Startup(Workbench workbench)
    {
        if (Workbench.RealTrace("ft-etw.etl") is { } path)
        {
            double[] seconds = Command.MedianSeconds(31, new Command(workbench.EmptyProgram), Analyze(workbench, path));
            Markdown.Headings("Trace", "Empty .NET program", "`wpax analyze`");
            Markdown.Row("`ft-etw`, 1 MB", $"{seconds[0] * 1e3:0.0} ms", $"**{seconds[1] / seconds[0]:0.00}** ({seconds[1] * 1e3:0.0} ms)");
        }
    }

    public static void Large(Workbench workbench)
    {
        Markdown.Headings("10 GiB of", "Time for each GiB, against 1 GiB", "Peak memory");
        foreach (Input input in workbench.Inputs)
        {
            string[] paths = [workbench.Trace(input, 1), workbench.Trace(input, 10)];
            double[] seconds = Command.MedianSeconds(5, [.. paths.Select(path => Analyze(workbench, path))]);
            double sizes = (double)new FileInfo(paths[1]).Length / new FileInfo(paths[0]).Length;
            Markdown.Row(
                input.Title,
                $"**{seconds[1] / seconds[0] / sizes:0.00}** ({seconds[1]:0.0} s in all)",
                Memory(Analyze(workbench, paths[1]), paths[1]));
            File.Delete(paths[1]);
        }
    }

    public static void Trim(Workbench workbench)
    {
        Markdown.Headings("1 GiB of", "Keeping", "`md5sum`", "Trimmed", "And scrubbed", "Peak memory", "Peak memory, scrubbed");
        string output = Path.Combine(workbench.Folder, "trimmed.etl");
        foreach (Input input in workbench.Inputs)
        {
            string path = workbench.Trace(input, 1);
            using var info = JsonDocument.Parse(new Command(workbench.Wpax, "info", path, "--format", "json").Run());
            long durationNs = info.RootElement.GetProperty("duration_ns").GetInt64();
            foreach ((string kept, int from, int to) in new[] { ("A tenth", 45, 55), ("Nine tenths", 5, 95) })
            {
                string[] range = ["--from", $"{durationNs / 100 * from}ns", "--to", $"{durationNs / 100 * to}ns"];
                string[] trim = ["trim", path, .. range, "--output", output];
                (Command plain, Command scrubbing) = (new(workbench.Wpax, trim), new(workbench.Wpax, [.. trim, "--scrub"]));
                double[] seconds = Command.MedianSeconds(3, new Command("md5sum", path), plain, scrubbing);
                Markdown.Row(
                    input.Title,
                    kept,
                    $"{seconds[0]:0.00} s",
                    $"**{seconds[1] / seconds[0]:0.00}** ({seconds[1]:0.00} s)",
                    $"**{seconds[2] / seconds[0]:0.00}** ({seconds[2]:0.00} s)",
                    Memory(plain, path),
                    Memory(scrubbing, path));
            }

            // A cut of one recording never replaces that of another.
            File.Delete(output);
        }
    }

    private static Command Analyze(Workbench workbench, string path) => new(workbench.Wpax, "analyze", path);

    private static string Memory(Command command, string uncompressedPath)
    {
        long peak = command.PeakBytes();
        return $"**{(double)peak / new FileInfo(uncompressedPath).Length:0.00}** ({peak >> 20:#,0} MiB)";
    }
}
