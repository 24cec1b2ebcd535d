package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.INT64;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.buffer.Field;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.test.StepVerifier;

/** Whatever users' code throws, wherever it is called, ends that call with an error and nothing else. */
class UserCodeTest extends StreamTestBase {
    private static final String SECRET = "password=hunter2";
    private static final Topic<Long> UNREADABLE = Topic.of(NUMBERS.tag(), INT64.map(n -> fatal(), n -> n));
    private static final Topic<Long> UNWRITABLE = Topic.of(NUMBERS.tag(), INT64.<Long>map(n -> n, n -> fatal()));
    private static final CallTopic<Long, Long> ECHO = CallTopic.of(210, INT64, INT64);

    /** Reactor's operators rethrow this instead of signalling it. */
    @SuppressWarnings({"DoNotCallSuggester", "TypeParameterUnusedInFormals"}) // It stands in for any expression.
    static <T> T fatal() {
        throw new NoClassDefFoundError(SECRET);
    }

    static Stream<Arguments> handlers() {
        Map<String, UnaryOperator<OobServer.Builder>> kinds = new LinkedHashMap<>();
        kinds.put("at once", on -> on.onStream(NUMBERS, (peer, in) -> fatal()));
        kinds.put("by giving null", on -> on.onStream(NUMBERS, (peer, in) -> null));
        kinds.put("on subscription", on -> on.onStream(NUMBERS, (peer, in) -> Mono.defer(() -> fatal())));
        kinds.put(
                "on subscribing",
                on -> on.onStream(
                        NUMBERS, (peer, in) -> in.doOnSubscribe(s -> fatal()).then()));
        kinds.put(
                "on a request",
                on -> on.onStream(
                        NUMBERS, (peer, in) -> in.doOnRequest(n -> fatal()).then()));
        kinds.put(
                "on a value",
                on -> on.onStream(
                        NUMBERS, (peer, in) -> in.doOnNext(n -> fatal()).then()));
        kinds.put("at the end", on -> on.onStream(NUMBERS, (peer, in) -> in.then(Mono.fromRunnable(() -> fatal()))));
        kinds.put("in a message", on -> on.onMessage(NUMBERS, (peer, n) -> fatal()));
        kinds.put("in a batch", on -> on.onBatch(NUMBERS, (peer, batch) -> Mono.fromRunnable(() -> fatal())));
        kinds.put("in its codec", on -> on.onStream(UNREADABLE, (peer, in) -> in.then()));
        kinds.put("an exception", on -> on.onStream(NUMBERS, (peer, in) -> Mono.error(new SQLException(SECRET))));
        kinds.put(
                "bad bytes of its own",
                on -> on.onStream(
                        NUMBERS,
                        (peer, in) ->
                                Mono.error(new DssFormatException(DssFormatException.Reason.INVALID, 0, SECRET))));
        return kinds.entrySet().stream()
                .flatMap(kind ->
                        Stream.of(false, true).map(moved -> Arguments.of(kind.getKey(), moved, kind.getValue())));
    }

