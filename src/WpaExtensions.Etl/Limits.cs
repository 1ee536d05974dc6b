namespace WpaExtensions.Etl;

/// <summary>Bounds that keep a damaged file from costing more than a whole one. docs/reading-traces.md lists the main ones.</summary>
internal static class Limits
{
    /// <summary>Windows allows 16 MiB.</summary>
    public const int BufferBytes = 64 << 20;

    /// <summary>Real buffers shrink about tenfold.</summary>
    public const int BufferExpansion = 512;

    /// <summary>Buffers that overlap in time are held together: one for each CPU and session.</summary>
    public const long OverlappingBufferBytes = 1L << 30;

    public const int Processors = 4096;

    /// <summary>417 days either side of the header, which leaves room to add times without overflow.</summary>
    public const long TimeNs = 1L << 55;

    public const int ArchiveTraces = 256;

    /// <summary>Real traces shrink up to a hundredfold, when their buffers are nearly empty.</summary>
    public const int ArchiveExpansion = 500;

    /// <summary>An archive may always unpack to this much, however small it is.</summary>
    public const long ArchiveAllowanceBytes = 64 << 20;

    /// <summary>A .diagsession has a stream for each file, and each is looked into.</summary>
    public const int CompoundStreams = 4096;

    /// <summary>Real chunks have 64 KiB.</summary>
    public const int CompoundChunkBytes = 1 << 20;

    public const int ListedDamage = 100;
}
