package org.dssflux.codec.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenMpiRealsTest {
    @Test
    void openMpiUnpacksDefaultRealsToTheSameBits(@TempDir Path directory) throws IOException {
        Path peer = OpenMpi.compile(Resources.projectFile("codec/src/test/c/reals_peer.c"), directory, "-lopen-pal");
        double[] doubles = samples();
        float[] floats = new float[doubles.length];
        for (int i = 0; i < floats.length; i++) {
            floats[i] = (float) doubles[i];
        }
        DssWriter writer = new DssWriter().write(DssTypes.DOUBLE_ARRAY, doubles).write(DssTypes.FLOAT_ARRAY, floats);
        Path packed =
                Files.write(directory.resolve("packed"), writer.unload().bytes().toArray());
        Path unpacked = directory.resolve("unpacked");

        try (Child c = Child.start(peer.toString(), packed.toString(), unpacked.toString())) {
            c.awaitSuccess();
        }

        ByteBuffer memory = ByteBuffer.wrap(Files.readAllBytes(unpacked)).order(ByteOrder.nativeOrder());
        for (double value : doubles) {
            assertEquals(Double.doubleToRawLongBits(value), memory.getLong(), () -> "double " + value);
        }
        for (float value : floats) {
            assertEquals(Float.floatToRawIntBits(value), memory.getInt(), () -> "float " + value);
        }
        assertThat(memory.hasRemaining()).isFalse();
    }

    /** Returns the extremes, every power of two with its neighbours in both types, and seeded numbers. */
    private static double[] samples() {
        SplittableRandom random = new SplittableRandom(13);
        DoubleStream.Builder samples = DoubleStream.builder();
        // A reader that goes through a double gets 7.038531e-26f wrong.
        DoubleStream.of(0, 3e-9, 7.038531e-26f, Float.MAX_VALUE, Double.MAX_VALUE, Double.POSITIVE_INFINITY, Double.NaN)
                .forEach(samples);
        IntStream.rangeClosed(-1074, 1023)
                .mapToDouble(exponent -> Math.scalb(1.0, exponent))
                .forEach(power -> {
                    samples.add(Math.nextDown(power)).add(power).add(Math.nextUp(power));
                    samples.add(Math.nextDown((float) power)).add(Math.nextUp((float) power));
                });
        for (int i = 0; i < 10_000; i++) {
            samples.add(Double.longBitsToDouble(random.nextLong(0x7FF0L << 48)));
            samples.add(Float.intBitsToFloat(random.nextInt(0x7F80_0000)));
            samples.add(Math.scalb(random.nextDouble(), random.nextInt(-12, 36)))
                    .add(i / 1024.0);
        }
        return samples.build()
                .flatMap(value -> DoubleStream.of(value, Math.copySign(value, -1)))
                .toArray();
    }
}
