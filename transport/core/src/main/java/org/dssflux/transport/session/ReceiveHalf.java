package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Limits;
import org.dssflux.transport.Progress;
import org.jspecify.annotations.Nullable;

/**
 * One direction of a stream, at its receiver: holds the sender to its credit, and returns it as the inbox empties.
 *
 * <p>Credit sets no memory aside, so an idle stream costs nothing whatever its window. If bytes arrive that there is no
 * room to keep, they are dropped and recalled: the sender still has them. A peer that cannot do that gets a smaller window,
 * whose growth is set aside, and its stream fails if even the first window finds no room.
 */
final class ReceiveHalf {
    private enum State {
        RECEIVING,
        /** Bytes were dropped, and the sender is yet to be told. */
        RECALLING,
        /** What is still on its way from before the recall is dropped too. */
        DISCARDING,
        ENDED
    }

    /** The window with which a stream goes on after a recall, and what it can always keep while its subscriber asks. */
    private static final int LEAST_WINDOW_BYTES = 2 * 1024;

    private static final int MOST_FIXED_WINDOW_BYTES = 1024 * 1024;

    /** Null if the bytes are only counted. */
    final @Nullable Inbox<?> inbox;

    private final StreamSession session;
    private final int stream;
    private final boolean mayFall;
    private State state = State.RECEIVING;
    private long received;
    private long receivedAtBeat;
    private int window = Limits.INITIAL_WINDOW_BYTES;

    /** The furthest that any credit has reached. Bytes may be on their way when a window falls. */
    private long allowed = Limits.INITIAL_WINDOW_BYTES;

    private boolean overflowed;
    private boolean senderWasBlocked;
    private boolean senderHasOffered;
    private Signal.@Nullable Credit told;

    /** The growth of a window that cannot fall, as far as it is not filled. */
    private @Nullable Claim growth;

    ReceiveHalf(StreamSession session, int stream, @Nullable Inbox<?> inbox) {
        this.session = session;
        this.stream = stream;
        this.inbox = inbox;
        this.mayFall = session.has(Feature.FALLING_WINDOWS);
        this.told = new Signal.Credit(stream, 0, window, 0, 0, false, 0);
    }

    boolean isEnded() {
        return state == State.ENDED;
    }

    /** Tells whether bytes were dropped that cannot be recalled, which fails the stream whatever its handler does. */
    boolean hasOverflowed() {
        return overflowed;
    }

    private boolean discards() {
        return state == State.RECALLING || state == State.DISCARDING;
    }

    long received() {
        return received;
    }

    void checkSlice(int length) {
        if (state == State.ENDED) {
            throw Faults.violation("found a slice of stream " + stream + " after its end");
        }
        if (!discards() && received + length > allowed) {
            throw Faults.violation("expected at most " + allowed + " bytes of stream " + stream
                    + ", as its credit says, found " + (received + length));
        }
    }

    /** Takes a borrowed piece of a slice. */
    void onBytes(ByteBuf piece) {
        if (!discards()) {
            received += piece.readableBytes();
            if (inbox != null) {
                inbox.append(piece);
            }
        }
    }

    void onStatus(Signal.Status status) {
        senderWasBlocked |= status.blocked() && !discards();
        if (inbox != null) {
            inbox.setDropped(status.dropped());
        }
    }

    /** Returns false for an end from before a recall, which will come again. */
    boolean onEnd(long length, Bytes last) {
        if (discards()) {
            return false;
        }
        if (last.size() > 0) {
            checkSlice(last.size());
            onBytes(Unpooled.wrappedBuffer(last.toArray()));
        }
        if (length != received) {
            throw Faults.violation("expected stream " + stream + " to end at " + received + ", found " + length);
        }
        state = State.ENDED;
        return true;
    }

    void onOffer() {
        senderHasOffered = !discards();
    }

    void onRewound() {
        if (state != State.DISCARDING) {
            throw Faults.violation("found a REWOUND of stream " + stream + ", which was not recalled");
        }
        state = State.RECEIVING;
    }

