using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Detectors.Sampling;

/// <summary>Where the CPU time went, by the function that was running.</summary>
internal static class CpuSamples
{
    private const string WhenEmpty = "Every sample is idle, or lies outside the chosen time and process.";

    private static readonly TableDefinition<Row> Definition =
        new TableDefinition<Row>(
            "cpu-samples", "320dbf30-0a19-4f5e-9202-5305c757acc6", "CPU Samples", "A thread's samples in one function.")
            .AddSampledThread(row => row.Thread)
            .Add(SampleColumns.Module, row => row.Module)
            .Add(SampleColumns.Function, row => row.Function)
            .Add(SampleColumns.Samples, row => row.Samples)
            .Add(SampleColumns.Weight, row => row.WeightNs)
            .Add(CommonColumns.Start with { Help = "The time of the first of these samples." }, row => row.Seen.StartNs)
            .Add(CommonColumns.End with { Help = "Just after the last of them." }, row => row.Seen.EndNs)
            .Add(SampleColumns.InterruptSamples, row => row.InterruptSamples)
            .Add(GroupedBy("By process, thread, module and function", "process", "tid", "module", "function"))
            .Add(GroupedBy("By module and function", "module", "function"));

    public static Investigation<TraceView> Investigation { get; } = new(
        [
            new(Definition, Compute, WhenEmpty, Requirement.Samples) { Reads = TraceParts.Samples },
            new(CpuStacks.Definition, CpuStacks.Compute, WhenEmpty, Requirement.Samples) { Reads = TraceParts.Samples },
        ],
        []);

    private static Preset GroupedBy(string name, params string[] keys) =>
        new(name) { GroupBy = keys, Show = ["samples", "weight_ns"], Graph = ["start_ns", "end_ns"], SortDescending = "weight_ns" };

    private static Table Compute(TraceView view)
    {
        IEnumerable<TraceThread> threads = view.Trace.ThreadsById.Where(thread => view.Includes(thread.Process));
        IEnumerable<Row> rows = SampledAddress.Collect(view, threads, byStack: false)
            .Select(sampled => (sampled, Frame: sampled.Leaf(view.Frames)))
            .GroupBy(named => (named.sampled.Thread, named.Frame.Module, named.Frame.Function), named => named.sampled)
            .Select(same => new Row(
                same.Key.Thread,
                same.Key.Module,
                same.Key.Function,
                same.Sum(sampled => sampled.Samples),
                same.Sum(sampled => sampled.InterruptSamples),
                same.Total(sampled => sampled.WeightNs),
                new TimeRange(same.Min(sampled => sampled.TimeNs), same.Max(sampled => sampled.LastNs) + 1)));
        return Definition.Create([.. rows.OrderByDescending(row => row.Samples)]);
    }

    private sealed record Row(
        TraceThread Thread, string? Module, string? Function, long Samples, long InterruptSamples, long WeightNs, TimeRange Seen);
}
