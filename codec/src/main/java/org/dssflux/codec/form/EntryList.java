package org.dssflux.codec.form;

import java.util.AbstractMap;
import java.util.AbstractSet;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A map that only lists its entries. It holds keys that were read without their classes, whose hash codes would mostly collide. */
final class EntryList extends AbstractMap<Object, Object> {
    private final List<Map.Entry<Object, Object>> entries = new ArrayList<>();

    @Override
    public @Nullable Object put(Object key, Object value) {
        entries.add(new SimpleImmutableEntry<>(key, value));
        return null;
    }

    @Override
    public Set<Map.Entry<Object, Object>> entrySet() {
        return new AbstractSet<>() {
            @Override
            public Iterator<Map.Entry<Object, Object>> iterator() {
                return entries.iterator();
            }

            @Override
            public int size() {
                return entries.size();
            }
        };
    }
}
