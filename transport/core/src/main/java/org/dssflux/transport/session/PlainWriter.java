package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;

/** Writes the chunks of a plain peer's sends in turn, while the wire is writable. A chunk is whole frames. */
final class PlainWriter {
    private static final int CHUNKS_PER_TURN = 8;

    private final PlainSession session;
    private final Wire wire;
    private final Set<Send> sends = new LinkedHashSet<>();
    private final Set<Send> ready = new LinkedHashSet<>();

    PlainWriter(PlainSession session, Wire wire) {
        this.session = session;
        this.wire = wire;
    }

    void add(Call call) {
        int limit = session.environment.limits().maxStreams();
        if (sends.size() >= limit) {
            call.observer.onResult(
                    Faults.notSent(StreamException.Reason.BUSY, limit + " sends to this peer are under way already"));
            return;
        }
        Send send = new Send(call);
        sends.add(send);
        call.cancel = send::remove;
        call.outgoing.start(call.context, send::wake);
    }

    void write() {
        for (int turn = 0; !ready.isEmpty(); turn++) {
            if (!wire.isWritable()) {
                ready.forEach(send -> send.call.outgoing.setStalled(true));
                return;
            }
            if (turn == CHUNKS_PER_TURN) {
                session.writeAfterIo();
                return;
            }
            Send next = ready.iterator().next();
            ready.remove(next);
            next.writeChunk();
        }
    }

    boolean isIdle() {
        return sends.isEmpty();
    }

    void fail(PeerException cause) {
        for (Send send : List.copyOf(sends)) {
            send.finish(Faults.lost(session.ends.remote(), cause, send.started, send.progress()));
        }
    }

    private final class Send {
        final Call call;
        boolean started;
        private int unfinishedWrites;
        private long droppedReported;

        /** Whether the writer has more to do for this send without being woken by its source. */
        private boolean inTurn;

        Send(Call call) {
            this.call = call;
        }

        void wake() {
            // A stalled send finishes no write, which is when it otherwise reports.
            if (call.outgoing.dropped() != droppedReported && sends.contains(this)) {
                droppedReported = call.outgoing.dropped();
                call.observer.onProgress(progress());
            }
            if (sends.contains(this) && !inTurn) {
                inTurn = true;
                ready.add(this);
                session.writeSoon();
            }
        }

        void writeChunk() {
            call.outgoing.setStalled(false);
            ByteBuf chunk = call.outgoing.poll();
            if (chunk == null) {
                inTurn = false;
                finishIfWritten();
                return;
            }
            started = true;
            unfinishedWrites++;
            ready.add(this);
            wire.write(chunk, written -> session.strand.execute(() -> onWritten(written)));
        }

        private void onWritten(boolean written) {
            if (!written) {
                session.lose(new PeerException(PeerException.Reason.RESET, "the connection was reset"));
            } else if (sends.contains(this)) {
                unfinishedWrites--;
                call.observer.onProgress(progress());
                finishIfWritten();
            }
        }

        private void finishIfWritten() {
            if (unfinishedWrites == 0 && call.outgoing.isDrained()) {
                Throwable error = call.outgoing.error();
                finish(error == null ? null : Outgoing.forSender(error, progress()));
            }
        }

        Progress progress() {
            return call.outgoing.progress(0, 0);
        }

        void finish(@Nullable Throwable error) {
            if (sends.contains(this)) {
                call.observer.onProgress(progress());
                call.observer.onResult(error);
                remove();
            }
        }

        void remove() {
            sends.remove(this);
            ready.remove(this);
            call.outgoing.cancel();
            session.checkIdleSoon();
        }
    }
}
