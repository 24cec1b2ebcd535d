package org.dssflux.codec.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.FLOAT;
import static org.dssflux.codec.buffer.DssTypes.INT16;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.INT8;
import static org.dssflux.codec.buffer.DssTypes.PSTAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.fixtures.RandomValues.unfolded;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import org.dssflux.codec.Formerly;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The stored forms of records, version 1. The files come from a model of docs/formats.md that shares nothing with the codec. */
class GoldenRecordsTest {
    enum Side {
        BUY,
        @Formerly("ASK")
        SELL
    }

    sealed interface Shape {}

    record Square(short side) implements Shape {}

    record Group(List<Shape> parts) implements Shape {}

    @SuppressWarnings("ArrayRecordComponent")
    record Sample(
            boolean on,
            byte small,
            char letter,
            long id,
            Integer boxed,
            float single,
            double price,
            String text,
            Side side,
            Optional<String> note,
            Set<Long> set,
            Map<String, Shape> shapes,
            int[] counts,
            double[] reals,
            byte[] raw,
            KeyValue pair) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Known(
            UUID id,
            Instant instant,
            Duration duration,
            Timeval timeval,
            LocalDate date,
            LocalTime time,
            LocalDateTime dateTime,
            ZoneOffset offset,
            ZoneId zone,
            OffsetTime offsetTime,
            OffsetDateTime offsetDateTime,
            ZonedDateTime zoned,
            Period period,
            Year year,
            YearMonth yearMonth,
            MonthDay monthDay,
            BigInteger whole,
            BigDecimal decimal,
            Bytes bytes,
            char[] chars,
            boolean[] bools) {}

    private static final ZonedDateTime NOON = ZonedDateTime.parse("2024-02-29T12:00:00.000000005+01:00[Europe/Paris]");

    private static final List<Sample> SAMPLES = List.of(
            new Sample(
                    true,
                    (byte) -2,
                    'é',
                    1000,
                    7,
                    1.5f,
                    0.25,
                    "AAPL",
                    Side.SELL,
                    Optional.of("a\0\uD800é"),
                    Set.of(300L),
                    Map.of("g", new Group(List.of(new Square((short) 3), new Square((short) 2)))),
                    new int[] {5, 3, 200},
                    new double[] {-2},
                    new byte[] {0, -1},
                    KeyValue.of("k", 9)),
            new Sample(
                    false,
                    (byte) 0,
                    'a',
                    999,
                    null,
                    0,
                    -1,
                    "AAPL",
                    null,
                    Optional.empty(),
                    null,
                    Map.of(),
                    null,
                    null,
                    new byte[0],
                    null));

    private static final List<Known> KNOWN = List.of(new Known(
            new UUID(1, -2),
            NOON.toInstant(),
            Duration.ofSeconds(-3, 4),
            new Timeval(5, 6),
            NOON.toLocalDate(),
            NOON.toLocalTime(),
            NOON.toLocalDateTime(),
            NOON.getOffset(),
            NOON.getZone(),
            NOON.toOffsetDateTime().toOffsetTime(),
            NOON.toOffsetDateTime(),
            NOON,
            Period.of(1, -2, 3),
            Year.of(2024),
            YearMonth.of(2024, 2),
            MonthDay.of(2, 29),
            BigInteger.valueOf(-129),
            new BigDecimal("12.34"),
            Bytes.fromHex("00ff"),
            new char[] {'a', '\uffff'},
            new boolean[] {true, false}));

    private static byte[] golden(String name) {
        try (InputStream in = GoldenRecordsTest.class.getResourceAsStream("/golden/records-v1/" + name + ".hex")) {
            return Streams.hex(new String(in.readAllBytes(), StandardCharsets.US_ASCII).replaceAll("\\s", ""));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static <T> void check(String name, Topic<T> topic, List<T> values, Encoding encoding) {
        byte[] file = golden(name + "-" + encoding.name().toLowerCase(Locale.ROOT));

        assertThat(unfolded(Trips.decode(file, topic, OOB))).isEqualTo(unfolded(values));
        assertThat(HexFormat.of()
                        .formatHex(Streams.encode(
                                values, topic, OOB.withSchemaFrame().withEncoding(encoding))))
                .isEqualTo(HexFormat.of().formatHex(file));
    }

    @ParameterizedTest
    @EnumSource
    void files(Encoding encoding) {
        check("samples", Topic.of("samples", Sample.class), SAMPLES, encoding);
        check("known", Topic.of("known", Known.class), KNOWN, encoding);
    }

    @Test
    void theBuiltInStatistics() {
        IntFunction<ProcessStats> rank = n -> new ProcessStats(
                "node",
                n,
                4711 + n,
                "solver",
                'R',
                new Timeval(12, 500),
                20,
                (short) 4,
                1.5f,
                2,
                3,
                4,
                (short) 7,
                new Timeval(1_700_000_000, 9 + n));
        NodeStats node = new NodeStats(
                1,
                2,
                3,
                4,
                5,
                6,
                7,
                8,
                9,
                10,
                11,
                new Timeval(12, 13),
                List.of(new NodeStats.Disk("sda", 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, -1)),
                List.of(new NodeStats.Interface(null, 1, 2, 3, 4, 5, 6)));

        check("pstat", Topic.of(200, PSTAT), List.of(rank.apply(0), rank.apply(1)), Encoding.COMPACT);
        check("node-stat", Topic.of(200, DssTypes.NODE_STAT), List.of(node), Encoding.COMPACT);
    }

    @Test
    void loneValues() {
        assertThat(MessageCodec.of(Sample.class).toBytes(SAMPLES.get(1))).isEqualTo(golden("lone-sample"));
        assertThat(unfolded(MessageCodec.of(Sample.class).fromBytes(golden("lone-sample"))))
                .isEqualTo(unfolded(SAMPLES.get(1)));
        assertThat(INT32.toBytes(5)).isEqualTo(golden("lone-int32"));
    }

    @ParameterizedTest
    @EnumSource
    void primitivesAndStringsAreTheItemsThatCWouldPack(Mode mode) {
        DssBuffer items = new DssWriter(mode)
                .write(BOOL, true)
                .write(INT8, (byte) -1)
                .write(INT16, (short) 2)
                .write(UINT16, 0xE9)
                .write(INT32, 4)
                .write(INT64, 5L)
                .write(FLOAT, 0.5f)
                .write(DOUBLE, 3e-9)
                .write(STRING, "é\uDCFF")
                .unload();
        Zoo.Plain plain = new Zoo.Plain(true, (byte) -1, (short) 2, 'é', 4, 5, 0.5f, 3e-9, "é\uDCFF");

        assertThat(new DssWriter(mode)
                        .write(MessageCodec.of(Zoo.Plain.class), plain)
                        .unload())
                .isEqualTo(items);
        assertThat(MessageCodec.of(Zoo.Plain.class).schema())
                .isEqualTo("{bool,int8,int16,uint16,int32,int64,float,double,string}");
    }
}
