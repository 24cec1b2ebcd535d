package org.dssflux.codec.form;

import java.util.HashMap;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Bounds the time that one hash table can take for keys which were chosen to share a hash code. Comparing two keys is taken to cost
 * their bytes, plus the work that the tables inside them took. So nesting sets cannot multiply the bound.
 */
final class Collisions {
    /** Ordinary keys collide too: the points of a square of a million share each hash code among 32. */
    private static final int WORK_FOR_EACH_BYTE = 256;

    private final ValueSource source;
    private final long firstOffset;
    private final long firstWork;
    private long keyStart;
    private @Nullable Class<?> firstClass;

    /** For each hash code, the number of its keys and the sum of their costs. */
    private @Nullable Map<Integer, long[]> buckets;

    Collisions(ValueSource source) {
        this.source = source;
        this.firstOffset = source.offset();
        this.firstWork = source.collisionWork;
    }

    void startKey() {
        keyStart = source.offset() + source.collisionWork;
    }

    void endKey(@Nullable Object key) {
        if (key == null || isCheap(key)) {
            return;
        } else if (buckets == null) {
            buckets = new HashMap<>();
        }
        long cost = source.offset() + source.collisionWork - keyStart;
        long[] bucket = buckets.computeIfAbsent(key.hashCode(), hash -> new long[2]);
        source.collisionWork += bucket[0] * cost + bucket[1];
        bucket[0]++;
        bucket[1] += cost;
        if (source.collisionWork - firstWork > WORK_FOR_EACH_BYTE * (source.offset() - firstOffset)) {
            throw BadValue.limit(
                    "keys with different hash codes", "too many that share one; give their class a better hashCode");
        }
    }

    /** The JDK's tables keep colliding keys in a tree, if they are comparable and all of one class. A peer cannot add constants. */
    private boolean isCheap(Object key) {
        if (firstClass == null) {
            firstClass = key.getClass();
        }
        return key instanceof Enum<?>
                || (key.getClass() == firstClass
                        && (key instanceof String
                                || key instanceof Long
                                || key instanceof Integer
                                || key instanceof UUID));
    }
}
