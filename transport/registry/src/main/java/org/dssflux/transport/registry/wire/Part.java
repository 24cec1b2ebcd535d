package org.dssflux.transport.registry.wire;

import static org.dssflux.codec.buffer.DssTypes.BOOL;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.NULLABLE_STRING;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.VALUE;
import static org.dssflux.codec.buffer.DssTypes.enumeration;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;

import java.util.List;
import java.util.Set;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.Selector;
import org.jspecify.annotations.Nullable;

/**
 * A piece of a notification or snapshot. They travel in pieces so that no frame limit caps their size. Each piece
 * encloses those of the level below that came since the last of its own kind.
 */
public sealed interface Part {
    /** An entry. */
    record OfEntry(Entry entry) implements Part {}

    /** The end of a change. */
    record OfChange(
            Change.Kind kind, long revision, @Nullable String segment, List<String> tokens, Set<AddressMode> modes)
            implements Part {
        /** Returns the end of a change to a container, as the selector that found it shows it. */
        public static OfChange of(Change.Kind kind, long revision, Selector selector, List<String> tokens) {
            return selector.modes().contains(AddressMode.STRIPPED)
                    ? new OfChange(kind, revision, null, List.of(), selector.modes())
                    : new OfChange(kind, revision, selector.segment(), tokens, selector.modes());
        }

        /** Returns the change that this ends. */
        public Change with(List<Entry> entries) {
            return new Change(kind, revision, new Container(segment, tokens, entries, modes));
        }
    }

    /** The end of a block. */
    record OfBlock(@Nullable Integer id, @Nullable String name) implements Part {}

    /** The end of a notification. */
    record OfMessage(
            Notification.Kind kind,
            long revision,
            @Nullable Integer id,
            @Nullable String name) implements Part {}

    /** Returns the wire form. */
    static DssType<Part> type() {
        MessageCodec<Entry> entry = MessageCodec.of(
                Entry::new,
                item(VALUE, Entry::keyValue),
                item(INT64, Entry::revision),
                item(BOOL, Entry::ephemeral),
                item(BOOL, Entry::hidden));
        MessageCodec<OfChange> change = MessageCodec.of(
                OfChange::new,
                item(enumeration(Change.Kind.class), OfChange::kind),
                item(INT64, OfChange::revision),
                item(NULLABLE_STRING, OfChange::segment),
                items(STRING, OfChange::tokens),
                item(Fields.MODES, OfChange::modes));
        MessageCodec<OfBlock> block = MessageCodec.of(
                OfBlock::new, item(Fields.nullable(INT32), OfBlock::id), item(NULLABLE_STRING, OfBlock::name));
        MessageCodec<OfMessage> message = MessageCodec.of(
                OfMessage::new,
                item(enumeration(Notification.Kind.class), OfMessage::kind),
                item(INT64, OfMessage::revision),
                item(Fields.nullable(INT32), OfMessage::id),
                item(NULLABLE_STRING, OfMessage::name));
        return Choice.among(
                241,
                "registry_part",
                List.of(
                        new Choice<>(OfEntry.class, entry.map(OfEntry::new, OfEntry::entry)),
                        new Choice<>(OfChange.class, change),
                        new Choice<>(OfBlock.class, block),
                        new Choice<>(OfMessage.class, message)));
    }
}
