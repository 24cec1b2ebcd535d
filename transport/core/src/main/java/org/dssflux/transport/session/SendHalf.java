package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import org.dssflux.transport.Limits;

/** One direction of a stream, at its sender: takes chunks as credit allows, and keeps them until they are consumed. */
final class SendHalf {
    final Outgoing source;
    private final int stream;
    private final int maxWindow;
    private final Budget.Account account;

    /** The bytes from {@code consumed} to {@code produced}. */
    private final ByteQueue kept;

    private long consumed;
    private long sent;
    private long produced;
    private int peerWindow = Limits.INITIAL_WINDOW_BYTES;
    private int ownWindow = Limits.INITIAL_WINDOW_BYTES;
    private long blockedAt;
    private long droppedTold;
    private boolean cutShort;

    SendHalf(Session session, int stream, Outgoing source) {
        this.stream = stream;
        this.source = source;
        this.maxWindow = session.environment.limits().maxWindowBytes();
        this.account = session.environment.budget().open();
        this.kept = new ByteQueue(session.counters.bytesHeld);
    }

    /** Writes at most one slice, and returns its length. */
    int write(FrameWriter writer) {
        long room = Math.min(consumed + Math.min(peerWindow, ownWindow) - sent, FrameWriter.SLICE_BYTES);
        while (produced - sent < room && !cutShort) {
            ByteBuf chunk = source.poll();
            if (chunk == null) {
                break;
            }
            produced += chunk.readableBytes();
            kept.append(chunk);
            chunk.release();
        }
        int length = (int) Math.max(0, Math.min(produced - sent, room));
        if (length > 0) {
            writer.slice(stream, source.topic.tag(), kept, (int) (sent - consumed), length);
            sent += length;
        }
        boolean blocked = sent >= consumed + Math.min(peerWindow, ownWindow) && !isComplete();
        source.setStalled(blocked);
        boolean wantsMore = blocked && blockedAt != sent && peerWindow <= ownWindow && peerWindow < maxWindow;
        long dropped = source.dropped();
        if (wantsMore || dropped != droppedTold) {
            writer.signal(new Signal.Status(stream, dropped, wantsMore));
            droppedTold = dropped;
            blockedAt = wantsMore ? sent : blockedAt;
        }
        return length;
    }

    /** Tells whether every byte and every count that there will ever be has been written. */
    boolean isComplete() {
        return sent == produced && (cutShort || (source.isDrained() && source.dropped() == droppedTold));
    }

    long length() {
        return produced;
    }

    void onCredit(Signal.Credit credit) {
        if (credit.consumed() < consumed || credit.consumed() > sent || credit.window() < peerWindow) {
            throw Faults.violation("expected credit for " + consumed + " to " + sent
                    + " bytes and a window of at least " + peerWindow + ", found " + credit);
        }
        kept.skip((int) Math.min(credit.consumed() - consumed, kept.size()));
        consumed = credit.consumed();
        peerWindow = credit.window();
        int wanted = Math.min(peerWindow, maxWindow);
        if (wanted > ownWindow && account.growWindow(wanted - ownWindow)) {
            ownWindow = wanted;
        }
    }

    /** Goes back to the first byte that the peer lacks. */
    void rewind(long received) {
        if (received < consumed || received > sent) {
            throw Faults.violation("expected to resume at " + consumed + " to " + sent + ", found " + received);
        }
        sent = received;
        droppedTold = 0;
        blockedAt = 0;
    }

    /** Takes nothing more from the source. What was taken is still sent. */
    void cutShort() {
        cutShort = true;
        source.cancel();
    }

    /** Lets go of everything; nothing may be written afterwards. */
    void release() {
        cutShort();
        kept.clear();
        account.close();
    }
}
