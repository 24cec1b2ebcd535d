package org.dssflux.transport.feed;

import org.dssflux.codec.DssException;
import org.dssflux.transport.ContactUri;
import org.jspecify.annotations.Nullable;

/** A feed cannot go on, or could not for a moment. */
public final class FeedException extends DssException {
    private static final long serialVersionUID = 1L;

    /** Why. */
    public enum Reason {
        /** Another sender with this identity has stored values. The feed ends. */
        FENCED,
        /** The store no longer knows of values that it had confirmed, or a spool has lost some that it had not. The feed ends. */
        MISSING,
        /** The store has values that this spool never sent, as after the spool was restored from a backup. The feed ends. */
        AHEAD,
        /** The receiver does not accept this sender or feed, or cannot read its values. */
        REFUSED,
        /** The store has failed. The feed tries again. */
        STORE_FAILED,
        /** The receiver is shutting down, or has named another. The feed goes there. */
        MOVED,
        /** There was no room for a value, and the policy is not to wait. */
        FULL,
        /** The feed was closed first. */
        CLOSED
    }

    private final Reason reason;
    final transient @Nullable ContactUri target;

    FeedException(Reason reason, String message) {
        this(reason, message, null, null);
    }

    FeedException(Reason reason, String message, @Nullable Throwable cause, @Nullable ContactUri target) {
        super(message, cause);
        this.reason = reason;
        this.target = target;
    }

    /** Returns an error for a {@link FeedStore} to fail with, which sends the feed to another receiver. */
    public static FeedException redirect(ContactUri receiver) {
        return new FeedException(Reason.MOVED, "the feed belongs at " + receiver, null, receiver);
    }

    /** Returns why. */
    public Reason reason() {
        return reason;
    }
}