    /** Lets go of the bytes that wait if there is no room for them, and tells whether it has. */
    boolean shedIfNoRoom() {
        Inbox<?> box = inbox;
        long waiting = box == null ? 0 : box.queue.size();
        if (box == null || waiting == 0) {
            return false;
        }
        if (!mayFall) {
            if (growth != null) {
                growth.set(Math.max(0, window - Limits.INITIAL_WINDOW_BYTES - waiting));
            }
            if (box.outgrowsBudget()) {
                overflowed = true;
                box.queue.close();
                box.abort(box::noRoom);
            }
            return false;
        }
        if (mayKeep(box, waiting)) {
            return false;
        }
        received = box.takeBack();
        window = 0;
        senderHasOffered = false;
        state = State.RECALLING;
        return true;
    }

    private static boolean mayKeep(Inbox<?> box, long waiting) {
        Account account = box.account;
        if (box.isHungry()) {
            return waiting <= LEAST_WINDOW_BYTES
                    || account.hasRoom(0, waiting <= Limits.INITIAL_WINDOW_BYTES ? account.smallUse : Use.RECEIVING);
        }
        // What little a stalled stream keeps would add up, over thousands, to the room that moving ones need.
        boolean isSmallRequest = waiting <= Use.SMALL_BYTES && account.smallUse == Use.REQUEST;
        return account.hasRoom(
                0, isSmallRequest ? Use.TRICKLE : waiting <= LEAST_WINDOW_BYTES ? Use.RECEIVING : Use.BACKLOG);
    }

    /** Writes what the sender has yet to hear. */
    void write(FrameWriter writer) {
        if (inbox == null) {
            return;
        }
        if (state == State.RECALLING) {
            state = State.DISCARDING;
            writer.signal(new Signal.Recall(stream, received));
        }
        if (window == 0 && inbox.isHungry()) {
            window = LEAST_WINDOW_BYTES;
        }
        if (senderHasOffered && inbox.queue.size() == 0 && inbox.isHungry()) {
            senderHasOffered = false;
            writer.signal(new Signal.Wanted(stream));
        }
        // Only a stream whose two ends have each had to wait for the other gains from a larger window.
        if (senderWasBlocked && inbox.queue.size() == 0) {
            senderWasBlocked = false;
            grow(inbox.account);
        }
        Progress progress = inbox.progress();
        Signal.Credit credit = new Signal.Credit(
                stream,
                inbox.queue.start(),
                window,
                progress.delivered(),
                progress.confirmed(),
                inbox.isStopped(),
                inbox.dictionaryLimit());
        if (!credit.equals(told)) {
            writer.signal(credit);
            told = credit;
            allowed = Math.max(allowed, credit.consumed() + window);
        }
    }

    private void grow(Account account) {
        int most = session.environment.limits.maxWindowBytes();
        int doubled = (int) Math.min(2L * window, mayFall ? most : Math.min(most, MOST_FIXED_WINDOW_BYTES));
        if (mayFall) {
            window = account.hasRoom(doubled, doubled <= Limits.INITIAL_WINDOW_BYTES ? account.smallUse : Use.RECEIVING)
                    ? doubled
                    : window;
            return;
        }
        Claim claim = growth != null ? growth : account.claim();
        if (doubled > window && claim.tryRaise(doubled - Limits.INITIAL_WINDOW_BYTES, Use.BACKLOG)) {
            growth = claim;
            window = doubled;
        }
    }

    /** Lowers a window of which less than half was used since the last heartbeat, and tells whether it has. */
    boolean shrinkIfUnused() {
        long fitting = Math.max(Limits.INITIAL_WINDOW_BYTES, 2 * (received - receivedAtBeat));
        receivedAtBeat = received;
        boolean shrinks = mayFall && state != State.ENDED && fitting < window;
        window = shrinks ? (int) fitting : window;
        return shrinks;
    }

    /** Has the next write send a credit, even if it says nothing new. */
    void oweCredit() {
        told = null;
    }

    /** A new connection begins at {@link #received}, and the last credit may have been lost with the old one. */
    void onReconnect() {
        state = discards() ? State.RECEIVING : state;
        oweCredit();
        senderHasOffered = false;
    }

    void release() {
        if (growth != null) {
            growth.release();
            growth = null;
        }
    }
}
