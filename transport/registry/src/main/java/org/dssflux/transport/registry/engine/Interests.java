package org.dssflux.transport.registry.engine;

import static org.dssflux.transport.registry.model.Subscription.Action.DELETE_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Subscription.Action.STARTS_AFTER_TRIG;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.jspecify.annotations.Nullable;

/** The subscriptions and triggers, their requestors and the links between them: how they come and go. */
final class Interests {
    final Table<LiveSubscription> subscriptions;
    final Table<LiveTrigger> triggers;
    final SubscriptionIndex subscriptionIndex = new SubscriptionIndex();
    final Index<LiveTrigger.Place, LiveTrigger> triggerIndex = new Index<>();

    private final Store store;
    private final PendingMessages outbox;
    private final Quota subscribers;
    private final Quota waiters;
    private long nextSerial;

    Interests(Store store, PendingMessages outbox, Quota subscribers, Quota waiters) {
        this.subscriptions = new Table<>(store.timeline);
        this.triggers = new Table<>(store.timeline);
        this.store = store;
        this.outbox = outbox;
        this.subscribers = subscribers;
        this.waiters = waiters;
    }

    Quota quotaOf(Recipient recipient) {
        return recipient.kind == Recipient.Kind.WAITER ? waiters : subscribers;
    }

    void add(LiveSubscription subscription) {
        subscription.serial = nextSerial++;
        subscriptions.add(subscription);
        subscriptionIndex.add(subscription);
        hold(subscription);
    }

    void add(LiveTrigger trigger) {
        triggers.add(trigger);
        trigger.counters.forEach(counter -> triggerIndex.add(counter.place(), trigger));
        hold(trigger);
    }

    private void hold(Interest interest) {
        interest.selectors.forEach(store::use);
        store.bytes.add(interest.weight);
    }

    void link(LiveSubscription subscription, LiveTrigger trigger) {
        if (!subscription.links.containsKey(trigger)) {
            LiveTrigger.Link link = new LiveTrigger.Link(subscription);
            trigger.links.add(link);
            subscription.links.put(trigger, link);
            store.bytes.add(Weights.ITEM);
        }
    }

    private void unlink(LiveSubscription subscription, LiveTrigger trigger) {
        LiveTrigger.Link link = subscription.links.remove(trigger);
        if (link != null) {
            trigger.links.remove(link);
            store.bytes.add(-Weights.ITEM);
        }
    }

    @Nullable
    Requestor find(Interest interest, Recipient recipient, int id) {
        if (!interest.requestors.isEmpty()) {
            for (Requestor requestor : interest.sharesOf(recipient).get(id)) {
                if (requestor.interest == interest) {
                    return requestor;
                }
            }
        }
        return null;
    }

    Requestor attach(Interest interest, Recipient recipient, int id) {
        Requestor requestor = new Requestor(recipient, id, interest);
        interest.requestors.add(requestor);
        interest.sharesOf(recipient).add(id, requestor);
        quotaOf(recipient).add(1);
        return requestor;
    }

    /** Takes a caller out of the first subscription or trigger in which it has this id. */
    void leave(Index<Integer, Requestor> shares, int id, String what) {
        Set<Requestor> withId = shares.get(id);
        Requestor first = withId.stream()
                .min((one, other) -> Slots.ORDER.compare(one.interest, other.interest))
                .orElseThrow(() -> new RegistryException(Reason.NOT_FOUND, "the caller has no " + what + " " + id));
        leave(first, false);
    }

    /** Takes a recipient out of everything, leaving behind no segment that only its watches had made. */
    void leaveAll(Recipient recipient) {
        recipient.subscriptions.all().forEach(requestor -> leave(requestor, true));
        recipient.triggers.all().forEach(requestor -> leave(requestor, true));
    }

    private void leave(Requestor requestor, boolean dropEmptySegments) {
        detach(requestor);
        Interest interest = requestor.interest;
        if (!interest.requestors.isEmpty()) {
            return;
        }
        List<LiveTrigger.Link> links = interest instanceof LiveTrigger trigger ? trigger.links.list() : List.of();
        remove(interest, dropEmptySegments);
        for (LiveTrigger.Link link : links) {
            LiveSubscription dependent = link.subscription;
            if (dependent.actions.contains(STARTS_AFTER_TRIG) || dependent.actions.contains(DELETE_AFTER_TRIG)) {
                remove(dependent, dropEmptySegments);
            }
        }
    }

    private void detach(Requestor requestor) {
        Interest interest = requestor.interest;
        interest.requestors.remove(requestor);
        interest.sharesOf(requestor.recipient).remove(requestor.id, requestor);
        if (interest instanceof LiveTrigger trigger && trigger.master.get().orElse(null) == requestor) {
            trigger.master.set(Optional.empty());
        }
        quotaOf(requestor.recipient).add(-1);
        outbox.mayBeSpent(requestor.recipient);
    }

    /** Removes a subscription or trigger with its requestors and links, unless that has happened. */
    void remove(Interest interest, boolean dropEmptySegments) {
        if (interest.removed) {
            return;
        }
        interest.removed = true;
        interest.requestors.list().forEach(this::detach);
        if (interest instanceof LiveSubscription subscription) {
            subscriptions.remove(subscription);
            subscriptionIndex.remove(subscription);
            List.copyOf(subscription.links.keySet()).forEach(trigger -> unlink(subscription, trigger));
        } else if (interest instanceof LiveTrigger trigger) {
            triggers.remove(trigger);
            trigger.counters.forEach(counter -> triggerIndex.remove(counter.place(), trigger));
            trigger.links.list().forEach(link -> unlink(link.subscription, trigger));
        }
        interest.selectors.forEach(selector -> store.stopUsing(selector, dropEmptySegments));
        store.bytes.add(-interest.weight);
    }
}
