using CsCheck;
using WpaExtensions.Simulation.Writing;
using static WpaExtensions.Etl.Tests.Reading.TestTraces;

namespace WpaExtensions.Etl.Tests.Reading;

[TestClass]
public sealed class TimeTests
{
    [TestMethod]
    [DataRow(ClockKind.PerformanceCounter)]
    [DataRow(ClockKind.SystemTime)]
    [DataRow(ClockKind.CpuCycles)]
    public void Each_clock_gives_the_same_times_also_after_a_month(ClockKind clock)
    {
        const long Month = 30L * 86_400 * 1_000_000;
        byte[] file = Write(Small with { Clock = clock, PerformanceCounterHz = 2_000_000, CpuMegahertz = 3_301 }, writer =>
        {
            writer.Number(1, microseconds: 1);
            writer.Number(2, Month + 1);
        });

        Read(file).Events.Select(e => e.TimeNs).Should().Equal(0, 1000, (Month + 1) * 1000);
    }

    [TestMethod]
    public void Ticks_become_nanoseconds_as_by_exact_arithmetic() =>
        Gen.Select(Gen.Long[1_000_000, 5_000_000_000], Gen.Long[-10_000_000_000_000, 10_000_000_000_000]).Check(
            sample =>
            {
                (long frequency, long ticks) = sample;
                long exact = (long)((Int128)ticks * 1_000_000_000 / frequency);
                new TraceClock(frequency, originTicks: 12345, originNs: 0).TimeNs(12345 + ticks).Should().BeCloseTo(exact, 1);
            },
            cases: 500);

    [TestMethod]
    public void Buffers_of_any_cpus_flushed_at_any_time_merge_into_time_order() =>
        Gen.Select(Gen.Bool, Gen.Select(Gen.Int[0, 7], Gen.Int[1, 50], Gen.Int[0, 20]).Array[1, 400]).Check(
            sample =>
            {
                (bool compressed, (int Cpu, int Gap, int Flush)[] events) = sample;
                (int number, long time) = (0, 0);
                byte[] file = Write(Small with { CpuCount = 8, Compressed = compressed }, writer =>
                {
                    foreach ((int cpu, int gap, int flush) in events)
                    {
                        writer.Number(++number, time += gap, cpu);
                        writer.Flush(flush < 8 ? flush : 0);
                    }
                });

                Read(file).Numbers.Should().Equal(Enumerable.Range(1, events.Length));
            },
            cases: 30);

    [TestMethod]
    public void Events_with_one_timestamp_keep_their_order_across_the_buffers_of_a_cpu()
    {
        byte[] file = Write(Small, writer => Enumerable.Range(1, 500).ToList().ForEach(number => writer.Number(number, microseconds: 7)));

        Read(file).Numbers.Should().Equal(Enumerable.Range(1, 500));
    }

    [TestMethod]
    public void A_step_back_within_a_buffer_is_sorted_and_counted()
    {
        byte[] file = Write(Small, writer => Array.ForEach([10, 30, 20, 40], time => writer.Number(time, time)));

        ReadResult result = Read(file);

        result.Numbers.Should().Equal(10, 20, 30, 40);
        result.Summary.Oddities.Counts.Should().Equal(new OddityCount(ReaderOddities.StepBack, 1));
    }

    [TestMethod]
    public void Events_that_nobody_wants_are_counted_with_their_first_and_last_times_in_any_order() =>
        Gen.Select(Gen.Int[0, 2], Gen.Int[0, 2], Gen.Int[-20, 300], (cpu, kind, time) => (Cpu: cpu, Kind: kind, Us: time))
            .Array[1, 300].Check(
            events =>
            {
                using var folder = new TempFolder();
                using var recording = EtlRecording.Open(folder.Write("unwanted.etl", Write(Small, writer => Array.ForEach(events, e =>
                    writer.Kernel(
                        new(e.Cpu, writer.Options.TimestampAt(TimeSpan.FromMicroseconds(e.Us))), KernelHeader.System,
                        hook: 0x0F80 + e.Kind, version: 2, new Payload(8).U32(0))))));

                recording.Read(new()).Kinds.Where(kind => kind.Hook >= 0x0F80)
                    .Select(kind => (kind.Hook - 0x0F80, kind.Count, kind.FirstNs, kind.LastNs)).Should().Equal(
                        events.GroupBy(e => e.Kind, e => 1000L * e.Us).OrderBy(kind => kind.Key)
                            .Select(kind => (kind.Key, kind.LongCount(), kind.Min(), kind.Max())));
            },
            cases: 50);

    [TestMethod]
    public void An_event_that_comes_too_late_to_sort_is_delivered_with_a_warning_and_time_never_goes_back()
    {
        byte[] file = Write(Small, writer =>
        {
            writer.Number(1, microseconds: 50, cpu: 1);
            Enumerable.Range(100, 20).ToList().ForEach(time => writer.Number(time, time));
            writer.Number(2, microseconds: 10);
        });

        ReadResult result = Read(file);

        result.Numbers.Should().HaveCount(22);
        result.Events.Select(e => e.TimeNs).Should().BeInAscendingOrder();
        result.Summary.Oddities[ReaderOddities.TimeInversion].Should().Be(1);
    }

    [TestMethod]
    [DataRow(0L)]
    [DataRow(long.MaxValue)]
    [DataRow(long.MinValue)]
    public void An_absurd_timestamp_takes_the_time_of_the_event_before(long timestamp)
    {
        byte[] file = Write(Small, writer =>
        {
            writer.Number(1, microseconds: 5);
            writer.Classic(new EventOrigin(0, timestamp), Provider, 1, 0, new Payload(8).U32(2));
            writer.Number(3, microseconds: 9);
        });

        ReadResult result = Read(file);

        result.Events.Select(e => e.TimeNs).Should().Equal(0, 5000, 5000, 9000);
        result.Summary.Oddities[ReaderOddities.MissingTimestamp].Should().Be(1);
    }

    [TestMethod]
    public void A_circular_file_that_wrapped_is_read_from_its_oldest_event_with_a_warning()
    {
        const int Slots = 6;
        byte[] whole = Numbered(Small with { Circular = true, CpuCount = 1 }, count: 1000);
        byte[][] buffers = [.. whole.Chunk(BufferSize)];
        byte[] wrapped = whole[..((1 + Slots) * BufferSize)];
        for (int i = 1; i < buffers.Length; i++)
        {
            buffers[i].CopyTo(wrapped, (1 + ((i - 1) % Slots)) * BufferSize);
        }

        ReadResult result = Read(wrapped);

        ((buffers.Length - 1) % Slots).Should().NotBe(0, "the newest buffer must lie before the oldest");
        List<int> surviving = Read([.. buffers[0], .. buffers[^Slots..].SelectMany(buffer => buffer)]).Numbers;
        result.Numbers.Should().Equal(surviving).And.EndWith(1000).And.BeInAscendingOrder();
        result.Summary.Oddities.Counts.Should().Equal(new OddityCount(ReaderOddities.WrappedFile, 1));
        result.Damage.Should().BeEmpty();
    }

    [TestMethod]
    public void A_circular_file_that_never_filled_is_not_odd() =>
        Read(Numbered(Small with { Circular = true }, count: 1000)).Summary.Oddities.Counts.Should().BeEmpty();
}
