package org.dssflux.transport.session;

import io.netty.buffer.Unpooled;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Limits;

/** One direction of a stream, at its sender: writes its outbox's bytes as credit allows, and keeps them until they are consumed. */
final class SendHalf {
    private enum State {
        SENDING,
        /** The receiver has recalled bytes, and drops all that comes until it is told where they start again. */
        REWINDING,
        /** END is written. */
        ENDED
    }

    /** How far the outbox packs ahead of the writer. */
    private static final int AHEAD_BYTES = FrameWriter.BATCH_BYTES;

    final Outbox<?> outbox;
    private final StreamSession session;
    private final int stream;
    private State state = State.SENDING;
    private long consumed;
    private long sent;
    private int window = Limits.INITIAL_WINDOW_BYTES;
    private long blockedAt;
    private long droppedTold;

    /** The length at which it last offered a value that has no room, and at which the receiver said that it waits for one. */
    private long offeredAt = -1;

    private volatile long wantedAt = -1;

    /** The length at which it was cut short; until then, the largest there can be. */
    private long cutAt = Long.MAX_VALUE;

    SendHalf(StreamSession session, int stream, Outbox<?> outbox) {
        this.session = session;
        this.stream = stream;
        this.outbox = outbox;
        outbox.want(creditEnd());
        outbox.setReceiverWaits(this::receiverWaits);
    }

    /** A peer that cannot say so is taken to wait. */
    private boolean receiverWaits() {
        return !session.has(Feature.FALLING_WINDOWS) || wantedAt == outbox.queue.end();
    }

    void onWanted() {
        wantedAt = offeredAt;
        outbox.askForRoomAgain();
    }

    long length() {
        return Math.min(cutAt, outbox.queue.end());
    }

    private long creditEnd() {
        return consumed + Math.min(window, session.environment.limits.maxWindowBytes());
    }

    /** Returns the bytes that are ready and have credit. */
    long sendable() {
        return Math.max(0, Math.min(length(), creditEnd()) - sent);
    }

    /** Tells whether the length is final. Ask this first: what the other methods then say is final too. */
    boolean isFinal() {
        return cutAt != Long.MAX_VALUE || outbox.isEnded();
    }

    /** Tells whether what is left of a final length can go now, inside a signal. */
    boolean restFitsInSignal() {
        long rest = length() - sent;
        return rest == 0 || (rest <= Use.SMALL_BYTES && rest == sendable() && session.has(Feature.SHORT_CALLS));
    }

    boolean owesEnd() {
        return state != State.ENDED;
    }

    /** Writes up to {@code most} bytes as a slice, and what the receiver has yet to hear before any END. */
    void write(FrameWriter writer, int most, long linkWindow) {
        if (state == State.REWINDING) {
            state = State.SENDING;
            writer.signal(new Signal.Rewound(stream));
        }
        int length = (int) Math.min(sendable(), most);
        if (length > 0) {
            writer.slice(stream, outbox.topic.tag(), outbox.queue, sent, length);
            sent += length;
        }
        boolean blocked = sent >= creditEnd() && !(isFinal() && sent == length());
        outbox.setStalled(blocked && cutAt == Long.MAX_VALUE);
        // A window beyond what the link holds would only lengthen the receiver's queue.
        boolean wantsMore = blocked
                && blockedAt != sent
                && window < Math.min(linkWindow, session.environment.limits.maxWindowBytes());
        if (outbox.lacksRoom() && sent == length() && offeredAt != sent && session.has(Feature.FALLING_WINDOWS)) {
            offeredAt = sent;
            writer.signal(new Signal.Offer(stream));
        }
        long dropped = outbox.dropped();
        if (wantsMore || dropped != droppedTold) {
            writer.signal(new Signal.Status(stream, dropped, wantsMore));
            droppedTold = dropped;
            blockedAt = wantsMore ? sent : blockedAt;
        }
        outbox.want(Math.min(creditEnd(), sent + AHEAD_BYTES));
    }

    /** Returns the unsent bytes, for the signal that ends the direction. */
    Bytes end() {
        state = State.ENDED;
        int rest = (int) (length() - sent);
        if (rest == 0) {
            return Bytes.EMPTY;
        }
        byte[] bytes = new byte[rest];
        outbox.queue.copyTo(Unpooled.wrappedBuffer(bytes).clear(), sent, rest);
        sent += rest;
        return Bytes.copyOf(bytes);
    }

    void onCredit(Signal.Credit credit) {
        int leastWindow = session.has(Feature.FALLING_WINDOWS) ? 0 : window;
        if (credit.consumed() < consumed || credit.consumed() > sent || credit.window() < leastWindow) {
            throw Faults.violation("expected credit for " + consumed + " to " + sent
                    + " bytes and a window of at least " + leastWindow + ", found " + credit);
        }
        consumed = credit.consumed();
        window = credit.window();
        outbox.setDictionaryLimit(credit.dictionary());
        outbox.onConsumed(consumed);
    }

    void onRecall(long offset) {
        rewind(offset);
        state = State.REWINDING;
    }

    /** Goes back to the first byte that the peer lacks. */
    void rewind(long received) {
        if (received < consumed || received > sent) {
            throw Faults.violation("expected to resume at " + consumed + " to " + sent + ", found " + received);
        }
        state = State.SENDING;
        sent = received;
        droppedTold = 0;
        blockedAt = 0;
        offeredAt = -1;
    }

    /** Takes nothing more from the source. What was taken is still sent. */
    void cutShort() {
        outbox.cancel();
        cutAt = length();
    }

    /** Lets go of everything; nothing may be written afterwards. */
    void release() {
        outbox.cancel();
        outbox.queue.close();
    }
}
