package org.dssflux.cli.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DatatypeCommandTest {
    private static final String RECORD = "struct([1,1],[0,8],[MPI_SHORT,MPI_LONG])";

    @TempDir
    Path directory;

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    private Path file(byte[] content) throws IOException {
        return Files.write(Files.createTempFile(directory, "data", ""), content);
    }

    @Test
    void describesAType() {
        assertThat(dss("datatype", "size", RECORD, "--count", 1000).succeeds().out())
                .isEqualTo("6000\n");
        assertThat(dss("datatype", "show", "Short", "--count", 2).succeeds().out())
                .contains("0 [S s S s]\n");
        assertThat(dss("datatype", "dump", "vector(1000000000,1,2,int)")
                        .succeeds()
                        .out())
                .contains("size 4000000000 ", "(commited )", "\nOptimized description \n")
                .endsWith("size of data 4000000000\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            struct([1,1],[0,8],[short,long]) | 2 | 0 | 0102000000000000 feffffffffffffff 0304000000000000 0500000000000000 \
                                                     | 0201 fffffffe 0403 00000005
            vector(2,1,-2,short)             | 1 | 5 | 00 0102 0000 0304 | 0403 0201
            resized(short,0,-3)              | 2 | 3 | 0102 00 0304      | 0403 0201
            resized(vector(2,1,2,char),0,1)  | 2 | 0 | 01020304          | 01030204
            contiguous(0,int)                | 5 | 0 | ''                | ''
            int                              | 0 | 8 | ''                | ''
            """)
    void convertsBothWaysFromAFileAndFromStdin(String type, int count, int origin, String memory, String packed)
            throws IOException {
        for (List<String> way : List.of(List.of("pack", memory, packed), List.of("unpack", packed, memory))) {
            byte[] input = hex(way.get(1));
            for (Object source : List.of("-", file(input))) {
                DssRun run = dssReading(
                                input, "datatype", way.get(0), type, "--count", count, "--origin", origin, source)
                        .succeeds();

                assertThat(run.bytes()).as("%s from %s", way.get(0), source).isEqualTo(hex(way.get(2)));
                assertThat(run.err()).isEmpty();
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            resized(int,0,12)      | 300000 | 8
            vector(300000,1,3,int) | 1      | 0
            """)
    void manyBatchesAndOneHugeItemGiveTheSameBytes(String type, int count, int padding) {
        ByteBuffer memory = ByteBuffer.allocate(7 + 299_999 * 12 + 4 + padding).order(ByteOrder.LITTLE_ENDIAN);
        ByteBuffer packed = ByteBuffer.allocate(300_000 * 4);
        for (int i = 0; i < 300_000; i++) {
            memory.putInt(7 + 12 * i, ~i);
            packed.putInt(~i);
        }

        assertThat(dssReading(memory.array(), "datatype", "pack", type, "--count", count, "--origin", 7)
                        .succeeds()
                        .bytes())
                .isEqualTo(packed.array());
        assertThat(dssReading(packed.array(), "datatype", "unpack", type, "--count", count, "--origin", 7)
                        .succeeds()
                        .bytes())
                .isEqualTo(memory.array());
        assertThat(dssReading(memory.array(), "datatype", "pack", type, "--origin", 7)
                        .succeeds()
                        .bytes())
                .isEqualTo(packed.array());
        assertThat(dssReading(packed.array(), "datatype", "unpack", type, "--origin", 7)
                        .succeeds()
                        .bytes())
                .isEqualTo(memory.array());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            double                                      | 128     | 128
            double                                      | 0       | 0
            double                                      | 2097152 | 2097152
            struct([1,3,1],[0,8,32],[int,double,char])  | 120     | 87
            subarray([4,4],[2,2],[0,0],c,int)           | 128     | 32
            resized(vector(2,1,3,int),0,4)              | 24      | 24
            resized(int,8,4)                            | 12      | 12
            """)
    void withoutACountTheWholeInputIsConverted(String type, int memoryBytes, int packedBytes) throws IOException {
        for (String direction : List.of("pack", "unpack")) {
            byte[] input = new byte[direction.equals("pack") ? memoryBytes : packedBytes];
            byte[] ragged = new byte[input.length + 1];
            for (boolean piped : List.of(true, false)) {
                DssRun whole = dssReading(input, "datatype", direction, type, piped ? "-" : file(input))
                        .succeeds();
                DssRun cut = dssReading(ragged, "datatype", direction, type, piped ? "-" : file(ragged));

                assertThat(whole.bytes()).hasSize(memoryBytes + packedBytes - input.length);
                assertThat(whole.err()).isEmpty();
                assertThat(cut.fails(1)).hasLineCount(1).contains("has " + ragged.length + " bytes", "no whole number");
            }
        }
    }

    @Test
    void theLastStructHasItsPaddingToo() {
        String padded = "struct([1,3,1],[0,8,32],[int,double,char])";

        assertThat(dssReading(new byte[87], "datatype", "unpack", padded, "--count", 3)
                        .succeeds()
                        .bytes())
                .hasSize(120);
        assertThat(dssReading(new byte[113], "datatype", "pack", padded).fails(1))
                .contains("items of 40 bytes");
        assertThat(dssReading(new byte[113], "datatype", "pack", padded, "--count", 3)
                        .succeeds()
                        .bytes())
                .hasSize(87);
        assertThat(dssReading(new byte[121], "datatype", "pack", padded, "--count", 3)
                        .succeeds()
                        .err())
                .contains("holds more");
        assertThat(dssReading(new byte[8], "datatype", "pack", "resized(int,0,0)")
                        .fails(1))
                .contains("give --count");
    }

    @Test
    void aValueThatDoesNotFitIsNamedUnlessItMayBeTruncated() throws IOException {
        ByteBuffer longs = ByteBuffer.allocate(8 * 200_001).order(ByteOrder.LITTLE_ENDIAN);
        byte[] memory = longs.putLong(8 * 200_000, 4_294_967_301L).array();
        byte[] tooPrecise = hex("3fff0000000000000000000000000001");

        for (Object source : List.of("-", file(memory))) {
            assertThat(dssReading(memory, "datatype", "pack", "long", "--count", 200_001, source)
                            .fails(1))
                    .contains("element 200000, at offset 1600000", "4294967301", "--truncate");
            assertThat(dssReading(memory, "datatype", "pack", "long", "--truncate", source)
                            .succeeds()
                            .bytes())
                    .endsWith(hex("00000005"));
        }
        assertThat(dssReading(tooPrecise, "datatype", "unpack", "long_double").fails(1))
                .contains("element 0", "--truncate");
        assertThat(dssReading(tooPrecise, "datatype", "unpack", "long_double", "--truncate")
                        .succeeds()
                        .bytes())
                .isEqualTo(hex("0000000000000080 ff3f000000000000"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"pack", "unpack"})
    void outputStartsBeforeTheInputEnds(String direction) throws IOException {
        PipedOutputStream feed = new PipedOutputStream();
        DssRun run =
                dssReading(new PipedInputStream(feed, 1 << 21), "datatype", direction, "short", "--count", 1L << 40);

        feed.write("ab".repeat(1 << 19).getBytes(StandardCharsets.US_ASCII));
        feed.flush();
        run.awaitOut("baba");
        feed.close();

        assertThat(run.fails(1)).contains("it has 1048576 bytes");
    }

    @ParameterizedTest
    @ValueSource(strings = {"pack", "unpack"})
    void shortInputFailsAndSurplusIsNoted(String direction) throws IOException {
        for (Object source : List.of("-", file(new byte[8]))) {
            DssRun tooShort = dssReading(new byte[8], "datatype", direction, "int", "--count", 3, source);
            DssRun surplus = dssReading(new byte[8], "datatype", direction, "int", "--count", 1, source)
                    .succeeds();

            assertThat(tooShort.fails(1)).hasLineCount(1).contains("has 8 bytes", "need 12");
            assertThat(tooShort.bytes()).isEmpty();
            assertThat(surplus.bytes()).hasSize(4);
            assertThat(surplus.err()).contains("holds more", "--count");
        }
    }

    @Test
    void mistakesNameTheirCure() {
        assertThat(dss("datatype", "size", "vector(3,2,4,innt)").fails(2))
                .hasLineCount(2)
                .contains("column 14", "did you mean int?");
        assertThat(dss("datatype", "size", "int", "--count", -1).fails(2))
                .contains("--count", "'-1' is not a whole number from 0 to");
        assertThat(dss("datatype", "size", "int", "--count", Long.MAX_VALUE).fails(1))
                .contains("overflows 64 bits");
        assertThat(dss("datatype", "pack", "vector(3,1,-1,int)").fails(1)).contains("--origin 8 or more");
        assertThat(dss("datatype", "pack", "int", directory.resolve("absent")).fails(1))
                .contains("absent");
        assertThat(dss("datatype", "unpack", "hvector(2,1,9000000000000000000,int)")
                        .fails(1))
                .contains("temporary space");
    }

    @Test
    void aScreenGetsACaretAndNoBinary() {
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        Terminal screen = new Terminal(InputStream.nullInputStream(), OutputStream.nullOutputStream(), err, true, true);

        assertThat(Dss.run(screen, "datatype", "dump", "dup(\tint;)")).isEqualTo(2);
        assertThat(Dss.run(screen, "datatype", "pack", "int")).isEqualTo(2);

        assertThat(err.toString(StandardCharsets.UTF_8))
                .startsWith("  dup( int;)\n          ^\n")
                .contains("output is binary");
    }

    @Test
    void aFileLargerThanTheHeapGoesThroughAPipeAndBack() throws IOException, InterruptedException {
        int rows = 6 * 1024;
        Path original = directory.resolve("original");
        try (RandomAccessFile memory = new RandomAccessFile(original.toFile(), "rw")) {
            for (long row = 0; row < rows; row++) {
                memory.seek(row * 8192 + 8184);
                memory.writeLong(row + 1);
            }
        }
        String box = "subarray([" + rows + ",1024],[" + rows + ",1000],[0,24],c,double)";
        Path copy = directory.resolve("copy");
        List<String> smallHeap = List.of("-Xmx16m", "-XX:TieredStopAtLevel=1");

        List<Process> pipeline = ProcessBuilder.startPipeline(List.of(
                new ProcessBuilder(
                        Child.javaCommand(smallHeap, Dss.class, "datatype", "pack", box, original.toString())),
                new ProcessBuilder(Child.javaCommand(smallHeap, Dss.class, "datatype", "unpack", box))
                        .redirectOutput(copy.toFile())));
        try {
            for (Process process : pipeline) {
                assertThat(process.getErrorStream()).isEmpty();
                assertThat(process.waitFor()).isZero();
            }
        } finally {
            pipeline.forEach(Process::destroyForcibly);
        }

        assertThat(Files.size(copy)).isEqualTo(48 << 20);
        assertThat(Files.mismatch(original, copy)).isEqualTo(-1);
    }
}
