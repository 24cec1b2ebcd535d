package org.dssflux.cli.lines;

import java.util.List;
import org.dssflux.cli.json.Json;
import org.dssflux.codec.buffer.DssBuffer;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Item;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.buffer.Reals;
import org.dssflux.codec.value.Bytes;
import org.jspecify.annotations.Nullable;

/** Packs items, and compares them with bytes. */
final class Payloads {
    private Payloads() {}

    static Bytes pack(List<Item<?>> items, Mode mode, Reals reals) {
        DssWriter writer = new DssWriter(mode, reals);
        items.forEach(item -> write(writer, item));
        return writer.unload().bytes();
    }

    private static <T extends @Nullable Object> void write(DssWriter writer, Item<T> item) {
        writer.write(item.type().list(), item.values());
    }

    /** Fails if an object has {@code items} that say something else than the bytes in its field {@code hexField}. */
    static void checkItems(Json object, String hexField, DssBuffer buffer, Reals reals) {
        Json json = object.find("items");
        if (json == null) {
            return;
        }
        List<Item<?>> items = Types.ITEM.list().read(json);
        if (!json.checked(() -> agree(items, buffer, reals))) {
            throw json.mistake("these differ from \"" + hexField + "\"; remove the one that is out of date");
        }
    }

    static boolean agree(List<Item<?>> items, DssBuffer buffer, Reals reals) {
        Mode mode = buffer.mode();
        if (pack(items, mode, reals).equals(buffer.bytes())) {
            return true;
        }
        try {
            // Another writer's bytes, such as a narrower SIZE, can stand for the same values.
            DssReader reader = buffer.reader();
            List<Item<?>> found = items.stream()
                    .<Item<?>>map(item -> PayloadLayout.read(reader, item.type()))
                    .toList();
            return !reader.hasRemaining() && pack(found, mode, Reals.EXACT).equals(pack(items, mode, Reals.EXACT));
        } catch (DssFormatException e) {
            return false;
        }
    }
}
