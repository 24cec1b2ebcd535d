package org.dssflux.codec.records;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT16;
import static org.dssflux.codec.buffer.DssTypes.enumeration;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;
import static org.dssflux.codec.records.Trips.across;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dssflux.codec.Default;
import org.dssflux.codec.Formerly;
import org.dssflux.codec.SchemaMismatchException;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CodecVerifier;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.fixtures.RandomValues;
import org.dssflux.fixtures.Zoo;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** Readers and writers with different versions of a record. */
@SuppressWarnings("SameNameButDifferent") // Versions of a type have one name.
class VersionsTest {
    record Span(int from, int to) {}

    record Swapped(int to, int from) {}

    record Longer(
            long from,
            long to,
            Optional<String> note,
            List<String> tags,
            @Default("5") int priority) {}

    @ParameterizedTest
    @EnumSource
    void componentsMeetByName(Encoding encoding) {
        record OnlyTo(int to) {}

        assertThat(across(new Span(1, 2), Swapped.class, encoding)).isEqualTo(new Swapped(2, 1));
        assertThat(across(new Span(1, 2), OnlyTo.class, encoding)).isEqualTo(new OnlyTo(2));
        assertThat(across(new Span(-1, 2), Longer.class, encoding))
                .isEqualTo(new Longer(-1, 2, Optional.empty(), List.of(), 5));
    }

    @ParameterizedTest
    @EnumSource
    void aRecordThatSharesNoComponentIsNoVersion(Encoding encoding) {
        record Tags(List<String> tags) {}

        assertThatThrownBy(() -> across(new Span(1, 2), Tags.class, encoding))
                .isInstanceOf(SchemaMismatchException.class)
                .hasMessageContaining("Tags has none of the components of the writer's Span");
        assertThatThrownBy(() -> across("text", Tags.class, encoding))
                .hasMessageContaining("a value is record Tags for the reader, but string for the writer");
    }

    @Test
    void theOperatorsTellVersionsApartByDefault() {
        StepVerifier.create(Flux.just(new Span(1, 2))
                        .transform(DssFlux.encode(Topic.of("spans", Span.class)))
                        .transform(DssFlux.decode(Topic.of("spans", Swapped.class))))
                .expectNext(new Swapped(2, 1))
                .verifyComplete();
    }

    @ParameterizedTest
    @EnumSource
    void aDroppedComponentIsNotBuilt(Encoding encoding) {
        record Full(Set<Span> grid, Map<Span, Span> moves, int last) {}
        record Last(int last) {}
        Set<Span> grid = IntStream.range(0, 420 * 420)
                .mapToObj(i -> new Span(i / 420, i % 420))
                .collect(Collectors.toSet());
        Full full = new Full(grid, grid.stream().collect(Collectors.toMap(span -> span, span -> span)), 7);

        assertThat(across(full, Last.class, encoding)).isEqualTo(new Last(7));
    }

    @Test
    void recordsWithoutTheirClassesAreNotHashed() {
        record Grid(Set<Span> spans, Map<Span, Integer> marks) {}
        Set<Span> spans = IntStream.range(0, 40_000)
                .mapToObj(i -> new Span(i / 200, i % 200))
                .collect(Collectors.toSet());
        MessageCodec<Grid> codec = MessageCodec.of(Grid.class);
        byte[] bytes = codec.toBytes(new Grid(spans, spans.stream().collect(Collectors.toMap(span -> span, Span::to))));

        Map<?, ?> read = (Map<?, ?>) codec.describe().codec().fromBytes(bytes);

        assertThat((List<?>) read.get("spans")).hasSize(40_000);
        assertThat(((Map<?, ?>) read.get("marks")).size()).isEqualTo(40_000);
    }

    sealed interface Event {
        sealed interface Order extends Event {
            record Created() implements Order {}
        }

        record Created() implements Event {}
    }

    @Test
    void aCasesNameDoesNotDependOnTheOtherCases() {
        assertThat(MessageCodec.of(Event.class).describe())
                .hasToString("Event{Created:Created(),Order.Created:Created()}");
        assertThat(MessageCodec.of(Event.Order.class).describe()).hasToString("Order{Created:Created()}");
    }

