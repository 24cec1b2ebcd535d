package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.encode;
import static org.dssflux.codec.buffer.DssTypes.BUFFER;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.FLOAT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT32_ARRAY;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.UINT32;
import static org.dssflux.codec.buffer.Field.item;

import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.dssflux.codec.Samples;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** With default settings a value arrives as it was sent, and stays so. */
class ValuesKeptTest {
    private record Box<T>(T content) {}

    private static final DssCodec<String> NO_FIELDS = MessageCodec.of(() -> "").extensible();

    static Stream<Arguments> tinyReals() {
        ProcessStats stats = new ProcessStats(
                "n", 0, 1, "c", 'R', Timeval.ZERO, 0, (short) 1, 1403 / 1024f, 3e-9f, 0, 0, (short) 0, Timeval.ZERO);
        return Stream.of(
                Arguments.of(DOUBLE, 3e-9),
                Arguments.of(FLOAT, 3e-9f),
                Arguments.of(DssTypes.DOUBLE_ARRAY, new double[] {3e-9}),
                Arguments.of(DssTypes.FLOAT_ARRAY, new float[] {3e-9f}),
                Arguments.of(DOUBLE.list(), List.of(3e-9)),
                Arguments.of(DOUBLE.<Box<Double>>map(Box::new, Box::content), new Box<>(3e-9)),
                Arguments.of(DssTypes.VALUE, KeyValue.of("k", 3e-9)),
                Arguments.of(DssTypes.PSTAT, stats),
                Arguments.of(
                        DssType.<Double>custom(151, "own", (out, x) -> out.write(DOUBLE, x), in -> in.read(DOUBLE)),
                        3e-9));
    }

    @ParameterizedTest
    @MethodSource("tinyReals")
    <T> void aRealKeepsItsBits(DssCodec<T> codec, T value) {
        assertThat(new DssWriter().write(codec, value).unload().reader().read(codec))
                .isEqualTo(value);
        assertThat(roundTrip(Topic.of(TAG, codec), value)).isEqualTo(value);
    }

    @Test
    void aRecordKeepsItsOwnChoiceOfReals() {
        Topic<Samples.Probe> topic = Topic.of(TAG, Samples.PROBE).withReals(Reals.SIX_DECIMALS);

        Samples.Probe probe = new Samples.Probe("a", 0.1234567);
        DssCodec<Box<Samples.Probe>> outer = MessageCodec.<Box<Samples.Probe>, Samples.Probe>of(
                        Box::new, item(Samples.PROBE, Box::content))
                .withReals(Reals.SIX_DECIMALS);

        assertThat(roundTrip(topic, probe)).isEqualTo(probe);
        assertThat(roundTrip(Topic.of(TAG, outer), new Box<>(probe)).content()).isEqualTo(probe);
        assertThat(roundTrip(Topic.of(TAG, Samples.PROBE.withReals(Reals.SIX_DECIMALS)), probe)
                        .load())
                .isEqualTo(0.123457);
    }

    private static <T> T roundTrip(Topic<T> topic, T value) {
        return decode(encode(List.of(value), topic, OOB), 7, topic, OOB)
                .single()
                .block();
    }

    private static <T> T defaultOf(DssCodec<Box<T>> codec) {
        return new DssWriter()
                .write(NO_FIELDS, "")
                .unload()
                .reader()
                .read(codec)
                .content();
    }

    private static <T> DssCodec<Box<T>> withDefault(DssCodec<T> codec, T value) {
        return MessageCodec.<Box<T>, T>of(Box::new, item(codec, Box::content, value))
                .extensible();
    }

    @Test
    void eachMessageHasADefaultOfItsOwn() {
        DssCodec<Box<int[]>> array = withDefault(INT32_ARRAY, new int[] {1});
        DssCodec<Box<List<int[]>>> nested = withDefault(INT32_ARRAY.list(), List.of(new int[] {1}));
        DssCodec<Box<List<String>>> list =
                withDefault(STRING.list().map(ArrayList::new, all -> all), new ArrayList<>());

        defaultOf(array)[0] = 2;
        defaultOf(nested).get(0)[0] = 2;
        defaultOf(list).add("changed");

        assertThat(defaultOf(array)).containsExactly(1);
        assertThat(defaultOf(nested).get(0)).containsExactly(1);
        assertThat(defaultOf(list)).isEmpty();
    }

