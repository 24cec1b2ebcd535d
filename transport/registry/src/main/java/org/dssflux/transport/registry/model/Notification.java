package org.dssflux.transport.registry.model;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A message to a subscriber. One request causes at most one SUBSCRIPTION message on each stream.
 *
 * @param kind what caused it
 * @param revision the registry's revision when that request had finished
 * @param id for a TRIGGER message, the id that the master gave the trigger
 * @param name for a TRIGGER message, the trigger's name if it has one
 * @param blocks the data
 */
public record Notification(
        Kind kind,
        long revision,
        @Nullable Integer id,
        @Nullable String name,
        List<Block> blocks) {
    /** What caused a message. */
    public enum Kind {
        /** Changes or snapshots, in one block for each subscription id. */
        SUBSCRIPTION,
        /** A trigger fired, and this stream is its master. */
        TRIGGER,
        /** {@link Command#progress()} asked for it. It has no blocks. */
        PROGRESS
    }

    /**
     * The data of one subscription, or a trigger's counters.
     *
     * @param id the id that the subscriber gave it; null in a TRIGGER message
     * @param name the subscription's name, if it has one
     * @param changes in the order they came about; an empty snapshot has none
     */
    public record Block(@Nullable Integer id, @Nullable String name, List<Change> changes) {
        /** Copies the list. */
        public Block {
            changes = List.copyOf(changes);
        }
    }

    /** Copies the list. */
    public Notification {
        blocks = List.copyOf(blocks);
    }

    /** Returns the changes of all blocks, one for each entry. */
    public List<Change> changes() {
        List<Change> all = new ArrayList<>();
        for (Block block : blocks) {
            for (Change change : block.changes()) {
                Container whole = change.container();
                for (Entry entry : whole.entries()) {
                    Container part = new Container(whole.segment(), whole.tokens(), List.of(entry), whole.modes());
                    all.add(new Change(change.kind(), change.revision(), part));
                }
            }
        }
        return all;
    }
}
