package org.dssflux.codec.buffer;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.FLOAT;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RealsTest {
    private final DssWriter rounding = new DssWriter(Mode.PLAIN, Reals.SIX_DECIMALS);
    private final DssWriter exact = new DssWriter();

    @Test
    void seededRealsAgreeWithExactArithmetic() {
        checkSeeded(10_000);
    }

    @Test
    @Tag("long")
    @Timeout(900)
    void aMillionOfEachDo() {
        checkSeeded(1_000_000);
    }

    @Test
    void extremesAndTheirNeighboursDo() {
        DoubleStream.of(0, Double.MIN_VALUE, Double.MIN_NORMAL, Float.MIN_VALUE, Float.MAX_VALUE, Double.MAX_VALUE)
                .forEach(this::checkAround);
        DoubleStream.of(5e-7, 0.9999995, 99_999_998.999_999_5, 99_999_999, 99_999_999.999_999_5, 999_999_999.999_999_5)
                .forEach(this::checkAround);
        for (int exponent = -30; exponent <= 70; exponent++) {
            checkAround(Math.scalb(1.0, exponent));
            checkAround(Double.parseDouble("1e" + exponent));
        }
    }

    @Test
    void exactRealsKeepInfinitiesAndTheSignOfANaN() {
        for (long bits : new long[] {0x7FF0L << 48, 0xFFF0L << 48, 0x7FF8L << 48, 0xFFF8L << 48}) {
            double back = exact.write(DOUBLE, Double.longBitsToDouble(bits))
                    .unload()
                    .reader()
                    .read(DOUBLE);
            assertThat(Double.doubleToRawLongBits(back)).isEqualTo(bits);
        }
    }

    @Test
    void exactRealsUseSixDecimalsWhereThoseSuffice() {
        assertThat(exact.write(DOUBLE, 0.1).unload().reader().read(STRING)).isEqualTo("0.100000");
        assertThat(exact.write(DOUBLE, 1e-7).unload().reader().read(STRING)).isEqualTo("1.0E-7");
        assertThat(exact.write(DOUBLE, -Math.PI).unload().reader().read(STRING)).isEqualTo("-3.141592653589793");
        assertThat(exact.write(FLOAT, 1403 / 1024f).unload().reader().read(STRING))
                .isEqualTo("1.3701172");
    }

    @Test
    void textNextToATieIsReadAsTheJdkReadsIt() {
        SplittableRandom random = new SplittableRandom(3);
        for (int i = 0; i < 20_000; i++) {
            double value = Math.scalb(1 + random.nextDouble(), random.nextInt(-12, 30));
            BigDecimal tie = i % 2 == 0
                    ? new BigDecimal(value).add(new BigDecimal(Math.ulp(value) / 2))
                    : new BigDecimal((float) value + Math.ulp((float) value) / 2.0);
            String text = tie.round(new MathContext(random.nextInt(7, 20))).toPlainString();
            DssBuffer packed = exact.write(STRING, text).unload();

            assertEquals(Double.valueOf(text), packed.reader().read(DOUBLE), text);
            assertEquals(Float.valueOf(text), packed.reader().read(FLOAT), text);
        }
    }

    private void checkSeeded(int count) {
        SplittableRandom random = new SplittableRandom(20_261_225);
        for (int i = 0; i < count; i++) {
            double value = (random.nextBoolean() ? -1 : 1) * magnitude(random, i);
            checkDouble(value);
            checkFloat(i % 5 == 0 ? Float.intBitsToFloat(random.nextInt(0x7F80_0000)) : (float) value);
        }
    }

    private static double magnitude(SplittableRandom random, int index) {
        long whole = random.nextLong(1L << random.nextInt(40));
        return switch (index % 5) {
            case 0 -> Double.longBitsToDouble(random.nextLong(0x7FF0L << 48));
            // Odd 128ths are the only true ties.
            case 1 -> whole + (2 * random.nextInt(64) + 1) / 128.0;
            // The nearest double to a tie, which lies just above or below it.
            case 2 ->
                Double.parseDouble(whole + "."
                        + Integer.toString(1_000_000 + random.nextInt(1_000_000))
                                .substring(1) + "5");
            case 3 -> whole + random.nextInt(1_000_000) / 1e6;
            default -> Math.scalb(random.nextDouble(), random.nextInt(-25, 66));
        };
    }

    private void checkAround(double value) {
        float single = (float) value;
        for (int sign : new int[] {1, -1}) {
            DoubleStream.of(Math.nextDown(value), value, Math.nextUp(value))
                    .filter(Double::isFinite)
                    .forEach(near -> checkDouble(sign * near));
            DoubleStream.of(Math.nextDown(single), single, Math.nextUp(single))
                    .filter(Double::isFinite)
                    .forEach(near -> checkFloat((float) (sign * near)));
        }
    }

    private void checkDouble(double value) {
        String text = percentF(value);
        DssBuffer packed = rounding.writeField(DOUBLE, value).unload();
        assertEquals(text, textOf(packed), () -> Double.toHexString(value));
        // Comparing boxes tells -0.0 from 0.0.
        assertEquals(Double.valueOf(text), packed.reader().readField(DOUBLE), text);
        DssBuffer kept = exact.writeField(DOUBLE, value).unload();
        assertEquals(Double.valueOf(value), kept.reader().readField(DOUBLE));
        assertEquals(Double.valueOf(value), Double.valueOf(textOf(kept)));
        assertEquals(Double.valueOf(text).equals(value), kept.equals(packed), text);
    }

    private void checkFloat(float value) {
        String text = percentF(value);
        DssBuffer packed = rounding.writeField(FLOAT, value).unload();
        assertEquals(text, textOf(packed), () -> Float.toHexString(value));
        assertEquals(Float.valueOf(text), packed.reader().readField(FLOAT), text);
        DssBuffer kept = exact.writeField(FLOAT, value).unload();
        assertEquals(Float.valueOf(value), kept.reader().readField(FLOAT));
        assertEquals(Float.valueOf(value), Float.valueOf(textOf(kept)));
        assertEquals(Float.valueOf(text).equals(value), kept.equals(packed), text);
    }

    private static String textOf(DssBuffer field) {
        return new String(field.bytes().toArray(), 4, field.bytes().size() - 5, US_ASCII);
    }

    private static String percentF(double value) {
        BigDecimal rounded = new BigDecimal(value).abs().setScale(6, RoundingMode.HALF_EVEN);
        return (Math.copySign(1, value) < 0 ? "-" : "") + rounded.toPlainString();
    }
}
