using WpaExtensions.Model.Calls;
using WpaExtensions.Model.Collections;
using WpaExtensions.Model.DotNet;
using WpaExtensions.Model.Interrupts;
using WpaExtensions.Model.Memory;
using WpaExtensions.Model.Network;
using WpaExtensions.Model.Processes;
using WpaExtensions.Model.Storage;

namespace WpaExtensions.Model;

/// <summary>One line for each tracker. It subscribes to its events, and fills its log as the trace is read.</summary>
internal sealed class TraceLogs(Func<TraceParts, Tracking> tracking)
{
    public InterruptLog Interrupts { get; } = new InterruptTracker(tracking(TraceParts.Interrupts)).Log;

    public NetworkLog Network { get; } = new NetworkTracker(tracking(TraceParts.All)).Log;

    public ThreadSpans<AlpcCall> AlpcCalls { get; } = new AlpcTracker(tracking(TraceParts.All)).Log;

    public ThreadSpans<FileCall> FileCalls { get; } = new FileCallTracker(tracking(TraceParts.Storage)).Log;

    public ThreadSpans<FilterCall> FilterCalls { get; } = new FilterCallTracker(tracking(TraceParts.All)).Log;

    public ThreadSpans<Contention> Contentions { get; } = new ContentionTracker(tracking(TraceParts.DotNet)).Log;

    public ClrTicks Ticks { get; } = new(tracking(TraceParts.DotNet));

    public IReadOnlyDictionary<TraceProcess, MemoryPeaks> Peaks { get; } = new MemoryPeakTracker(tracking(TraceParts.All)).Log;

    public IReadOnlyDictionary<TraceProcess, ClrPool> Pools { get; } = new PoolTracker(tracking(TraceParts.All)).Log;
}
