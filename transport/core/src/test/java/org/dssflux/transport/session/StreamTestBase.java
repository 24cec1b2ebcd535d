package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.LongSupplier;
import java.util.stream.LongStream;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.testkit.CountingAllocator;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Hooks;
import reactor.core.publisher.Mono;

/** Topics and peers for the tests of streams. Each test also fails if it leaks a buffer or drops an error. */
abstract class StreamTestBase {
    static final Topic<Long> NUMBERS = Topic.of(200, INT64);
    static final Topic<String> WORDS = Topic.of(201, STRING);
    static final Topic<Bytes> BLOBS = Topic.of(202, BYTE_OBJECT);
    static final CallTopic<Long, Long> DOUBLING = CallTopic.of(203, INT64, INT64);
    static final ProcessName SERVER = new ProcessName(0x0007_0000, 0);
    static final ProcessName CLIENT = new ProcessName(0x0009_0000, 5);
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final int KIB = 1024;
    static final int MIB = 1024 * KIB;

    /** The encoder's last chunk may reach beyond the window. */
    static final int FIRST_WINDOW_AND_CHUNK = Limits.INITIAL_WINDOW_BYTES + 16 * KIB;

    final CountingAllocator allocator = new CountingAllocator();
    private final List<Throwable> droppedErrors = new CopyOnWriteArrayList<>();
    private final List<AutoCloseable> resources = new ArrayList<>();

    @BeforeEach
    final void watchDroppedErrors() {
        Hooks.onErrorDropped(droppedErrors::add);
    }

    @AfterEach
    final void closeAndCheck() throws Exception {
        try {
            Collections.reverse(resources);
            for (AutoCloseable resource : resources) {
                resource.close();
            }
            allocator.assertNoLeaks(Duration.ofSeconds(20));
            assertThat(droppedErrors).isEmpty();
        } finally {
            Hooks.resetOnErrorDropped();
        }
    }

    final <C extends AutoCloseable> C closing(C resource) {
        resources.add(resource);
        return resource;
    }

    final OobServer.Builder server() {
        return OobServer.create().name(SERVER).allocator(allocator);
    }

    final OobClient.Builder client() {
        return OobClient.create().name(CLIENT).allocator(allocator);
    }

    final PeerPair inMemory(OobServer.Builder server) {
        return inMemory(server, client());
    }

    final PeerPair inMemory(OobServer.Builder server, OobClient.Builder client) {
        return closing(PeerPair.inMemory(server, client));
    }

    final PeerPair overLoopback(OobServer.Builder server, OobClient.Builder client) {
        return closing(PeerPair.overLoopback(server, client));
    }

    final OobServer listening(OobServer.Builder builder) {
        OobServer server = builder.bindNow();
        closing(() -> server.shutdown(Duration.ZERO).block(PATIENCE));
        return server;
    }

    final Peer connected(OobClient.Builder client, OobServer server) {
        Peer peer = client.connect(server.uri()).block(PATIENCE);
        closing(peer::dispose);
        return peer;
    }

    static Flux<Long> endless() {
        return Flux.generate(() -> 0L, (next, sink) -> {
            sink.next(next);
            return next + 1;
        });
    }

    static Flux<Long> numbers(long count) {
        return endless().take(count);
    }

    static List<Long> upTo(long count) {
        return LongStream.range(0, count).boxed().toList();
    }

    static Bytes blob(int size) {
        byte[] bytes = new byte[size];
        new Random(size).nextBytes(bytes);
        return Bytes.copyOf(bytes);
    }

    /** Returns the error of something that has failed already. */
    static StreamException failureOf(CompletableFuture<?> result) {
        assertThat(result).isCompletedExceptionally();
        return (StreamException) catchThrowable(result::join).getCause();
    }

    static StreamException awaitFailure(CompletableFuture<?> result) {
        await(result.handle((value, error) -> true));
        return failureOf(result);
    }

    static <T> T await(CompletableFuture<T> result) {
        return Mono.fromFuture(result).block(PATIENCE);
    }

    static PeerException.Reason causeOf(StreamException lost) {
        assertThat(lost.reason()).isEqualTo(StreamException.Reason.PEER_LOST);
        return ((PeerException) lost.getCause()).reason();
    }

    /** Waits until a count is above zero and has stopped rising, which no event announces, and returns it. */
    static long plateau(LongSupplier count) {
        return Flux.interval(Duration.ofMillis(50))
                .onBackpressureDrop()
                .map(tick -> count.getAsLong())
                .buffer(5, 1)
                .filter(last -> last.get(0) > 0 && last.get(0).equals(last.get(4)))
                .blockFirst(PATIENCE)
                .get(0);
    }
}
