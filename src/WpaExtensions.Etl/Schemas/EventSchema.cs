namespace WpaExtensions.Etl.Schemas;

/// <summary>The first that has an event's fields is used, except that built-in layouts come first for the kernel.</summary>
public enum SchemaSource
{
    /// <summary>The event describes itself.</summary>
    TraceLogging,

    /// <summary>The step that merged the trace added it.</summary>
    Embedded,

    /// <summary>A .NET EventSource wrote its manifest into the trace.</summary>
    Manifest,
    BuiltIn,
}

/// <summary>The names and fields of one kind of event.</summary>
public sealed class EventSchema
{
    /// <param name="fields">Marked by <see cref="Secrets"/>.</param>
    internal EventSchema(SchemaSource source, string providerName, string taskName, string opcodeName, FieldLayout[] fields)
    {
        (Source, ProviderName, TaskName, Fields) = (source, providerName, taskName, fields);
        OpcodeName = opcodeName.StartsWith("win:", StringComparison.Ordinal) ? opcodeName["win:".Length..] : opcodeName;
        Name = OpcodeName is "" or "Info" ? taskName : taskName.Length == 0 ? OpcodeName : $"{taskName}/{OpcodeName}";
    }

    public SchemaSource Source { get; }

    /// <summary>Empty if the schema does not say, as are the other names.</summary>
    public string ProviderName { get; }

    /// <summary>For TraceLogging, the event's own name.</summary>
    public string TaskName { get; }

    public string OpcodeName { get; }

    /// <summary>Such as <c>GC/Start</c>. An event with a built-in layout has the same name in every trace.</summary>
    public string Name { get; internal set; }

    internal FieldLayout[] Fields { get; }

    internal static string StandardOpcodeName(int opcode) => opcode switch
    {
        1 => "Start",
        2 => "Stop",
        3 => "DCStart",
        4 => "DCStop",
        5 => "Extension",
        6 => "Reply",
        7 => "Resume",
        8 => "Suspend",
        9 => "Send",
        240 => "Receive",
        _ => "",
    };
}

/// <param name="Provider">As <see cref="EtlEvent.Provider"/>.</param>
/// <param name="Id">As <see cref="EtlEvent.Id"/>.</param>
internal readonly record struct SchemaKey(Guid Provider, int Id, int Version);
