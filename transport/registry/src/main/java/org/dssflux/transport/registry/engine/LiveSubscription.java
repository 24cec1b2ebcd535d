package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Subscription.Action;
import org.jspecify.annotations.Nullable;

/** A registered subscription. */
final class LiveSubscription extends Interest {
    /** A selector, ready to test events. */
    record Filter(Selector selector, NameTest tokens, NameTest keys) {
        boolean passes(Event event) {
            return selector.segment().equals(event.segment())
                    && (keys.isWildcard() || keys.names().contains(event.entry().key()))
                    && tokens.passes(event.tokenSet());
        }
    }

    final Set<Action> actions;
    final List<Filter> filters;
    final Map<LiveTrigger, LiveTrigger.Link> links = new LinkedHashMap<>();
    final List<SubscriptionIndex.Anchor> anchors = new ArrayList<>();
    long serial;
    boolean active;

    /** Refuses a selector whose modes contradict each other. */
    LiveSubscription(Subscription definition) {
        super(definition.name(), definition.selectors(), 0);
        actions = definition.actions();
        active = !actions.contains(Action.STARTS_AFTER_TRIG);
        filters = selectors.stream()
                .map(selector -> new Filter(selector, NameTest.ofTokens(selector), NameTest.ofKeys(selector)))
                .toList();
    }

    @Override
    Index<Integer, Requestor> sharesOf(Recipient recipient) {
        return recipient.subscriptions;
    }

    /**
     * Returns what to tell of an event, if anything.
     *
     * @param told the forms in which it has been reported so far, so that a thousand watchers share one
     */
    @Nullable
    Change report(Event event, Map<Set<AddressMode>, Change> told) {
        if (active && wants(event.kind())) {
            for (Filter filter : filters) {
                if (filter.passes(event)) {
                    return told.computeIfAbsent(filter.selector().modes(), modes -> {
                        Container where = Store.view(filter.selector(), event.tokens(), List.of(event.entry()));
                        return new Change(event.kind(), event.revision(), where);
                    });
                }
            }
        }
        return null;
    }

    private boolean wants(Change.Kind kind) {
        return switch (kind) {
            case ADDED -> actions.contains(Action.ADD_ENTRY);
            case CHANGED -> actions.contains(Action.VALUE_CHG_TO) || actions.contains(Action.VALUE_CHG_FRM);
            case DELETED -> actions.contains(Action.DEL_ENTRY);
            case EXISTING -> false;
        };
    }

    List<Change> snapshot(Store store) {
        List<Change> snapshot = new ArrayList<>();
        for (Selector selector : selectors) {
            for (Container container : store.get(selector, List.of())) {
                snapshot.add(new Change(Change.Kind.EXISTING, store.journal.revision(), container));
            }
        }
        return snapshot;
    }
}
