package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.session.LoadedServer.COUNT;
import static org.dssflux.transport.session.LoadedServer.FETCH;
import static org.dssflux.transport.session.LoadedServer.FETCH_LATER;
import static org.dssflux.transport.session.LoadedServer.MEASURE;
import static org.dssflux.transport.session.LoadedServer.STALLED;
import static org.dssflux.transport.session.LoadedServer.STALLING;
import static org.dssflux.transport.session.LoadedServer.TAKEN;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.dssflux.codec.value.Bytes;
import org.dssflux.fixtures.Child;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.Limits;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.util.function.Tuple2;

/**
 * Heavy clients against a default server in a 256 MiB heap, which ends at once if it runs out. Its memory must stay within
 * the budget and one message, and a new client must be answered. How soon is printed, not asserted.
 */
@Tag("long")
class LoadTest extends StreamTestBase {
    private static final long BUDGET = Limits.defaults().maxMemoryBytes();

    /** What a connection costs beside the budget: its session, Netty's channel, and the handlers' operators. */
    private static final int SESSION_BYTES = 8 * KIB;

    /** On a busy machine this process may not get round to thousands of heartbeats in time. */
    private static final Limits PATIENT =
            Limits.defaults().withHandshakeTimeout(PATIENCE).withSilenceTimeout(PATIENCE);

    private final List<Peer> peers = new CopyOnWriteArrayList<>();
    private Child server;
    private ContactUri uri;
    private long liveAtRest;

    private void start(String... arguments) {
        server = closing(Child.java(List.of("-Xmx256m", "-XX:+ExitOnOutOfMemoryError"), LoadedServer.class, arguments));
        uri = ContactUri.parse(server.awaitOut("uri ").substring(4));
        closing(() -> peers.forEach(Peer::dispose));
        Peer first = connect(1).get(0);
        first.send(TAKEN, Flux.just(blob(KIB)).repeat(1000))
                .then(first.shutdown())
                .block(PATIENCE);
        liveAtRest = ask("live");
    }

    private long ask(String what) {
        server.tell(what);
        return Long.parseLong(server.awaitOut(what + " ").substring(what.length() + 1));
    }

    private List<Peer> connect(int count) {
        return connect(count, OobClient.create());
    }

    private List<Peer> connect(int count, OobClient.Builder client) {
        List<Peer> made = Flux.range(0, count)
                .flatMap(n -> client.limits(PATIENT).connect(uri), 64)
                .collectList()
                .block();
        peers.addAll(made);
        return made;
    }

    private void checkStillServes(String load, int largestMessage) {
        long held = ask("held");
        long live = ask("live") - liveAtRest;
        Peer newcomer = connect(1).get(0);
        long slowest = newcomer.request(FETCH, 8, PATIENCE)
                .elapsed()
                .map(Tuple2::getT1)
                .repeat(20)
                .reduce(Math::max)
                .block();
        newcomer.send(TAKEN, Flux.just(blob(100)).repeat(1000)).block(PATIENCE);
        System.out.printf(
                "%s: %d KiB of the budget, %d KiB live, slowest small request %d ms%n",
                load, held / KIB, live / KIB, slowest);
        assertThat(held).isLessThanOrEqualTo(BUDGET);
        assertThat(live).isLessThanOrEqualTo(BUDGET + largestMessage + (long) peers.size() * SESSION_BYTES);
    }

    private static <T> CompletableFuture<List<T>> all(List<Peer> clients, int each, Function<Peer, Publisher<T>> call) {
        return Flux.fromIterable(clients)
                .flatMap(peer -> Flux.range(0, each).flatMap(n -> call.apply(peer), each), clients.size())
                .collectList()
                .toFuture();
    }

    @ParameterizedTest(name = "{0}, after a small one: {1}")
    @CsvSource({
        "at once, false",
        "at once, true",
        "on a scheduler, false",
        "on a scheduler, true",
        "later, false",
        "later, true"
    })
    void oneClientAsksFor256RepliesOfAMebibyteAtOnce(String how, boolean afterSmall) {
        start(how.equals("on a scheduler") ? new String[] {how} : new String[0]);
        List<Peer> client = connect(1);
        CallTopic<Integer, Bytes> topic = how.equals("later") ? FETCH_LATER : FETCH;
        if (afterSmall) {
            client.get(0).request(topic, 8, PATIENCE).block();
        }

        var sizes = all(client, 256, peer -> peer.request(topic, MIB, PATIENCE).map(Bytes::size));
        long took =
                connect(1).get(0).request(FETCH, 8, PATIENCE).elapsed().block().getT1();

        assertThat(await(sizes)).hasSize(256).containsOnly(MIB);
        plateau(() -> ask("held") == 0 ? 1 : 0);
        checkStillServes("256 replies " + how + " (" + took + " ms beside them)", MIB);
    }

