package org.dssflux.cli.lines;

import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.Item;
import org.jspecify.annotations.Nullable;

/** The types of the items in one kind of plain payload, which may depend on the values read so far. */
@FunctionalInterface
interface PayloadLayout {
    /** Reads the items of a payload that is not empty. Bad bytes throw; so does leaving some unread. */
    List<Item<?>> read(DssReader payload);

    /** Returns the layout in which these types repeat until the payload ends. */
    static PayloadLayout repeating(List<? extends DssType<?>> types) {
        var codec = Item.codec(types);
        return payload -> payload.read(codec);
    }

    /** Returns the layout of one item for each of these types. */
    static PayloadLayout of(DssType<?>... types) {
        return payload -> {
            List<Item<?>> items = new ArrayList<>();
            for (DssType<?> type : types) {
                items.add(read(payload, type));
            }
            return items;
        };
    }

    /** Reads one item. */
    static <T extends @Nullable Object> Item<T> read(DssReader payload, DssType<T> type) {
        return new Item<>(type, payload.read(type.list()));
    }
}
