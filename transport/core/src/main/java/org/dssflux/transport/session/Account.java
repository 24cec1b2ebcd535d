package org.dssflux.transport.session;

import java.util.Comparator;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicLong;

/** What one peer holds of a {@link Budget}. Its requests have an account apart from its streams, which cannot crowd them out. */
final class Account {
    private static final Comparator<Claim> BEST_RIGHT_FIRST = Comparator.comparing(
            claim -> Objects.requireNonNull(claim.wish),
            Comparator.<Claim.Wish>comparingInt(wish -> -wish.use().parts)
                    .thenComparingLong(Claim.Wish::more)
                    .thenComparingLong(Claim.Wish::number));

    final Budget budget;

    /** What an amount of at most {@link Use#SMALL_BYTES} counts as. */
    final Use smallUse;

    final long number;
    private final AtomicLong held = new AtomicLong();

    // The budget's lock guards these.
    final NavigableSet<Claim> line = new TreeSet<>(BEST_RIGHT_FIRST);

    /** The budget's use at which the first in line gets its bytes. */
    long fitsAt;

    Account(Budget budget, Use smallUse, long number) {
        this.budget = budget;
        this.smallUse = smallUse;
        this.number = number;
    }

    long held() {
        return held.get();
    }

    void add(long bytes) {
        held.addAndGet(bytes);
    }

    /** Tells whether it could have {@code more} now. With 0, that is whether it is entitled to what it has. */
    boolean hasRoom(long more, Use use) {
        return budget.used() <= budget.levelFor(this, more, use);
    }

    /** Returns a claim that never waits. */
    Claim claim() {
        return claim(() -> {});
    }

    /** Returns a claim of no bytes. {@code onGranted} may run on any thread, and must only wake the owner. */
    Claim claim(Runnable onGranted) {
        return new Claim(this, onGranted);
    }
}