    @Test
    void sixHundredRequestersStopReadingTheirReplies() {
        start();

        List<Receiver<Bytes>> stalled = new ArrayList<>();
        for (Peer peer : connect(600)) {
            stalled.add(Receiver.stalled());
            peer.requestStream(FETCH, 256 * KIB, Duration.ofMinutes(5)).subscribe(stalled.get(stalled.size() - 1));
        }
        plateau(() -> ask("held"));

        checkStillServes("600 stalled requesters", 256 * KIB);

        stalled.forEach(Receiver::requestUnbounded);
        stalled.forEach(receiver -> await(receiver.ended));
        assertThat(stalled).allMatch(receiver -> receiver.values.size() == 1);
    }

    @Test
    void messagesAreToldToFortyStalledPeers() {
        start();
        connect(40, OobClient.create().onMessage(STALLED, (peer, message) -> Mono.never()));

        assertThat(ask("tell")).as("peers for which a limit was named").isEqualTo(40);

        checkStillServes("tell to 40 stalled peers", 64 * KIB);
    }

    @Test
    void aMessageThatIsSmallOnlyOnTheWireIsRefusedByName() {
        start();
        Peer peer = connect(1).get(0);

        StreamException refusal = awaitFailure(peer.request(COUNT, Collections.nCopies(5_000_000, "a"), PATIENCE)
                .toFuture());

        assertThat(refusal.reason()).isEqualTo(Reason.BAD_DATA);
        assertThat(refusal).hasMessageContaining("withMaxDecodedBytes");
        assertThat(ask("live") - liveAtRest).as("left of the refused message").isLessThan(14 * MIB);
        assertThat(await(
                        all(connect(8), 1, each -> each.request(COUNT, Collections.nCopies(1_000_000, "a"), PATIENCE))))
                .containsOnly(1_000_000);
        checkStillServes("5 million strings", 0);
    }

    @Test
    void twoClientsStallAllTheStreamsThatTheyMayHave() {
        start();
        List<Peer> heavy = connect(2);
        var sent =
                all(heavy, 1024, peer -> peer.send(STALLED, Flux.just(blob(KIB)).repeat(50)));
        plateau(() -> ask("streams") / 2048 * ask("held"));

        checkStillServes("2 x 1,024 stalled streams", KIB);
        assertThat(heavy.get(0).request(FETCH, 8, PATIENCE).block().size()).isEqualTo(8);

        ask("go");
        await(sent);
    }

    @Test
    void threeThousandClientsEachHaveAnIdleStream() {
        burstIntoStalledHandlers(3000);
    }

    @Test
    @Timeout(600)
    void tenThousandClientsEachHaveAStreamAndAllBurst() {
        burstIntoStalledHandlers(10_000);
    }

    private void burstIntoStalledHandlers(int clients) {
        start();
        Sinks.Empty<Void> burst = Sinks.empty();
        Flux<Bytes> source = burst.asMono().thenMany(Flux.just(blob(400)).repeat(100));
        List<Peer> crowd = connect(clients);
        AtomicInteger turn = new AtomicInteger();
        var sent = all(crowd, 1, peer -> peer.send(turn.incrementAndGet() % 2 == 0 ? STALLED : STALLING, source));
        plateau(() -> sent.isDone() ? 1 : ask("streams") / clients);
        checkStillServes(clients + " idle streams", 0);

        burst.tryEmitEmpty();
        plateau(() -> sent.isDone()
                ? 1
                : crowd.stream().filter(peer -> peer.metrics().bytesHeld() > 0).count() / clients * ask("held"));
        checkStillServes(clients + " bursts", 400);

        assertThat(sent).isNotDone();
        ask("go");
        sent.join();
    }

    @Test
    void aSlowUploadDoesNotHoldUpAnother() throws IOException {
        start();
        InetSocketAddress address = new InetSocketAddress(
                InetAddress.getLoopbackAddress(), uri.addresses().get(0).getPort());
        MockPeer slow = closing(MockPeer.dial(address, new Raw(ByteOrder.LITTLE_ENDIAN, 1)))
                .greet();
        byte[] upload = slow.raw.frame(TAKEN.tag(), Raw.items((Object) new byte[12 * MIB]));
        slow.write(slow.raw.open(1, TAKEN.tag(), "byte_object"));
        slow.sendWithinCredit(1, TAKEN.tag(), upload, 0, 11 * MIB);

        var other = connect(1)
                .get(0)
                .request(MEASURE, blob(10 * MIB), PATIENCE)
                .elapsed()
                .block();

        assertThat(other.getT2()).isEqualTo(10 * MIB);
        // Had it made way by failing, the rest would get no credit and no good result.
        slow.sendWithinCredit(1, TAKEN.tag(), upload, 11 * MIB, upload.length);
        slow.write(slow.raw.signal(Raw.END, 1, (long) upload.length, 0, 0L));
        slow.skipTo(Raw.END, 1, 0L, 0);
        checkStillServes("10 MiB beside a slow upload (" + other.getT1() + " ms)", 12 * MIB);
    }
}
