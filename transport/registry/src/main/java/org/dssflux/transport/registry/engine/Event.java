package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Set;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Entry;

/** One change to one entry. It refers to nothing mutable, so that the history keeps no deleted data alive. */
record Event(
        Change.Kind kind,
        long revision,
        String segment,
        List<String> tokens,
        Set<String> tokenSet,
        String identity,
        Entry entry,
        long weight) {}
