package org.dssflux.codec.form;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Bounds the time that a hash table can take for keys which were chosen to share a hash code. */
final class Collisions {
    /** So few keys cost little even if they all collide. */
    private static final int FEW_KEYS = 256;

    /** Ordinary keys collide too: the points of a square of a million share each hash code among 32. */
    private static final int PAIRS_FOR_EACH_KEY = 128;

    private final Map<Integer, Integer> keysByHash = new HashMap<>();
    private long pairsLeft;
    private @Nullable Class<?> firstClass;

    private Collisions(int keys) {
        pairsLeft = (long) PAIRS_FOR_EACH_KEY * keys;
    }

    static @Nullable Collisions among(int keys) {
        return keys <= FEW_KEYS ? null : new Collisions(keys);
    }

    void count(@Nullable Object key) {
        if (key == null) {
            return;
        }
        if (firstClass == null) {
            firstClass = key.getClass();
        }
        // The JDK's tables keep colliding keys in a tree, if they are comparable and all of one class.
        boolean isSorted = key.getClass() == firstClass
                && (key instanceof String || key instanceof Long || key instanceof Integer || key instanceof UUID);
        if (!isSorted) {
            pairsLeft -= keysByHash.merge(key.hashCode(), 1, Integer::sum) - 1;
        }
        if (pairsLeft < 0) {
            throw BadValue.limit(
                    "keys with different hash codes", "too many that share one; give their class a better hashCode");
        }
    }
}
