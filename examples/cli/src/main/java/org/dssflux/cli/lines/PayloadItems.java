package org.dssflux.cli.lines;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssType;
import org.dssflux.codec.buffer.Item;
import org.jspecify.annotations.Nullable;

/** A payload being read as straight-line code, which keeps each item that it takes. */
final class PayloadItems {
    private final DssReader payload;
    private final List<Item<?>> taken = new ArrayList<>();

    private PayloadItems(DssReader payload) {
        this.payload = payload;
    }

    static PayloadLayout layout(Consumer<PayloadItems> read) {
        return payload -> {
            PayloadItems items = new PayloadItems(payload);
            read.accept(items);
            return items.taken;
        };
    }

    /** Takes an item of one value, on which the rest depends. */
    <T extends @Nullable Object> T value(DssType<T> type) {
        T value = payload.read(type);
        List<T> values = new ArrayList<>();
        values.add(value);
        taken.add(new Item<>(type, values));
        return value;
    }

    /** Takes one item for each type. */
    PayloadItems take(DssType<?>... types) {
        taken.addAll(PayloadLayout.of(types).read(payload));
        return this;
    }

    PayloadItems times(long count, DssType<?> type) {
        for (long i = 0; i < count; i++) {
            take(type);
        }
        return this;
    }

    /** Takes whole groups of these types until the payload ends. */
    void toEnd(DssType<?>... group) {
        while (more()) {
            take(group);
        }
    }

    boolean more() {
        return payload.hasRemaining();
    }

    /** Returns a reader of what is left, to look ahead with. */
    DssReader ahead() {
        return payload.remaining().reader();
    }
}
