using System.Runtime.CompilerServices;

namespace WpaExtensions.Etl.Container;

internal enum EventUse : byte
{
    None,
    Ordered,

    /// <summary>It travels with its event, where it can.</summary>
    Stack,

    /// <summary>An <see cref="IBufferReader"/> gets it, and it may be ordered as well.</summary>
    ByBuffer,
}

/// <summary>Counts the events that one thread meets, by kind, and remembers how each kind is to be handled.</summary>
internal sealed class EventCensus(EventRouter router)
{
    private const int RecentSlots = 256;

    private readonly Tally?[] _recent = new Tally?[RecentSlots];
    private readonly Dictionary<Key, Tally> _tallies = [];
    private readonly Dictionary<Func<IBufferReader>, IBufferReader> _readers = [];
    private readonly List<Tally> _withTicks = [];

    public static IReadOnlyList<EventCount> Combine(IEnumerable<EventCensus> censuses) =>
    [
        .. censuses.SelectMany(census => census._tallies.Values)
            .GroupBy(tally => tally.Kind)
            .Select(same => same.Key with
            {
                Count = same.Sum(tally => tally.Count),
                FirstNs = same.Min(tally => tally.FirstNs),
                LastNs = same.Max(tally => tally.LastNs),
            })
            .OrderBy(kind => kind.Hook).ThenBy(kind => kind.Provider).ThenBy(kind => kind.Id),
    ];

    public Tally KindOf(in EventFrame frame, ReadOnlySpan<byte> record)
    {
        Key key = frame.Hook != KernelGroups.NoHook
            ? new(frame.Hook, KernelGroups.ClassOf(frame.Hook), (byte)frame.Hook)
            : new(frame.Hook, EventHeaders.Provider(record, frame.Kind), EventHeaders.Id(record, frame.Kind));

        // Every event that is not the kernel's comes here, and the dictionary would cost as much as the rest of its framing.
        ref Tally? recent = ref _recent[(key.Provider.GetHashCode() + key.Id) & (RecentSlots - 1)];
        return recent is not null && recent.Kind.Id == key.Id && recent.Kind.Provider == key.Provider && recent.Kind.Hook == key.Hook
            ? recent
            : recent = _tallies.TryGetValue(key, out Tally? tally) ? tally
                : _tallies[key] = new Tally(new EventCount(key.Hook, key.Provider, key.Id, 0, 0, 0), router, this);
    }

    public void EndBuffer(TraceClock clock)
    {
        foreach (Tally tally in _withTicks)
        {
            tally.ConvertTicks(clock);
        }

        _withTicks.Clear();
        foreach (IBufferReader reader in _readers.Values)
        {
            reader.EndBuffer();
        }
    }

    private IBufferReader? ReaderOf(ushort hook) => router.BufferReaderOf(hook) is not { } create ? null
        : _readers.TryGetValue(create, out IBufferReader? reader) ? reader
        : _readers[create] = create();

    private readonly record struct Key(ushort Hook, Guid Provider, int Id);

    internal sealed class Tally
    {
        public readonly EventCount Kind;
        public readonly bool IsWanted;
        public readonly EventUse Use;
        public readonly EventPredicate? Filter;
        public readonly IBufferReader? Reader;
        public readonly ulong ProviderBit;
        public long Count;
        public long FirstNs = long.MaxValue;
        public long LastNs = long.MinValue;

        private readonly List<Tally> _withTicks;
        private long _firstTicks = long.MaxValue;
        private long _lastTicks;

        public Tally(EventCount kind, EventRouter router, EventCensus census)
        {
            (Kind, Filter, Reader, _withTicks) = (kind, router.FilterOf(kind.Hook), census.ReaderOf(kind.Hook), census._withTicks);
            IsWanted = kind.Hook != KernelGroups.NoHook ? router.Wants(kind.Hook) : router.Wants(kind.Provider, kind.Id);
            ProviderBit = ProviderBits.Of(kind.Provider);
            Use = kind.Hook == Hooks.Stack && router.UpcomingStack is not null ? EventUse.Stack
                : Reader is not null ? EventUse.ByBuffer
                : IsWanted ? EventUse.Ordered
                : EventUse.None;
        }

        public void Add(long timeNs) => (Count, FirstNs, LastNs) = (Count + 1, Math.Min(FirstNs, timeNs), Math.Max(LastNs, timeNs));

        /// <summary>For a usual timestamp. Only the buffer's first and last are ever converted.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void AddTicks(long ticks)
        {
            Count++;
            if (ticks < _firstTicks)
            {
                BeginAt(ticks);
            }

            if (ticks > _lastTicks)
            {
                _lastTicks = ticks;
            }
        }

        public void ConvertTicks(TraceClock clock)
        {
            (FirstNs, LastNs) = (Math.Min(FirstNs, clock.UsualTimeNs(_firstTicks)), Math.Max(LastNs, clock.UsualTimeNs(_lastTicks)));
            (_firstTicks, _lastTicks) = (long.MaxValue, 0);
        }

        [MethodImpl(MethodImplOptions.NoInlining)]
        private void BeginAt(long ticks)
        {
            if (_firstTicks == long.MaxValue)
            {
                _withTicks.Add(this);
            }

            _firstTicks = ticks;
        }
    }
}
