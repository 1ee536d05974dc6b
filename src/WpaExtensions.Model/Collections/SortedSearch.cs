namespace WpaExtensions.Model.Collections;

/// <summary>Binary search in rows that are in time order.</summary>
public static class SortedSearch
{
    /// <summary>The index of the first row whose time is at least the given one, or the number of rows.</summary>
    public static int FirstAtOrAfter<T>(this IReadOnlyList<T> rows, long timeNs, Func<T, long> timeOf)
    {
        int low = 0, high = rows.Count;
        while (low < high)
        {
            int middle = low + ((high - low) / 2);
            (low, high) = timeOf(rows[middle]) < timeNs ? (middle + 1, high) : (low, middle);
        }

        return low;
    }

    /// <summary>The index of the last row whose time is at most the given one, or -1.</summary>
    public static int LastAtOrBefore<T>(this IReadOnlyList<T> rows, long timeNs, Func<T, long> timeOf) =>
        timeNs == long.MaxValue ? rows.Count - 1 : rows.FirstAtOrAfter(timeNs + 1, timeOf) - 1;

    /// <summary>The rows whose time lies in the range.</summary>
    public static IEnumerable<T> In<T>(this IReadOnlyList<T> rows, TimeRange range, Func<T, long> timeOf)
    {
        for (int index = rows.FirstAtOrAfter(range.StartNs, timeOf); index < rows.Count && timeOf(rows[index]) < range.EndNs; index++)
        {
            yield return rows[index];
        }
    }

    /// <summary>Of rows that do not overlap each other, those that overlap the range.</summary>
    public static IEnumerable<T> Overlapping<T>(this IReadOnlyList<T> rows, TimeRange range, Func<T, TimeRange> rangeOf)
    {
        int index = rows.LastAtOrBefore(range.StartNs, row => rangeOf(row).EndNs) + 1;
        for (; index < rows.Count && rangeOf(rows[index]).StartNs < range.EndNs; index++)
        {
            yield return rows[index];
        }
    }

    public static int CountIn<T>(this IReadOnlyList<T> rows, TimeRange range, Func<T, long> timeOf) =>
        Math.Max(0, rows.FirstAtOrAfter(range.EndNs, timeOf) - rows.FirstAtOrAfter(range.StartNs, timeOf));

    /// <summary>The index of the last time that is at most the given one, or 0. It has no branch on the time, to mispredict.</summary>
    internal static int LastAtOrBeforeOrFirst(this long[] timesNs, long timeNs)
    {
        int at = 0;
        for (int left = timesNs.Length; left > 1; left -= left >> 1)
        {
            at += (left >> 1) & -(timesNs[at + (left >> 1)] <= timeNs ? 1 : 0);
        }

        return at;
    }

    // Slices and samples are searched millions of times, and going through the interface would double the cost.
    internal static int FirstAtOrAfter<T>(this ChunkedList<T> rows, long timeNs, Func<T, long> timeOf)
        where T : struct
    {
        int low = 0, high = rows.Count;
        while (low < high)
        {
            int middle = low + ((high - low) / 2);
            (low, high) = timeOf(rows[middle]) < timeNs ? (middle + 1, high) : (low, middle);
        }

        return low;
    }

    internal static IEnumerable<T> In<T>(this ChunkedList<T> rows, TimeRange range, Func<T, long> timeOf)
        where T : struct
    {
        for (int index = rows.FirstAtOrAfter(range.StartNs, timeOf); index < rows.Count && timeOf(rows[index]) < range.EndNs; index++)
        {
            yield return rows[index];
        }
    }
}