    @Test
    void aLoneValueOfAnySizeIsReadBack() {
        record Many(List<List<Span>> lists) {}
        Many many = new Many(Collections.nCopies(2_500_000, List.of()));
        MessageCodec<Many> codec = MessageCodec.of(Many.class);

        assertThat(codec.fromBytes(codec.toBytes(many)).lists().size()).isEqualTo(2_500_000);
    }

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("ArrayRecordComponent")
    void numbersWiden(Encoding encoding) {
        record Narrow(
                byte a, short b, int c, float d, int e, long f, Integer g, List<Short> h, int[] i, Set<String> j) {}
        record Wide(
                short a,
                float b,
                double c,
                double d,
                Long e,
                BigInteger f,
                BigDecimal g,
                List<Long> h,
                long[] i,
                List<String> j) {}

        Wide read = across(
                new Narrow(
                        (byte) -1,
                        (short) -2,
                        3,
                        0.1f,
                        5,
                        Long.MIN_VALUE,
                        7,
                        List.of((short) 8),
                        new int[] {-9},
                        Set.of("j")),
                Wide.class,
                encoding);

        assertThat(RandomValues.unfolded(read))
                .isEqualTo(RandomValues.unfolded(new Wide(
                        (short) -1,
                        -2,
                        3,
                        0.1f,
                        5L,
                        BigInteger.valueOf(Long.MIN_VALUE),
                        new BigDecimal(7),
                        List.of(8L),
                        new long[] {-9},
                        List.of("j"))));
    }

    @ParameterizedTest
    @EnumSource
    void defaultsAreDeclaredAsText(Encoding encoding) {
        record Filled(
                @Default("x y") String text,
                @Default("SELL") Zoo.Side side,
                @Default("PT1S") Duration span,
                @Default("c") char letter,
                @Default("true") Boolean on,
                @Default long zero,
                @Default Span none,
                Map<String, Span> map) {}

        assertThat(across(new Zoo.Empty(), Filled.class, encoding))
                .isEqualTo(new Filled("x y", Zoo.Side.SELL, Duration.ofSeconds(1), 'c', true, 0, null, Map.of()));
    }

    @ParameterizedTest
    @EnumSource
    void anythingElseIsRefusedWithItsPath(Encoding encoding) {
        record Line(String sku, int quantity, float price) {}
        record Order(List<Line> lines) {}
        record Needs(int from, String unit) {}
        record Lossy(float from) {}
        record Boxed(Integer from, Integer to) {}

        assertThatThrownBy(() -> across(new Zoo.Order(null, null, List.of(), null), Order.class, encoding))
                .isInstanceOf(SchemaMismatchException.class)
                .hasMessage("Order.lines[].price is float for the reader, but double for the writer");
        assertThatThrownBy(() -> across(new Span(1, 2), Needs.class, encoding))
                .hasMessageStartingWith("Needs.unit is not in the writer's version");
        assertThatThrownBy(() -> across(new Span(1, 2), Lossy.class, encoding))
                .hasMessageStartingWith("Lossy.from is float");
        assertThatThrownBy(() -> across(new Boxed(1, 2), Span.class, encoding))
                .hasMessage("Span.from is int32 for the reader, but int32? for the writer");
    }

    interface Old {
        enum Colour {
            RED,
            GREEN,
            MAUVE
        }

        sealed interface Shape {}

        record Round(int size) implements Shape {}

        record Blob() implements Shape {}

        record Item(Colour colour, Shape shape) {}
    }

    interface New {
        enum Colour {
            BLUE,
            @Formerly("GREEN")
            LIME,
            RED
        }

        sealed interface Shape {}

        @Formerly("Round")
        record Circle(@Formerly("size") int radius) implements Shape {}

        record Item(Shape shape, @Formerly("colour") Colour color) {}
    }

    @ParameterizedTest
    @EnumSource
    void formerNamesWorkInBothDirections(Encoding encoding) {
        Old.Item older = new Old.Item(Old.Colour.GREEN, new Old.Round(3));
        New.Item newer = new New.Item(new New.Circle(3), New.Colour.LIME);

        assertThat(across(older, New.Item.class, encoding)).isEqualTo(newer);
        assertThat(across(newer, Old.Item.class, encoding)).isEqualTo(older);
    }

