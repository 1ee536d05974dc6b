using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Detectors.Sampling;

/// <summary>
/// Each sample with its time and stack, which a call tree, a flame graph and zooming need, and which a sum for each function cannot
/// give. The number of rows does not depend on symbols, so a host can show it before they arrive.
/// </summary>
internal static class CpuStacks
{
    private static readonly Column Cpu =
        new("cpu", "ef438bb6-ae39-4f8f-ba0d-4cef9b047040", "CPU", ColumnType.Id, "The CPU that was sampled.")
        { Role = ColumnRole.Resource };

    public static TableDefinition<Row> Definition { get; } =
        new TableDefinition<Row>("cpu-stacks", "72589859-f7f0-4ba9-b6d9-c030b14d9849", "CPU Stacks", "One sample, with its stack.")
            .AddSampledThread(row => row.Sampled.Thread)
            .Add(Cpu, row => row.Cpu)
            .AddInterval(row => row.Sampled.TimeNs, row => row.Sampled.WeightNs, SampleColumns.Weight)
            .Add(SampleColumns.Samples, row => row.Sampled.Samples)
            .Add(SampleColumns.Module, row => row.Sampled.Leaf(row.Frames).Module)
            .Add(SampleColumns.Function, row => row.Sampled.Leaf(row.Frames).Function)
            .Add(CommonColumns.Stack, row => Cell.Stack(row.Sampled.Names(row.Frames)))
            .Add(SampleColumns.InterruptSamples, row => row.Sampled.InterruptSamples)
            .Add(Graphed("By process and stack", Chart.StackedLine, "process", "stack"))
            .Add(Graphed("Flame graph", Chart.Flame, "process", "stack"))
            .Add(Graphed("By process, thread, module and function", Chart.StackedLine, "process", "tid", "module", "function"));

    public static Table Compute(TraceView view)
    {
        TraceThread[] threads = [.. view.Trace.ThreadsById.Where(thread => thread.Samples.Count > 0)];
        int count = 0, latest = 0;
        int[] firstRows = [.. threads.Select(thread => (count += thread.Samples.Count) - thread.Samples.Count)];
        return Definition.Create(new ProjectedList<Row>(count, row =>
        {
            // Rows are mostly read in order.
            int at = latest;
            if ((uint)(row - firstRows[at]) >= (uint)threads[at].Samples.Count)
            {
                at = Array.BinarySearch(firstRows, row);
                latest = at = at < 0 ? ~at - 1 : at;
            }

            Sample sample = threads[at].Samples[row - firstRows[at]];
            long weightNs = view.Trace.SampleIntervals.IntervalNsAt(sample.TimeNs);
            var sampled = new SampledAddress(threads[at], sample.InstructionPointer, sample.Stack, sample.TimeNs, 1, weightNs);
            return new(sampled with { InterruptSamples = sample.IsInDpc || sample.IsInIsr ? 1 : 0 }, sample.Cpu, view.Frames);
        }));
    }

    private static Preset Graphed(string name, Chart chart, params string[] keys) =>
        new(name) { GroupBy = keys, Show = ["samples"], Graph = ["in_view_ns"], Chart = chart, SortDescending = "in_view_ns" };

    internal readonly record struct Row(SampledAddress Sampled, int Cpu, FrameResolver Frames);
}
