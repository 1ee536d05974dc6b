using WpaExtensions.Simulation.Writing;

namespace WpaExtensions.Simulation.Kernel;

/// <summary>Packs one CPU's context switches into 0x0525 events, each in the smallest packet that holds it.</summary>
/// <remarks>No public trace confirms this packing, nor the order in which the simulator writes header extensions.</remarks>
internal sealed class SwitchBatch(Recorder log, int cpu, WindowsGeneration windows)
{
    private const int TableSize = 16;
    private const int MaxPacketBytes = 900;

    private readonly List<SimThread> _table = [];
    private readonly Payload _packets = new(8);
    private long _firstTimestamp;
    private long _lastTimestamp;

    /// <summary>
    /// Six bits hold a waiting thread's reason, or else the state added to the number of reasons that this Windows has. That is
    /// from descriptions of the kernel; no public trace confirms it.
    /// </summary>
    private int WaitReasonCount => windows switch { WindowsGeneration.Windows7 => 37, WindowsGeneration.Windows10 => 40, _ => 43 };

    public void Add(long timestamp, SimThread? leaving, LeavingState state, SimWaitReason reason, long enteringWaitTime)
    {
        bool needsEntry = leaving is not null && !_table.Contains(leaving);
        if ((needsEntry && _table.Count == TableSize) || timestamp - _lastTimestamp >= 1 << 30 || _packets.Span.Length > MaxPacketBytes)
        {
            Flush();
        }

        if (_packets.Span.IsEmpty)
        {
            _firstTimestamp = _lastTimestamp = timestamp;
        }

        long delta = timestamp - _lastTimestamp;
        _lastTimestamp = timestamp;
        if (leaving is null)
        {
            _ = delta < 1 << 14 ? _packets.U16((int)delta << 2) : _packets.U32((delta << 2) | 1);
            return;
        }

        if (!_table.Contains(leaving))
        {
            _table.Add(leaving);
        }

        long index = _table.IndexOf(leaving);
        long stateOrReason = state == LeavingState.Waiting ? (int)reason : WaitReasonCount + (int)state;
        _ = enteringWaitTime == 0 && delta < 1 << 17
            ? _packets.U32(2 | (index << 2) | (stateOrReason << 9) | (delta << 15))
            : _packets.U32(3 | (delta << 2))
                .U32(index | (stateOrReason << 4) | ((long)leaving.Priority << 10) | (Math.Min(enteringWaitTime, 0x1FFFF) << 15));
    }

    public void Flush()
    {
        if (_packets.Span.IsEmpty)
        {
            return;
        }

        Payload payload = log.Payload().U64(_firstTimestamp);
        _table.ForEach(thread => payload.U32(thread.Id));
        payload.Zeros(4 * (TableSize - _table.Count));
        _table.ForEach(thread => payload.U8(thread.Priority));
        payload.Zeros(TableSize - _table.Count).Bytes(_packets.Span);
        log.Writer.Kernel(new EventOrigin(cpu, log.NextTimestamp()), KernelHeader.PerfInfo, 0x0525, 2, payload);
        _table.Clear();
        _packets.Clear();
    }
}
