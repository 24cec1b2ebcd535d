package org.dssflux.transport.orte;

import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.transport.orte.wire.NameRequest.RANGE_SESSION;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Text;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.orte.OrteException.Reason;
import org.dssflux.transport.orte.guard.ResultGuard;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;

/**
 * A connection to Open MPI's name service, which {@code MPI_Publish_name} and {@code MPI_Lookup_name} use: an
 * ompi-server, a stand-in for one, or the mpirun of a job that has neither. It is safe to share between threads.
 *
 * <p>Requests are sent, cancelled and closed as those of {@link Mpirun} are, and fail in the same ways. Cancelling a
 * change does not undo it. A key that is empty, or starts with {@code pmix.} as the protocol's options do, is an
 * {@link IllegalArgumentException}.
 */
@CheckReturnValue
public final class NameService implements GracefulCloseable {
    private static final Duration FIRST_PAUSE = Duration.ofMillis(10);
    private static final int MAX_PAUSE_FACTOR = 25;

    private final Conversation conversation;
    private final boolean wideRange;
    private final KeyValue user;
    private final Scheduler timer;
    private final AtomicInteger rooms = new AtomicInteger();

    NameService(Conversation conversation, boolean wideRange, long userId, Scheduler timer) {
        this.conversation = conversation;
        this.wideRange = wideRange;
        this.user = NameRequest.user(userId);
        this.timer = timer;
    }

    /** Publishes a name, which stays until it is unpublished. An older value is kept beneath it. */
    public Mono<Void> publish(String key, String value) {
        List<KeyValue> values = List.of(KeyValue.of(checked(key), value), user);
        var request = new NameRequest.Publish(conversation.self(), RANGE_SESSION, NameRequest.INDEFINITE, values);
        return ResultGuard.of(
                ask("publish", key, out -> request.write(out, wideRange), false).then());
    }

    /** Gives the value that {@code MPI_Lookup_name} would, which is the newest, or completes empty. */
    public Mono<PublishedName> lookup(String key) {
        return ResultGuard.of(find(checked(key)).takeLast(1).singleOrEmpty());
    }

    /**
     * Gives a name's value, waiting until it is published. Cancelling ends the wait, so {@code timeout} sets a
     * deadline.
     *
     * <p>It repeats the lookup, soon four times a second. The protocol's own wait cannot be withdrawn: it outlives
     * its client, swallows a name meant to be read once, and makes the daemon print a warning in the job's output.
     */
    public Mono<PublishedName> await(String key) {
        return ResultGuard.of(lookup(key)
                .repeatWhenEmpty(attempts -> attempts.concatMap(attempt ->
                        Mono.delay(FIRST_PAUSE.multipliedBy(Math.min(attempt + 1, MAX_PAUSE_FACTOR)), timer))));
    }

    /**
     * Removes every value of a name, whoever published it, and tells whether there was any. A server removes only
     * the stated owner's and reports success regardless, so this looks up the owners first and checks afterwards. It
     * fails if a value stays.
     */
    public Mono<Boolean> unpublish(String key) {
        return ResultGuard.of(removeOwners(checked(key), List.of()));
    }

    /** Closes the connection as {@link Mpirun#shutdown} does. */
    @Override
    public Mono<Void> shutdown() {
        return ResultGuard.of(conversation.shutdown());
    }

    /** Fails every request at once, and closes the connection as {@link Mpirun#dispose} does. */
    @Override
    public void dispose() {
        conversation.dispose();
    }

    @Override
    public boolean isDisposed() {
        return conversation.hasEnded();
    }

    /** Completes when the connection has ended, for whatever reason. It never fails. */
    @Override
    public Mono<Void> onClose() {
        return ResultGuard.of(conversation.onEnd());
    }

    /** A server may show one value at a time, so this goes on until none is left. */
    private Mono<Boolean> removeOwners(String key, List<PublishedName> removed) {
        return find(key).collectList().flatMap(found -> {
            if (found.isEmpty()) {
                return Mono.just(!removed.isEmpty());
            }
            if (found.equals(removed)) {
                return Mono.error(new OrteException(
                        Reason.REFUSED,
                        "the name service keeps " + found.get(0) + ", which was published with another range"));
            }
            return Flux.fromIterable(found)
                    .map(PublishedName::owner)
                    .distinct()
                    .concatMap(owner -> remove(key, owner))
                    .then(removeOwners(key, found));
        });
    }

    private Mono<NameReply> remove(String key, ProcessName owner) {
        return ask(
                "unpublish",
                key,
                new NameRequest.Unpublish(owner, RANGE_SESSION, List.of(key), List.of(user))::write,
                true);
    }

    private Flux<PublishedName> find(String key) {
        var request = new NameRequest.Lookup(conversation.self().jobid(), RANGE_SESSION, List.of(key), List.of(user));
        return ask("look up", key, out -> request.write(out, wideRange), true)
                .flatMapIterable(NameReply::found)
                .map(found -> new PublishedName(found.owner(), found.entry()));
    }

    private Mono<NameReply> ask(String verb, String key, Consumer<DssWriter> request, boolean mayBeAbsent) {
        String what = verb + " \"" + Text.printable(key) + '"';
        return conversation
                .ask(
                        "the request to " + what,
                        out -> request.accept(out.write(INT, rooms.incrementAndGet())),
                        in -> in.read(NameReply.CODEC))
                .handle((reply, sink) -> {
                    if (reply.status() == NameReply.SUCCESS || (mayBeAbsent && reply.status() == NameReply.NOT_FOUND)) {
                        sink.next(reply);
                    } else {
                        String cause = reply.status() == NameReply.OUT_OF_RESOURCE ? ": it is full" : "";
                        sink.error(new OrteException(
                                Reason.REFUSED,
                                "the name service refused to " + what + " with status " + reply.status() + cause));
                    }
                });
    }

    private static String checked(String key) {
        if (key.isEmpty() || key.startsWith(NameRequest.OPTION_PREFIX)) {
            throw new IllegalArgumentException("a name must not be empty or start with \"" + NameRequest.OPTION_PREFIX
                    + "\", but is \"" + Text.printable(key) + '"');
        }
        return key;
    }

    @Override
    public String toString() {
        return "NameService[" + conversation.daemon() + "]";
    }
}
