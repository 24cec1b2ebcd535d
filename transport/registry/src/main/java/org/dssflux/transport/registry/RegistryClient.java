package org.dssflux.transport.registry;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Nothing;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.orte.guard.ResultGuard;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.dssflux.transport.registry.wire.Calls;
import org.dssflux.transport.registry.wire.Parts;
import org.dssflux.transport.registry.wire.Requests;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A session with a registry in another process. It survives a lost connection: requests run once, streams continue,
 * and ephemeral entries stay. If the connection stays lost, or the server restarts, everything fails with a
 * {@link StreamException}.
 *
 * <p>Results arrive on the connection's event loop, where a subscriber must not block.
 */
@CheckReturnValue
public final class RegistryClient implements Registry {
    /**
     * The deadline of a call that ends by itself. Having one makes it a request, which open streams never hold up.
     * It is never meant to pass: outages are the session's affair, and the pace of reading is the caller's.
     */
    private static final Duration NO_HURRY = Duration.ofDays(365);

    private final Peer peer;

    private RegistryClient(Peer peer) {
        this.peer = peer;
    }

    /** Connects with the default settings, as {@link OobClient#connect(ContactUri)} does. The subscriber closes it. */
    public static Mono<RegistryClient> connect(ContactUri uri) {
        return connect(Contact.of(uri));
    }

    /** Connects with the default settings, as {@link OobClient#connect(Contact)} does. The subscriber closes it. */
    public static Mono<RegistryClient> connect(Contact contact) {
        return ResultGuard.of(OobClient.connect(contact).map(RegistryClient::over));
    }

    /** Uses a peer that was connected with any settings. The session is the peer's, so closing one closes both. */
    public static RegistryClient over(Peer peer) {
        return new RegistryClient(peer);
    }

    @Override
    public Mono<Long> execute(Command... commands) {
        return ResultGuard.of(request(Calls.EXECUTE, List.of(commands)).single());
    }

    @Override
    public Mono<Snapshot> get(Selector selector, KeyValue... conditions) {
        return ResultGuard.of(Parts.toSnapshot(request(Calls.GET, new Requests.Get(selector, List.of(conditions)))));
    }

    @Override
    public Mono<Change> await(Selector selector) {
        return ResultGuard.of(Parts.toChange(stream(Calls.AWAIT, selector)));
    }

    @Override
    public Flux<Change> watch(Selector selector) {
        return ResultGuard.of(Parts.toChanges(stream(Calls.SUBSCRIBE, List.of(Watches.fromSnapshot(selector)))));
    }

    @Override
    public Flux<Change> watch(Selector selector, long afterRevision) {
        return ResultGuard.of(
                Parts.toChanges(stream(Calls.SUBSCRIBE, List.of(Watches.after(selector, afterRevision)))));
    }

    @Override
    public Flux<Notification> subscribe(Command... commands) {
        return ResultGuard.of(Parts.toMessages(stream(Calls.SUBSCRIBE, List.of(commands))));
    }

    @Override
    public Flux<Notification> notifications() {
        return ResultGuard.of(Parts.toMessages(stream(Calls.NOTIFICATIONS, Nothing.NOTHING)));
    }

    @Override
    public Flux<Arrival> join(Barrier barrier) {
        return ResultGuard.of(stream(Calls.JOIN, barrier));
    }

    @Override
    public Flux<String> index() {
        return ResultGuard.of(request(Calls.INDEX, Optional.empty()));
    }

    @Override
    public Flux<String> index(String segment) {
        return ResultGuard.of(request(Calls.INDEX, Optional.of(segment)));
    }

    @Override
    public Flux<String> dump(Dump dump) {
        return ResultGuard.of(request(Calls.DUMP, dump));
    }

    private <Q, R> Flux<R> request(CallTopic<Q, R> call, Q request) {
        return replies(() -> peer.requestStream(call, request, NO_HURRY));
    }

    private <Q, R> Flux<R> stream(CallTopic<Q, R> call, Q request) {
        return replies(() -> peer.requestStream(call, request));
    }

    private <R> Flux<R> replies(Supplier<Flux<R>> call) {
        if (peer.isPlain()) {
            return Flux.error(this::noRegistry);
        }
        return call.get()
                .onErrorMap(
                        StreamException.class,
                        failure -> failure.reason() == StreamException.Reason.UNKNOWN_TOPIC
                                ? noRegistry()
                                : Calls.fromWire(failure));
    }

    private RegistryException noRegistry() {
        return new RegistryException(
                Reason.UNSUPPORTED, "process " + peer.name() + " has no registry; dss serve starts one");
    }

    /**
     * Completes when either side has closed the session, and fails with a {@link PeerException} if it is lost. Either
     * way, its ephemeral entries are gone or about to go.
     */
    @Override
    public Mono<Void> onClose() {
        return ResultGuard.of(peer.onClose());
    }

    @Override
    public Mono<Void> shutdown() {
        return shutdown(Duration.ZERO);
    }

    /** As {@link #shutdown()}, but calls in flight may finish for at most {@code grace}. An open watch uses all of it. */
    public Mono<Void> shutdown(Duration grace) {
        return ResultGuard.of(peer.shutdown(grace).onErrorComplete());
    }

    @Override
    public void dispose() {
        shutdown().subscribe();
    }

    @Override
    public boolean isDisposed() {
        return peer.isDisposed();
    }
}
