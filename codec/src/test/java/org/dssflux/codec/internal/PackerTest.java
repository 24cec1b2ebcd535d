package org.dssflux.codec.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.TAG;

import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.junit.jupiter.api.Test;

@SuppressWarnings("ByteBufferBackingArray") // That the bytes start at index 0 is part of what is tested.
class PackerTest {
    private static final String FRAME_OF_ONE = "00000008" + "0000000100000001";

    private final Packer<Integer> packer = new Packer<>(Topic.of(TAG, DssTypes.INT32), LENGTH.withMaxFrameBytes(16));

    private static String hex(ByteBuffer packed) {
        return HexFormat.of().formatHex(packed.array(), 0, packed.limit());
    }

    @Test
    void itHoldsNoMemoryBeforeAValueOrAfterAHandOver() {
        assertThat(packer.handOver().capacity()).isZero();
        packer.add(1);
        assertThat(packer.handOver().capacity()).isLessThan(512);
        assertThat(packer.handOver().capacity()).isZero();
    }

    @Test
    void itPacksIntoAGivenArrayUntilThatIsTooSmall() {
        for (int size : new int[] {12, 11}) {
            byte[] array = new byte[size];
            packer.use(array);
            packer.add(1);
            assertThatIllegalStateException().isThrownBy(() -> packer.use(array));
            ByteBuffer packed = packer.handOver();
            assertThat(hex(packed)).isEqualTo(FRAME_OF_ONE);
            assertThat(packed.array() == array).isEqualTo(size == 12);
        }
    }

    @Test
    void aBlobFitsItsArraySnugly() {
        Packer<Bytes> blobs = new Packer<>(Topic.of(TAG, DssTypes.BYTE_OBJECT), LENGTH);
        blobs.add(Bytes.copyOf(new byte[1_000_000]));
        assertThat(blobs.handOver().capacity()).isBetween(1_000_012, 1_000_512);
    }

    @Test
    void undoTakesBackAValueAndTheFrameThatItOpened() {
        packer.add(9);
        packer.undo();
        assertThat(packer.pending()).isZero();
        packer.add(1);
        packer.add(9);
        packer.undo();
        packer.add(2);
        packer.add(9);
        packer.undo();
        assertThatIllegalStateException().isThrownBy(packer::undo);
        assertThat(hex(packer.handOver())).isEqualTo("00000010" + "0000000100000001" + "0000000100000002");
    }
}