    @ParameterizedTest
    @EnumSource
    void anUnknownConstantOrCaseFailsOnlyWhenAValueHasIt(Encoding encoding) {
        assertThat(across(new Old.Item(Old.Colour.RED, null), New.Item.class, encoding))
                .isEqualTo(new New.Item(null, New.Colour.RED));
        assertThatThrownBy(() -> across(new Old.Item(Old.Colour.MAUVE, null), New.Item.class, encoding))
                .isInstanceOf(DssFormatException.class)
                .hasMessageEndingWith("expected a constant of Colour, found MAUVE, in Item.color");
        assertThatThrownBy(() -> across(new Old.Item(null, new Old.Blob()), New.Item.class, encoding))
                .hasMessageEndingWith("expected a case of Shape, found Blob, in Item.shape");
    }

    record Task(ProcessName owner, String name, int port, Zoo.Side side) {}

    record Later(long port, List<String> notes, int priority, String title) {}

    static final MessageCodec<Task> TASK = MessageCodec.of(
            Task::new,
            item(NAME, Task::owner).named("owner"),
            item(STRING, Task::name).named("name"),
            item(UINT16, Task::port).named("port"),
            item(enumeration(Zoo.Side.class), Task::side).named("side"));

    static final MessageCodec<Later> LATER = MessageCodec.of(
            Later::new,
            item(INT64, Later::port).named("port"),
            items(STRING, Later::notes).named("notes"),
            item(INT32, Later::priority, 5).named("priority"),
            item(STRING, Later::title).named("title", "name"));

    @ParameterizedTest
    @EnumSource
    void handWrittenCodecsWithNamesGetTheSame(Encoding encoding) {
        record Derived(Zoo.Side side, int port) {}
        Task task = new Task(new ProcessName(1, 2), "solve", 65_535, Zoo.Side.SELL);

        assertThat(across(TASK, task, LATER, encoding)).isEqualTo(new Later(65_535, List.of(), 5, "solve"));
        assertThat(across(TASK.extensible(), task, LATER, encoding))
                .isEqualTo(new Later(65_535, List.of(), 5, "solve"));
        assertThat(across(TASK, task, MessageCodec.of(Derived.class), encoding))
                .isEqualTo(new Derived(Zoo.Side.SELL, 65_535));
        assertThat(TASK.describe().shape()).isEqualTo(TASK.schema()).isEqualTo("{name,string,uint16,string}");
        assertThatThrownBy(
                        () -> MessageCodec.of(Span::new, item(INT32, Span::from).named("from"), item(INT32, Span::to)))
                .hasMessageContaining("name all of them or none");
    }

    @ParameterizedTest
    @EnumSource
    void aCodecWithoutNamesMeetsOneOfTheSameShape(Encoding encoding) {
        MessageCodec<Span> byHand = MessageCodec.of(Span::new, item(INT32, Span::from), item(INT32, Span::to));

        assertThat(across(MessageCodec.of(Span.class), new Span(1, 2), byHand, encoding))
                .isEqualTo(new Span(1, 2));
        assertThat(across(byHand, new Span(1, 2), MessageCodec.of(Span.class), Encoding.DSS))
                .isEqualTo(new Span(1, 2));
        assertThatThrownBy(() -> across(MessageCodec.of(Long.class), 7L, byHand, encoding))
                .hasMessage("the reader expects {int32,int32}, but the writer has {int64}");
    }

    @Test
    void aFileCarriesItsSchema(@TempDir Path folder) {
        Path file = folder.resolve("spans");
        DssFiles.write(file, Topic.of("spans", Span.class), Flux.just(new Span(1, 2)))
                .block();

        assertThat(DssFiles.read(file, Topic.of("spans", Swapped.class)).blockLast())
                .isEqualTo(new Swapped(2, 1));
        assertThatThrownBy(() ->
                        DssFiles.read(file, Topic.of("ranges", Span.class)).blockLast())
                .hasMessageContaining("expected topic \"ranges\", found the schema of topic \"spans\"");
    }

