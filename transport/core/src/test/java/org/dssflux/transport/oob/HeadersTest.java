package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

class HeadersTest extends DaemonTestBase {
    private static final Topic<Integer> MESSAGES = Topic.of(310, DssTypes.INT32);
    private static final Topic<Integer> BATCHES = Topic.of(311, DssTypes.INT32);

    private final List<String> seen = new CopyOnWriteArrayList<>();

    private Mono<Void> note(Object what) {
        return Mono.deferContextual(context -> Mono.fromRunnable(
                () -> seen.add(what + " " + CallHeaders.from(context).asMap())));
    }

    private OobServer.Builder noting() {
        return OobServer.create()
                .onRequest(ECHO, (peer, text) -> note(text).thenReturn(text))
                .onStream(COUNT, (peer, values) -> values.then(note(values.headers())))
                .onMessage(MESSAGES, (peer, message) -> note(message))
                .onBatch(BATCHES, (peer, batch) -> note(batch));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void everyKindOfHandlerSeesThoseOfTheClientAndOfTheCall(boolean onScheduler) {
        OobServer server = start(onScheduler ? noting().handlerScheduler(Schedulers.boundedElastic()) : noting());
        Peer peer =
                connect(OobClient.create().headers(CallHeaders.of("all", "1").with("who", "client")), server.uri());
        Caller one = peer.withHeaders(CallHeaders.of("Who", "é😀"));

        one.request(ECHO, "request", PATIENCE).block();
        one.send(COUNT, Flux.range(0, 3)).block(PATIENCE);
        one.send(BATCHES, Flux.just(5)).block(PATIENCE);
        peer.request(ECHO, "later", PATIENCE).block();

        assertThat(seen)
                .containsExactly(
                        "request {all=1, who=é😀}",
                        "CallHeaders[all, who] {all=1, who=é😀}",
                        "[5] {all=1, who=é😀}",
                        "later {all=1, who=client}");
    }

    @Test
    void messagesThatQueueKeepTheirOwnHeadersAndTheirOrder() {
        Peer peer = closing(PeerPair.inMemory(noting(), OobClient.create())).toServer();
        peer.tell(MESSAGES, -1).block(PATIENCE);
        Peer overTcp = connect(OobClient.create(), start(noting()).uri());
        Flux.range(0, 200)
                .flatMap(n ->
                        overTcp.withHeaders(CallHeaders.of("n", "" + n / 3)).tell(MESSAGES, n))
                .blockLast(PATIENCE);

        assertThat(seen.remove(0)).isEqualTo("-1 {}");
        assertThat(seen)
                .isEqualTo(upTo(200).stream().map(n -> n + " {n=" + n / 3 + "}").toList());
    }

    @Test
    void theLargestPassBesideARequestAndCountAgainstTheBudget() {
        Sinks.One<CallHeaders> got = Sinks.one();
        OobServer server = start(OobServer.create()
                .onRequest(
                        ECHO,
                        (peer, text) -> Mono.deferContextual(context -> {
                            got.tryEmitValue(CallHeaders.from(context));
                            return Mono.never();
                        })));
        CallHeaders largest = CallHeaders.NONE;
        for (int i = 10; i < 74; i++) {
            largest = largest.with("h" + i, "x".repeat(125));
        }
        connect(OobClient.create().headers(largest), server.uri())
                .request(ECHO, "y".repeat(4000), PATIENCE)
                .onErrorComplete()
                .subscribe();

        assertThat(got.asMono().block(PATIENCE)).isEqualTo(largest);
        assertThat(server.bytesHeld()).isGreaterThan(16 * 1024);
    }

    @Test
    void aPlainPeerGetsNothingOfACallWithHeaders() {
        Peer peer = connect(OobClient.create().plain(), start(noting()).uri());
        assertThat(assertFails(
                        Reason.UNKNOWN_TOPIC,
                        false,
                        peer.withHeaders(CallHeaders.of("a", "secret")).tell(MESSAGES, 1)))
                .hasMessageContaining("headers")
                .hasMessageNotContaining("secret");
    }

    @Test
    void whatIsNotAllowedIsRefusedWithoutQuotingIt() {
        Map<String, String> many = upTo(65).stream().collect(Collectors.toMap(n -> "h" + n, n -> "secret"));
        List<Supplier<CallHeaders>> bad = List.of(
                () -> CallHeaders.of("Bearer secret", "x"),
                () -> CallHeaders.of("", "secret"),
                () -> CallHeaders.of("a", "secret\0"),
                () -> CallHeaders.of("a", "secret\ud800"),
                () -> CallHeaders.of("a", "secret".repeat(1366)),
                () -> CallHeaders.of(Map.of("a", "secret", "A", "secret")),
                () -> CallHeaders.of(many));
        for (Supplier<CallHeaders> make : bad) {
            assertThatThrownBy(make::get)
                    .isInstanceOf(IllegalArgumentException.class)
                    .hasMessageNotContaining("secret");
        }
    }
}
