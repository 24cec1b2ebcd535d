package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.Notification.Block;
import org.dssflux.transport.registry.model.Notification.Kind;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.jspecify.annotations.Nullable;

/** Gathers the messages of one request, which leave when it has finished, oldest first. */
final class Outbox {
    private record Draft(Recipient to, LongFunction<Notification> atRevision) {}

    private record DraftBlock(int id, @Nullable String name, List<Change> changes) {}

    private final List<Draft> drafts = new ArrayList<>();
    private final List<Draft> progress = new ArrayList<>();
    private Set<Recipient> shrunk = new LinkedHashSet<>();
    private Map<Recipient, Map<Integer, DraftBlock>> blocks = new HashMap<>();
    private Set<Outlet<?>> touched = new LinkedHashSet<>();

    void tell(Requestor requestor, List<Change> changes) {
        blocks.computeIfAbsent(requestor.recipient, this::startMessage)
                .computeIfAbsent(requestor.id, id -> new DraftBlock(id, requestor.interest.name, new ArrayList<>()))
                .changes()
                .addAll(changes);
    }

    private Map<Integer, DraftBlock> startMessage(Recipient to) {
        Map<Integer, DraftBlock> byId = new LinkedHashMap<>();
        drafts.add(new Draft(to, revision -> {
            List<Block> all = byId.values().stream()
                    .map(block -> new Block(block.id(), block.name(), block.changes()))
                    .toList();
            return new Notification(Kind.SUBSCRIPTION, revision, null, null, all);
        }));
        return byId;
    }

    void tellMaster(Requestor master, List<Block> routed) {
        drafts.add(new Draft(
                master.recipient,
                revision -> new Notification(Kind.TRIGGER, revision, master.id, master.interest.name, routed)));
    }

    void tellProgress(Recipient to) {
        progress.add(new Draft(to, revision -> new Notification(Kind.PROGRESS, revision, null, null, List.of())));
    }

    void mayBeSpent(Recipient recipient) {
        shrunk.add(recipient);
    }

    /** Returns the outlet, which will be flushed after the request. */
    <T> Outlet<T> touch(Outlet<T> outlet) {
        touched.add(outlet);
        return outlet;
    }

    /** Queues the messages, and ends the streams that have overflowed or have nothing left to wait for. */
    void send(long revision, Consumer<Recipient> close) {
        if (drafts.isEmpty() && progress.isEmpty() && shrunk.isEmpty()) {
            return;
        }
        drafts.addAll(progress);
        for (Draft draft : drafts) {
            Recipient to = draft.to();
            Notification message = draft.atRevision().apply(revision);
            if (!to.closed && !touch(to.outlet).offer(new Outlet.Item<>(message, Weights.of(message)))) {
                to.outlet.fail(new RegistryException(
                        Reason.OVERFLOW,
                        "the subscriber fell too far behind and was unsubscribed at revision " + revision));
                close.accept(to);
            }
        }
        for (Recipient recipient : List.copyOf(shrunk)) {
            if (!recipient.closed && recipient.isSpent()) {
                touch(recipient.outlet).complete();
                close.accept(recipient);
            }
        }
        drafts.clear();
        progress.clear();
        shrunk = new LinkedHashSet<>();
        blocks = new HashMap<>();
    }

    Collection<Outlet<?>> takeTouched() {
        if (touched.isEmpty()) {
            return List.of();
        }
        Set<Outlet<?>> taken = touched;
        touched = new LinkedHashSet<>();
        return taken;
    }
}
