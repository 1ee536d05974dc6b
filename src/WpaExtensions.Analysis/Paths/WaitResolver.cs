using WpaExtensions.Analysis.Facts;

namespace WpaExtensions.Analysis.Paths;

/// <summary>Says whom or what a wait was for.</summary>
internal sealed class WaitResolver(Trace trace, WaitKinds kinds, WaitEndings endings, LockHandOffs handOffs, PoolStarvation pools)
{
    /// <param name="range">The part of the wait that is on the path.</param>
    /// <returns>Pieces that cover the range in order.</returns>
    public IEnumerable<Piece> Resolve(Walk walk, Visit visit, TimeRange range, ThreadWait wait)
    {
        // The thread may have had a whole turn in a hole. Then the reason is that of one wait, and the waker that of another.
        if (trace.Scheduler.HasHoleIn(wait.Blocked with { EndNs = wait.WokenNs + 1 }))
        {
            // It is still taken for a lock's, since that asks more of a waker before it is blamed.
            visit = visit with { Basis = Basis.Inferred };
            wait = WaitKinds.MayBeForLock(wait.Reason) ? wait : wait with { Reason = WaitReason.Unknown };
            if (trace.Scheduler.HasHoleIn(range with { EndNs = wait.WokenNs + 1 }))
            {
                return [new Piece(visit.As(PathState.Unknown, range))];
            }
        }

        if (walk.StopsAt?.Invoke(wait, visit.Waiter?.Count ?? 0) == true)
        {
            return [new Piece(Waiting(PathState.Unknown))];
        }

        if (visit.Waiter is null && walk.Subject.MayIdle && kinds.IsIdle(wait))
        {
            return [new Piece(Waiting(PathState.Idle))];
        }

        WaitKind kind = kinds.Of(wait);
        WaitEnding ending = EndingOf(walk, visit, wait);
        if (kind == WaitKind.Other && PoolBehind(wait) is { } pool)
        {
            return [new Piece(Waiting(PathState.ThreadPool) with { Pool = pool, Basis = visit.Basis.Weakest(pool.Basis) })];
        }

        if (ending.Waker is not { } waker || walk.OnPath.Contains(waker))
        {
            // A pool thread's time-out is routine. That of a condition variable, or of a hung thread's wait for a message, is not.
            bool wasAwaited = kind == WaitKind.Idle && (kinds.IsCall(wait) || WaitKinds.ByReason(wait.Reason) == WaitKind.LockOrIdle
                || (wait.Reason == WaitReason.WrUserRequest && visit.Waiter is null && walk.Subject.IsThread));
            return [new Piece(EndOfPath(visit, range, wait, wasAwaited ? WaitKind.Other : kind, ending))];
        }

        if (kind == WaitKind.Lock)
        {
            return Holders(walk, visit, Waiting(PathState.Lock), ending);
        }

        Link link = kinds.FilterOf(wait) is not null ? Link.Filter : kinds.IsCall(wait) ? Link.Call : Link.WakeUp;
        return [new Piece(visit.Next(waker, new Waiter(visit, range, link, wait), ending.Basis))];

        Stretch Waiting(PathState state) => visit.As(state, range) with { Wait = wait };
    }

    private static Stretch EndOfPath(Visit visit, TimeRange range, in ThreadWait wait, WaitKind kind, WaitEnding ending)
    {
        PathState state = (ending.By, kind) switch
        {
            (EndedBy.Disk, _) => PathState.Disk,
            (EndedBy.Network, _) => PathState.Network,
            (_, WaitKind.Lock) => PathState.Lock,
            (EndedBy.Unknown, _) when wait.Source == WakeSource.NotRecorded => PathState.Unknown,
            (_, WaitKind.Sleep) => PathState.Sleep,
            (_, WaitKind.Paging) => PathState.Disk,
            (EndedBy.Timer, not WaitKind.Idle) => PathState.Timeout,
            _ => PathState.Unknown,
        };

        // A wait for a lock is known to be that whatever ended it.
        Basis basis = state is PathState.Lock or PathState.Unknown ? visit.Basis : visit.Basis.Weakest(ending.Basis);
        var stretch = new Stretch(visit.Thread, range, visit.Waiter, state, basis) { Wait = wait };
        return ending.Request is null ? stretch : stretch with { Request = ending.Request };
    }

    private IEnumerable<Piece> Holders(Walk walk, Visit visit, Stretch stretch, WaitEnding ending) =>
        from turn in handOffs.TurnsDuring(stretch.Wait!.Value, ending.Waker!, stretch.Range.StartNs).Reverse()
        let part = turn.Range.Clip(stretch.Range)
        where !part.IsEmpty
        select turn.Holder is { } holder && !walk.OnPath.Contains(holder)
            ? new Piece(visit.Next(holder, new Waiter(visit, part, Link.Lock, stretch.Wait), ending.Basis.Weakest(turn.Basis)))
            : new Piece(stretch with { Range = part });

    // A worker of a starved pool waits for work that is queued behind it. The thread that does that work at last is not to blame.
    private StarvedPool? PoolBehind(ThreadWait wait) =>
        wait.Source == WakeSource.Never || wait.Waker?.Process == wait.Thread.Process
            ? pools.Of(wait.Thread.Process, wait.Blocked).FirstOrDefault(pool => pool.Holds(wait))
            : null;

    // A wait that timed out and was renewed, or that never ended, can still be for a thread that did not end it.
    private WaitEnding EndingOf(Walk walk, Visit visit, in ThreadWait wait)
    {
        WaitEnding ending = endings.Of(wait);
        if (ending.By is EndedBy.Dpc or EndedBy.Timer && WaitKinds.ByReason(wait.Reason) != WaitKind.Sleep
            && walk.Renewed.AnswerTo(wait) is { } answered && answered.WokenNs <= visit.Range.EndNs
            && endings.Of(answered) is { By: EndedBy.Thread } answer)
        {
            return answer with { Basis = Basis.Inferred };
        }

        // A guess from scheduling gives way to an event that names the other thread.
        return wait.Source is WakeSource.Never or WakeSource.NotRecorded && NamedPartner(wait) is { } partner
            ? new(EndedBy.Thread, Basis.Inferred, partner)
            : ending;
    }

    private TraceThread? NamedPartner(in ThreadWait wait) =>
        (wait.Source == WakeSource.Never ? trace.SendThatBlocks(wait.Thread)?.Receiver : null)
        ?? (trace.Logs.AlpcCalls.At(wait.Thread, wait.StartNs) is { } call ? call.Replier ?? call.Server : null)
        ?? trace.Logs.Contentions.At(wait.Thread, wait.StartNs)?.Owner;
}
