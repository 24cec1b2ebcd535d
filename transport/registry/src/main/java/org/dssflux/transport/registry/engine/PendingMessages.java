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
import java.util.function.Supplier;
import org.dssflux.transport.registry.model.Notification.Kind;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.wire.Part;
import org.jspecify.annotations.Nullable;

/** Gathers the messages of one request, which leave when it has finished, oldest first. */
final class PendingMessages {
    record DraftBlock(@Nullable Integer id, @Nullable String name, List<Parcel<Part>> changes) {}

    /** Recipients whose messages are equal share one parcel. */
    private record Message(
            Kind kind, @Nullable Integer id, @Nullable String name, List<DraftBlock> blocks) {
        Parcel<Part> pack(long revision) {
            List<Parcel<Part>> contents = new ArrayList<>(1);
            long weight = Weights.ITEM + Names.size(name);
            for (DraftBlock block : blocks) {
                contents.addAll(block.changes());
                weight += Weights.ITEM + Names.size(block.name());
            }
            return new Parcel<>(
                    weight,
                    contents,
                    Weights.ITEM + Parcel.backlogOf(contents),
                    () -> Walk.over(blocks)
                            .flatMap(block -> Parcel.walk(block.changes())
                                    .then(() -> Walk.just(new Part.OfBlock(block.id(), block.name()))))
                            .then(() -> Walk.just(new Part.OfMessage(kind, revision, id, name))));
        }
    }

    private record Draft(Recipient to, Supplier<Message> message) {}

    private final List<Draft> drafts = new ArrayList<>();
    private final List<Draft> progress = new ArrayList<>();
    private Set<Recipient> shrunk = new LinkedHashSet<>();
    private Map<Recipient, Map<Integer, DraftBlock>> blocks = new HashMap<>();
    private Set<Outlet<?>> touched = new LinkedHashSet<>();

    /** Returns the result of a get, which travels as a message of one block. */
    static Parcel<Part> asMessage(long revision, Parcel<Part> changes) {
        List<DraftBlock> one = List.of(new DraftBlock(null, null, List.of(changes)));
        return new Message(Kind.SUBSCRIPTION, null, null, one).pack(revision);
    }

    void tell(Requestor requestor, Parcel<Part> changes) {
        blocks.computeIfAbsent(requestor.recipient, this::startMessage)
                .computeIfAbsent(requestor.id, id -> new DraftBlock(id, requestor.interest.name, new ArrayList<>(1)))
                .changes()
                .add(changes);
    }

    private Map<Integer, DraftBlock> startMessage(Recipient to) {
        Map<Integer, DraftBlock> byId = new LinkedHashMap<>();
        drafts.add(new Draft(to, () -> new Message(Kind.SUBSCRIPTION, null, null, List.copyOf(byId.values()))));
        return byId;
    }

    void tellMaster(Requestor master, List<DraftBlock> routed) {
        drafts.add(
                new Draft(master.recipient, () -> new Message(Kind.TRIGGER, master.id, master.interest.name, routed)));
    }

    void tellProgress(Recipient to) {
        progress.add(new Draft(to, () -> new Message(Kind.PROGRESS, null, null, List.of())));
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
        Map<Message, Parcel<Part>> packed = new HashMap<>();
        for (Draft draft : drafts) {
            Recipient to = draft.to();
            Parcel<Part> message = packed.computeIfAbsent(draft.message().get(), first -> first.pack(revision));
            if (!to.closed && !touch(to.outlet).offer(message)) {
                to.outlet.fail(new RegistryException(
                        Reason.OVERFLOW,
                        "the subscriber fell too far behind and was unsubscribed at revision " + revision
                                + "; read faster, or raise maxQueuedBytes (dss serve --max-queue-bytes)"));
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
