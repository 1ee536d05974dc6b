using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Detectors.Usage;

/// <summary>What the machine did. These tables find no fault, and no detector asks for them.</summary>
internal static class UsageTables
{
    private const string NoneChosen = "There is none in the chosen time and process.";

    public static Investigation<TraceView> Investigation { get; } = new(
        [
            new(ProcessesTable.Definition, ProcessesTable.Compute, "The trace names no process in the chosen time."),
            new(ThreadStatesTable.Definition, ThreadStatesTable.Compute, NoneChosen, ProcessCpu.Events) { Reads = TraceParts.Switches },
            new(CpuBurstsTable.Definition, CpuBurstsTable.Compute, "No thread kept a CPU busy for half a second.", ProcessCpu.Events)
            {
                Reads = TraceParts.Switches,
            },
            new(InterruptsTable.Definition, InterruptsTable.Compute, "No DPC or ISR ended in the chosen time.", DriverTime.Events)
            {
                Reads = TraceParts.Interrupts,
            },
            new(NetworkTable.Definition, NetworkTable.Compute, "TCP and UDP were recorded, and show no such traffic.", Traffic.Events),
            new(FileIoTable.Definition, FileIoTable.Compute, "File operations were recorded, and there was none.", UsageEvents.FileCalls)
            {
                Reads = TraceParts.Storage,
            },
            new(AllocationsTable.Definition, AllocationsTable.Compute, NoneChosen, UsageEvents.Allocations) { Reads = TraceParts.DotNet },
            new(ExceptionsTable.Definition, ExceptionsTable.Compute, NoneChosen, UsageEvents.Exceptions) { Reads = TraceParts.DotNet },
            new(ContentionTable.Definition, ContentionTable.Compute, NoneChosen, UsageEvents.Contentions) { Reads = TraceParts.DotNet },
        ],
        []);
}
