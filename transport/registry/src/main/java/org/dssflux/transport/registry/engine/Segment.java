package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** A segment's containers, indexed by each token and by the whole set of tokens. */
final class Segment extends Slots.Item {
    final String name;
    final Dictionary dictionary = new Dictionary();
    final Slots<StoredContainer> containers = new Slots<>();
    private final Index<String, StoredContainer> byToken = new Index<>();
    private final Index<String, StoredContainer> byIdentity = new Index<>();

    /** The figure of the size report. */
    long size;

    /** How often subscriptions and triggers name it, which keeps it alive when empty. */
    int pins;

    Segment(String name) {
        this.name = name;
        this.size = Names.size(name);
    }

    StoredContainer create(List<String> tokens) {
        StoredContainer container = new StoredContainer(this, tokens);
        containers.add(container);
        byIdentity.add(container.identity, container);
        for (String token : tokens) {
            dictionary.retain(token);
            byToken.add(token, container);
        }
        size += Names.size(tokens);
        return container;
    }

    void remove(StoredContainer container) {
        containers.remove(container);
        byIdentity.remove(container.identity, container);
        for (String token : container.tokens) {
            dictionary.release(token);
            byToken.remove(token, container);
        }
        size -= Names.size(container.tokens);
    }

    /** Returns the containers that pass, in slot order. */
    List<StoredContainer> find(NameTest tokens) {
        List<StoredContainer> found = new ArrayList<>();
        for (StoredContainer candidate : candidates(tokens)) {
            if (tokens.passes(candidate.tokenSet)) {
                found.add(candidate);
            }
        }
        found.sort(Slots.ORDER);
        return found;
    }

    /** Returns the containers with this set of tokens, in slot order. Only a negated put makes a second one. */
    List<StoredContainer> withIdentity(String identity) {
        return byIdentity.get(identity).stream().sorted(Slots.ORDER).toList();
    }

    private Collection<StoredContainer> candidates(NameTest tokens) {
        if (!tokens.isIndexed()) {
            return containers.list();
        }
        return switch (tokens.rule()) {
            case XAND -> byIdentity.get(Names.identity(tokens.names()));
            case AND -> withRarest(tokens.names());
            case OR, XOR -> withAny(tokens.names());
        };
    }

    private Set<StoredContainer> withRarest(Set<String> tokens) {
        Set<StoredContainer> fewest = null;
        for (String token : tokens) {
            Set<StoredContainer> holders = byToken.get(token);
            if (fewest == null || holders.size() < fewest.size()) {
                fewest = holders;
            }
        }
        return fewest == null ? Set.of() : fewest;
    }

    private Set<StoredContainer> withAny(Set<String> tokens) {
        Set<StoredContainer> holders = new HashSet<>();
        tokens.forEach(token -> holders.addAll(byToken.get(token)));
        return holders;
    }
}
