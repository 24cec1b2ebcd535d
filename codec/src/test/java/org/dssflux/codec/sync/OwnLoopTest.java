package org.dssflux.codec.sync;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.consume;
import static org.dssflux.codec.Streams.hex;

import io.netty.buffer.Unpooled;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.Test;

class OwnLoopTest {
    private static final Topic<String> TEXTS = Topic.of(TAG, DssTypes.STRING);

    @Test
    void eachValueGetsOneWholeFrame() {
        FrameEncoder<String> encoder = new FrameEncoder<>(TEXTS, LENGTH.withFramesSplit());
        assertThat(consume(encoder.encode("a".repeat(50_000)))).hasSize(50_013);
        assertThat(consume(encoder.encode("a"))).isEqualTo(hex("0000000a00000001000000026100"));
    }

    @Test
    void addedValuesShareAFrameAndOneThatFailsIsLeftOut() {
        FrameEncoder<String> encoder = new FrameEncoder<>(TEXTS, LENGTH);
        encoder.add("a");
        assertThatThrownBy(() -> encoder.add("\0")).isInstanceOf(IllegalArgumentException.class);
        encoder.add("b");
        assertThat(encoder.pending()).isEqualTo(24);
        assertThat(consume(encoder.take())).isEqualTo(hex("000000140000000100000002610000000001000000026200"));
    }

    @Test
    void theDecoderKeepsItsPlaceAndSeesACutEnd() {
        FrameDecoder<String> decoder = new FrameDecoder<>(TEXTS, LENGTH);
        assertThat(decoder.next(Unpooled.wrappedBuffer(hex("0000001400000001000000"))))
                .isNull();
        assertThat(decoder.next(Unpooled.wrappedBuffer(hex("026100")))).isEqualTo("a");
        assertThatThrownBy(decoder::finish).hasFieldOrPropertyWithValue("reason", DssFormatException.Reason.TRUNCATED);
    }
}
