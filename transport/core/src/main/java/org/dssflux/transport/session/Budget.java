package org.dssflux.transport.session;

import java.util.LinkedHashSet;
import java.util.Set;
import org.dssflux.transport.Limits;
import org.jspecify.annotations.Nullable;

/**
 * The bytes that all streams of one server or client may hold. Grown windows get at most a quarter and
 * half-received large messages another, so half is always there for new streams.
 */
public final class Budget {
    private final long total;
    private final Set<Account> waiting = new LinkedHashSet<>();
    private long used;
    private long grown;
    private long gathered;

    /** The one account that may gather beyond the budget, so that some large message can always finish. */
    private @Nullable Account overdrawn;

    /** Creates a budget of which nothing is used. */
    public Budget(long total) {
        this.total = total;
    }

    /** Opens an account with a first window, or returns null if there is no room for one. */
    synchronized @Nullable Account reserve() {
        if (used + Limits.INITIAL_WINDOW_BYTES > total) {
            return null;
        }
        used += Limits.INITIAL_WINDOW_BYTES;
        return new Account(Limits.INITIAL_WINDOW_BYTES);
    }

    /** Opens an account for a stream that our own user asked for, whose first window is not charged. */
    Account open() {
        return new Account(0);
    }

    String describeExhausted() {
        return "the memory budget of " + total + " bytes has no room for another stream; see Limits.withMaxMemoryBytes";
    }

    /** Returns the message that is being gathered beyond the budget. */
    synchronized @Nullable LargeMessage overdraft() {
        return overdrawn == null ? null : overdrawn.message;
    }

    private static void retry(@Nullable Account account) {
        LargeMessage message = account == null ? null : account.message;
        if (message != null) {
            message.retry();
        }
    }

    /** One direction of one stream. */
    final class Account {
        private int reserved;
        private long ownGrown;
        private long ownGathered;
        private boolean closed;
        private volatile @Nullable LargeMessage message;

        private Account(int reserved) {
            this.reserved = reserved;
        }

        boolean growWindow(int bytes) {
            synchronized (Budget.this) {
                if (closed || grown + bytes > total / 4 || used + bytes > total) {
                    return false;
                }
                grown += bytes;
                used += bytes;
                ownGrown += bytes;
                return true;
            }
        }

        /** Asks to hold {@code bytes} of one message in all. If refused, the asker is told once that may have changed. */
        boolean gather(long bytes, LargeMessage asker) {
            Account next;
            synchronized (Budget.this) {
                message = asker;
                long more = bytes - ownGathered;
                if (more <= 0 || overdrawn == this) {
                    return true;
                }
                if (gathered + more <= total / 4 && used + more <= total) {
                    waiting.remove(this);
                    gathered += more;
                    used += more;
                    ownGathered = bytes;
                    return true;
                }
                if (overdrawn != null) {
                    waiting.add(this);
                    return false;
                }
                // Its share goes back, so that one slow sender cannot block both ways in.
                overdrawn = this;
                next = leaveShare();
            }
            retry(next);
            return true;
        }

        /** Gives back what its message holds, and returns who has waited longest for that. */
        private @Nullable Account leaveShare() {
            gathered -= ownGathered;
            used -= ownGathered;
            ownGathered = 0;
            waiting.remove(this);
            return waiting.isEmpty() ? null : waiting.iterator().next();
        }

        boolean isWaiting() {
            synchronized (Budget.this) {
                return waiting.contains(this);
            }
        }

        void endMessage() {
            Account next;
            synchronized (Budget.this) {
                if (overdrawn == this) {
                    overdrawn = null;
                }
                next = leaveShare();
            }
            retry(next);
        }

        void close() {
            synchronized (Budget.this) {
                closed = true;
                used -= reserved + ownGrown;
                grown -= ownGrown;
                reserved = 0;
                ownGrown = 0;
            }
            endMessage();
        }
    }
}
