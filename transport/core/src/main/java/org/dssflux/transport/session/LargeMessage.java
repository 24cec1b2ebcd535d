package org.dssflux.transport.session;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.StreamException;

/**
 * An inbox's claim on the budget for a message that it has only part of. Those who wait for room watch the one message
 * that may overdraw the budget, and fail it if its sender has stopped, because it would hold them up for ever.
 */
final class LargeMessage {
    /** A message up to this size is gathered without asking the budget. */
    static final int FREE_BYTES = Packer.CHUNK_BYTES;

    private final Session session;
    private final Inbox<?> inbox;
    private final AtomicBoolean watching = new AtomicBoolean();

    /** When it last had grown by a slice. */
    private volatile long grewAt;

    /** What it held then; 0 between messages, and -1 while it waits. Only the inbox's drain touches it. */
    private long mark;

    LargeMessage(Session session, Inbox<?> inbox) {
        this.session = session;
        this.inbox = inbox;
    }

    /** Tells whether gathering may go on. If not, the inbox is woken when it is worth asking again. */
    boolean mayHold(long bytes) {
        if (mark <= 0 || bytes >= mark + FREE_BYTES) {
            mark = bytes;
            grewAt = session.environment.nanos();
        }
        // The unpacker's array grows by doubling.
        if (inbox.account.gather(2 * bytes, this)) {
            return true;
        }
        // The time spent waiting is not the sender's fault.
        mark = -1;
        if (watching.compareAndSet(false, true)) {
            session.strand.execute(() -> session.schedule(patience(), this::checkOverdraft));
        }
        return false;
    }

    /** A value is whole. */
    void end() {
        if (mark != 0) {
            mark = 0;
            inbox.account.endMessage();
        }
    }

    void retry() {
        inbox.wake();
    }

    private void checkOverdraft() {
        watching.set(false);
        LargeMessage blocker = session.environment.budget().overdraft();
        if (blocker != null && inbox.account.isWaiting()) {
            blocker.failIfStalled();
        }
        retry();
    }

    private void failIfStalled() {
        if (session.environment.nanos() - grewAt >= patience().toNanos()) {
            inbox.abort(() -> Faults.failure(
                    StreamException.Reason.BUSY,
                    "a large message made no headway for " + patience().toMillis()
                            + " ms while others waited for its memory",
                    true,
                    inbox.progress()));
        }
    }

    private Duration patience() {
        return session.environment.limits().silenceTimeout();
    }
}
