package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.Conversions.randomBytes;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.FileChannel.MapMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MemoryTest {
    private static final int SIZE = 1024;
    private static final List<String> TYPES = List.of(
            "contiguous(128,double)",
            "contiguous(255,int)",
            "contiguous(511,short)",
            "contiguous(1023,char)",
            "hvector(20,7,45,int)",
            "hindexed([1],[1000],hvector(30,1,-33,double))",
            "contiguous(20,struct([1,1,1,1,1],[0,1,3,11,20],[char,short,long,double,long_double]))");

    @TempDir
    Path directory;

    private FileChannel file() throws IOException {
        return FileChannel.open(
                Files.createTempFile(directory, "memory", ""), StandardOpenOption.READ, StandardOpenOption.WRITE);
    }

    private List<Memory> everyKind() throws IOException {
        try (FileChannel whole = file();
                FileChannel windowed = file()) {
            return List.of(
                    Memory.of(new short[SIZE / 2]),
                    Memory.of(new char[SIZE / 2]),
                    Memory.of(new int[SIZE / 4]),
                    Memory.of(new float[SIZE / 4]),
                    Memory.of(new long[SIZE / 8]),
                    Memory.of(new double[SIZE / 8]),
                    Memory.of(ByteBuffer.allocate(SIZE + 9)
                            .position(2)
                            .slice()
                            .position(3)
                            .limit(SIZE + 3)),
                    Memory.of(ByteBuffer.allocateDirect(SIZE + 3).position(3)),
                    Memory.map(whole, MapMode.READ_WRITE, 5, SIZE),
                    new Memory(new MappedStorage(windowed, MapMode.READ_WRITE, 5, SIZE, 7), 0));
        }
    }

    @Test
    void everyKindOfMemoryActsAsAByteArrayDoesOnBothSides() throws IOException {
        byte[] stream = randomBytes(3, SIZE);
        for (Memory kind : everyKind()) {
            // Random bytes seldom fit.
            Memory memory = kind.withTruncation();
            assertThat(memory.size()).isEqualTo(SIZE);
            for (String expression : TYPES) {
                Datatype type = committed(expression);
                byte[] expected = blank(SIZE);
                Conversions.unpackInto(memory, SIZE, Predefined.BYTE, expected);

                External32.unpack(
                        DATAREP, Memory.of(stream), SIZE, 0, Memory.of(expected).withTruncation(), 1, type);
                External32.unpack(DATAREP, Memory.of(stream), SIZE, 0, memory, 1, type);
                assertThat(packed(memory, SIZE, Predefined.BYTE)).as(expression).isEqualTo(expected);
                assertThat(packed(memory, 1, type)).as(expression).isEqualTo(packed(Memory.of(expected), 1, type));

                External32.pack(DATAREP, Memory.of(stream).withTruncation(), 1, type, Memory.of(expected), SIZE, 0);
                External32.pack(DATAREP, Memory.of(stream).withTruncation(), 1, type, memory, SIZE, 0);
                assertThat(packed(memory, SIZE, Predefined.BYTE)).as(expression).isEqualTo(expected);
            }
        }
    }

    @Test
    void javaArraysPackAsJavaWritesThem() {
        assertThat(packed(Memory.of(new short[] {-2}), 1, Predefined.INT16_T)).isEqualTo(hex("fffe"));
        assertThat(packed(Memory.of(new char[] {0x20AC}), 1, Predefined.UINT16_T))
                .isEqualTo(hex("20ac"));
        assertThat(packed(Memory.of(new long[] {1L << 40}), 1, Predefined.INT64_T))
                .isEqualTo(hex("0000010000000000"));
        assertThat(packed(Memory.of(new float[] {-1.5f}), 1, Predefined.FLOAT)).isEqualTo(hex("bfc00000"));
        double[] doubles = new Random(4).doubles(150_000).toArray();
        ByteBuffer expected = ByteBuffer.allocate(8 * doubles.length);
        expected.asDoubleBuffer().put(doubles);
        assertThat(packed(Memory.of(doubles), doubles.length, Predefined.DOUBLE))
                .isEqualTo(expected.array());
    }

    @Test
    void signallingNansSurviveFloatingPointArrays() {
        Memory memory = Memory.of(new float[1]);
        Conversions.unpackInto(memory, 1, Predefined.FLOAT, hex("7f800001"));

        assertThat(packed(memory, 1, Predefined.FLOAT)).isEqualTo(hex("7f800001"));
    }

    @Test
    void positionsAndDisplacementsGoBeyondFourGibibytes() throws IOException {
        long far = (1L << 32) - 3;
        try (FileChannel sparse = file()) {
            Memory memory = Memory.map(sparse, MapMode.READ_WRITE, 0, 5L << 30);
            Datatype spread = Datatypes.hvector(2, 1, far, Predefined.INT).commit();
            Conversions.unpackInto(memory, 1, spread, hex("01020304 05060708"));

            long end = External32.pack(DATAREP, memory, 1, spread, memory, memory.size(), far + 4);

            ByteBuffer stored = ByteBuffer.allocate(12);
            sparse.read(stored, far);
            assertThat(end).isEqualTo(far + 12);
            assertThat(stored.array()).isEqualTo(hex("08070605 01020304 05060708"));
        }
    }

    @Test
    void anImpossibleMappingIsRefused() throws IOException {
        try (FileChannel file = file()) {
            assertThatIllegalArgumentException().isThrownBy(() -> Memory.map(file, MapMode.READ_ONLY, 0, -1));
            assertThatThrownBy(() -> Memory.map(file, MapMode.READ_ONLY, 0, 1L << 60))
                    .isInstanceOf(IOException.class);
            assertThat(Memory.map(file, MapMode.READ_ONLY, 0, 0).size()).isZero();
        }
    }
}
