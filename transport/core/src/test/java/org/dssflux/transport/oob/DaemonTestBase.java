package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.BiFunction;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.junit.jupiter.api.AfterEach;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Starts servers and clients on loopback, and ends them after each test. */
abstract class DaemonTestBase {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final ProcessName LOW = new ProcessName(7 << 16, 1);
    static final ProcessName MIDDLE = new ProcessName(8 << 16, 0);
    static final ProcessName HIGH = new ProcessName(9 << 16, 1);
    static final CallTopic<String, String> ECHO = CallTopic.of(300, DssTypes.STRING, DssTypes.STRING);
    static final CallTopic<Integer, Integer> NUMBER = CallTopic.of(301, DssTypes.INT32, DssTypes.INT32);
    static final Topic<Integer> COUNT = Topic.of(302, DssTypes.INT32);

    private final Deque<AutoCloseable> resources = new ConcurrentLinkedDeque<>();

    @AfterEach
    void closeResources() throws Exception {
        while (!resources.isEmpty()) {
            resources.pop().close();
        }
    }

    <T extends AutoCloseable> T closing(T resource) {
        resources.push(resource);
        return resource;
    }

    OobServer start(OobServer.Builder builder) {
        OobServer server = builder.bindNow();
        resources.push(server::dispose);
        return server;
    }

    Peer connect(OobClient.Builder client, ContactUri uri) {
        return connect(client, Contact.of(uri));
    }

    Peer connect(OobClient.Builder client, Contact contact) {
        Peer peer = client.connect(contact).block(PATIENCE);
        resources.push(peer::dispose);
        return peer;
    }

    /** Returns a port that refuses connections, and that nobody else can take. */
    InetSocketAddress refusing() throws IOException {
        Socket bound = closing(new Socket());
        bound.bind(new InetSocketAddress(NetUtil.LOCALHOST4, 0));
        return (InetSocketAddress) bound.getLocalSocketAddress();
    }

    /** Returns a port that takes connections and never answers. */
    InetSocketAddress silent() throws IOException {
        return (InetSocketAddress)
                closing(new ServerSocket(0, 50, NetUtil.LOCALHOST4)).getLocalSocketAddress();
    }

    static OobServer.Builder echoing(ProcessName name) {
        return OobServer.create().name(name).onRequest(ECHO, (peer, text) -> Mono.just(text));
    }

    static <T> BiFunction<Peer, T, Mono<Void>> into(Collection<T> received) {
        return (peer, value) -> Mono.fromRunnable(() -> received.add(value));
    }

    static ContactUri uri(ProcessName name, InetSocketAddress... addresses) {
        return new ContactUri(name, List.of(addresses));
    }

    static List<Integer> upTo(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    static void assertEchoes(Peer peer) {
        assertThat(peer.request(ECHO, "hello", PATIENCE).block()).isEqualTo("hello");
    }

    static <E extends Throwable> E errorOf(Class<E> type, Publisher<?> work) {
        Throwable error = Flux.from(work).then().materialize().block(PATIENCE).getThrowable();
        assertThat(error).isInstanceOf(type);
        return type.cast(error);
    }

    static PeerException assertFails(PeerException.Reason reason, Publisher<?> work) {
        PeerException error = errorOf(PeerException.class, work);
        assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
        return error;
    }

    static StreamException assertFails(StreamException.Reason reason, boolean mayHaveRun, Publisher<?> work) {
        StreamException error = errorOf(StreamException.class, work);
        assertThat(error.reason()).as(error.getMessage()).isEqualTo(reason);
        assertThat(error.mayHaveRun()).as("may have run").isEqualTo(mayHaveRun);
        return error;
    }

    /** Subscribes now, and keeps the result for later. */
    static <T> Mono<T> begin(Mono<T> work) {
        return Mono.fromFuture(work.toFuture());
    }

    /** Waits for a state that no event announces. */
    static void await(BooleanSupplier condition) {
        Flux.interval(Duration.ZERO, Duration.ofMillis(2))
                .onBackpressureDrop()
                .filter(tick -> condition.getAsBoolean())
                .blockFirst(PATIENCE);
    }
}
