package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.VirtualNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.function.Tuple2;

/** Windows and pacing on links with a delay and a rate, in virtual time, where rates and delays are exact. */
class SlowLinkTest extends StreamTestBase {
    private static final Duration ROUND_TRIP = Duration.ofMillis(50);
    private static final Bytes BLOCK = blob(8 * KIB);

    final VirtualNetwork network = new VirtualNetwork();
    final AtomicLong received = new AtomicLong();
    Peer peer;
    OobServer server;

    void connect(long bytesPerSecond) {
        server = network.attachSlowly(server(), bytesPerSecond, ROUND_TRIP)
                .onStream(
                        BLOBS,
                        (from, blobs) -> blobs.doOnNext(blob -> received.addAndGet(blob.size()))
                                .then())
                .onRequest(DOUBLING, (from, n) -> Mono.just(2 * n))
                .bindNow();
        var connected = network.attachSlowly(client(), bytesPerSecond, ROUND_TRIP)
                .connect(server.uri())
                .toFuture();
        advance(Duration.ofSeconds(1));
        peer = connected.join();
        closing(() -> {
            peer.dispose();
            server.dispose();
            advance(Duration.ofMinutes(1));
        });
    }

    void advance(Duration time) {
        network.clock.advanceTimeBy(time);
    }

    void saturate() {
        peer.send(BLOBS, Flux.just(BLOCK).repeat()).onErrorComplete().subscribe();
    }

    long bytesIn(Duration time) {
        long before = received.get();
        advance(time);
        return received.get() - before;
    }

    @Test
    void aNewStreamFillsALongLinkBesideTwoDozenThatBurstOnceAndIdle() {
        connect(20_000_000);
        for (int stream = 0; stream < 24; stream++) {
            peer.send(BLOBS, Flux.just(BLOCK).repeat(400).concatWith(Flux.never()))
                    .onErrorComplete()
                    .subscribe();
            advance(Duration.ofMillis(600));
        }
        assertThat(server.bytesHeld()).as("held for idle streams").isLessThanOrEqualTo(24 * 2 * KIB);

        saturate();
        advance(Duration.ofSeconds(1));

        assertThat(bytesIn(Duration.ofSeconds(1))).isGreaterThan(19_000_000);
    }

    @Test
    void oneStreamFillsAGigabitLink() {
        connect(125_000_000);
        saturate();
        advance(Duration.ofSeconds(1));

        assertThat(bytesIn(Duration.ofMillis(500))).isGreaterThan(60_000_000);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4, 100})
    void aRequestWaitsBehindLittleOnALinkThatStreamsKeepFull(int streams) {
        connect(1_250_000);
        IntStream.range(0, streams).forEach(stream -> saturate());
        advance(Duration.ofSeconds(2));

        var millis = peer.request(DOUBLING, 1L, PATIENCE)
                .elapsed(network.clock)
                .map(Tuple2::getT1)
                .repeat(40)
                .collectList()
                .toFuture();
        long carried = bytesIn(Duration.ofSeconds(10));

        assertThat(millis.getNow(List.of())).hasSize(41).allMatch(took -> took <= 4 * ROUND_TRIP.toMillis());
        assertThat(carried).isGreaterThan(10 * 1_250_000 * 9 / 10);
    }

    @Test
    void aWindowThatIsNotUsedFalls() {
        Receiver<Long> receiver = Receiver.taking(1_000_000);
        Sinks.Empty<Void> pause = Sinks.empty();
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        Flux<Long> burst = numbers(1_000_000);
        pair.toServer()
                .send(NUMBERS, Flux.concat(burst, pause.asMono().thenMany(burst)))
                .onErrorComplete()
                .subscribe();
        pair.advance(Duration.ofSeconds(10));

        pause.tryEmitEmpty();

        assertThat(pair.toClient().metrics().bytesHeld()).isBetween(1L, (long) Limits.INITIAL_WINDOW_BYTES);
    }
}