    @ParameterizedTest(name = "{0}, on a scheduler: {1}")
    @MethodSource("handlers")
    void aHandlerFails(String how, boolean onScheduler, UnaryOperator<OobServer.Builder> handler) {
        OobServer.Builder server = handler.apply(echoing());
        PeerPair pair =
                overLoopback(onScheduler ? server.handlerScheduler(Schedulers.boundedElastic()) : server, client());

        StreamException failure =
                awaitFailure(pair.toServer().send(NUMBERS, numbers(3)).toFuture());

        assertThat(failure.reason()).isEqualTo(Reason.FAILED);
        assertThat(failure.getMessage())
                .containsPattern("error id \\p{XDigit}{16}")
                .doesNotContain(SECRET, "Exception", "Error");
        assertUnharmed(pair);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRequestsHandlerFails(boolean onScheduler) {
        OobServer.Builder server =
                echoing().onRequestStream(DOUBLING, (peer, n) -> numbers(10).map(k -> k < n ? k : fatal()));
        PeerPair pair =
                overLoopback(onScheduler ? server.handlerScheduler(Schedulers.boundedElastic()) : server, client());

        StepVerifier.create(pair.toServer().requestStream(DOUBLING, 2L))
                .expectNext(0L, 1L)
                .expectErrorSatisfies(error -> assertThat(error).hasMessageContaining("error id"))
                .verify(PATIENCE);
        assertUnharmed(pair);
    }

    @Test
    void aConstructorsRefusalKeepsItsTextAtHome() {
        Topic<Long> refusing = Topic.of(NUMBERS.tag(), INT64.map(n -> Long.valueOf(SECRET), n -> n));
        PeerPair pair = inMemory(server().onStream(refusing, (peer, in) -> in.then()));

        StreamException failure =
                failureOf(pair.toServer().send(NUMBERS, numbers(1)).toFuture());

        assertThat(failure.reason()).isEqualTo(Reason.BAD_DATA);
        assertThat(failure.getMessage()).contains("offset 68", "error id").doesNotContain(SECRET);
    }

    @Test
    void aHandlerThatSwallowsABadLastValueHasNotTakenIt() {
        Topic<Long> refusing = Topic.of(NUMBERS.tag(), INT64.map(n -> Objects.checkIndex(n, 2L), n -> n));
        PeerPair pair = inMemory(
                server().onStream(refusing, (peer, in) -> in.onErrorComplete().then()));

        assertThat(failureOf(pair.toServer()
                                .send(NUMBERS, Flux.just(0L, 1L, 2L))
                                .toFuture())
                        .reason())
                .isEqualTo(Reason.CANCELLED);
    }

    static Stream<Arguments> calls() {
        Overflow overflow = new Overflow(10, Overflow.Policy.FAIL);
        Map<String, Function<Peer, Publisher<?>>> kinds = new LinkedHashMap<>();
        kinds.put("a source's subscription", peer -> peer.send(NUMBERS, subscriber -> fatal()));
        kinds.put("a source's value", peer -> peer.send(NUMBERS, endless().map(n -> n < 5000 ? n : fatal())));
        kinds.put(
                "an unslowed source",
                peer -> peer.sendWithProgress(NUMBERS, endless().map(n -> fatal()), overflow));
        kinds.put("a source's codec", peer -> peer.send(UNWRITABLE, numbers(3)));
        kinds.put("a message's codec", peer -> peer.tell(UNWRITABLE, 1L));
        kinds.put("an exchange's source", peer -> peer.exchange(ECHO, Mono.fromSupplier(() -> fatal())));
        kinds.put("progress", peer -> peer.sendWithProgress(NUMBERS, numbers(3)).doOnNext(counts -> fatal()));
        kinds.put("a send's result", peer -> peer.send(NUMBERS, numbers(3)).then(Mono.fromRunnable(() -> fatal())));
        kinds.put("a tell's result", peer -> peer.tell(NUMBERS, 1L).then(Mono.fromRunnable(() -> fatal())));
        kinds.put("a reply", peer -> peer.request(ECHO, 1L, PATIENCE).map(reply -> fatal()));
        kinds.put("replies", peer -> peer.requestStream(ECHO, 1L).map(reply -> fatal()));
        kinds.put("an error", peer -> peer.send(WORDS, Mono.just("a")).onErrorResume(unknown -> fatal()));
        return kinds.entrySet().stream().map(kind -> Arguments.of(kind.getKey(), kind.getValue()));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("calls")
    void aCallerFails(String where, Function<Peer, Publisher<?>> call) {
        PeerPair pair = inMemory(echoing().onStream(NUMBERS, (peer, in) -> in.then()));

        assertThat(errorOf(call.apply(pair.toServer()))).isInstanceOf(NoClassDefFoundError.class);
        assertThat(pair.toServer().tell(NUMBERS, 1L).toFuture()).isCompleted();
        assertUnharmed(pair);
    }

    @Test
    void aSourceThatThrowsAsItIsCancelledHarmsNothing() {
        PeerPair pair =
                inMemory(echoing().onStream(NUMBERS, (peer, in) -> in.take(1).then()));

        assertThat(failureOf(pair.toServer()
                                .send(NUMBERS, endless().doOnCancel(() -> fatal()))
                                .toFuture())
                        .reason())
                .isEqualTo(Reason.CANCELLED);
        assertUnharmed(pair);
    }

    @Test
    void aServersWatchersAndRulesFailAlone() {
        TestLink link = closing(TestLink.inMemory());
        OobServer server = listening(
                link.attach(echoing().acceptIf(who -> who.name().equals(CLIENT) || UserCodeTest.<Boolean>fatal())));
        Mono<Throwable> watcher = Mono.fromFuture(server.events()
                        .map(event -> fatal())
                        .then()
                        .materialize()
                        .toFuture())
                .map(reactor.core.publisher.Signal::getThrowable);
        var bystander = server.events().next().toFuture();

        assertThat(errorOf(link.attach(OobClient.create()).connect(server.uri())))
                .hasMessageContaining("does not accept");
        Peer peer = connected(link.attach(client()), server);

        assertThat(watcher.block(PATIENCE)).isInstanceOf(NoClassDefFoundError.class);
        assertThat(bystander).isCompleted();
        assertThat(server.broadcast(each -> fatal(), PATIENCE)
                        .blockLast(PATIENCE)
                        .failure())
                .containsInstanceOf(NoClassDefFoundError.class);
        assertThat(peer.request(ECHO, 7L, PATIENCE).block()).isEqualTo(7L);
    }

    @Test
    void noOperatorDownstreamTurnsAFailureIntoSuccess() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, (peer, in) -> Mono.error(new IllegalStateException()))
                .onRequestStream(ECHO, (peer, n) -> numbers(2)));
        ContactUri stale = new ContactUri(CLIENT, pair.server().uri().addresses());
        OobClient.Builder client = pair.link().attach(OobClient.create());

