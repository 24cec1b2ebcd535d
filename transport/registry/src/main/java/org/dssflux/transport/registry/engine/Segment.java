package org.dssflux.transport.registry.engine;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A segment's containers, indexed by each token and by the whole set of tokens. */
final class Segment extends Slots.Item {
    final String name;
    final Timeline timeline;
    final Dictionary dictionary;
    final Slots<StoredContainer> containers;
    private final Map<String, SlotTree.Node> byToken = new HashMap<>();
    private final Map<String, SlotTree.Node> byIdentity = new HashMap<>();

    /** The figure of the size report. */
    long size;

    /** How often subscriptions and triggers name it, which keeps it alive when empty. */
    int uses;

    Segment(String name, Timeline whole) {
        this.name = name;
        this.timeline = new Timeline(whole);
        this.dictionary = new Dictionary(timeline);
        this.containers = new Slots<>(timeline);
    }

    @Override
    long weight() {
        return Weights.ofSegment(name) + dictionary.weight();
    }

    StoredContainer create(List<String> tokens) {
        StoredContainer container = new StoredContainer(
                this, tokens, tokens.stream().mapToLong(dictionary::retain).toArray());
        containers.add(container);
        file(byIdentity, container.identity, container);
        container.tokenSet.forEach(token -> file(byToken, token, container));
        return container;
    }

    void remove(StoredContainer container) {
        containers.remove(container);
        unfile(byIdentity, container.identity, container);
        container.tokenSet.forEach(token -> unfile(byToken, token, container));
        container.tokens.forEach(dictionary::release);
    }

    private void file(Map<String, SlotTree.Node> index, String key, StoredContainer container) {
        index.compute(key, (same, root) -> tree(root).with(container, timeline));
    }

    private void unfile(Map<String, SlotTree.Node> index, String key, StoredContainer container) {
        index.computeIfPresent(
                key, (same, root) -> root == container ? null : tree(root).without(container, timeline));
    }

    private static SlotTree<StoredContainer> tree(SlotTree.@Nullable Node root) {
        return new SlotTree<>(root == null ? SlotTree.NONE : root);
    }

    /** Returns the containers that pass, in slot order. */
    List<StoredContainer> find(NameTest tokens) {
        List<StoredContainer> found = new ArrayList<>();
        for (Iterator<StoredContainer> all = inSlotOrder(candidates(tokens)); all.hasNext(); ) {
            StoredContainer candidate = all.next();
            if (tokens.passes(candidate.tokenSet)) {
                found.add(candidate);
            }
        }
        return found;
    }

    /** Returns the containers with this set of tokens, in slot order. Only a negated put makes a second one. */
    List<StoredContainer> withIdentity(String identity) {
        return tree(byIdentity.get(identity)).list();
    }

    /** Returns trees that together have every container that passes. */
    List<SlotTree<StoredContainer>> candidates(NameTest tokens) {
        if (!tokens.isIndexed()) {
            return List.of(containers.tree());
        }
        return switch (tokens.rule()) {
            case XAND -> List.of(tree(byIdentity.get(Names.identity(tokens.names()))));
            case AND -> List.of(withRarest(tokens.names()));
            case OR, XOR ->
                tokens.names().stream().map(token -> tree(byToken.get(token))).toList();
        };
    }

    static Iterator<StoredContainer> inSlotOrder(List<SlotTree<StoredContainer>> candidates) {
        return SortedMerge.of(candidates, container -> container.slot);
    }

    private SlotTree<StoredContainer> withRarest(Set<String> tokens) {
        SlotTree<StoredContainer> fewest = null;
        for (String token : tokens) {
            SlotTree<StoredContainer> holders = tree(byToken.get(token));
            if (fewest == null || holders.size() < fewest.size()) {
                fewest = holders;
            }
        }
        return fewest == null ? tree(null) : fewest;
    }
}
