package org.dssflux.codec.datatype;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.dssflux.codec.datatype.Conversions.assertFails;
import static org.dssflux.codec.datatype.Conversions.committed;
import static org.dssflux.codec.datatype.Conversions.hex;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.datatype.DatatypeException.Reason;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;
import reactor.test.publisher.TestPublisher;

class DatatypeFluxTest {
    private static final Datatype ODD_PLACES = committed("vector(3,1,2,int)");
    private static final byte[] STREAM = hex("00000001 00000003 00000005");

    private static final Topic<byte[]> BYTES = Topic.of(300, DssTypes.BYTE_ARRAY);

    private final UnpooledByteBufAllocator allocator = new UnpooledByteBufAllocator(true);
    private final int[] values = {1, 2, 3, 4, 5};
    private final int[] restored = new int[5];
    private final DatatypeFlux source =
            DatatypeFlux.of(Memory.of(values), 1, ODD_PLACES).withAllocator(allocator);
    private final DatatypeFlux target = DatatypeFlux.of(Memory.of(restored), 1, ODD_PLACES);

    @AfterEach
    void noBufferLeaked() {
        assertThat(allocator.metric().usedDirectMemory()).isZero();
    }

    private ByteBuf chunk(String digits) {
        return allocator.buffer().writeBytes(hex(digits));
    }

    private static String consume(ByteBuf chunk) {
        String digits = ByteBufUtil.hexDump(chunk);
        chunk.release();
        return digits;
    }

    @Test
    void aChunkIsPackedOnlyWhenItIsRequested() {
        StepVerifier.create(source.withChunkBytes(5).pack().map(DatatypeFluxTest::consume), 1)
                .expectNext("0000000100")
                .then(() -> values[4] = 0x0A0B0C0D)
                .thenRequest(2)
                .expectNext("0000030a0b", "0c0d")
                .verifyComplete();
    }

    @Test
    void eachSubscriptionStartsAgain() {
        Flux<String> chunks = source.withChunkBytes(7).pack().map(DatatypeFluxTest::consume);
        Mono<Void> unpack = target.unpackSlices(Flux.just(STREAM));

        assertThat(chunks.take(1).concatWith(chunks).collectList().block())
                .containsExactly("00000001000000", "00000001000000", "0300000005");
        unpack.then(Mono.fromRunnable(() -> Arrays.fill(restored, 0)))
                .then(unpack)
                .block();
        assertThat(restored).containsExactly(1, 0, 3, 0, 5);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 5, 7, 12, 100})
    void chunksOfAnySizeArrive(int size) {
        target.unpack(source.withChunkBytes(size).pack()).block();
        assertThat(restored).containsExactly(1, 0, 3, 0, 5);

        values[2] = -3;
        target.unpackSlices(source.withChunkBytes(size).packSlices()).block();
        assertThat(restored).containsExactly(1, 0, -3, 0, 5);
    }

    @Test
    void aTopicCarriesEachSliceAsAnItemOfBytes() {
        FrameOptions unframed =
                FrameOptions.defaults().withFraming(Framing.NONE).withAllocator(allocator);

        Flux<String> wire = source.withChunkBytes(7)
                .packSlices()
                .transform(DssFlux.encode(BYTES, unframed))
                .map(DatatypeFluxTest::consume);

        assertThat(hex(wire.reduce(String::concat).block()))
                .isEqualTo(hex("00000007 00000001000000 00000005 0300000005"));
    }

    @Test
    void aTopicCarriesFarMoreThanAFrame() {
        int[] numbers = IntStream.range(0, 400_000).toArray();
        int[] odd = new int[numbers.length / 2];
        FrameOptions small = FrameOptions.defaults().withMaxFrameBytes(2000).withAllocator(allocator);

        DatatypeFlux.of(Memory.of(numbers).withOrigin(4), odd.length, committed("resized(int,0,8)"))
                .withChunkBytes(1001)
                .packSlices()
                .transform(DssFlux.encode(BYTES, small))
                .transform(DssFlux.decode(BYTES, small))
                .as(DatatypeFlux.of(Memory.of(odd), odd.length, Predefined.INT)::unpackSlices)
                .block();

        assertThat(odd)
                .isEqualTo(IntStream.range(0, odd.length).map(i -> 2 * i + 1).toArray());
    }

    @Test
    void compositeEmptyAndPartlyReadBuffersAreChunksToo() {
        ByteBuf composite = Unpooled.wrappedBuffer(chunk("00010000"), chunk("0003000000"));

        target.unpack(Flux.just(chunk("ff0000").skipBytes(1), chunk(""), composite, chunk("05"), chunk("")))
                .block();

        assertThat(restored).containsExactly(1, 0, 3, 0, 5);
    }

    @Test
    void inputThatEndsEarlyIsTruncatedAndKeepsWholeValues() {
        assertThat(assertFails(Reason.TRUNCATE, target.unpack(Flux.just(chunk("00000001 000003")))::block))
                .hasMessageContaining("ends after 7 of the 12 bytes");
        assertThat(restored).containsExactly(1, 0, 0, 0, 0);
    }

    @Test
    void surplusInputIsAnErrorAndTheRestIsReleased() {
        List<ByteBuf> chunks = List.of(chunk("00000001 00000003 00000005 00"), chunk("01"), chunk("02"));

        assertThat(assertFails(Reason.TRUNCATE, target.unpack(Flux.fromIterable(chunks))::block))
                .hasMessageContaining("goes on after the 12 bytes");
    }

    @Test
    void aCancelReachesTheSourceAndALateChunkIsReleasedUnread() {
        TestPublisher<ByteBuf> chunks = TestPublisher.createNoncompliant(TestPublisher.Violation.DEFER_CANCELLATION);
        Disposable running = target.unpack(chunks).subscribe();

        chunks.next(chunk("00000001"));
        running.dispose();
        chunks.next(chunk("00000003"));

        chunks.assertCancelled();
        assertThat(restored).containsExactly(1, 0, 0, 0, 0);
    }

    @Test
    void theSourceSeesTheContextAndItsErrorPassesThrough() {
        Flux<byte[]> failing = Flux.deferContextual(context -> Flux.error(new IOException(context.<String>get("why"))));

        StepVerifier.create(target.unpackSlices(failing).contextWrite(context -> context.put("why", "disk")))
                .verifyErrorMessage("disk");
    }

    @Test
    void anEmptyStreamHasNoChunk() {
        DatatypeFlux nothing = DatatypeFlux.of(Memory.of(values), 0, ODD_PLACES);

        StepVerifier.create(nothing.pack(), 0).verifyComplete();
        StepVerifier.create(nothing.unpack(Flux.empty())).verifyComplete();
    }

    @Test
    void badArgumentsAreRefused() {
        Memory readOnly = Memory.of(ByteBuffer.allocate(20).asReadOnlyBuffer());

        assertFails(Reason.BUFFER, () -> DatatypeFlux.of(Memory.of(values), 2, ODD_PLACES));
        assertFails(Reason.BUFFER, DatatypeFlux.of(readOnly, 1, ODD_PLACES).unpack(source.pack())::block);
        assertThatIllegalArgumentException().isThrownBy(() -> source.withChunkBytes(0));
    }
}
