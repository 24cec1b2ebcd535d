package org.dssflux.transport.registry;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.orte.guard.ResultGuard;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * One session with a registry, the same in-process and over TCP. It is safe to share between threads.
 *
 * <p>Nothing happens until the result is subscribed to, and each subscription is a request of its own. Requests run
 * one at a time, each exactly once; to order two, wait for the first. A refusal is a {@link RegistryException},
 * and over TCP a lost server is a {@link org.dssflux.transport.StreamException}.
 * Cancelling a change does not undo it, and may or may not prevent it.
 *
 * <p>Each change to an entry has the next revision. Each run of a registry starts them at a random number below 2^52,
 * so one from an earlier run is refused. Replies and notifications travel apart, and their revisions put them in order.
 * A stream or a large result whose subscriber falls too far behind ends with {@link Reason#OVERFLOW};
 * what it delivered until then has no gap.
 */
@CheckReturnValue
public interface Registry extends GracefulCloseable {
    /**
     * Runs commands in order with nothing in between, and gives the revision after the last. The first that fails
     * ends the request with its error, and <b>the earlier ones stay done</b>. Subscriptions and triggers registered
     * here report to {@link #notifications()}.
     */
    Mono<Long> execute(Command... commands);

    /** Runs {@link Command#put} alone. */
    default Mono<Long> put(Selector selector, KeyValue... entries) {
        return execute(Command.put(selector, entries));
    }

    /** Runs {@link Command#delete} alone. */
    default Mono<Long> delete(Selector selector) {
        return execute(Command.delete(selector));
    }

    /**
     * Overwrites a key if its newest entry still has this revision, or with revision 0 if there is none, and tells
     * whether it did.
     */
    default Mono<Boolean> compareAndSet(Selector selector, long revision, KeyValue entry) {
        Command write = Command.put(selector.with(AddressMode.OVERWRITE), entry);
        return ResultGuard.of(execute(
                        Command.require(selector.withKeys(Objects.requireNonNull(entry.key())), revision), write)
                .thenReturn(true)
                .onErrorReturn(failure -> RegistryException.is(failure, Reason.CONFLICT), false));
    }

    /**
     * Reads the selected entries of each matching container that has, for every condition, an entry with that key,
     * type and value. No match, or no such segment, gives an empty snapshot.
     */
    Mono<Snapshot> get(Selector selector, KeyValue... conditions);

    /** Reads the newest entry with this key in the matching containers, or completes empty. */
    default Mono<Entry> entry(Selector selector, String key) {
        return ResultGuard.of(get(selector.withKeys(key)).flatMap(snapshot -> Mono.justOrEmpty(snapshot.newest())));
    }

    /**
     * Gives the newest selected entry, waiting for one if there is none. Cancelling ends the wait, so
     * {@code timeout} sets a deadline. It completes empty if {@link Command#cleanupProcess} ends the wait.
     */
    Mono<Change> await(Selector selector);

    /**
     * Streams the selected entries as they are now, then every change to them, with no gap and no repeat.
     * Cancelling unsubscribes.
     */
    default Flux<Change> watch(Selector selector) {
        return ResultGuard.of(subscribe(Watches.fromSnapshot(selector)).concatMapIterable(Notification::changes, 1));
    }

    /**
     * Streams every change to the selected entries after a revision: that of a snapshot, or of the last change
     * seen that was not EXISTING; or 0 for all changes of this run. It fails with {@link Reason#TOO_OLD} if they are
     * no longer kept, or the revision is an earlier run's. Cancelling unsubscribes.
     */
    default Flux<Change> watch(Selector selector, long afterRevision) {
        return ResultGuard.of(
                subscribe(Watches.after(selector, afterRevision)).concatMapIterable(Notification::changes, 1));
    }

    /**
     * Runs commands as {@link #execute} does, and streams the messages of the subscriptions and triggers that they
     * register. It completes when the last of those has gone. Cancelling, or a command that fails, removes them.
     */
    Flux<Notification> subscribe(Command... commands);

    /**
     * Streams the messages of all subscriptions and triggers registered through {@link #execute}, as one process got
     * them in Open MPI. They are queued until this has a subscriber, and a second one at a time fails with
     * {@link Reason#BAD_PARAM}. Cancelling removes them all.
     */
    Flux<Notification> notifications();

    /**
     * Waits at a barrier, and gives each member's data by its name, in order of arrival. It fails, and cancels, as
     * {@link #join} does.
     */
    default Mono<Map<String, List<KeyValue>>> barrier(Barrier barrier) {
        return ResultGuard.of(join(barrier).collectMap(Arrival::member, Arrival::data, LinkedHashMap::new));
    }

    /**
     * Waits at a barrier, streams each member's arrival from the first on, and completes when all are there. Until
     * then it fails for all: with {@link Reason#TIMEOUT} at any member's deadline, and with {@link Reason#BROKEN} if
     * a member cancels or its session ends.
     */
    Flux<Arrival> join(Barrier barrier);

    /** Lists the segments' names. */
    Flux<String> index();

    /**
     * Lists a segment's tokens and keys in order of first use, which may include some that are no longer used. An
     * unknown segment is {@link Reason#BAD_PARAM}.
     */
    Flux<String> index(String segment);

    /** Streams the strings of a dump of one moment. To print one, add a newline unless it ends in one. */
    Flux<String> dump(Dump dump);

    /**
     * Ends the session: its ephemeral entries are deleted, its barriers break, and its streams and later requests
     * fail with {@link Reason#CLOSED}. There is no grace, because watches and waits never end by themselves. It
     * completes when the registry has been told or cannot be, and never fails.
     */
    @Override
    Mono<Void> shutdown();
}
