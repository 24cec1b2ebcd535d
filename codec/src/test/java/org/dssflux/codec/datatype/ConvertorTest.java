package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;

import java.nio.ByteBuffer;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.junit.jupiter.api.Test;

class ConvertorTest {
    @Test
    void aValueIsStoredWhenItsLastByteArrives() {
        float[] complex = {-1, -1};
        Convertor convertor = Convertor.unpacking(Memory.of(complex), 1, Predefined.COMPLEX);

        convertor.step(ByteBuffer.wrap(hex("3f800000 400000")));
        assertThat(convertor.position()).isEqualTo(7);
        assertThat(complex).containsExactly(-1, -1);

        ByteBuffer last = ByteBuffer.wrap(hex("00 abcd"));
        assertThat(convertor.step(last)).isOne();
        assertThat(complex).containsExactly(1, 2);
        assertThat(convertor.isComplete()).isTrue();
        assertThat(convertor.step(last)).isZero();
        assertThat(last.remaining()).isEqualTo(2);
    }

    @Test
    void heldBytesSurviveOnlyASeekToTheCurrentPosition() {
        int[] values = new int[2];
        Convertor convertor = Convertor.unpacking(Memory.of(values), 2, Predefined.INT);

        convertor.step(ByteBuffer.wrap(hex("0102")));
        assertThat(convertor.seek(2)).isEqualTo(2);
        convertor.step(ByteBuffer.wrap(hex("0304 ffff")));
        assertThat(convertor.seek(7)).isEqualTo(4);
        convertor.step(ByteBuffer.wrap(hex("00000005")));

        assertThat(values).containsExactly(0x01020304, 5);
    }

    @Test
    void aSeekDividesByTheExternalSizeAndIsClamped() {
        Datatype sameTwoLongs = committed("resized(contiguous(2,long),0,0)");
        Convertor convertor = Convertor.packing(Memory.of(new long[] {0x0A0B0C0D, 0x01020304}), 1L << 59, sameTwoLongs);
        ByteBuffer chunk = ByteBuffer.allocate(5);

        assertThat(convertor.seek((1L << 61) + 5)).isEqualTo((1L << 61) + 5);
        convertor.step(chunk);

        assertThat(chunk.array()).isEqualTo(hex("020304 0a0b"));
        assertThat(convertor.seek(Long.MAX_VALUE)).isEqualTo(1L << 62);
        assertFails(Reason.ARG, () -> convertor.seek(-1));
        assertThat(convertor.isComplete()).isTrue();
    }

    @Test
    void anEmptyConvertorStartsComplete() {
        Convertor convertor = Convertor.unpacking(Memory.of(new byte[0]), 0, Predefined.INT);

        assertThat(convertor.isComplete()).isTrue();
        assertThat(convertor.seek(3)).isZero();
    }

    @Test
    void badArgumentsAreRefusedBeforeAnythingMoves() {
        Memory memory = Memory.of(new int[1]);
        Convertor convertor = Convertor.packing(memory, 1, Predefined.INT);

        assertFails(Reason.COUNT, () -> Convertor.packing(memory, -1, Predefined.INT));
        assertFails(Reason.TYPE, () -> Convertor.packing(memory, 1, Datatypes.contiguous(1, Predefined.INT)));
        assertFails(Reason.BUFFER, () -> Convertor.unpacking(memory, 2, Predefined.INT));
        assertFails(Reason.BUFFER, () -> convertor.step(ByteBuffer.allocate(4).asReadOnlyBuffer()));
        assertThat(convertor.position()).isZero();
    }
}
