package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.blank;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;
import static org.dssflux.codec.datatype.Conversions.packed;
import static org.dssflux.codec.datatype.Conversions.randomBytes;
import static org.dssflux.codec.datatype.External32.DATAREP;

import java.nio.ByteBuffer;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.junit.jupiter.api.Test;

class External32Test {
    private static final Datatype INT = Predefined.INT;

    private final byte[] nativeBytes = randomBytes(1, 16);
    private final byte[] packedBytes = randomBytes(2, 16);
    private final Memory memory = Memory.of(nativeBytes);
    private final Memory packed = Memory.of(packedBytes);

    private void assertBothFail(
            Reason expected,
            String datarep,
            Memory data,
            long count,
            Datatype type,
            Memory buffer,
            long size,
            long position) {
        assertFails(expected, () -> External32.pack(datarep, data, count, type, buffer, size, position));
        assertFails(expected, () -> External32.unpack(datarep, buffer, size, position, data, count, type));
        assertThat(nativeBytes).isEqualTo(randomBytes(1, 16));
        assertThat(packedBytes).isEqualTo(randomBytes(2, 16));
    }

    @Test
    void checksComeInOrderAndAFailureChangesNothing() {
        Datatype open = Datatypes.contiguous(1, INT);
        Memory shifted = memory.withOrigin(1);

        // Each line mends the first fault of the line before.
        assertBothFail(Reason.ARG, "native", shifted, -1, null, null, -1, -1);
        assertBothFail(Reason.COUNT, "native", shifted, -1, null, packed, -1, -1);
        assertBothFail(Reason.ARG, "native", shifted, 4, null, packed, -1, -1);
        assertBothFail(Reason.TYPE, "native", shifted, 4, null, packed, 15, -1);
        assertBothFail(Reason.TYPE, "native", shifted, 4, open, packed, 15, -1);
        assertBothFail(Reason.UNSUPPORTED_DATAREP, "native", shifted, 4, INT, packed, 15, -1);
        assertBothFail(Reason.ARG, DATAREP, shifted, 4, INT, packed, 15, -1);
        assertBothFail(Reason.TRUNCATE, DATAREP, shifted, 4, INT, packed, 15, 0);
        assertBothFail(Reason.BUFFER, DATAREP, shifted, 4, INT, packed, 16, 0);

        assertFails(Reason.COUNT, () -> External32.size(null, -1, null));
        assertFails(Reason.TYPE, () -> External32.size(null, 1, null));
        assertFails(Reason.UNSUPPORTED_DATAREP, () -> External32.size(null, 1, INT));
    }

    @Test
    void everyEdgeOfBothRegionsIsChecked() {
        assertBothFail(Reason.TRUNCATE, DATAREP, memory, 0, INT, packed, 16, 17);
        assertBothFail(Reason.TRUNCATE, DATAREP, memory, 4, INT, packed, 1000, 1);
        assertBothFail(Reason.TRUNCATE, DATAREP, memory, 4, INT, packed.withOrigin(1), 16, 0);
        assertBothFail(Reason.TRUNCATE, DATAREP, memory, 1, INT, packed.withOrigin(-1), 16, 0);
        assertBothFail(Reason.BUFFER, DATAREP, memory, 2, Datatypes.resized(INT, 0, -4), packed, 16, 0);
        assertBothFail(Reason.BUFFER, DATAREP, memory.withOrigin(1L << 32), 1, INT, packed, 16, 0);
        assertBothFail(Reason.BUFFER, DATAREP, null, 1, INT, packed, 16, 0);
    }

    @Test
    void overflowIsABadArgument() {
        assertFails(Reason.ARG, () -> External32.size(DATAREP, Long.MAX_VALUE / 2, INT));
        assertBothFail(Reason.ARG, DATAREP, memory, 1, INT, packed, 16, Long.MAX_VALUE);
        assertBothFail(Reason.ARG, DATAREP, memory, 3, Datatypes.resized(INT, 0, Long.MAX_VALUE), packed, 16, 0);
    }

    @Test
    void aReadOnlyBufferServesOnlyAsASource() {
        Memory readOnly = Memory.of(ByteBuffer.wrap(hex("01020304")).asReadOnlyBuffer());

        assertThat(packed(readOnly, 1, INT)).isEqualTo(hex("04030201"));
        assertFails(Reason.BUFFER, () -> External32.pack(DATAREP, memory, 1, INT, readOnly, 4, 0));
        assertFails(Reason.BUFFER, () -> External32.unpack(DATAREP, packed, 4, 0, readOnly, 1, INT));
    }

    @Test
    void successiveCallsConcatenateAndLeaveTheRestAlone() {
        byte[] out = blank(9);
        long position = External32.pack(DATAREP, Memory.of(new byte[] {1}), 1, Predefined.CHAR, Memory.of(out), 9, 1);
        position = External32.pack(DATAREP, Memory.of(new int[] {2}), 1, INT, Memory.of(out), 9, position);
        int[] restored = {-1, -1};

        assertThat(position).isEqualTo(6);
        assertThat(out).isEqualTo(hex("ee 01 00000002 eeeeee"));
        assertThat(External32.unpack(DATAREP, Memory.of(out), 9, 2, Memory.of(restored), 1, INT))
                .isEqualTo(6);
        assertThat(restored).containsExactly(2, -1);
    }

    @Test
    void nothingToMoveSucceedsWhereverTheOriginIs() {
        assertThat(External32.pack(DATAREP, memory.withOrigin(-99), 0, INT, packed, 16, 16))
                .isEqualTo(16);
        assertThat(External32.unpack(
                        DATAREP, packed, 0, 0, memory, Long.MAX_VALUE, committed("resized(contiguous(0,int),0,8)")))
                .isZero();
    }

    @Test
    void aPseudoDenormalLongDoubleGetsExponentOne() {
        assertThat(packed(Memory.of(hex("00000000000000c0 0080 000000000000")), 1, Predefined.LONG_DOUBLE))
                .isEqualTo(hex("8001 8000000000000000000000000000"));
    }
}
