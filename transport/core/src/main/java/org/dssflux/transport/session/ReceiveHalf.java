package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import org.dssflux.transport.Limits;
import org.dssflux.transport.Progress;
import org.jspecify.annotations.Nullable;

/** One direction of a stream, at its receiver: holds the sender to its credit, and returns it as the inbox empties. */
final class ReceiveHalf {
    /** Null if the bytes are only counted. */
    final @Nullable Inbox<?> inbox;

    private final int stream;
    private final int maxWindow;
    private long received;
    private int window = Limits.INITIAL_WINDOW_BYTES;
    private long allowed = Limits.INITIAL_WINDOW_BYTES;
    private boolean senderWasBlocked;
    private boolean ended;
    private Signal.@Nullable Credit told;

    ReceiveHalf(Session session, int stream, @Nullable Inbox<?> inbox) {
        this.stream = stream;
        this.inbox = inbox;
        this.maxWindow = session.environment.limits().maxWindowBytes();
        this.told = new Signal.Credit(stream, 0, window, 0, 0, false);
    }

    void checkSlice(int length) {
        if (ended) {
            throw Faults.violation("found a slice of stream " + stream + " after its end");
        }
        if (received + length > allowed) {
            throw Faults.violation("expected at most " + allowed + " bytes of stream " + stream
                    + ", as its credit says, found " + (received + length));
        }
    }

    void onBytes(ByteBuf piece) {
        received += piece.readableBytes();
        if (inbox != null) {
            inbox.append(piece);
        }
    }

    void onStatus(Signal.Status status) {
        senderWasBlocked |= status.blocked();
        if (inbox != null) {
            inbox.setDropped(status.dropped());
        }
    }

    void onEnd(long length) {
        if (length != received) {
            throw Faults.violation("expected stream " + stream + " to end at " + received + ", found " + length);
        }
        ended = true;
    }

    boolean isEnded() {
        return ended;
    }

    long received() {
        return received;
    }

    void writeCredit(FrameWriter writer) {
        if (inbox == null) {
            return;
        }
        // Only a stream whose two ends have each had to wait for the other gains from a larger window.
        if (senderWasBlocked && inbox.buffered() == 0) {
            senderWasBlocked = false;
            int more = Math.min(window, maxWindow - window);
            window += more > 0 && inbox.account.growWindow(more) ? more : 0;
        }
        boolean stopped = inbox.isStopped();
        Progress progress = inbox.progress();
        Signal.Credit credit = new Signal.Credit(
                stream, inbox.consumed(), window, progress.delivered(), progress.confirmed(), stopped);
        if (!credit.equals(told)) {
            writer.signal(credit);
            told = credit;
            allowed = credit.consumed() + window;
        }
    }

    /** The last credit may have been lost with its connection. */
    void forgetTold() {
        told = null;
    }
}
