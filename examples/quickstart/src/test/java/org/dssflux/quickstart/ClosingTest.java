package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.orte.Mpirun;
import org.dssflux.transport.orte.NameService;
import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.registry.Registry;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.RegistryServer;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.names.NameServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Holds every server, peer and client to the contract of {@link GracefulCloseable}. */
@Timeout(value = 30, threadMode = Timeout.ThreadMode.SEPARATE_THREAD) // join() ignores an interrupt.
class ClosingTest {
    enum Kind {
        SERVER,
        PEER,
        MPIRUN,
        NAME_SERVICE,
        REGISTRY_CLIENT,
        LOCAL_REGISTRY
    }

    /** Longer than a test may take, so that no deadline does what a close should. */
    private static final Duration FOR_EVER = Duration.ofHours(1);

    private static final Limits PATIENT = Limits.defaults().withCloseTimeout(FOR_EVER);
    private static final CallTopic<String, String> ECHO = CallTopic.of(100, STRING, STRING);
    private static final int DAEMON_TAG = 1;
    private static final int TOOL_TAG = 26;

    private final RegistryStore store = RegistryStore.create();
    private final Disposable.Composite opened = Disposables.composite();
    private final CompletableFuture<Void> asked = new CompletableFuture<>();
    private final CompletableFuture<Void> mayAnswer = new CompletableFuture<>();
    private GracefulCloseable subject;

    /** A call through the subject, whose other end completes {@link #asked} and waits for {@link #mayAnswer}. */
    private Mono<?> call;

    @AfterEach
    void closeAll() {
        mayAnswer.complete(null);
        opened.dispose();
    }

    @ParameterizedTest
    @EnumSource
    void nothingClosesUntilAShutdownIsSubscribedTo(Kind kind) {
        open(kind);
        Mono<Void> shutdown = subject.shutdown();
        CompletableFuture<Void> closed = subject.onClose().toFuture();
        mayAnswer.complete(null);

        call.block();
        assertThat(subject.isDisposed()).isFalse();
        assertThat(closed).isNotDone();

        shutdown.block();
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource
    void aCancelledShutdownGoesOn(Kind kind) {
        open(kind);
        subject.shutdown().subscribe().dispose();

        subject.onClose().block();
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource
    void closeReturnsWhenAllIsClosed(Kind kind) {
        open(kind);
        try (GracefulCloseable resource = subject) {
            assertThat(resource.isDisposed()).isFalse();
        }
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource
    void closeOnAThreadThatMustNotBlockOnlyBegins(Kind kind) {
        open(kind);
        CompletableFuture<?> inFlight = startCall();

        Mono.fromRunnable(subject::close).subscribeOn(Schedulers.parallel()).block();
        mayAnswer.complete(null);

        subject.onClose().block();
        inFlight.exceptionally(ended -> null).join();
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "LOCAL_REGISTRY")
    void aCallInFlightHasItsGrace(Kind kind) {
        open(kind);
        CompletableFuture<?> inFlight = startCall();

        CompletableFuture<Void> shutdown =
                (subject instanceof RegistryClient client ? client.shutdown(FOR_EVER) : subject.shutdown()).toFuture();
        assertThat(shutdown).isNotDone();
        mayAnswer.complete(null);

        inFlight.join();
        shutdown.join();
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource
    void disposeFailsACallInFlightWithoutItsAnswer(Kind kind) {
        open(kind);
        CompletableFuture<?> inFlight = startCall();

        subject.dispose();

        assertThatThrownBy(inFlight::join).hasCauseInstanceOf(DssException.class);
        mayAnswer.complete(null);
        subject.onClose().block();
        assertClosed();
    }

    @ParameterizedTest
    @EnumSource(names = {"REGISTRY_CLIENT", "LOCAL_REGISTRY"})
    void aRegistrysSessionEndsAtOnceUnlessItIsGivenAGrace(Kind kind) {
        open(kind);
        Selector seat = Selector.container("election", "seat").with(AddressMode.EPHEMERAL);
        ((Registry) subject).put(seat, KeyValue.of("leader", "n1")).block();
        CompletableFuture<?> deleted = store.open().watch(seat).skip(1).next().toFuture();
        CompletableFuture<?> inFlight = startCall();

        subject.close();

        assertThatThrownBy(inFlight::join).hasCauseInstanceOf(DssException.class);
        deleted.join();
    }

    private CompletableFuture<?> startCall() {
        CompletableFuture<?> result = call.toFuture();
        asked.join();
        return result;
    }

    private void assertClosed() {
        assertThat(subject.isDisposed()).isTrue();
        subject.onClose().block();
        assertThatThrownBy(call::block).isInstanceOf(DssException.class);

        subject.shutdown().block();
        subject.dispose();
        subject.close();
    }

    private void open(Kind kind) {
        subject = switch (kind) {
            case SERVER, PEER -> {
                OobServer server =
                        bind(OobServer.create().onRequest(ECHO, (peer, word) -> whenAllowed(() -> Mono.just(word))));
                Peer peer =
                        OobClient.create().limits(PATIENT).connect(server.uri()).block();
                opened.add(peer);
                call = peer.request(ECHO, "word", FOR_EVER);
                yield kind == Kind.SERVER ? server : peer;
            }
            case MPIRUN -> mpirun();
            case NAME_SERVICE -> nameService();
            case REGISTRY_CLIENT ->
                meetingAtABarrier(RegistryClient.connect(bind(RegistryServer.serve(store, OobServer.create()))
                                .uri())
                        .block());
            case LOCAL_REGISTRY -> meetingAtABarrier(store.open());
        };
        opened.add(subject);
    }

    private Mpirun mpirun() {
        DssWriter address = new DssWriter().write(STRING, "458752.0;tcp://127.0.0.1:1");
        Frame reply = Frame.of(TOOL_TAG, address.unload().bytes());
        OobServer daemon = bind(OobServer.create()
                .plain()
                .name(new ProcessName(458_752, 0))
                .onMessage(
                        Topic.frames(DAEMON_TAG),
                        (peer, request) -> whenAllowed(() -> peer.tell(Topic.frames(TOOL_TAG), reply))));
        Mpirun mpirun = orte().attach(Contact.of(daemon.uri())).block();
        call = mpirun.uri();
        return mpirun;
    }

    private NameService nameService() {
        // Requests wait while the log runs.
        OobServer server = bind(NameServer.serve(store, OobServer.create(), line -> {
            asked.complete(null);
            mayAnswer.join();
        }));
        NameService names = orte().names(Contact.of(server.uri())).block();
        call = names.publish("ocean", "port");
        return names;
    }

    /** The first arrival that the subject sees is its own, and the barrier opens when another session comes. */
    private Registry meetingAtABarrier(Registry registry) {
        call = registry.join(Barrier.of("meeting", 2, "subject").withTimeout(FOR_EVER))
                .doOnNext(arrival -> asked.complete(null))
                .then();
        asked.runAfterBoth(
                mayAnswer,
                () -> opened.add(store.open()
                        .barrier(Barrier.of("meeting", 2, "other"))
                        .onErrorComplete()
                        .subscribe()));
        return registry;
    }

    private <T> Mono<T> whenAllowed(Supplier<Mono<T>> answer) {
        asked.complete(null);
        return Mono.fromFuture(mayAnswer, true).then(Mono.defer(answer));
    }

    private static OrteClient orte() {
        return OrteClient.create().replyTimeout(FOR_EVER);
    }

    private OobServer bind(OobServer.Builder builder) {
        OobServer server = builder.limits(PATIENT).bindNow();
        opened.add(server);
        return server;
    }
}
