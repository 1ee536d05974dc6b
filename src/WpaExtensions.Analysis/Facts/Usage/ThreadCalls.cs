namespace WpaExtensions.Analysis.Facts;

/// <summary>A call, with the thread that made it.</summary>
internal readonly record struct ThreadCall<T>(TraceThread Thread, T Call)
    where T : struct, IThreadSpan
{
    public StackRef StackWith(StackId id) => new(id, Thread.Process, Call.Range.StartNs);
}

internal static class ThreadCalls
{
    /// <summary>Those of the chosen processes that touch the chosen time, thread by thread.</summary>
    public static IEnumerable<ThreadCall<T>> InScope<T>(this ThreadSpans<T> log, TraceView view)
        where T : struct, IThreadSpan => view.UntilCancelled(view.Trace.ThreadsById)
        .Where(thread => log.Of(thread).Count > 0 && view.Includes(thread.Process))
        .SelectMany(log.Of, (thread, call) => new ThreadCall<T>(thread, call))
        .Where(own => view.Options.Range.Contains(own.Call.Range.StartNs) || view.Options.Range.Overlaps(own.Call.Range));

    /// <summary>Every thread's calls, by start. There can be millions, so only their places are sorted and kept.</summary>
    public static IReadOnlyList<ThreadCall<T>> InTimeOrder<T>(this ThreadSpans<T> log, TraceView view)
        where T : struct, IThreadSpan
    {
        IReadOnlyList<TraceThread> threads = view.Trace.ThreadsById;
        var places = new Place[threads.Sum(thread => log.Of(thread).Count)];
        int count = 0;
        foreach (int thread in view.UntilCancelled(Enumerable.Range(0, threads.Count)))
        {
            IReadOnlyList<T> calls = log.Of(threads[thread]);
            for (int row = 0; row < calls.Count; row++)
            {
                places[count++] = new(calls[row].Range.StartNs, thread, row);
            }
        }

        Array.Sort(places);
        return new ProjectedList<ThreadCall<T>>(count, index =>
        {
            TraceThread thread = threads[places[index].Thread];
            return new(thread, log.Of(thread)[places[index].Row]);
        });
    }

    private readonly record struct Place(long StartNs, int Thread, int Row) : IComparable<Place>
    {
        public int CompareTo(Place other) =>
            StartNs != other.StartNs ? StartNs.CompareTo(other.StartNs) : (Thread, Row).CompareTo((other.Thread, other.Row));
    }
}
