package org.dssflux.transport.registry.engine;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.dssflux.codec.value.Text;
import org.jspecify.annotations.Nullable;

/** Small jobs on segment names, tokens and keys. */
final class Names {
    private static final int LONGEST_QUOTE = 100;

    private Names() {}

    static Set<String> set(List<String> names) {
        return switch (names.size()) {
            case 0 -> Set.of();
            case 1 -> Set.of(names.get(0));
            default -> Set.copyOf(names);
        };
    }

    /** Returns a string that only equal sets share; no name holds the separator. */
    static String identity(Set<String> tokens) {
        return tokens.size() == 1 ? tokens.iterator().next() : String.join("\0", new TreeSet<>(tokens));
    }

    /** Returns the length in UTF-8. */
    static long size(@Nullable String name) {
        if (name == null) {
            return 0;
        }
        for (int i = 0; i < name.length(); i++) {
            if (name.charAt(i) >= 0x80) {
                return Text.toBytes(name).length;
            }
        }
        return name.length();
    }

    static long size(List<String> names) {
        long size = 0;
        for (String name : names) {
            size += size(name);
        }
        return size;
    }

    /** Returns a name as an error message shows it. */
    static String quote(String name) {
        String start = Text.truncate(name, LONGEST_QUOTE);
        return '"' + Text.printable(start) + (start.length() < name.length() ? "...\"" : "\"");
    }
}
