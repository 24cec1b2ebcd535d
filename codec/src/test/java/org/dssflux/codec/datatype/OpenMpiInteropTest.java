package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OpenMpiInteropTest {
    private static final int PARTICLES = 1000;
    private static final Datatype PARTICLE =
            committed("struct([1,3,1,1,1],[0,8,32,34,36],[int,double,char,short,float])");
    private static final Datatype BOX = committed("subarray([12,10,14],[5,4,7],[2,5,3],c,double)");

    @Test
    void eachSideUnpacksWhatTheOtherPacked(@TempDir Path directory) throws IOException {
        Path peer = OpenMpi.compile(Resources.projectFile("codec/src/test/c/external32_peer.c"), directory);
        byte[] ours =
                new byte[(int) (External32.size(DATAREP, PARTICLES, PARTICLE) + External32.size(DATAREP, 1, BOX))];
        long position =
                External32.pack(DATAREP, Memory.of(particles()), PARTICLES, PARTICLE, Memory.of(ours), ours.length, 0);
        External32.pack(DATAREP, Memory.of(cube()), 1, BOX, Memory.of(ours), ours.length, position);
        Files.write(directory.resolve("from-java"), ours);

        try (Child mpi = Child.start(OpenMpi.mpirun(directory, "-n", "1", peer.toString(), "from-java", "from-c"))) {
            assertThat(mpi.awaitSuccess()).contains("verified 36120 bytes, struct of " + PARTICLE.extent());
        }

        byte[] theirs = Files.readAllBytes(directory.resolve("from-c"));
        byte[] particles = new byte[particles().length];
        double[] cube = new double[cube().length];
        position = External32.unpack(
                DATAREP, Memory.of(theirs), theirs.length, 0, Memory.of(particles), PARTICLES, PARTICLE);
        External32.unpack(DATAREP, Memory.of(theirs), theirs.length, position, Memory.of(cube), 1, BOX);
        assertThat(particles).isEqualTo(particles());
        assertThat(cube).isEqualTo(cube());
        assertThat(theirs).isEqualTo(ours);
    }

    private static byte[] particles() {
        ByteBuffer structs = ByteBuffer.allocate(40 * PARTICLES).order(ByteOrder.LITTLE_ENDIAN);
        for (int i = 0; i < PARTICLES; i++) {
            structs.putInt(i * 100_003 - 7).putInt(0);
            structs.putDouble(i / 7.0).putDouble(i / 7.0 - 1).putDouble(i / 7.0 - 2);
            structs.put((byte) ('a' + i % 26))
                    .put((byte) 0)
                    .putShort((short) (300 - i))
                    .putFloat(i / 3.0f);
        }
        return structs.array();
    }

    private static double[] cube() {
        double[] cube = new double[12 * 10 * 14];
        for (int x = 2; x < 7; x++) {
            for (int y = 5; y < 9; y++) {
                for (int z = 3; z < 10; z++) {
                    cube[(x * 10 + y) * 14 + z] = (x * 10_000 + y * 100 + z) / 9.0;
                }
            }
        }
        return cube;
    }
}
