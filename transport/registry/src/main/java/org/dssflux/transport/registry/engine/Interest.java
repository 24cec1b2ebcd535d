package org.dssflux.transport.registry.engine;

import java.util.List;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;

/** What subscriptions and triggers have in common: a name to share them by, and those who do. */
abstract sealed class Interest extends Slots.Item permits LiveSubscription, LiveTrigger {
    final @Nullable String name;
    /** The segments and names that it keeps alive. */
    final List<Selector> selectors;

    final long weight;
    final Slots<Requestor> requestors;
    boolean removed;

    Interest(@Nullable String name, List<Selector> selectors, long otherWeight, Timeline timeline) {
        this.requestors = new Slots<>(timeline);
        this.name = name;
        this.selectors = selectors;
        this.weight = 4 * Weights.ITEM
                + Names.size(name)
                + selectors.stream().mapToLong(Weights::of).sum()
                + otherWeight;
    }

    @Override
    long weight() {
        return weight;
    }

    /** Returns where a recipient lists its shares in this kind of interest. */
    abstract Index<Integer, Requestor> sharesOf(Recipient recipient);
}
