package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.Field;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RequestsTest extends DaemonTestBase {
    private final AtomicInteger started = new AtomicInteger();
    private final AtomicInteger cancelled = new AtomicInteger();

    private PeerPair pair(Limits limits) {
        OobServer.Builder server = echoing(MIDDLE).limits(limits).onRequest(NUMBER, (peer, number) -> {
            started.incrementAndGet();
            return switch (number) {
                case 0 -> Mono.empty();
                case 1 -> Mono.error(StreamException.application(404, "no such rank"));
                case 2 -> throw new IllegalStateException("a bug");
                default -> Mono.<Integer>never().doOnCancel(cancelled::incrementAndGet);
            };
        });
        return closing(PeerPair.inMemory(server, OobClient.create()));
    }

    @Test
    void requestsCrossCuts() {
        crossCuts(2_000, 10);
    }

    @Test
    @Tag("long")
    @Timeout(600)
    void aHundredThousandRequestsCrossAHundredCuts() {
        crossCuts(100_000, 100);
    }

    private void crossCuts(int requests, int cuts) {
        AtomicIntegerArray runs = new AtomicIntegerArray(requests);
        PeerPair pair = closing(PeerPair.overLoopback(
                OobServer.create().onRequest(NUMBER, (peer, number) -> {
                    runs.incrementAndGet(number);
                    return Mono.just(~number);
                }),
                OobClient.create()));
        Random random = new Random(4);
        // A request takes over 200 bytes each way, so every cut falls within the run.
        int gap = 100 * requests / cuts;
        for (int i = 0; i < cuts; i++) {
            pair.link().cutAfter(i % 2 == 0 ? Direction.TO_SERVER : Direction.TO_CLIENT, gap + random.nextInt(gap));
        }

        long ownReplies = Flux.range(0, requests)
                .flatMap(
                        number -> pair.toServer()
                                .request(NUMBER, number, PATIENCE)
                                .filter(reply -> reply == ~number),
                        64)
                .count()
                .block();

        assertThat(ownReplies).isEqualTo(requests);
        assertThat(IntStream.range(0, requests).map(runs::get).distinct()).containsExactly(1);
        assertThat(pair.link().cuts()).isEqualTo(cuts);
        assertThat(pair.toServer().metrics().reconnects()).isEqualTo(cuts);
    }

    @Test
    void aDeadlineCancelsTheHandler() {
        PeerPair pair = pair(Limits.defaults());
        Mono<Integer> reply = begin(pair.toServer().request(NUMBER, 9, Duration.ofSeconds(2)));
        pair.advance(Duration.ofMillis(1999));
        assertThat(cancelled).hasValue(0);
        pair.advance(Duration.ofMillis(1));

        assertFails(StreamException.Reason.DEADLINE, true, reply);
        assertThat(cancelled).hasValue(1);
    }

    @Test
    void aDeadlineCancelsTheHandlerWhileTheLinkIsDown() {
        PeerPair pair = pair(Limits.defaults());
        Mono<Integer> sent = begin(pair.toServer().request(NUMBER, 9, Duration.ofSeconds(2)));
        pair.link().takeDown();
        Mono<Integer> unsent = begin(pair.toServer().request(NUMBER, 9, Duration.ofSeconds(2)));
        pair.advance(Duration.ofSeconds(2));

        assertThat(cancelled).hasValue(1);
        assertFails(StreamException.Reason.DEADLINE, true, sent);
        assertFails(StreamException.Reason.DEADLINE, false, unsent);
        pair.link().restore();
        pair.advance(Duration.ofSeconds(2));
        assertEchoes(pair.toServer());
        assertThat(started).hasValue(1);
    }

    @Test
    void aRequestThatExpiresInTheQueueNeverRuns() {
        PeerPair pair = pair(Limits.defaults().withMaxStreams(1));
        Disposable first = pair.toServer().request(NUMBER, 9, PATIENCE).subscribe();
        Mono<Integer> second = begin(pair.toServer().request(NUMBER, 9, Duration.ofSeconds(1)));
        pair.advance(Duration.ofSeconds(1));
        first.dispose();

        assertFails(StreamException.Reason.DEADLINE, false, second);
        assertFails(StreamException.Reason.DEADLINE, false, pair.toServer().request(NUMBER, 9, Duration.ZERO));
        assertThat(started).hasValue(1);
        assertThat(cancelled).hasValue(1);
    }

    @Test
    void errorsSayWhetherTheHandlerMayHaveRunAndHarmNothingElse() {
        Peer peer = pair(Limits.defaults()).toServer();
        CompletableFuture<Integer> bystander = peer.request(NUMBER, 9, PATIENCE).toFuture();

        StreamException refusal =
                assertFails(StreamException.Reason.APPLICATION, true, peer.request(NUMBER, 1, PATIENCE));
        assertThat(refusal.code()).isEqualTo(404);
        assertThat(refusal).hasMessage("no such rank");
        assertThat(assertFails(StreamException.Reason.FAILED, true, peer.request(NUMBER, 2, PATIENCE)))
                .hasMessageContaining("error id")
                .hasMessageNotContaining("a bug");
        assertFails(StreamException.Reason.UNKNOWN_TOPIC, false, peer.tell(COUNT, 1));
        CallTopic<String, String> otherTypes = CallTopic.of(301, DssTypes.STRING, DssTypes.STRING);
        assertFails(StreamException.Reason.TOPIC_MISMATCH, false, peer.request(otherTypes, "1", PATIENCE));

        assertThat(peer.request(NUMBER, 0, PATIENCE).blockOptional()).isEmpty();
        assertThat(bystander).isNotDone();
        assertEchoes(peer);
    }

    @Test
    void aLostPeerFailsEachRequestByWhetherItLeft() {
        PeerPair pair = pair(Limits.defaults());
        Mono<Integer> sent = begin(pair.toServer().request(NUMBER, 9, PATIENCE));
        pair.link().takeDown();
        Mono<Integer> unsent = begin(pair.toServer().request(NUMBER, 9, PATIENCE));
        pair.advance(Limits.defaults().resumeTimeout());

        assertThat(assertFails(StreamException.Reason.PEER_LOST, true, sent)).hasCauseInstanceOf(PeerException.class);
        assertFails(StreamException.Reason.PEER_LOST, false, unsent);
        assertFails(StreamException.Reason.PEER_LOST, false, pair.toServer().request(NUMBER, 9, PATIENCE));
        assertThat(cancelled).hasValue(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eitherEndOpensEveryKindOfCall(boolean fromClient) {
        CallTopic<Integer, Integer> doubling = CallTopic.of(310, DssTypes.INT32, DssTypes.INT32);
        List<Integer> told = new CopyOnWriteArrayList<>();
        PeerPair pair = closing(PeerPair.overLoopback(
                withEveryKind(OobServer.create(), doubling, told), withEveryKind(OobClient.create(), doubling, told)));
        Peer peer = fromClient ? pair.toServer() : pair.toClient();

        peer.tell(COUNT, 5).block(PATIENCE);
        assertThat(told).containsExactly(5);
        assertEchoes(peer);
        assertThat(peer.requestStream(NUMBER, 20_000).collectList().block(PATIENCE))
                .isEqualTo(upTo(20_000));
        assertThat(peer.exchange(doubling, Flux.just(1, 2, 3).concatWith(Mono.never()))
                        .take(3)
                        .collectList()
                        .block(PATIENCE))
                .containsExactly(2, 4, 6);
    }

    private static <B extends OobBuilder<B>> B withEveryKind(
            B builder, CallTopic<Integer, Integer> doubling, List<Integer> told) {
        return builder.onMessage(COUNT, into(told))
                .onRequest(ECHO, (peer, text) -> Mono.just(text))
                .onRequestStream(NUMBER, (peer, count) -> Flux.range(0, count))
                .onExchange(doubling, (peer, numbers) -> numbers.map(number -> 2 * number));
    }

    @Test
    void anOldAndANewDaemonWorkTogether() {
        record Old(String host) {}
        record New(String host, int cores) {}
        MessageCodec<Old> first = MessageCodec.of(Old::new, Field.item(DssTypes.STRING, Old::host))
                .extensible();
        MessageCodec<New> second = MessageCodec.of(
                        New::new, Field.item(DssTypes.STRING, New::host), Field.item(DssTypes.INT32, New::cores, -1))
                .extensible();
        CallTopic<Old, Old> oldCall = CallTopic.of(320, first, first);
        CallTopic<New, New> newCall = CallTopic.of(320, second, second);
        OobServer older = start(OobServer.create()
                .name(LOW)
                .onRequest(oldCall, (peer, old) -> Mono.just(new Old("old " + old.host()))));
        OobServer newer =
                start(echoing(HIGH).onRequest(newCall, (peer, young) -> Mono.just(new New(young.toString(), 8))));
        newer.learn(older.uri());
        Peer toOlder = newer.peer(LOW).block(PATIENCE);

        assertFails(StreamException.Reason.UNKNOWN_TOPIC, false, toOlder.request(ECHO, "new topic", PATIENCE));
        assertThat(toOlder.request(newCall, new New("a", 4), PATIENCE).block()).isEqualTo(new New("old a", -1));
        assertThat(older.peer(HIGH)
                        .flatMap(peer -> peer.request(oldCall, new Old("b"), PATIENCE))
                        .block())
                .isEqualTo(new Old("New[host=b, cores=-1]"));
    }

    @Test
    void anErrorThatReactorDeemsFatalStillReachesTheCaller() {
        OobServer.Builder server = echoing(MIDDLE).onRequest(NUMBER, (caller, number) -> {
            throw new NoClassDefFoundError("com/example/Missing");
        });
        Peer peer = closing(PeerPair.inMemory(server, OobClient.create())).toServer();

        assertThat(assertFails(StreamException.Reason.FAILED, true, peer.request(NUMBER, 1, PATIENCE)))
                .hasMessageContaining("error id");
        assertThat(peer.request(ECHO, "on", PATIENCE).block()).contains("on");
    }

    @Test
    void aCallOfTheWrongKindIsAMismatch() {
        Peer peer = closing(PeerPair.inMemory(
                        echoing(MIDDLE).onRequestStream(NUMBER, (caller, count) -> Flux.range(0, count)),
                        OobClient.create()))
                .toServer();

        assertFails(StreamException.Reason.TOPIC_MISMATCH, true, peer.request(NUMBER, 2, PATIENCE));
        assertFails(StreamException.Reason.TOPIC_MISMATCH, false, peer.exchange(ECHO, Flux.just("a", "b")));
        assertFails(StreamException.Reason.TOPIC_MISMATCH, false, peer.exchange(ECHO, Flux.empty()));
    }

    @Test
    void anExchangeMayHaveADeadline() {
        PeerPair pair = pair(Limits.defaults());
        Mono<Integer> reply = begin(pair.toServer()
                .exchange(NUMBER, Mono.just(3), Duration.ofSeconds(1))
                .next());
        pair.advance(Duration.ofSeconds(1));

        assertFails(StreamException.Reason.DEADLINE, true, reply);
        assertThat(cancelled).hasValue(1);
    }

    @Test
    void aRecordsFieldsAreComparedAlsoWhenItIsAType() {
        MessageCodec<Long> signed = MessageCodec.of(n -> n, Field.item(DssTypes.INT64, (Long n) -> n));
        MessageCodec<Long> unsigned = MessageCodec.of(n -> n, Field.item(DssTypes.UINT64, (Long n) -> n));
        MessageCodec<Long> longer = MessageCodec.of(
                (n, note) -> n, Field.item(DssTypes.INT64, (Long n) -> n), Field.item(DssTypes.STRING, n -> "new"));
        Function<MessageCodec<Long>, CallTopic<List<Long>, Long>> call = record ->
                CallTopic.of(340, record.extensible().asType(151, "record").list(), DssTypes.INT64);
        Peer peer = closing(PeerPair.inMemory(
                        OobServer.create().onRequest(call.apply(signed), (caller, list) -> Mono.just(list.get(0))),
                        OobClient.create()))
                .toServer();

        assertFails(
                StreamException.Reason.TOPIC_MISMATCH,
                false,
                peer.request(call.apply(unsigned), List.of(7L), PATIENCE));
        assertThat(peer.request(call.apply(longer), List.of(7L), PATIENCE).block())
                .isEqualTo(7);
    }

    @Test
    void arraysStayWholeInAnyModeAndWithExactReals() {
        CallTopic<double[], double[]> same = CallTopic.of(341, DssTypes.DOUBLE_ARRAY, DssTypes.DOUBLE_ARRAY)
                .withMode(Mode.DESCRIBED)
                .withReals(Reals.EXACT);
        PeerPair pair = closing(PeerPair.inMemory(
                OobServer.create().onRequest(same, (peer, array) -> Mono.just(array)), OobClient.create()));

        for (int length : new int[] {0, 10_000}) {
            double[] array = new Random(5).doubles(length).toArray();
            assertThat(pair.toServer().request(same, array, PATIENCE).block()).isEqualTo(array);
        }
        assertThat(List.of(same.request().mode(), same.reply().mode())).containsOnly(Mode.DESCRIBED);
    }

    @Test
    void aFailurePrintsItsReason() {
        assertThat(StreamException.application(404, "no such rank").toString())
                .endsWith("StreamException: APPLICATION 404: no such rank");
        assertThat(new PeerException(PeerException.Reason.TLS, "no certificate").toString())
                .endsWith("PeerException: TLS: no certificate");
    }
}
