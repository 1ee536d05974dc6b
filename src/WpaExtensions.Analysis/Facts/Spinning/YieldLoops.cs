namespace WpaExtensions.Analysis.Facts;

/// <summary>Finds runs of turns that each end in a yield soon after they begin. A polite worker yields too, but works in between.</summary>
/// <remarks>A yield with no other thread ready causes no context switch, so only samples can show such a loop.</remarks>
internal static class YieldLoops
{
    private const int MinYields = 50;
    private const long MaxAverageTurnNs = 500_000;

    public static IEnumerable<BusyWait> Of(TraceThread thread)
    {
        ChunkedList<CpuSlice> slices = thread.Timeline.Slices;
        for (int first = 0; first < slices.Count; first++)
        {
            if (!IsYield(slices[first]))
            {
                continue;
            }

            (int last, int yields, long cpuNs) = RunFrom(slices, first);
            if (yields >= MinYields && cpuNs >= BusyWait.MinCpuNs && cpuNs <= yields * MaxAverageTurnNs)
            {
                var range = new TimeRange(slices[first].EndNs, slices[last].EndNs);
                var stack = new StackRef(slices[first + 1].Stack, thread.Process, range.StartNs);
                yield return new BusyWait(thread, range, cpuNs, SpinSign.Yields, yields, null, stack);
            }

            first = last;
        }
    }

    private static (int Last, int Yields, long CpuNs) RunFrom(ChunkedList<CpuSlice> slices, int first)
    {
        (int Last, int Yields, long CpuNs) run = (first, 1, 0);
        long sinceYieldNs = 0;
        for (int next = first + 1; next < slices.Count && StaysReady(slices[next]) && sinceYieldNs < BusyWait.MinCpuNs; next++)
        {
            sinceYieldNs += slices[next].Range.DurationNs;
            if (IsYield(slices[next]) && sinceYieldNs < BusyWait.MinCpuNs)
            {
                (run, sinceYieldNs) = ((next, run.Yields + 1, run.CpuNs + sinceYieldNs), 0);
            }
        }

        return run;
    }

    // Sleep(0) gives the reason of a sleep, but leaves the thread ready.
    private static bool IsYield(in CpuSlice slice) =>
        slice.ExitReason is WaitReason.WrYieldExecution or WaitReason.DelayExecution && StaysReady(slice);

    private static bool StaysReady(in CpuSlice slice) =>
        slice.ExitState is KernelThreadState.Ready or KernelThreadState.DeferredReady or KernelThreadState.Standby;
}
