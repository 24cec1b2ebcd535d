package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Set;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Entry;

/** One change to one entry. It refers to nothing mutable, so that the history keeps no deleted data alive. */
final class Event extends Held {
    final Change.Kind kind;
    final long revision;
    /** The revision before the command that caused it. */
    final long step;

    final String segment;
    final List<String> tokens;
    final Set<String> tokenSet;
    final String identity;
    final Entry entry;

    Event(Change.Kind kind, long revision, long step, StoredEntry stored) {
        super(stored.weight() + Weights.ofNames(stored.container.tokens));
        this.kind = kind;
        this.revision = revision;
        this.step = step;
        this.segment = stored.container.segment.name;
        this.tokens = stored.container.tokens;
        this.tokenSet = stored.container.tokenSet;
        this.identity = stored.container.identity;
        this.entry = stored.entry;
    }

    /** Returns what it adds to a subscriber's backlog, where tokens count by their text alone. */
    long backlog() {
        return weight - Weights.ITEM * tokens.size();
    }
}
