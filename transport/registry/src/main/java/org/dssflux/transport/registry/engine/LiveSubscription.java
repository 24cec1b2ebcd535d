package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Subscription.Action;
import org.dssflux.transport.registry.wire.Part;

/** A registered subscription. */
final class LiveSubscription extends Interest {
    final Set<Action> actions;
    final Sieve sieve;
    final Map<LiveTrigger, LiveTrigger.Link> links = new LinkedHashMap<>();
    final List<SubscriptionIndex.Anchor> anchors = new ArrayList<>();
    final Versioned<Boolean> active;
    long serial;

    /** Refuses a selector whose modes contradict each other. */
    LiveSubscription(Subscription definition, Timeline timeline) {
        super(definition.name(), definition.selectors(), 0, timeline);
        actions = definition.actions();
        active = new Versioned<>(timeline, !actions.contains(Action.STARTS_AFTER_TRIG));
        sieve = new Sieve(actions, selectors);
    }

    @Override
    Index<Integer, Requestor> sharesOf(Recipient recipient) {
        return recipient.subscriptions;
    }

    Parcel<Part> snapshot(Store store) {
        return Parcel.concat(selectors.stream()
                .map(selector -> Excerpt.of(store, selector, List.of()))
                .toList());
    }
}
