package org.dssflux.transport.feed;

import java.util.List;
import java.util.SplittableRandom;
import org.dssflux.transport.Contact;
import org.jspecify.annotations.Nullable;

/** Says which receiver a feed tries next, and when. Not thread-safe. */
final class Redial {
    private static final long FIRST_PAUSE_MILLIS = 25;
    private static final long LONGEST_PAUSE_MILLIS = 3000;

    private final List<Contact> contacts;
    private final SplittableRandom jitter;
    private int index;
    private @Nullable Contact redirect;
    private long failures;

    /** Without contacts there is one receiver, the feed's shared peer. */
    Redial(List<Contact> contacts, long seed) {
        this.contacts = contacts;
        this.jitter = new SplittableRandom(seed);
    }

    int receivers() {
        return Math.max(1, contacts.size());
    }

    @Nullable
    Contact contact() {
        return redirect != null || contacts.isEmpty() ? redirect : contacts.get(index);
    }

    /** Moves to the receiver that the last one named, or else to the next, and returns how long to wait first. */
    long failed(@Nullable Contact named) {
        redirect = named;
        if (named == null) {
            index = (index + 1) % receivers();
        }
        long rounds = ++failures / receivers();
        if (failures % receivers() != 0 || failures == 1) {
            return 0;
        }
        long pause = Math.min(LONGEST_PAUSE_MILLIS, FIRST_PAUSE_MILLIS << Math.min(rounds - 1, 16));
        return jitter.nextLong(pause / 2, pause + 1);
    }

    void succeeded() {
        failures = 0;
    }

    /** Tells whether it has gone round for longer than any move should take. */
    boolean isStuck() {
        return failures > 8L * receivers();
    }

    boolean haveAllFailed() {
        return failures > receivers();
    }
}
