package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.dssflux.codec.datatype.DatatypeException.Reason;

/** Short forms of the calls that most tests make. */
final class Conversions {
    private Conversions() {}

    static Datatype committed(String expression) {
        return Datatype.parse(expression).commit();
    }

    static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits.replace(" ", ""));
    }

    /** Returns bytes that are all {@code ee}, as the vectors have outside their entries. */
    static byte[] blank(int length) {
        byte[] bytes = new byte[length];
        Arrays.fill(bytes, (byte) 0xEE);
        return bytes;
    }

    static byte[] randomBytes(long seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    static byte[] packed(Memory memory, long count, Datatype type) {
        byte[] out = blank((int) External32.size(DATAREP, count, type));
        assertThat(External32.pack(DATAREP, memory, count, type, Memory.of(out), out.length, 0))
                .isEqualTo(out.length);
        return out;
    }

    static void unpackInto(Memory memory, long count, Datatype type, byte[] in) {
        assertThat(External32.unpack(DATAREP, Memory.of(in), in.length, 0, memory, count, type))
                .isEqualTo(in.length);
    }

    /** Steps from the convertor's position to the end, over the same range of {@code stream}. */
    static void finish(Convertor convertor, ByteBuffer stream, int chunkSize) {
        while (!convertor.isComplete()) {
            int position = (int) convertor.position();
            int length = Math.min(chunkSize, stream.capacity() - position);
            ByteBuffer chunk = stream.slice(position, length);
            if (convertor.step(chunk) != length || chunk.hasRemaining() || convertor.position() != position + length) {
                throw new AssertionError("a step at " + position + " did not move exactly " + length + " bytes");
            }
        }
    }

    static DatatypeException assertFails(Reason expected, ThrowingCallable call) {
        DatatypeException failure = assertThatExceptionOfType(DatatypeException.class)
                .isThrownBy(call)
                .actual();
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(expected);
        return failure;
    }
}
