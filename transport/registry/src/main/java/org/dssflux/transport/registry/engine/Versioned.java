package org.dssflux.transport.registry.engine;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A variable that remembers the values that pins of its {@link Timeline} see. */
class Versioned<T> {
    private static final long VERSION = 80;

    private static final class Version<T> {
        final long born;
        final T value;

        @Nullable
        Version<T> older;

        Version(long born, T value, @Nullable Version<T> older) {
            this.born = born;
            this.value = value;
            this.older = older;
        }
    }

    final Timeline timeline;
    private T value;
    private long born;
    private @Nullable Version<T> older;

    Versioned(Timeline timeline, T value) {
        this.timeline = timeline;
        this.value = value;
        this.born = timeline.now();
    }

    /** Returns the present value, under the engine's lock. */
    final T get() {
        return value;
    }

    /** Returns the value that a held pin sees, on any thread. */
    final synchronized T at(Timeline.Pin pin) {
        if (born <= pin.epoch) {
            return value;
        }
        Version<T> version = Objects.requireNonNull(older, "a pin sees only what was there");
        while (version.born > pin.epoch) {
            version = Objects.requireNonNull(version.older);
        }
        return version.value;
    }

    final void set(T next) {
        set(next, 0);
    }

    /** Takes the weight of the old value, where that is more than a few fields. */
    final void set(T next, long oldWeight) {
        if (timeline.isSeen(born)) {
            Version<T> old = replace(next);
            timeline.retire(old.born, VERSION + oldWeight, () -> forget(old));
        } else {
            value = next;
        }
    }

    private synchronized Version<T> replace(T next) {
        Version<T> old = new Version<>(born, value, older);
        older = old;
        value = next;
        born = timeline.now();
        return old;
    }

    private synchronized void forget(Version<T> unseen) {
        if (older == unseen) {
            older = unseen.older;
            return;
        }
        Version<T> newer = Objects.requireNonNull(older);
        while (newer.older != unseen) {
            newer = Objects.requireNonNull(newer.older);
        }
        newer.older = unseen.older;
    }
}
