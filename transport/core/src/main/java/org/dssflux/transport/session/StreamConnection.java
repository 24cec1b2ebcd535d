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
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** One connection of a {@link StreamSession}: its reader, its one writer and its heartbeat. It never pauses reading. */
final class StreamConnection implements Wire.Events, FrameSplitter.Parts {
    private static final int BEATS_PER_TIMEOUT = 4;
    private static final long MIN_BEAT_MILLIS = 10;

    final Link link;
    private final StreamSession session;
    private final StreamTable table;
    private final FrameSplitter splitter;
    private final FrameWriter writer;
    private final Duration beat;
    private final Sinks.Many<Boolean> pongs = Sinks.many().multicast().directBestEffort();
    private Disposable heartbeat = Disposables.disposed();
    private Duration silence = Duration.ZERO;
    private boolean resumed;
    private boolean wroteSinceBeat;
    private boolean pingDue;
    private boolean answerWanted;
    private boolean pongDue;

    private boolean closed;

    // The frame that is being read: a signal, or a slice of a stream, or one to pass over.
    private @Nullable ByteBuffer signalBytes;
    private @Nullable Stream sliceOf;

    StreamConnection(StreamSession session, StreamTable table, Link link, long peerSilenceMillis) {
        this.session = session;
        this.table = table;
        this.link = link;
        this.splitter = new FrameSplitter(session.ends.nameOrder(), this);
        this.writer = new FrameWriter(session.ends, session.environment.allocator());
        long shorter = Math.min(
                peerSilenceMillis, session.environment.limits().silenceTimeout().toMillis());
        this.beat = Duration.ofMillis(Math.max(MIN_BEAT_MILLIS, shorter / BEATS_PER_TIMEOUT));
    }

    void start(@Nullable Signal greeting) {
        if (greeting != null) {
            writer.signal(greeting);
        }
        table.writeResumeList(writer);
        writer.flush(link.wire());
        link.attach(session.strand, this);
        heartbeat = session.schedule(beat, this::onBeat);
    }

    /** Silence is counted in beats, so a pause of our own process is not taken for the peer's. */
    private void onBeat() {
        Duration timeout = session.environment.limits().silenceTimeout();
        if (silence.compareTo(timeout) >= 0) {
            session.onConnectionLost(
                    new PeerException(Reason.SILENT, "nothing came for " + timeout.toMillis() + " ms"));
            return;
        }
        silence = silence.plus(beat);
        pingDue |= !wroteSinceBeat;
        wroteSinceBeat = false;
        session.writeSoon();
        heartbeat = session.schedule(beat, this::onBeat);
    }

    /** Emits true when the peer answers, and completes if the connection ends first. */
    Mono<Boolean> ask() {
        pingDue = true;
        answerWanted = true;
        session.writeSoon();
        return pongs.asFlux().next();
    }

    void write() {
        Wire wire = link.wire();
        if (!resumed || !wire.isWritable()) {
            return;
        }
        if (pingDue) {
            writer.signal(new Signal.Ping(answerWanted));
        }
        if (pongDue) {
            writer.signal(new Signal.Pong());
        }
        pingDue = false;
        answerWanted = false;
        pongDue = false;
        while (table.hasTurns() && writer.size() < FrameWriter.BATCH_BYTES) {
            table.writeRound(writer);
        }
        wroteSinceBeat |= writer.flush(wire);
        if (table.hasTurns()) {
            session.writeAfterIo();
        }
    }

    @Override
    public void onWritable() {
        session.writeSoon();
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        try {
            while (bytes.isReadable() && !closed) {
                splitter.step(bytes);
            }
            // A peer that never finishes its list would otherwise hold up every stream for as long as it talks.
            if (resumed) {
                silence = Duration.ZERO;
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
        int limit = isSignal ? Signals.MAX_BYTES : FrameWriter.SLICE_BYTES;
        if (header.type() != FrameType.USER || header.length() > limit || !(isSignal || resumed)) {
            throw Faults.violation("expected a " + (resumed ? "signal or slice" : "signal") + " of at most " + limit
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
        } else if (sliceOf != null) {
            sliceOf.in.onBytes(piece);
        }
    }

    @Override
    public void onFrameEnd() {
        Signal signal = signalBytes == null ? null : Signals.read(signalBytes.array());
        signalBytes = null;
        sliceOf = null;
        if (signal != null) {
            onSignal(signal);
        }
    }

    private void onSignal(Signal signal) {
        if (signal instanceof Signal.Goodbye goodbye) {
            session.onGoodbye(Faults.failureOf(goodbye));
        } else if (signal instanceof Signal.Ping ping) {
            pongDue |= ping.wantsAnswer();
            session.writeSoon();
        } else if (signal instanceof Signal.Pong) {
            pongs.tryEmitNext(true);
        } else if (resumed) {
            table.onSignal(signal);
        } else if (signal instanceof Signal.Resume resume) {
            table.onResume(resume);
        } else if (signal instanceof Signal.Resumed) {
            resumed = true;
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
        stop();
        writer.signal(goodbye);
        writer.flush(link.wire());
        return link.finish();
    }

    void close() {
        stop();
        link.close();
    }

    private void stop() {
        closed = true;
        heartbeat.dispose();
        pongs.tryEmitComplete();
        // Only a failure in the middle of a batch leaves anything here, and the wire releases it.
        writer.flush(link.wire());
    }
}
