package org.dssflux.codec.testkit;

import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.FLOAT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT32_ARRAY;
import static org.dssflux.codec.buffer.DssTypes.REST;
import static org.dssflux.codec.buffer.Field.item;

import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.AbstractThrowableAssert;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Test;

class CodecVerifierTest {
    record Point(int x, int y) {}

    record Reading(double value) {}

    private static final MessageCodec<Point> POINT =
            MessageCodec.of(Point::new, item(INT32, Point::x), item(INT32, Point::y));

    private static void writePoint(DssWriter out, Point point) {
        out.writeField(INT32, point.x()).writeField(INT32, point.y());
    }

    private static AbstractThrowableAssert<?, ?> failureOf(CodecVerifier<?> verifier) {
        return assertThatThrownBy(verifier::verify).isInstanceOf(AssertionError.class);
    }

    @Test
    void passesASoundCodec() {
        CodecVerifier.of(POINT)
                .withSamples(new Point(0, -1))
                .withGolden(new Point(1, 2), Mode.PLAIN, Bytes.fromHex("00000001000000010000000100000002"))
                .verify();
        CodecVerifier.of(INT32_ARRAY).withSamples(new int[0], new int[] {1, 2}).verify();
    }

    @Test
    void catchesDirectionsThatDisagree() {
        DssType<Point> swapped = DssType.custom(151, "point", CodecVerifierTest::writePoint, in -> {
            int y = in.readField(INT32);
            return new Point(in.readField(INT32), y);
        });

        failureOf(CodecVerifier.of(swapped).withSamples(new Point(3, 3), new Point(1, 2)))
                .hasMessage("sample 2 (Point[x=1, y=2]), plain mode: round trip: "
                        + "expected Point[x=1, y=2], found Point[x=2, y=1]");
    }

    @Test
    void catchesAReaderThatLeavesBytes() {
        DssType<Point> lazy =
                DssType.custom(151, "point", CodecVerifierTest::writePoint, in -> new Point(in.readField(INT32), 0));

        failureOf(CodecVerifier.of(lazy).withSamples(new Point(1, 0))).hasMessageContaining("took 8 of 12 bytes");
    }

    @Test
    void catchesAReaderThatTakesTheNextValue() {
        DssType<Point> greedy = DssType.custom(151, "point", CodecVerifierTest::writePoint, (DssReader in) -> {
            Point point = new Point(in.readField(INT32), in.readField(INT32));
            in.read(REST);
            return point;
        });

        failureOf(CodecVerifier.of(greedy).withSamples(new Point(1, 2), new Point(3, 4)))
                .hasMessageStartingWith("all samples in one stream, plain mode");
    }

    @Test
    void namesTheSplitThatFails() {
        AtomicInteger reads = new AtomicInteger();
        DssType<Integer> stateful = INT32.map(number -> reads.incrementAndGet() == 12 ? -1 : number, number -> number);

        failureOf(CodecVerifier.of(stateful).withSamples(7))
                .hasMessageContaining("sample 1 (7), plain mode: frame of 72 bytes split at 10: expected 7, found -1");
    }

    @Test
    void saysWhenRoundingIsTheCause() {
        MessageCodec<Reading> exact = MessageCodec.of(Reading::new, item(DOUBLE, Reading::value));

        failureOf(CodecVerifier.of(FLOAT).withReals(Reals.SIX_DECIMALS).withSamples(1e-7f))
                .hasMessageContaining("%f rounding");
        failureOf(CodecVerifier.of(exact.withReals(Reals.SIX_DECIMALS)).withSamples(new Reading(Math.PI)))
                .hasMessageContaining("%f rounding");
        failureOf(CodecVerifier.of(DOUBLE.map(Reading::new, reading -> Math.rint(reading.value())))
                        .withSamples(new Reading(Math.PI)))
                .hasMessageNotContaining("%f");
        CodecVerifier.of(exact).withSamples(new Reading(1e-7)).verify();
        CodecVerifier.of(FLOAT).withSamples(1e-7f).verify();
    }

    @Test
    void pointsToEqualityWhenTheBytesAgree() {
        CodecVerifier<AtomicInteger> verifier = CodecVerifier.of(INT32.map(AtomicInteger::new, AtomicInteger::get))
                .withSamples(new AtomicInteger(4));

        failureOf(verifier).hasMessageContaining("withEquality");
        verifier.withEquality((first, second) -> first.get() == second.get()).verify();
    }

    @Test
    void catchesBytesThatAreNotGolden() {
        failureOf(CodecVerifier.of(INT32).withGolden(5, Mode.PLAIN, Bytes.fromHex("0000000105000000")))
                .hasMessageEndingWith("the bytes differ from offset 4: expected 05000000, found 00000005");
    }

    @Test
    void catchesVersionsThatCannotReadEachOther() {
        MessageCodec<Integer> old =
                MessageCodec.<Integer, Integer>of(x -> x, item(INT32, x -> x)).extensible();

        failureOf(CodecVerifier.of(POINT.extensible())
                        .withSamples(new Point(1, 2))
                        .withVersion(old, Point::x, x -> new Point(x, 0)))
                .hasMessageContaining("written by version <int32>")
                .hasMessageContaining("a field that has no default");
        failureOf(CodecVerifier.of(POINT.extensible())
                        .withSamples(new Point(1, 2))
                        .withVersion(old, Point::y, y -> new Point(0, y)))
                .hasMessageContaining("read by version <int32>: expected 2, found 1");
    }

    @Test
    void refusesToPassWithoutSamples() {
        assertThatThrownBy(CodecVerifier.of(POINT)::verify).isInstanceOf(IllegalStateException.class);
    }
}
