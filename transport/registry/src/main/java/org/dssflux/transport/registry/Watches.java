package org.dssflux.transport.registry;

import static org.dssflux.transport.registry.model.Subscription.Action.ADD_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.DEL_ENTRY;
import static org.dssflux.transport.registry.model.Subscription.Action.PRE_EXISTING;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_FRM;
import static org.dssflux.transport.registry.model.Subscription.Action.VALUE_CHG_TO;

import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;

/** The commands that start a watch. */
final class Watches {
    private Watches() {}

    static Command fromSnapshot(Selector selector) {
        return Command.subscribe(
                Subscription.of(selector).withActions(PRE_EXISTING, ADD_ENTRY, VALUE_CHG_TO, VALUE_CHG_FRM, DEL_ENTRY));
    }

    static Command after(Selector selector, long revision) {
        return Command.subscribe(Subscription.of(selector).withAfter(revision));
    }
}
