using WpaExtensions.Simulation.Writing;
using static WpaExtensions.Etl.Tests.Reading.TestTraces;

namespace WpaExtensions.Etl.Tests.Reading;

[TestClass]
public sealed class ReadingAgainTests
{
    [TestMethod]
    [DataRow("ra-slow-ppt")]
    [DataRow("ft-etw")]
    [DataRow("pv-diaghub")]
    [DataRow("tx-http-server")]
    public void A_provider_gives_the_same_events_when_the_buffers_without_it_are_skipped(string name)
    {
        using var recording = EtlRecording.Open(SharedFiles.Trace(name));
        var all = new List<(Guid Provider, long TimeNs, int Cpu, ulong Record)>();
        var everything = new EventRouter();
        everything.OnEveryProvider((in e) => all.Add((e.Provider, e.TimeNs, e.Cpu, FastHash.Of(e.Record))));
        ReadSummary first = recording.Read(everything);

        all.Should().NotBeEmpty();
        foreach (IGrouping<Guid, (Guid, long, int, ulong)> expected in all.GroupBy(e => e.Provider).Take(8))
        {
            (var again, var router) = (new List<(Guid, long, int, ulong)>(), new EventRouter());
            router.OnProvider((in e) => again.Add((e.Provider, e.TimeNs, e.Cpu, FastHash.Of(e.Record))), expected.Key);

            recording.TryReadProvidersAgain(router, first, default).Should().BeTrue();

            again.Should().Equal(expected);
        }
    }

    [TestMethod]
    [DataRow(false, true)]
    [DataRow(true, true)]
    [DataRow(false, false)]
    public void A_few_events_among_the_kernels_come_again_from_memory_if_they_have_their_own_times(bool compressed, bool hasTime)
    {
        using var folder = new TempFolder();
        using var recording = EtlRecording.Open(folder.Write("mixed.etl", Write(new() { Compressed = compressed }, writer =>
        {
            EventOrigin At(int microseconds) => new(0, writer.Options.TimestampAt(TimeSpan.FromMicroseconds(microseconds)));
            Enumerable.Range(1, 500).ToList().ForEach(
                time => writer.Kernel(At(time), KernelHeader.System, hook: 0x0F80, version: 2, new Payload(8).U32(time)));
            writer.Classic(hasTime ? At(501) : new(0, 0), Provider, opcode: 1, version: 0, new Payload(8).U32(7));
        })));
        (var again, var router) = (new List<(long, int)>(), new EventRouter());
        router.OnProvider((in e) => again.Add((e.TimeNs, BitConverter.ToInt32(e.Payload))), Provider);
        ReadSummary first = recording.Read(new());

        recording.TryReadProvidersAgain(router, first, default).Should().BeTrue();

        again.Should().Equal((hasTime ? 501_000 : 500_000, 7));
        first.ProvidersOfBuffers.Should().ContainSingle(buffer => buffer.Bits != 0).Which
            .Should().Match<Container.ProviderEvents>(buffer => (buffer.Records != null) == hasTime);
    }
}
