package org.dssflux.transport.registry.model;

import java.util.List;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Refuses in every registry what could not travel to a remote one. */
final class Checks {
    private Checks() {}

    static void text(@Nullable String text) {
        for (int i = 0; text != null && i < text.length(); i++) {
            if (text.charAt(i) == 0 || Character.isSurrogate(text.charAt(i))) {
                Text.toBytes(text);
                return;
            }
        }
    }

    static List<String> names(List<String> names) {
        List<String> copy = List.copyOf(names);
        copy.forEach(Checks::text);
        return copy;
    }

    static List<KeyValue> entries(List<KeyValue> entries) {
        List<KeyValue> copy = List.copyOf(entries);
        for (KeyValue entry : copy) {
            if (entry.key() == null) {
                throw new IllegalArgumentException("a registry entry needs a key, but a " + entry.type() + " has none");
            }
            text(entry.key());
            if (entry.value() instanceof String string) {
                text(string);
            } else if (entry.value() instanceof EnvVar variable) {
                text(variable.name());
                text(variable.value());
            }
        }
        return copy;
    }

    static void atLeast(String what, long value, long least) {
        if (value < least) {
            throw new IllegalArgumentException(what + " must be at least " + least + ", but is " + value);
        }
    }
}