    @Test
    void aFileOfAHandWrittenCodecIsNeverMisread(@TempDir Path folder) {
        Path file = folder.resolve("numbers");
        DssCodec<Long> wide =
                MessageCodec.<Long, Long>of(n -> n, item(INT64, n -> n)).extensible();
        DssCodec<Integer> narrow =
                MessageCodec.<Integer, Integer>of(n -> n, item(INT32, n -> n)).extensible();

        DssFiles.write(file, Topic.of(200, wide), Flux.just(7L)).block();
        assertThatThrownBy(() -> DssFiles.read(file, Topic.of(200, narrow)).blockLast())
                .hasMessage("the reader expects <int32>, but the writer has <int64>");

        DssFiles.write(file, Topic.of(200, INT64), Flux.just(7L)).block();
        assertThatThrownBy(() -> DssFiles.read(file, Topic.of(200, INT32)).blockFirst())
                .isInstanceOf(SchemaMismatchException.class);
    }

    @Test
    void filesForCProgramsStayBare(@TempDir Path folder) {
        Path file = folder.resolve("bare");
        DssFiles.write(file, Topic.of("spans", Span.class), Flux.just(new Span(1, 2)), Streams.BARE)
                .block();

        assertThat(file).hasBinaryContent(Streams.hex("00000001 00000001 00000001 00000002"));
        assertThat(DssFiles.read(
                                file,
                                Topic.of("spans", Swapped.class),
                                Streams.BARE.withWriterSchema(
                                        MessageCodec.of(Span.class).describe()))
                        .blockLast())
                .isEqualTo(new Swapped(2, 1));
    }

    @Test
    void twoNamesOnOneTagDoNotPassForEachOther() {
        byte[] file = Streams.encode(
                List.of(new Span(1, 2)), Topic.of("a", Span.class).withTag(200), Streams.OOB.withSchemaFrame());

        assertThatThrownBy(() -> Trips.decode(file, Topic.of("b", Span.class).withTag(200), Streams.OOB))
                .hasMessage("expected topic \"b\" on tag 200, found topic \"a\" on the same tag");
        assertThat(Trips.decode(file, Topic.of(200, Span.class), Streams.OOB)).containsExactly(new Span(1, 2));
    }

    @Test
    void fromBytesKnowsItsOwnShapeAndThoseThatItIsTold() {
        record Renamed(int from, int to) {}
        MessageCodec<Span> spans = MessageCodec.of(Span.class);
        byte[] bytes = spans.toBytes(new Span(1, 2));

        assertThat(MessageCodec.of(Renamed.class).fromBytes(bytes)).isEqualTo(new Renamed(1, 2));
        assertThatThrownBy(() -> MessageCodec.of(Swapped.class).fromBytes(bytes))
                .isInstanceOf(DssFormatException.class)
                .hasMessageContaining("pass its schema to fromBytes");
        assertThat(MessageCodec.of(Swapped.class).fromBytes(bytes, Schema.parse("Span(from:int32,to:int32)\r\n")))
                .isEqualTo(new Swapped(2, 1));
        assertThatThrownBy(() -> INT32.fromBytes(INT64.toBytes(7L))).isInstanceOf(DssFormatException.class);
        assertThatThrownBy(() -> spans.fromBytes(Arrays.copyOf(bytes, bytes.length + 1)))
                .hasMessageContaining("1 more bytes");
        for (int length = 0; length < bytes.length; length++) {
            byte[] cut = Arrays.copyOf(bytes, length);
            assertThatThrownBy(() -> spans.fromBytes(cut)).isInstanceOf(DssFormatException.class);
        }
    }

    @Test
    void theVerifierTakesClasses() {
        CodecVerifier<Span> spans = CodecVerifier.of(Span.class).withSamples(new Span(1, 2));

        spans.withVersion(
                        Swapped.class,
                        span -> new Swapped(span.to(), span.from()),
                        other -> new Span(other.from(), other.to()))
                .verify();
        assertThatThrownBy(spans.withVersion(Longer.class)::verify)
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("and read back")
                .hasMessageContaining("Span.from is int32 for the reader, but int64 for the writer");
    }
}
