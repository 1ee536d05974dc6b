using WpaExtensions.Analysis.Facts;
using WpaExtensions.Model.Registry;
using static WpaExtensions.Tables.ColumnType;

namespace WpaExtensions.Analysis.Detectors.Registry;

internal static class RegistryTable
{
    private static readonly TableDefinition<Row<RegistryOperation>> Definition = new TableDefinition<Row<RegistryOperation>>(
            "registry", "32f86ac3-86ec-4b8f-9c63-0b9db619c4ad", "Registry Operations", "A registry operation.")
        .AddThread(row => row.Item.Thread)
        .AddInterval(row => row.Item.Range)
        .Add("operation", "83ca10ed-8490-4b7f-bdd1-8036145eba5e", "Operation", Text,
            "What was asked, such as open or query-value.", row => row.Item.Action.ToKeyword())
        .Add("key", "1696ac7a-b172-4dc5-8c9c-68c493927299", "Key", Text,
            "The key's full path, as the kernel spells it.", row => row.Item.Key)
        .Add("value", "cd74685a-0f1f-4136-ba69-de224d623e35", "Value Name", Text,
            "The value that was read, set or deleted. Its data is never recorded.", row => row.Item.ValueName)
        .Add("result", "190243e6-a336-4685-939c-500db36db5f4", "Result", Text,
            "Success, a common failure by name, or the NTSTATUS.", row => NtStatus.Describe(row.Item.Status))
        .Add(CommonColumns.Stack, row => row.View.StackCell(row.Item.Stack))
        .Add(new Preset("By process, operation and key")
        {
            GroupBy = ["process", "operation", "key"],
            Show = ["value", "result", "tid", "duration_ns"],
            Graph = ["start_ns", "end_ns"],
            SortDescending = "duration_ns",
        })
        .Add(new Preset("In time order")
        {
            GroupBy = ["process"],
            Show = ["tid", "operation", "key", "value", "result", "duration_ns"],
            Graph = ["start_ns"],
            Chart = Chart.Points,
        });

    public static Requirement Events { get; } = new(
        trace => trace.RegistryOperations.Count > 0 || trace.RecordedKernelFlags.HasFlag(KernelKeywords.Registry),
        "The trace has no registry events.",
        Recording.Disk, Recorded.Registry);

    public static Investigation<TraceView> Investigation { get; } =
        new([new(Definition, Compute, "Nothing used the registry.", Events) { Reads = TraceParts.Registry }], []);

    private static Table Compute(TraceView view)
    {
        IReadOnlyList<RegistryOperation> operations = view.Trace.RegistryOperations;
        bool hasRundown = view.Trace.Summary.CountOf(HookOf(RegistryAction.BlockAtStart), HookOf(RegistryAction.BlockAtEnd)) > 0;
        return Definition.Create(
            view.Rows(operations),
            hasRundown || operations.Count == 0 ? [] : ["The trace has no rundown of open keys, so some paths may be incomplete."]);
    }

    private static ushort HookOf(RegistryAction action) => (ushort)(RegistryEvent.FirstHook + (action - RegistryAction.Create));
}
