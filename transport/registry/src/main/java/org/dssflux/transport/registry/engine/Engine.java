package org.dssflux.transport.registry.engine;

import java.util.Collection;
import java.util.List;
import java.util.function.Supplier;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Snapshot;
import org.dssflux.transport.registry.wire.Part;
import org.jspecify.annotations.Nullable;

/**
 * Runs requests one at a time, on the caller's thread. Refusals are thrown as {@link RegistryException}. Messages
 * are queued under the lock, which fixes their order, and flushed after it. Their content is produced later, as
 * readers take it, and without the lock.
 */
public final class Engine {
    private final Object lock = new Object();
    private final PendingMessages outbox = new PendingMessages();
    private final Index<ProcessName, RegistrySession> sessions = new Index<>();
    private final Store store;
    private final Writes writes;
    private final Interests interests;
    private final Notifier notifier;
    private final Barriers barriers;

    /** Creates an empty registry. */
    public Engine(RegistryLimits limits) {
        Quota bytes = new Quota("stored bytes", limits.maxStoredBytes());
        Quota waiters = new Quota("waiters", limits.maxWaiters());
        store = new Store(bytes, limits.maxHistoryBytes(), Journal.randomOrigin());
        writes = new Writes(store);
        interests = new Interests(store, outbox, new Quota("subscriptions", limits.maxSubscriptions()), waiters);
        notifier = new Notifier(store, interests, outbox);
        barriers = new Barriers(store, waiters, outbox);
    }

    /** Returns the account of what readers hold. */
    public Holdings holdings() {
        return store.holdings;
    }

    /** Starts a session for a process, or with null for code inside the server. */
    public RegistrySession open(@Nullable ProcessName name) {
        RegistrySession session = new RegistrySession(name);
        if (name != null) {
            synchronized (lock) {
                sessions.add(name, session);
            }
        }
        return session;
    }

    /** Ends a session's streams, breaks its barriers and deletes its ephemeral entries. */
    public void close(RegistrySession session) {
        change(() -> {
            session.closed = true;
            if (session.name != null) {
                sessions.remove(session.name, session);
            }
            for (Recipient recipient : List.copyOf(session.recipients)) {
                outbox.touch(recipient.outlet).fail(closed());
                drop(recipient);
            }
            for (Member member : List.copyOf(session.memberships)) {
                outbox.touch(member.outlet).fail(closed());
                barriers.leave(member, "lost its session");
            }
            writes.deleteEphemerals(session);
            notifier.afterStep(List.of());
        });
    }

    /** Runs commands in order until one fails, and returns the revision after the last. */
    public long execute(Recipient caller, List<Command> commands) {
        return change(() -> {
            checkOpen(caller.session);
            if (caller.kind != Recipient.Kind.MAILBOX) {
                outbox.mayBeSpent(caller);
            }
            try {
                commands.forEach(command -> notifier.afterStep(apply(caller, command)));
            } catch (RegistryException refusal) {
                if (caller.kind != Recipient.Kind.MAILBOX) {
                    notifier.announce();
                    drop(caller);
                }
                throw refusal;
            }
            return store.journal.revision();
        });
    }

    /** Makes sure that a mailbox learns of its session's end, even if nothing was registered for it. */
    public void listen(Recipient mailbox) {
        read(mailbox.session, () -> mailbox.closed || mailbox.session.recipients.add(mailbox));
    }

    /** Removes the subscriptions and triggers of a recipient whose subscriber has gone. */
    public void cancel(Recipient recipient) {
        change(() -> drop(recipient));
    }

    /** Reads the containers that match and meet all conditions. Many are gathered outside the lock. */
    public Snapshot get(RegistrySession caller, Selector selector, List<KeyValue> conditions) {
        long revision;
        Parcel<Part> many;
        synchronized (lock) {
            checkOpen(caller);
            revision = store.journal.revision();
            List<Container> few = store.getIfFew(selector, conditions);
            if (few != null) {
                return new Snapshot(revision, few);
            }
            many = Excerpt.of(store, selector, conditions);
            store.holdings.hold(many);
            store.holdings.releaseRequest();
        }
        try {
            return new Snapshot(revision, Excerpt.gather(many.walk()));
        } finally {
            store.holdings.release(many);
        }
    }

    /** The same, for a reader who takes the result in parts. */
    public void get(RegistrySession caller, Selector selector, List<KeyValue> conditions, Outlet<Part> reader) {
        answer(
                caller,
                reader,
                () -> PendingMessages.asMessage(store.journal.revision(), Excerpt.of(store, selector, conditions)));
    }

