package org.dssflux.codec.buffer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import org.dssflux.codec.bridge.Overhead;
import org.dssflux.codec.buffer.DssFormatException.Reason;
import org.jspecify.annotations.Nullable;

/**
 * One pack call: a type and any number of values. A list of items is the dynamic form of a message, for
 * tools that learn the types at run time.
 *
 * @param type the values' type
 * @param values the values
 * @param <T> their Java type
 */
public record Item<T extends @Nullable Object>(DssType<T> type, List<T> values) {
    /** Copies the list, which may hold null strings. */
    public Item {
        values = Collections.unmodifiableList(new ArrayList<>(values));
    }

    /** Returns a codec for a whole payload in described mode, where each item names its type. It writes in either mode. */
    public static DssCodec<List<Item<?>>> codec(TypeRegistry types) {
        return payload((in, index) -> {
            int id = new DssReader(in).peek().orElseThrow().typeId();
            return types.byId(id)
                    .orElseThrow(() -> in.fault(Reason.MISMATCH, 0, "an item of a registered type", "type " + id));
        });
    }

    /** Returns a codec for a whole payload whose items have these types, repeating until it ends. */
    public static DssCodec<List<Item<?>>> codec(List<? extends DssType<?>> types) {
        List<DssType<?>> cycle = List.copyOf(types);
        if (cycle.isEmpty()) {
            throw new IllegalArgumentException("the list of types must not be empty");
        }
        return payload((in, index) -> cycle.get(index % cycle.size()));
    }

    private static DssCodec<List<Item<?>>> payload(BiFunction<Input, Integer, DssType<?>> typeAt) {
        return new Groups.Composed<>(
                "*", Layout.ASK_READER, true, (out, items) -> items.forEach(item -> item.write(out)), in -> {
                    List<Item<?>> items = new ArrayList<>();
                    while (in.hasWholePayload() && in.position < in.end) {
                        in.charge(2 * Overhead.SLOT + Overhead.OBJECT + Overhead.LIST);
                        items.add(read(in, typeAt.apply(in, items.size()), items.size() + 1));
                    }
                    return List.copyOf(items);
                });
    }

    private static <T extends @Nullable Object> Item<T> read(Input in, DssType<T> type, int number) {
        try {
            return new Item<>(type, type.list().read(in));
        } catch (DssFormatException fault) {
            throw fault.within("item " + number + " (" + type.name() + ")");
        }
    }

    private void write(Output out) {
        type.list().write(out, values);
    }

    /** Returns each value in DSS's print form. */
    public List<String> print(String prefix) {
        return values.stream().map(value -> type.print(prefix, value)).toList();
    }
}
