namespace WpaExtensions.Model;

/// <summary>
/// What a question needs besides processes, threads and their code. The other parts of a <see cref="Trace"/> stay empty, as if they had
/// not been recorded.
/// </summary>
[Flags]
internal enum TraceParts
{
    Interrupts = 1,

    /// <summary>With the stacks of all events. It is samples that show whether stacks given by key can be trusted.</summary>
    Samples = 2,

    /// <summary>It is samples that show where switches were lost.</summary>
    Switches = 4 | Samples,

    /// <summary>Disk requests, file operations and page faults.</summary>
    Storage = 8 | Samples,
    Registry = 16 | Samples,
    DotNet = 32 | Samples,
    All = -1,
}
