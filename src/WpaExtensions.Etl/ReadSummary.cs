using WpaExtensions.Etl.Container;

namespace WpaExtensions.Etl;

/// <summary>How many events of one kind a recording holds, and when.</summary>
/// <param name="Hook">The hook id of a kernel event; otherwise <see cref="KernelGroups.NoHook"/>.</param>
/// <param name="Provider">As <see cref="EtlEvent.Provider"/>.</param>
/// <param name="Id">As <see cref="EtlEvent.Id"/>.</param>
public sealed record EventCount(ushort Hook, Guid Provider, int Id, long Count, long FirstNs, long LastNs);

/// <summary>What a pass over a recording met, whether or not anyone asked for it.</summary>
public sealed record ReadSummary(IReadOnlyList<EventCount> Kinds, IReadOnlyList<Damage> Damage, OddityLog Oddities)
{
    /// <summary>Every record in the recording, headers and stacks too.</summary>
    public long Events { get; } = Kinds.Sum(kind => kind.Count);

    /// <summary>The time of the last event, which in merged files can be seconds after the end that the header gives.</summary>
    public long LastNs { get; } = Kinds.Aggregate(0L, (last, kind) => Math.Max(last, kind.LastNs));

    public long EventsLost => Oddities[ReaderOddities.LostEvents];

    /// <summary>In the order in which the buffers were read.</summary>
    internal ProviderEvents[] ProvidersOfBuffers { get; init; } = [];

    public long CountOf(params ushort[] hooks) => Kinds.Where(kind => hooks.Contains(kind.Hook)).Sum(kind => kind.Count);

    /// <param name="ids">The events to count; all of the provider's if none is given.</param>
    public long CountOf(Guid provider, params int[] ids) =>
        Kinds.Where(kind => kind.Provider == provider && (ids.Length == 0 || ids.Contains(kind.Id))).Sum(kind => kind.Count);
}