    @Test
    void onlyAnImmutableDefaultMayBeUnwritable() {
        assertThat(defaultOf(withDefault(UINT32, -1L))).isEqualTo(-1L);
        assertThat(defaultOf(withDefault(INT32_ARRAY, null))).isNull();
        assertThatIllegalArgumentException()
                .isThrownBy(() -> withDefault(UINT32.list(), new ArrayList<>(List.of(-1L))))
                .withMessageContaining("default");
    }

    @Test
    void aDefaultKeepsItsBitsUnderACodecThatRounds() {
        DssCodec<Box<double[]>> rounding = MessageCodec.<Box<double[]>, double[]>of(
                        Box::new, item(DssTypes.DOUBLE_ARRAY, Box::content))
                .withReals(Reals.SIX_DECIMALS);
        DssCodec<Box<Double>> narrowing =
                FLOAT.map(x -> new Box<>((double) x), box -> box.content().floatValue());

        assertThat(defaultOf(withDefault(rounding, new Box<>(new double[] {3e-9})))
                        .content())
                .containsExactly(3e-9);
        assertThat(defaultOf(withDefault(narrowing, new Box<>(0.1))).content()).isEqualTo(0.1);
    }

    static Stream<Arguments> unwritableDefaults() {
        DssCodec<URI> host = STRING.map(name -> URI.create("//" + name), URI::getHost);
        return Stream.of(
                Arguments.of(UINT32.list(), List.of(-1L)),
                Arguments.of(UINT32.list(), Collections.singletonList(-1L)),
                Arguments.of(UINT32.optional(), Optional.of(-1L)),
                Arguments.of(STRING.<Box<String>>map(Box::new, Box::content), new Box<>(null)),
                Arguments.of(UINT32.map(OptionalLong::of, OptionalLong::getAsLong), OptionalLong.empty()),
                Arguments.of(host, URI.create("about:blank")),
                Arguments.of(host, URI.create("//host/the-codec-drops-this")));
    }

    @ParameterizedTest
    @MethodSource("unwritableDefaults")
    <T> void anImmutableDefaultArrivesWhateverItsCodecMakesOfIt(DssCodec<T> codec, T value) {
        assertThat(defaultOf(withDefault(codec, value))).isEqualTo(value);
    }

    @Test
    void aMutableDefaultIsRefusedAtAnyDepthIfItCannotBeCopied() {
        DssCodec<Box<List<Long>>> boxed = UINT32.list().map(Box::new, Box::content);
        DssCodec<AtomicLong> counter = UINT32.map(AtomicLong::new, AtomicLong::get);

        assertThatIllegalArgumentException()
                .isThrownBy(() -> withDefault(boxed.optional(), Optional.of(new Box<>(Arrays.asList(-1L)))));
        assertThatIllegalArgumentException().isThrownBy(() -> withDefault(counter, new AtomicLong(-1)));
    }

    @Test
    void aNestedReaderOutlivesItsFrame() {
        DssType<DssReader> lazy = DssType.custom(
                151, "lazy", (out, reader) -> out.write(BUFFER, reader.remaining()), in -> in.readNested(Mode.PLAIN));
        Topic<DssReader> topic = Topic.of(TAG, lazy).withOneValuePerFrame();
        List<DssReader> sent = Stream.of(1, 2)
                .map(n -> new DssWriter().write(INT32, n).unload().reader())
                .toList();

        List<DssReader> kept =
                decode(encode(sent, topic, OOB), 1000, topic, OOB).collectList().block();

        assertThat(kept.stream().map(reader -> reader.read(INT32))).containsExactly(1, 2);
    }

    @Test
    void aStringThatWouldBeReadAsAnotherIsRefused() {
        // These stand for the bytes c3 and a9, which together are a letter.
        assertThatIllegalArgumentException().isThrownBy(() -> new DssWriter().write(STRING, "\uDCC3\uDCA9"));
        assertThat(roundTrip(Topic.of(TAG, STRING), "\uDCA9\uDCC3")).isEqualTo("\uDCA9\uDCC3");
    }
}
