package org.dssflux.transport.registry.model;

import java.util.List;
import org.dssflux.codec.value.KeyValue;

/**
 * A member has reached a barrier.
 *
 * @param member who
 * @param data what it gives to all
 * @param count how many had arrived with it, from 1 to the barrier's size
 */
public record Arrival(String member, List<KeyValue> data, int count) {
    /** Copies the list. */
    public Arrival {
        data = List.copyOf(data);
    }
}
