namespace WpaExtensions.Analysis;

public static class Availability
{
    /// <summary>Whether the trace has the events that a table needs. If so, an empty table means that nothing happened.</summary>
    public static bool HasEventsFor(this Trace trace, string tableId) =>
        Investigations.Sources
        .Any(table => table.Definition.Id == tableId && table.Needs.All(need => need.IsMetBy(trace)));
}
