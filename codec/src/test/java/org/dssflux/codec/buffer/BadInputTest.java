package org.dssflux.codec.buffer;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.decode;
import static org.dssflux.codec.Streams.frame;
import static org.dssflux.codec.Streams.hex;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.zip.Deflater;
import org.dssflux.codec.Notation;
import org.dssflux.codec.Samples;
import org.dssflux.codec.Streams;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            PLAIN     | int32       | 00000001 0000                  | TRUNCATED | 4 | 4 more bytes, found only 2 left, in int32
            PLAIN     | int32       | ffffffff                       | INVALID   | 0 | a count of 0 or more, found -1
            PLAIN     | string      | 00000001 fffffffe              | INVALID   | 4 | a string length of 0 or more, found -2
            PLAIN     | byte_object | 00000001 80000000              | INVALID   | 4 | length of 0 or more
            PLAIN     | string      | 00000001 00000001 61           | INVALID   | 8 | the zero byte that ends a string, found 61
            PLAIN     | buffer      | 00000001 0f 0000000100000000   | INVALID   | 5 | below 2 GiB, found 4294967296
            PLAIN     | int         | 00000001 0a 0000000080000000   | INVALID   | 5 | fits a 32-bit int, found 2147483648
            PLAIN     | int         | 00000001 03 00000000           | MISMATCH  | 4 | a fixed-width integer, found string (3)
            PLAIN     | double      | 00000001 00000003 317800       | INVALID   | 8 | a decimal number, found "1x"
            PLAIN     | double      | 00000001 00000000              | INVALID   | 4 | a number, found a null string
            PLAIN     | value       | 00000001 00000000 13 00        | MISMATCH  | 8 | a VALUE can hold, found time (19)
            PLAIN     | pstat       | 00000001 00000000              | INVALID   | 4 | a string, found null
            PLAIN     | int32       | 09 00000001 09 00000005        | MISMATCH  | 0 | the peer probably uses described mode
            DESCRIBED | int32       | 00000001 00000005              | MISMATCH  | 0 | the peer probably uses plain mode
            DESCRIBED | bool        | 09 00000001 0f 0000000000000001| MISMATCH  | 5 | expected bool (2), found uint64 (15)
            DESCRIBED | int32       | 09 00000001 0e 00000005        | MISMATCH  | 5 | expected int32 (9), found uint32 (14)
            """)
    void saysWhereAndWhatFromABufferAndFromAStream(
            Mode mode, String typeName, String digits, Reason reason, int offset, String message) {
        DssType<Object> type = Notation.type(typeName);
        byte[] payload = hex(digits);
        Topic<Object> topic = Topic.of(TAG, type).withMode(mode);

        assertFault(() -> new DssReader(payload, mode).read(type), reason, offset, message);
        for (int size : new int[] {1, 1000}) {
            assertFault(() -> decode(frame(payload), size, topic, OOB).blockLast(), reason, 64 + offset, message);
            assertFault(() -> decode(payload, size, topic, BARE).blockLast(), reason, offset, message);
        }
    }

    private static void assertFault(Runnable read, Reason reason, long offset, String message) {
        DssFormatException fault = catchThrowableOfType(DssFormatException.class, read::run);
        assertThat(fault)
                .hasMessageStartingWith("at offset " + offset + ": expected ")
                .hasMessageContaining(message);
        assertThat(fault.reason()).isEqualTo(reason);
        assertThat(fault.offset()).isEqualTo(offset);
    }

    @Test
    void anOverlongPstatNodeIsRefused() {
        DssReader reader =
                new DssWriter().write(DssTypes.STRING, "n".repeat(32)).unload().reader();

        assertFault(() -> reader.read(DssTypes.PSTAT), Reason.INVALID, 4, "at most 31 bytes, found one of 32");
    }

    @Test
    void compressedBytesGiveTheOffsetTheTypeAndWhatWasFound() {
        Deflater deflater = new Deflater();
        deflater.setInput(new DssWriter()
                .write(DssTypes.STRING, "launch")
                .unload()
                .bytes()
                .toArray());
        deflater.finish();
        byte[] room = new byte[100];
        byte[] compressed = Arrays.copyOf(room, deflater.deflate(room));
        deflater.end();

        assertThatThrownBy(() -> new DssReader(compressed, Mode.PLAIN).read(Item.codec(List.of(DssTypes.STRING))))
                .hasMessageMatching(
                        "at offset 4: expected \\d+ more bytes, found only \\d+ left, in item 1 \\(string\\)");
    }

    @Test
    void anErrorInARecordNamesItsField() {
        assertThatThrownBy(() -> new DssReader(hex("00000001 00000001 00 00000001"), Mode.PLAIN).read(Samples.PROBE))
                .hasMessage("at offset 13: expected 4 more bytes, found only 0 left, in field 2 of {string,double}");
    }

    @Test
    void nothingIsAllocatedOnTheWordOfALength() {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        List<DssCodec<?>> codecs = List.of(
                DssTypes.INT64_ARRAY,
                DssTypes.DOUBLE_ARRAY,
                DssTypes.NAME,
                DssTypes.NAME.list(),
                DssTypes.STRING.list(),
                DssTypes.STRING,
                DssTypes.BYTE_OBJECT,
                DssTypes.REST,
                Samples.PROBE.list());
        for (int round = 0; round < 2; round++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (DssCodec<?> codec : codecs) {
                for (String claim : List.of("00700000 00700000", "00000001 03000000")) {
                    byte[] start = Streams.join(Streams.header(60 << 20), hex(claim));
                    assertThatThrownBy(() ->
                                    decode(start, 9, Topic.of(TAG, codec), OOB).blockLast())
                            .isInstanceOf(DssFormatException.class);
                }
            }
            // The first round loads classes.
            if (round == 1) {
                assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(4 << 20);
            }
        }
    }
}
