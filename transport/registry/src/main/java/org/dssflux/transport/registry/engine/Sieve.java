package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription.Action;
import org.dssflux.transport.registry.wire.Part;
import org.jspecify.annotations.Nullable;

/** Which events a subscription reports, and in what form. Subscriptions with equal sieves share their reports. */
final class Sieve extends Held {
    /** What a name takes in a filter besides its text. */
    private static final long NAME = 56;

    /** What a report takes for each run that it reads. */
    private static final long RUN = 64;

    /** A selector, ready to test events. */
    record Filter(Selector selector, NameTest tokens, NameTest keys) {
        boolean passes(Event event) {
            return selector.segment().equals(event.segment)
                    && (keys.isWildcard() || keys.names().contains(event.entry.key()))
                    && tokens.passes(event.tokenSet);
        }
    }

    final List<Filter> filters;
    private final Set<Action> actions;
    private final int hash;

    /** Refuses a selector whose modes contradict each other. */
    Sieve(Set<Action> actions, List<Selector> selectors) {
        super(selectors.stream().mapToLong(Sieve::weight).sum());
        this.actions = actions;
        this.filters = selectors.stream()
                .map(selector -> new Filter(selector, NameTest.ofTokens(selector), NameTest.ofKeys(selector)))
                .toList();
        this.hash = 31 * actions.hashCode() + selectors.hashCode();
    }

    private static long weight(Selector selector) {
        return Weights.ITEM
                + NAME * (selector.tokens().size() + selector.keys().size())
                + Names.size(selector.segment())
                + Names.size(selector.tokens())
                + Names.size(selector.keys());
    }

    /** Returns the selector that reports an event, if any does. */
    @Nullable
    Selector reporter(Event event) {
        if (wants(event.kind)) {
            for (Filter filter : filters) {
                if (filter.passes(event)) {
                    return filter.selector();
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

    /** Returns the changes to tell of some events of these runs. They are sifted as they are read. */
    Parcel<Part> report(List<EventRun> runs, long backlog, Supplier<Walk<Event>> events) {
        List<Held> contents = new ArrayList<>(runs.size() + 1);
        contents.addAll(runs);
        contents.add(this);
        return new Parcel<>(
                Weights.ITEM + RUN * runs.size(),
                contents,
                backlog,
                () -> events.get().flatMap(this::parts));
    }

    private Walk<Part> parts(Event event) {
        Selector selector = reporter(event);
        return selector == null
                ? Walk.empty()
                : Walk.over(List.of(
                        new Part.OfEntry(event.entry),
                        Part.OfChange.of(event.kind, event.revision, selector, event.tokens)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Sieve sieve && actions.equals(sieve.actions) && filters.equals(sieve.filters);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