    /** Tells whether reading what a selector finds takes more than a moment. */
    public boolean findsMany(RegistrySession caller, Selector selector) {
        return read(caller, () -> store.getIfFew(selector, List.of()) == null);
    }

    /** Gives a segment's dictionary, or with null the names of the segments. */
    public void index(RegistrySession caller, @Nullable String segment, Outlet<String> reader) {
        answer(caller, reader, () -> {
            Segment one = segment == null ? null : store.existing(segment);
            Timeline.Pin pin = (one == null ? store.timeline : one.timeline).pin();
            return new Parcel<>(
                    Weights.ITEM,
                    List.of(pin),
                    0,
                    () -> one == null
                            ? store.segments.treeAt(pin).walk().map(each -> each.name)
                            : one.dictionary.namesAt(pin));
        });
    }

    /** Gives a dump of this moment. */
    public void dump(RegistrySession caller, Dump dump, Outlet<DumpLine> reader) {
        answer(caller, reader, () -> new Dumper(store, interests, barriers, dump).run());
    }

    private <T> void answer(RegistrySession caller, Outlet<T> reader, Supplier<Parcel<T>> result) {
        change(() -> {
            checkOpen(caller);
            reader.offer(result.get());
            reader.complete();
        });
    }

    /** Brings a member to its barrier. */
    public void arrive(Member member) {
        change(() -> {
            checkOpen(member.session);
            barriers.arrive(member);
        });
    }

    /** Fails a member's barrier for all, unless it has passed. */
    public void expire(Member member) {
        change(() -> barriers.expire(member));
    }

    /** Lets go of a member whose stream has ended. If its barrier is still open, that fails for all. */
    public void leave(Member member) {
        change(() -> barriers.leave(member, "left or was lost"));
    }

    /** Returns the triggers that the command has created. */
    private List<LiveTrigger> apply(Recipient caller, Command command) {
        if (command instanceof Command.Put put) {
            writes.put(caller.session, put.selector(), put.entries());
        } else if (command instanceof Command.Delete delete) {
            writes.delete(delete.selector());
        } else if (command instanceof Command.Increment increment) {
            writes.count(increment.selector(), 1);
        } else if (command instanceof Command.Decrement decrement) {
            writes.count(decrement.selector(), -1);
        } else if (command instanceof Command.Require require) {
            writes.require(require.selector(), require.revision());
        } else {
            notifier.announce();
            return changeInterests(caller, command);
        }
        return List.of();
    }

    private List<LiveTrigger> changeInterests(Recipient caller, Command command) {
        if (command instanceof Command.CleanupProcess cleanup) {
            cleanUp(cleanup.process());
        } else if (command instanceof Command.Subscribe subscribe) {
            return new Registration(store, interests, outbox, listening(caller)).run(subscribe);
        } else if (command instanceof Command.Unsubscribe unsubscribe) {
            interests.leave(caller.subscriptions, unsubscribe.id(), "subscription");
        } else if (command instanceof Command.CancelTrigger cancel) {
            interests.leave(caller.triggers, cancel.id(), "trigger");
        } else {
            outbox.tellProgress(listening(caller));
        }
        return List.of();
    }

    private void cleanUp(ProcessName process) {
        StoredContainer container = writes.containerOf(process);
        sessions.get(process).forEach(session -> session.recipients.forEach(interests::leaveAll));
        store.delete(container);
    }

    private static Recipient listening(Recipient caller) {
        if (caller.closed) {
            throw new RegistryException(Reason.OVERFLOW, "the session's stream of notifications has ended");
        }
        caller.session.recipients.add(caller);
        return caller;
    }

    private void drop(Recipient recipient) {
        recipient.closed = true;
        recipient.session.recipients.remove(recipient);
        interests.leaveAll(recipient);
    }

    private <T> T read(RegistrySession caller, Supplier<T> reading) {
        synchronized (lock) {
            checkOpen(caller);
            return reading.get();
        }
    }

    private void change(Runnable request) {
        change(() -> {
            request.run();
            return 0;
        });
    }

    private <T> T change(Supplier<T> request) {
        Collection<Outlet<?>> touched = List.of();
        try {
            synchronized (lock) {
                try {
                    return request.get();
                } finally {
                    notifier.afterRequest();
                    outbox.send(store.journal.revision(), this::drop);
                    store.holdings.settle(store.journal.held(), outbox);
                    touched = outbox.takeTouched();
                }
            }
        } finally {
            touched.forEach(Outlet::flush);
        }
    }

    private static void checkOpen(RegistrySession session) {
        if (session.closed) {
            throw closed();
        }
    }

    private static RegistryException closed() {
        return new RegistryException(Reason.CLOSED, "this session of the registry is closed");
    }
}
