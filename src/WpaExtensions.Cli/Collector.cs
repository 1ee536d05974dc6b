using System.Runtime;

namespace WpaExtensions.Cli;

/// <summary>Sets up .NET's garbage collector, in a process that is ours alone.</summary>
internal static class Collector
{
    private const long LargeTraceBytes = 128 << 20;
    private const long AmpleMemoryBytes = 4L << 30;
    private const long SmallObjectBytes = 80 << 20;
    private const long LargeObjectBytes = 120 << 20;

    private static bool _mayPostpone;

    // Every core is at work, so a background collection would only take one away. Turning those off in the runtime's configuration
    // would also let the young generation grow for good, and peak memory with it.
    public static void TakeCharge() => (GCSettings.LatencyMode, _mayPostpone) = (GCLatencyMode.Batch, true);

    /// <summary>
    /// Nearly all that reading a trace allocates stays in use, so a collection would stop every core and free little. They resume by
    /// themselves once the allowance is spent, or after a few MB of pinned arrays, which is why the reader pins none.
    /// </summary>
    public static void PostponeFor(string trace)
    {
        if (_mayPostpone && File.Exists(trace) && new FileInfo(trace) is { Exists: true, Length: >= LargeTraceBytes }
            && Environment.Is64BitProcess && GC.GetGCMemoryInfo().TotalAvailableMemoryBytes >= AmpleMemoryBytes
            && Interlocked.Exchange(ref _mayPostpone, false))
        {
            GC.TryStartNoGCRegion(SmallObjectBytes + LargeObjectBytes, LargeObjectBytes, disallowFullBlockingGC: true);
        }
    }
}
