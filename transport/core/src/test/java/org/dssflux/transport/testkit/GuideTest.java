package org.dssflux.transport.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.Field.item;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CodecVerifier;
import org.dssflux.codec.testkit.OperatorVerifier;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Batching;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.Progress;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.test.StepVerifier;

/** The examples of {@code docs/streams.md} and {@code docs/testing.md}. */
class GuideTest {
    private static final Topic<Integer> READINGS = Topic.of(200, INT32);

    record Point(int x, int y) {}

    @Test
    void sendsAndConfirms() {
        List<Integer> stored = new ArrayList<>();
        Function<List<Integer>, Mono<Void>> store = batch -> Mono.fromRunnable(() -> stored.addAll(batch));
        OobServer.Builder collector = OobServer.create().onBatch(READINGS, (sender, batch) -> store.apply(batch));
        Flux<Integer> readings = Flux.range(0, 250);

        try (PeerPair pair = PeerPair.inMemory(collector, OobClient.create())) {
            Peer peer = pair.toServer();
            Mono<Void> sent = peer.send(READINGS, readings);
            Flux<Long> confirmed = peer.sendWithProgress(READINGS, readings).map(Progress::confirmed);
            Overflow newestThousand = new Overflow(1000, Overflow.Policy.DROP_OLDEST);
            Flux<Progress> progress = peer.sendWithProgress(READINGS, readings, newestThousand);

            StepVerifier.create(sent).verifyComplete();
            StepVerifier.create(confirmed.last()).expectNext(250L).verifyComplete();
            StepVerifier.create(progress.last())
                    .expectNext(new Progress(250, 250, 250, 0))
                    .verifyComplete();
            assertThat(stored).hasSize(750);
        }
    }

    @Test
    void storesBatchesAtOnce() {
        List<Integer> sizes = new ArrayList<>();
        Function<List<Integer>, Mono<Void>> store = batch -> Mono.fromRunnable(() -> sizes.add(batch.size()));
        Batching batching = Batching.of(500, Duration.ofSeconds(1)).withConcurrency(4);
        OobServer.Builder collector =
                OobServer.create().onBatch(READINGS, batching, (sender, batch) -> store.apply(batch));

        try (PeerPair pair = PeerPair.inMemory(collector, OobClient.create())) {
            StepVerifier.create(pair.toServer().send(READINGS, Flux.range(0, 1200)))
                    .verifyComplete();
            assertThat(sizes).containsExactly(500, 500, 200);
        }
    }

    @Test
    void verifiesACodec() {
        MessageCodec<Point> codec = MessageCodec.of(Point::new, item(INT32, Point::x), item(INT32, Point::y));
        CodecVerifier.of(codec)
                .withSamples(new Point(0, -1))
                .withGolden(new Point(1, 2), Mode.PLAIN, Bytes.fromHex("00000001000000010000000100000002"))
                .verify();
    }

    @Test
    void verifiesAnOperator() {
        Bytes input =
                Bytes.fromHex("00".repeat(16) + "000000c8000000000000000804" + "00".repeat(35) + "0000000100000007");
        OperatorVerifier.ofDecoder(chunks -> chunks.transform(DssFlux.decode(READINGS)), input)
                .verify();
    }
}
