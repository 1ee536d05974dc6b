using WpaExtensions.Etl;
using WpaExtensions.Etl.Events;
using WpaExtensions.Etl.Schemas;

namespace WpaExtensions.WpaFiles.Regions;

/// <summary>Finds the instances of regions in a recording. docs/regions.md states the main rules.</summary>
public static class RegionEvaluator
{
    /// <param name="shown">The secrets that regions may match and be named by.</param>
    /// <exception cref="WpaFileException">A regular expression ran away.</exception>
    /// <exception cref="UnreadableTraceException">The system failed to read the trace.</exception>
    public static RegionResults Evaluate(
        EtlRecording recording, IEnumerable<RegionsFile> files, Secret shown = Secret.None, CancellationToken cancellation = default) =>
        Evaluate(recording, files, shown, keepsPayloads: false, cancellation);

    /// <param name="keepsPayloads">Keeps all the fields of each end's event, where otherwise only those that regions name are kept.</param>
    internal static RegionResults Evaluate(
        EtlRecording recording, IEnumerable<RegionsFile> files, Secret shown, bool keepsPayloads, CancellationToken cancellation)
    {
        RegionsFile[] all = [.. files];
        var decoder = new EventDecoder(new SchemaCatalog(), shown);
        RegionResults results = EvaluateOnce(recording, all, decoder, keepsPayloads, cancellation);

        // An EventSource in a circular trace writes its manifest only at the end.
        return decoder.Schemas.LearntLate ? EvaluateOnce(recording, all, decoder, keepsPayloads, cancellation) : results;
    }

    private static RegionResults EvaluateOnce(
        EtlRecording recording, RegionsFile[] files, EventDecoder decoder, bool keepsPayloads, CancellationToken cancellation,
        bool usesStandIns = false)
    {
        FileEvaluation[] evaluations = [.. files.Select(file => new FileEvaluation(file))];
        var dispatcher = new EventDispatcher(decoder, [.. evaluations.SelectMany(each => each.States)]) { KeepsPayloads = keepsPayloads };
        var processes = new ProcessNames();
        var router = new EventRouter();
        decoder.Schemas.LearnFrom(router, dispatcher.Providers);
        processes.LearnFrom(router);
        dispatcher.ListenTo(router);
        if (usesStandIns)
        {
            dispatcher.ListenToStandIns(router);
        }

        ReadSummary summary = recording.Read(router, cancellation: cancellation);
        if (!usesStandIns && dispatcher.NeedsStandIns(summary))
        {
            return EvaluateOnce(recording, files, decoder, keepsPayloads, cancellation, usesStandIns: true);
        }

        // A file lists its instances parents first, and this sort keeps the order of those that tie.
        RegionInstance[] instances =
        [
            .. evaluations.SelectMany(evaluation => evaluation.Finish(processes))
                .OrderBy(instance => instance.StartNs).ThenByDescending(instance => instance.StopNs),
        ];
        for (int index = 0; index < instances.Length; index++)
        {
            instances[index].Number = index + 1;
        }

        HashSet<Guid> recorded = [.. summary.Kinds.Select(kind => kind.Provider)];
        List<string> notes = [];
        if (usesStandIns)
        {
            recorded.Add(KernelProcessEvents.Provider);
            notes.Add("The trace has no process starts of Microsoft-Windows-Kernel-Process, so the kernel logger's stood in. "
                + "They have no path in ImageName, and WPA will not use them.");
        }

        notes.AddRange(evaluations.SelectMany(evaluation => evaluation.Notes(recorded, decoder.Schemas)));
        return new(instances, [.. notes, .. decoder.Schemas.Refusals, .. Losses(summary)]);
    }

    private static IEnumerable<string> Losses(ReadSummary summary)
    {
        if (summary.EventsLost > 0)
        {
            yield return FormattableString.Invariant($"The recorder lost {summary.EventsLost:N0} events, so ends may be paired wrongly.");
        }

        foreach (Damage damage in summary.Damage.Take(1))
        {
            yield return $"The trace is damaged: {damage.Description}.";
        }
    }
}
