using WpaExtensions.Analysis.Detectors.Sampling;
using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Detectors.Usage;

internal static class CpuBurstsTable
{
    public static TableDefinition<Row> Definition { get; } = new TableDefinition<Row>(
            "cpu-bursts", "e800ad46-1ee5-46df-bbff-d9c4c16359a7", "CPU Bursts",
            "A stretch of half a second or more in which a thread kept a CPU busy.")
        .AddThread(row => row.Burst.Thread)
        .AddInterval(row => row.Burst.Range)
        .Add(UsageColumns.CpuTime, row => row.Burst.CpuNs)
        .Add(SampleColumns.Module with { Help = "The module with the most samples." }, row => row.Module)
        .Add(CommonColumns.Stack with { Help = "From the root, the callee with the most time at each step." }, row => row.Stack.Value)
        .Add(new Preset("By process and thread")
        {
            GroupBy = ["process", "tid"],
            Show = ["thread_name", "duration_ns", "cpu_ns", "module", "stack"],
            Graph = ["start_ns", "end_ns"],
            SortDescending = "cpu_ns",
        });

    public static Table Compute(TraceView view) => Definition.Create(
        [.. CpuBursts.Of(view, view.Trace.ThreadsById, TimeRange.All).OrderBy(one => one.Range.StartNs).Select(one => RowOf(view, one))],
        UsageColumns.NoteOnCpu(view.Trace));

    private static Row RowOf(TraceView view, CpuBurst burst) => new(
        burst,
        SampledModules.Of(view.Trace, [burst.Thread], burst.Range).FirstOrDefault().Module,
        new(() => Cell.Stack([.. HeaviestStack.Of(view, burst.Thread, burst.Range).Select(frame => frame.ToString())])));

    internal sealed record Row(CpuBurst Burst, string? Module, Lazy<Cell> Stack);
}
