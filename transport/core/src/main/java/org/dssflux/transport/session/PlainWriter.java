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

/** Writes a plain peer's sends in turn, while the wire is writable. A turn is whole frames, so that no two are mixed. */
final class PlainWriter {
    private final PlainSession session;
    private final Wire wire;
    private final Set<Send> sends = new LinkedHashSet<>();
    private final Set<Send> ready = new LinkedHashSet<>();

    /** The send whose turn it is, and the offset at which that ends. */
    private @Nullable Send current;

    private long turnEnd;
    private long bytesWritten;

    PlainWriter(PlainSession session, Wire wire) {
        this.session = session;
        this.wire = wire;
    }

    void add(RunningCall<?> call) {
        int limit = session.environment.limits.maxStreams();
        if (!call.call.isShort() && sends.size() >= limit) {
            call.refuse(call.subject.notSent(
                    StreamException.Reason.BUSY,
                    limit + " sends to this peer are under way already; see Limits.withMaxStreams"));
            return;
        }
        Send send = new Send(call);
        sends.add(send);
        call.carryBy(send);
        call.outbox.want(1);
        call.startSource();
    }

    void write() {
        for (int written = 0; current != null || !ready.isEmpty(); written += FrameWriter.SLICE_BYTES) {
            if (!wire.isWritable()) {
                sends.forEach(send -> send.call.outbox.setStalled(send.call.outbox.queue.size() > 0));
                return;
            }
            if (written >= FrameWriter.BATCH_BYTES) {
                session.writeSoon();
                return;
            }
            if (current == null) {
                current = ready.iterator().next();
                ready.remove(current);
                turnEnd = current.call.outbox.queue.end();
            }
            current.writePiece();
        }
    }

    /** Returns the bytes that the system has taken. */
    long bytesWritten() {
        return bytesWritten;
    }

    boolean isIdle() {
        return sends.isEmpty() && current == null;
    }

    void fail(PeerException cause) {
        Send cutOff = current;
        current = null;
        if (cutOff != null) {
            cutOff.call.outbox.queue.close();
        }
        for (Send send : List.copyOf(sends)) {
            send.finish(send.call.subject.lost(cause, send.mayHaveRun(), send.progress()));
        }
    }

    private final class Send implements RunningCall.Carrier {
        final RunningCall<?> call;
        private int unfinishedWrites;

        Send(RunningCall<?> call) {
            this.call = call;
        }

        @Override
        public void onChange() {
            call.report();
            if (!sends.contains(this) || equals(current)) {
                return;
            }
            // Read first: the queue is complete only once the outbox has ended.
            boolean hasEnded = call.outbox.isEnded();
            if (call.outbox.queue.size() > 0) {
                ready.add(this);
                session.writeSoon();
            } else if (hasEnded && unfinishedWrites == 0) {
                finish(call.sourceError(progress()));
            }
        }

        void writePiece() {
            ByteQueue queue = call.outbox.queue;
            long from = queue.start();
            int length = (int) Math.min(turnEnd - from, 2L * FrameWriter.SLICE_BYTES);
            ByteBuf piece = session.environment.allocator.ioBuffer(length);
            queue.copyTo(piece, from, length);
            call.outbox.setStalled(false);
            call.outbox.onConsumed(from + length);
            if (from + length == turnEnd) {
                current = null;
                call.outbox.want(turnEnd + 1);
                releaseIfOver();
            }
            unfinishedWrites++;
            session.write(wire, piece, written -> session.strand.execute(() -> onWritten(written, length)));
        }

        private void onWritten(boolean written, int length) {
            if (!written) {
                session.lose(new PeerException(PeerException.Reason.RESET, "the connection was reset"));
                return;
            }
            bytesWritten += length;
            unfinishedWrites--;
            onChange();
        }

        void finish(@Nullable Throwable error) {
            call.conclude(error, 0);
            cancel();
        }

        @Override
        public void cancel() {
            sends.remove(this);
            ready.remove(this);
            call.outbox.cancel();
            releaseIfOver();
        }

        /** A frame that has been begun is finished even after a cancel, or the peer could read no further one. */
        private void releaseIfOver() {
            if (!sends.contains(this) && !equals(current)) {
                call.outbox.queue.close();
                session.checkIdleSoon();
            }
        }

        @Override
        public boolean mayHaveRun() {
            return call.outbox.queue.start() > 0;
        }

        @Override
        public Progress progress() {
            return call.outbox.progress(0, 0);
        }
    }
}
