package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import java.nio.ByteBuffer;
import java.time.Duration;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.FrameType;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.link.FrameSplitter;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.Strand;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** One connection of a {@link StreamSession}: its reader and its one writer. It never pauses reading. */
final class StreamConnection implements Wire.Events, FrameSplitter.Parts {
    private enum State {
        /** The two sides are listing their streams. */
        RESUMING,
        OPEN,
        CLOSED
    }

    final Link link;
    final Heartbeat heartbeat;
    private final StreamSession session;
    private final StreamTable table;
    private final FrameSplitter splitter;
    private final FrameWriter writer;
    private final long beganNanos;

    /** Null if the peer does not report what arrives. */
    private final @Nullable Pacer pacer;

    /** A report waits until the loop has read all there is, and then usually leaves with the credit for the same bytes. */
    private final Wakeup report;

    private State state = State.RESUMING;
    private boolean carriedCalls;
    private long arrived;
    private long arrivedTold;

    // The frame that is being read: a signal, or a slice of a stream, or one to pass over.
    private @Nullable ByteBuffer signalBytes;
    private @Nullable Stream sliceOf;

    StreamConnection(StreamSession session, StreamTable table, Link link, long peerSilenceMillis) {
        this.session = session;
        this.table = table;
        this.link = link;
        this.heartbeat = new Heartbeat(session, peerSilenceMillis, table::shrinkUnusedWindows);
        this.splitter = new FrameSplitter(session.ends.nameOrder(), this);
        this.writer = new FrameWriter(session);
        this.report = new Wakeup(session.strand, Strand.Lane.SLOW);
        report.setAction(session::writeSoon);
        this.beganNanos = session.environment.nanos();
        this.pacer = session.has(Feature.PACING) ? new Pacer(session.environment.data.total) : null;
    }

    void start() {
        table.writeResumeList(writer);
        writer.flush(link.wire());
        link.attach(session.strand, this);
        heartbeat.start();
    }

    /** Returns how this connection has done, which decides how soon the next is dialled. */
    Backoff.Lost outcome() {
        return new Backoff.Lost(Duration.ofNanos(session.environment.nanos() - beganNanos), carriedCalls);
    }

    void write() {
        Wire wire = link.wire();
        if (state != State.OPEN || !wire.isWritable()) {
            return;
        }
        heartbeat.write(writer);

        // A place is free only once its stream's CLOSE has gone before, or with, the OPEN that takes it.
        if (table.closes.areDue()) {
            table.closes.write(writer);
        }
        long firstSlice = writer.sliceBytes();
        int most = session.streams.hasRoom(FrameWriter.BATCH_BYTES, Use.SENDING) ? FrameWriter.BATCH_BYTES : 1;
        while (table.order.hasTurns(room())) {
            table.order.writeRound(writer, this::room, pacer == null ? Long.MAX_VALUE : pacer.window());
            if (writer.size() >= most) {
                break;
            }
        }
        if (pacer != null && arrived - arrivedTold >= Pacer.REPORT_BYTES) {
            arrivedTold = arrived;

            writer.signal(new Signal.Arrived(arrived));
        }

        if (writer.size() > 0) {
            table.closes.write(writer);
            heartbeat.onWritten();
        }
        if (pacer != null && writer.sliceBytes() > firstSlice) {
            pacer.onWrite(firstSlice, session.loopNanos());
        }
        writer.flush(wire);
        if (table.order.hasTurns(room())) {
            session.writeSoon();
        }
    }

    private long room() {
        return pacer == null ? Long.MAX_VALUE : pacer.room(writer.sliceBytes());
    }

    @Override
    public void onWritable() {
        session.writeSoon();
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        try {
            while (bytes.isReadable() && state != State.CLOSED) {
                splitter.step(bytes);
            }
            // A peer that never finishes its list would otherwise hold up every stream for as long as it talks.
            if (state == State.OPEN) {
                heartbeat.onRead();
            }
        } catch (DssFormatException badBytes) {
            session.onViolation(Faults.violation(badBytes));
        } catch (PeerException violation) {
            session.onViolation(violation);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void onHeader(FrameHeader header, byte[] bytes) {
        boolean isSignal = header.tag() == Topic.RESERVED_TAG;
        boolean isOpen = state == State.OPEN;
        int limit = isSignal ? Signals.maxBytes(session.features()) : FrameWriter.SLICE_BYTES;
        if (header.type() != FrameType.USER || header.length() > limit || !(isSignal || isOpen)) {
            throw Faults.violation("expected a " + (isOpen ? "signal or slice" : "signal") + " of at most " + limit
                    + " bytes, found a frame of type " + header.type() + " with " + header.length());
        }
        signalBytes = isSignal ? ByteBuffer.allocate(header.length()) : null;
        sliceOf = isSignal ? null : table.find(header.sequence());
        if (sliceOf != null) {
            sliceOf.in.checkSlice(header.length());
        }
    }

    @Override
    public void onPayload(ByteBuf piece) {
        if (signalBytes != null) {
            piece.readBytes(signalBytes.limit(signalBytes.position() + piece.readableBytes()));
            return;
        }
        arrived += piece.readableBytes();
        if (pacer != null && arrived - arrivedTold >= Pacer.REPORT_BYTES) {
            report.request();
        }
        if (sliceOf != null && sliceOf.state.hasPlace()) {
            sliceOf.in.onBytes(piece);
            sliceOf.checkRoom();
        }
    }

    @Override
    public void onFrameEnd() {
        Signal signal = signalBytes == null ? null : Signals.read(signalBytes.array(), session.features());
        signalBytes = null;
        sliceOf = null;
        if (signal != null) {
            onSignal(signal);
        }
    }

    private void onSignal(Signal signal) {
        if (signal instanceof Signal.Goodbye goodbye) {
            session.onGoodbye(Faults.failureOf(goodbye), goodbye.wasIdle());
        } else if (signal instanceof Signal.Ping ping) {
            heartbeat.onPing(ping);
        } else if (signal instanceof Signal.Pong) {
            heartbeat.onPong();
        } else if (state == State.RESUMING) {
            onListed(signal);
        } else if (signal instanceof Signal.Arrived report && pacer != null) {
            pacer.onArrived(report.bytes(), writer.sliceBytes(), session.loopNanos());
            session.writeSoon();
        } else {
            carriedCalls = true;
            table.onSignal(signal);
        }
    }

    private void onListed(Signal signal) {
        if (signal instanceof Signal.Resume resume) {
            table.onResume(resume);
        } else if (signal instanceof Signal.Resumed) {
            state = State.OPEN;
            table.onResumed();
            session.onResumed();
        } else {
            throw Faults.violation(
                    "expected RESUME or RESUMED, found " + signal.getClass().getSimpleName());
        }
    }

    @Override
    public void onEnd(@Nullable PeerException failure) {
        session.onConnectionLost(
                failure != null ? failure : new PeerException(Reason.CLOSED, "the connection was closed"));
    }

    /** Says goodbye, and completes once the peer has closed its side. */
    Mono<Void> finish(Signal.Goodbye goodbye) {
        if (state == State.OPEN) {
            table.closes.write(writer);
        }
        writer.signal(goodbye);
        stop();
        return link.finish();
    }

    void close() {
        stop();
        link.close();
    }

    private void stop() {
        state = State.CLOSED;
        heartbeat.stop();
        // A failure in the middle of a batch may have left some of it here, and the wire releases that.
        writer.flush(link.wire());
    }
}
