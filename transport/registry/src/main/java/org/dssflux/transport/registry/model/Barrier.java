package org.dssflux.transport.registry.model;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.dssflux.codec.value.KeyValue;

/**
 * One member's part in a barrier. The first to arrive opens a round under the name. Once that has passed or
 * failed, the name is free for the next.
 *
 * @param name what the members meet under
 * @param size how many they are; all must say the same
 * @param member this one's name, unique in the round
 * @param data what it gives to all
 * @param timeout how long it waits before it fails the round for all
 */
public record Barrier(String name, int size, String member, List<KeyValue> data, Duration timeout) {
    private static final Duration LONGEST = Duration.ofDays(365);

    /** Copies the list, and refuses a size below 1 or a timeout outside 1 ms to 365 days. */
    public Barrier {
        Checks.text(Objects.requireNonNull(name, "name"));
        Checks.text(Objects.requireNonNull(member, "member"));
        Checks.atLeast("a barrier's size", size, 1);
        data = Checks.entries(data);
        if (timeout.compareTo(Duration.ofMillis(1)) < 0 || timeout.compareTo(LONGEST) > 0) {
            throw new IllegalArgumentException("a barrier's timeout must be 1 ms to 365 days, but is " + timeout);
        }
    }

    /** Returns a member that gives no data and waits for five minutes. */
    public static Barrier of(String name, int size, String member) {
        return new Barrier(name, size, member, List.of(), Duration.ofMinutes(5));
    }

    /** Returns a copy that gives this data. */
    public Barrier withData(KeyValue... data) {
        return new Barrier(name, size, member, List.of(data), timeout);
    }

    /** Returns a copy that waits this long. */
    public Barrier withTimeout(Duration timeout) {
        return new Barrier(name, size, member, data, timeout);
    }
}
