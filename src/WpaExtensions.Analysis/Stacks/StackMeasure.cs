using WpaExtensions.Analysis.Facts;
using WpaExtensions.Model.Storage;

namespace WpaExtensions.Analysis.Stacks;

internal enum WeightUnit
{
    Nanoseconds,
    Bytes,

    /// <summary>Each event weighs 1.</summary>
    Events,
}

internal readonly record struct WeighedEvent(TraceThread Thread, StackRef Stack, long Weight);

/// <summary>What a call tree or a flame graph weighs.</summary>
/// <param name="Key">Its name on the command line and in JSON.</param>
/// <param name="Noun">One of the things that it counts.</param>
/// <param name="Phrase">It follows a weight, as in "3 s blocked".</param>
/// <param name="EventsIn">
/// Within the view's time and processes, with durations clipped. Null for samples and waits, which are summed in their own ways.
/// </param>
internal sealed record StackMeasure(
    string Key,
    string Noun,
    WeightUnit Unit,
    string Phrase,
    Requirement Need,
    TraceParts Reads,
    Func<TraceView, IEnumerable<WeighedEvent>>? EventsIn = null)
{
    public static StackMeasure Samples { get; } =
        new("samples", "sample", WeightUnit.Nanoseconds, "of CPU", Requirement.Samples, TraceParts.Samples);

    public static StackMeasure Waits { get; } =
        new("waits", "wait", WeightUnit.Nanoseconds, "blocked", Requirement.ContextSwitches, TraceParts.Switches);

    public static IReadOnlyList<StackMeasure> All { get; } =
    [
        Samples,
        Waits,
        new("allocations", "sample", WeightUnit.Bytes, "allocated", UsageEvents.Allocations, TraceParts.DotNet,
            view => view.ClrDetails.Allocations.In(view.Options.Range, static one => one.TimeNs)
                .Select(one => new WeighedEvent(one.Thread, one.Stack, one.SizeBytes)).InProcessesOf(view)),
        new("exceptions", "exception", WeightUnit.Events, "thrown", UsageEvents.Exceptions, TraceParts.DotNet,
            view => view.ClrDetails.Exceptions.In(view.Options.Range, static one => one.TimeNs)
                .Select(one => new WeighedEvent(one.Thread, one.Stack, 1)).InProcessesOf(view)),
        new("contention", "wait", WeightUnit.Nanoseconds, "waiting for .NET locks", UsageEvents.Contentions, TraceParts.DotNet, view =>
            view.Trace.Logs.Contentions.InScope(view).Where(own => own.Call.HasEnded).Select(own =>
                new WeighedEvent(own.Thread, own.StackWith(own.Call.StackField), own.Call.Range.Clip(view.Options.Range).DurationNs))),
        new("file-time", "operation", WeightUnit.Nanoseconds, "in file operations", UsageEvents.FileCalls, TraceParts.Storage,
            view => Files(view, call => call.HasEnded ? call.Range.Clip(view.Options.Range).DurationNs : null)),
        new("file-bytes", "operation", WeightUnit.Bytes, "read from or written to files", UsageEvents.FileCalls, TraceParts.Storage,
            view => Files(view, call => call.SizeBytes > 0 ? call.SizeBytes : null)),
        new("disk-time", "request", WeightUnit.Nanoseconds, "in disk requests", Requirement.DiskEvents, TraceParts.Storage,
            view => Disk(view, request => new TimeRange(request.StartNs, request.EndNs).Clip(view.Options.Range).DurationNs)),
        new("disk-bytes", "request", WeightUnit.Bytes, "read from or written to disks", Requirement.DiskEvents, TraceParts.Storage,
            view => Disk(view, request => request.SizeBytes)),
    ];

    public string Show(long weight) => Unit switch
    {
        WeightUnit.Nanoseconds => Quantity.Duration(weight),
        WeightUnit.Bytes => Quantity.Bytes(weight),
        _ => Quantity.Count(weight),
    };

    // Paging happens inside a program's own read or after its write, and would count them again.
    private static IEnumerable<WeighedEvent> Files(TraceView view, Func<FileCall, long?> weightOf) => view.Trace.Logs.FileCalls
        .InScope(view).Where(own => !own.Call.IsPaging && weightOf(own.Call) is not null)
        .Select(own => new WeighedEvent(own.Thread, own.StackWith(own.Call.StackField), weightOf(own.Call)!.Value));

    private static IEnumerable<WeighedEvent> Disk(TraceView view, Func<DiskRequest, long> weightOf) => view.Trace.DiskRequests
        .Where(request => request.StartNs < view.Options.Range.EndNs && request.EndNs >= view.Options.Range.StartNs)
        .Select(request => new WeighedEvent(request.Thread, new(request.Stack, request.Thread.Process, request.StartNs), weightOf(request)))
        .InProcessesOf(view);
}

file static class WeighedEvents
{
    public static IEnumerable<WeighedEvent> InProcessesOf(this IEnumerable<WeighedEvent> events, TraceView view) =>
        view.UntilCancelled(events).Where(one => view.Includes(one.Thread.Process));
}
