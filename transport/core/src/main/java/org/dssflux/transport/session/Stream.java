package org.dssflux.transport.session;

import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import org.dssflux.transport.PeerException;
import org.jspecify.annotations.Nullable;

/**
 * One stream of a session, with a half for each direction. It queues no signals: when its turn comes it writes what its
 * state says the peer has yet to hear, and after a reconnect that is everything once more.
 */
abstract class Stream {
    final int id;
    final StreamTable table;

    /** Whether it has one of the places for requests. */
    final boolean isShort;

    /** The first identity hash of an object is a call into the JVM, and the peer could make numbers collide. */
    private final int hash = ThreadLocalRandom.current().nextInt();

    final SendHalf out;
    final ReceiveHalf in;
    StreamState state;
    private Signal.@Nullable Fault sourceFault;

    Stream(StreamTable table, int id, boolean isShort, StreamState state, Outbox<?> outbox, @Nullable Inbox<?> inbox) {
        this.table = table;
        this.id = id;
        this.isShort = isShort;
        this.state = state;
        this.out = new SendHalf(table.session, id, outbox);
        this.in = new ReceiveHalf(table.session, id, inbox);
    }

    /** Writes the signals that are due, and a slice of up to {@code most} bytes. */
    abstract void write(FrameWriter writer, int most, long linkWindow);

    /** Returns the bytes that it would write as slices now. */
    long sendable() {
        return state.hasPlace() ? out.sendable() : 0;
    }

    abstract void onEnd(Signal.End end);

    /** The peer has resumed without listing this stream. */
    abstract void onUnlisted();

    /** The session is over; {@code drain} lets a handler take the values that have arrived. */
    abstract void onSessionEnded(PeerException cause, boolean drain);

    /** What was written last may have been lost with the old connection. */
    void onReconnect() {
        in.onReconnect();
    }

    void onCredit(Signal.Credit credit) {
        out.onCredit(credit);
    }

    /** Recalls the bytes that wait in its inbox, if the budget has no room for them. */
    final void checkRoom() {
        if (state.hasPlace() && in.shedIfNoRoom()) {
            wake();
        }
    }

    /** Returns what the peer is told if users' code at this end has failed. That is logged the first time. */
    final Optional<Signal.Fault> sourceFault(String role) {
        Throwable error = out.outbox.error();
        if (error != null && sourceFault == null) {
            boolean isStreamsOwn = in.inbox != null && in.inbox.failedWith(error);
            sourceFault = Faults.report(table.session.ends, role, out.outbox.topic, error, isStreamsOwn);
        }
        return Optional.ofNullable(sourceFault);
    }

    @Override
    public final int hashCode() {
        return hash;
    }

    final void wake() {
        if (state.hasPlace()) {
            table.wake(this);
        }
    }
}