        Stream.<Mono<?>>of(
                        pair.toServer().send(NUMBERS, numbers(3)),
                        pair.toServer().tell(NUMBERS, 1L),
                        pair.toServer().request(ECHO, 1L, PATIENCE),
                        client.connect(stale),
                        client.probe(Contact.of(stale)))
                .forEach(call -> assertThat(errorOf(call.onErrorContinue((error, value) -> {})))
                        .isInstanceOf(DssException.class));
    }

    @Test
    void schemasTooLongForASignalAreComparedAllTheSame() {
        Function<DssCodec<Long>, Topic<Long>> wide = type -> Topic.of(
                NUMBERS.tag(),
                MessageCodec.<Long>of(Collections.nCopies(1000, Field.item(type, n -> n)), fields -> 0L));
        PeerPair pair = inMemory(server().onStream(wide.apply(INT64), (peer, in) -> in.then()));

        assertThat(pair.toServer().send(wide.apply(INT64), numbers(1)).toFuture())
                .isCompleted();
        assertThat(failureOf(pair.toServer()
                                .send(wide.apply(DssTypes.TIME), numbers(1))
                                .toFuture())
                        .reason())
                .isEqualTo(Reason.TOPIC_MISMATCH);
    }

    @Test
    void realsAndArraysArriveAsTheyWereSent() {
        Topic<double[]> arrays = Topic.of(211, DssTypes.DOUBLE_ARRAY);
        CallTopic<Double, Float> narrowing = CallTopic.of(212, DssTypes.DOUBLE.map(x -> x, x -> x), DssTypes.FLOAT);
        List<double[]> sent = Stream.of(3, 0, 10_000, 2)
                .map(length -> DoubleStream.generate(() -> 3e-9).limit(length).toArray())
                .toList();
        List<double[]> received = new ArrayList<>();
        PeerPair pair =
                inMemory(server().onMessage(arrays, (peer, array) -> Mono.fromRunnable(() -> received.add(array)))
                        .onRequest(narrowing, (peer, x) -> Mono.just(x.floatValue())));

        assertThat(pair.toServer()
                        .sendWithProgress(arrays, Flux.fromIterable(sent))
                        .blockLast(PATIENCE))
                .isEqualTo(new Progress(4, 4, 4, 0));
        assertThat(received).containsExactlyElementsOf(sent);
        assertThat(pair.toServer().request(narrowing, 3e-9, PATIENCE).block()).isEqualTo(3e-9f);
    }

    private OobServer.Builder echoing() {
        return server().onRequest(ECHO, (peer, n) -> Mono.just(n));
    }

    private static Throwable errorOf(Publisher<?> call) {
        return Flux.from(call).then().materialize().block(PATIENCE).getThrowable();
    }

    private static void assertUnharmed(PeerPair pair) {
        assertThat(pair.toServer().request(ECHO, 7L, PATIENCE).block()).isEqualTo(7L);
        assertThat(pair.toServer().metrics().reconnects()).isZero();
    }
}
