package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.dssflux.quickstart.SensorStation.Reading;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class SensorStationTest {
    @TempDir
    static Path directory;

    private static Path program;

    @BeforeAll
    static void compile() {
        Path source = Resources.projectFile("examples/quickstart/src/main/c/sensor.c");
        program = OpenMpi.compile(source, directory, "-lopen-pal");
    }

    /** Runs the C program, which prints enough digits to tell any two numbers apart. */
    private static List<Reading> sensor(String command, Object argument) {
        try (Child sensor = Child.start(program.toString(), command, argument.toString())) {
            return sensor.awaitSuccess().stream()
                    .map(line -> line.split(" ", -1))
                    .map(words -> new Reading(words[0], Double.parseDouble(words[1]), Float.parseFloat(words[2])))
                    .toList();
        }
    }

    @Test
    void exchangesReadingsThroughFiles() {
        Path celsius = directory.resolve("celsius.dss");
        Path kelvin = directory.resolve("kelvin.dss");

        sensor("write", celsius);
        SensorStation.main(new String[] {celsius.toString(), kelvin.toString()});

        assertThat(sensor("read", kelvin))
                .containsExactly(
                        new Reading("inlet", 21.5 + 273.15, 0.25f), new Reading("outlet", -3.125 + 273.15, 0.5f));
    }

    @Test
    void exchangesReadingsThroughASocket() {
        try (OobServer server = SensorStation.serve()) {
            assertThat(sensor("call", server.address().getPort()))
                    .containsExactly(new Reading("inlet", 21.5 + 273.15, 0.25f));
        }
    }

    @Test
    void openMpiReadsExactRealsToTheSameBits() {
        List<Reading> readings = new ArrayList<>(List.of(
                new Reading("least", Double.MIN_VALUE, Float.MIN_VALUE),
                new Reading("most", Double.MAX_VALUE, -Float.MAX_VALUE),
                new Reading("zero", -0.0, -0.0f),
                new Reading("small", 1.2345678901234567E-12, 1e-7f)));
        SplittableRandom random = new SplittableRandom(7);
        for (int i = 0; i < 5000; i++) {
            double anyDouble = Double.longBitsToDouble(random.nextLong(0x7FF0L << 48));
            readings.add(new Reading("any", anyDouble, Float.intBitsToFloat(random.nextInt(0x7F80_0000))));
            readings.add(new Reading("usual", random.nextDouble(-100, 100), random.nextFloat(-20, 20)));
        }
        Path file = directory.resolve("exact.dss");

        DssFiles.write(
                        file,
                        SensorStation.READINGS,
                        Flux.fromIterable(readings),
                        FrameOptions.defaults().withFraming(Framing.NONE))
                .block();

        assertThat(sensor("read", file)).isEqualTo(readings);
    }
}
