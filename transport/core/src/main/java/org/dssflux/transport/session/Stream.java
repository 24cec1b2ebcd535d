package org.dssflux.transport.session;

import java.util.Optional;
import org.dssflux.transport.PeerException;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;

/**
 * One stream of a session, with a half for each direction. It queues no signals: when its turn comes it writes what
 * its state says the peer has yet to hear, and after a reconnect that is everything once more.
 */
abstract class Stream {
    final int id;
    final StreamTable table;
    final SendHalf out;
    final ReceiveHalf in;

    /** Whether the table has it, with a place. */
    boolean present;

    /** Whether it waits for its turn at the writer. */
    boolean queued;

    /** Whether its last turn wrote a whole slice. */
    boolean bulk;

    /** Whether the peer has listed it on the current connection. */
    boolean listed;

    boolean endWritten;
    Disposable deadline = Disposables.disposed();

    private Signal.@Nullable Fault sourceFault;

    Stream(StreamTable table, int id, Outgoing source, @Nullable Inbox<?> inbox) {
        this.table = table;
        this.id = id;
        this.out = new SendHalf(table.session, id, source);
        this.in = new ReceiveHalf(table.session, id, inbox);
    }

    /** Takes one turn, and returns the length of the slice that it wrote. */
    abstract int write(FrameWriter writer);

    abstract void onEnd(Signal.End end);

    /** The peer has resumed without listing this stream. */
    abstract void onUnlisted();

    /** The session is over; {@code drain} lets a handler take the values that have arrived. */
    abstract void onSessionEnded(PeerException cause, boolean drain);

    /** Tells whether the peer may know of it. */
    boolean isAnnounced() {
        return true;
    }

    void onCredit(Signal.Credit credit) {
        out.onCredit(credit);
    }

    /** Returns what the peer is told if users' code at this end has failed. That is logged the first time. */
    final Optional<Signal.Fault> sourceFault(String role) {
        Throwable error = out.source.error();
        if (error != null && sourceFault == null) {
            sourceFault = Faults.report(
                    table.session.ends,
                    role + " of " + out.source.topic,
                    error,
                    in.inbox != null && in.inbox.failedWith(error));
        }
        return Optional.ofNullable(sourceFault);
    }

    final void resumeAt(long received) {
        out.rewind(received);
        in.forgetTold();
        endWritten = false;
    }

    final void wake() {
        table.wake(this);
    }
}
