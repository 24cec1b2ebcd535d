package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import java.time.Duration;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.PeerException.Reason;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Ends;
import org.dssflux.transport.link.Link;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;
import reactor.core.Disposable;
import reactor.core.Disposables;
import reactor.core.publisher.Mono;

/**
 * A peer that speaks only Open MPI's protocol. Values travel in ordinary frames, backpressure is TCP's, and the end of the
 * connection is the only signal there is.
 */
public final class PlainSession extends Session implements Wire.Events {
    private final Link link;
    private final PlainReader reader;
    private final PlainWriter writer;
    private Disposable patience = Disposables.disposed();
    private boolean outputEnded;
    private volatile boolean inputEnded;

    /** Creates a session on a link whose handshake is done. */
    public PlainSession(Environment environment, Link link, Ends ends) {
        super(environment, link, ends);
        this.link = link;
        this.reader = new PlainReader(this, link.wire());
        this.writer = new PlainWriter(this, link.wire());
    }

    @Override
    void begin(Link only) {
        only.attach(strand, this);
    }

    @Override
    public Mono<Boolean> isAlive(Duration deadline) {
        return Mono.fromSupplier(() -> !inputEnded && !isEnded());
    }

    @Override
    void open(RunningCall<?> call) {
        if (call.replies != null) {
            call.refuse(call.subject.notSent(
                    StreamException.Reason.UNKNOWN_TOPIC, "it is a plain peer, which knows no requests"));
        } else if (!call.call.headers().isEmpty()) {
            call.refuse(call.subject.notSent(
                    StreamException.Reason.UNKNOWN_TOPIC, "the call has headers, and a plain peer knows none"));
        } else if (!call.call.topic().hasTag()) {
            call.refuse(call.subject.notSent(
                    StreamException.Reason.UNKNOWN_TOPIC,
                    "a plain peer knows no names; give the topic a tag with withTag"));
        } else if (outputEnded) {
            call.refuse(call.subject.notSent(StreamException.Reason.CLOSED, "the connection is being closed"));
        } else {
            writer.add(call);
        }
    }

    @Override
    void write() {
        writer.write();
    }

    @Override
    public void onWritable() {
        writeSoon();
    }

    @Override
    public void onBytes(ByteBuf bytes) {
        try {
            reader.read(bytes);
        } catch (DssFormatException badHeader) {
            lose(Faults.violation(badHeader));
        } catch (PeerException e) {
            lose(e);
        } finally {
            bytes.release();
        }
    }

    @Override
    public void onEnd(@Nullable PeerException failure) {
        inputEnded = true;
        if (failure != null) {
            lose(failure);
        } else if (reader.isInsideFrame()) {
            lose(new PeerException(Reason.CLOSED, "the connection ended inside a frame"));
        } else {
            // The peer may only have ended its output, so handlers can still answer what came before.
            reader.complete();
            onHandlerEnded();
            endWhenStalled();
        }
    }

    /** Nothing else would ever end the session of a peer that has gone and left a handler that takes no more. */
    private void endWhenStalled() {
        if (isEnded()) {
            return;
        }
        long before = headway();
        Duration timeout = environment.limits.resumeTimeout();
        patience = schedule(timeout, () -> {
            if (headway() != before) {
                endWhenStalled();
                return;
            }
            String why = "the peer closed the connection, and its handlers then made no headway for "
                    + timeout.toMillis() + " ms";
            LOG.warn("Ending the session with {}: {}", ends.remote(), why);
            stop(new PeerException(Reason.CLOSED, why), false);
        });
    }

    private long headway() {
        return reader.valuesDelivered() + writer.bytesWritten();
    }

    void onHandlerEnded() {
        if (!inputEnded) {
            // Ending the connection is the only way to tell a plain peer that nobody listens any more.
            beginClose(environment.limits.closeTimeout());
        } else if (reader.isIdle()) {
            end(new PeerException(Reason.CLOSED, "the peer closed the connection"), true);
        }
    }

    @Override
    void closeIfIdle() {
        if (writer.isIdle() && !outputEnded && !inputEnded) {
            outputEnded = true;
            link.wire().shutdownOutput();
        }
    }

    /** Ends the session, and lets the handlers take what had arrived. */
    void lose(PeerException cause) {
        if (!isEnded() && (cause.reason() == Reason.PROTOCOL || cause.reason() == Reason.BUSY)) {
            LOG.warn("Closing the connection to {}: {}", ends.remote(), cause.getMessage());
        }
        end(cause, false);
    }

    /** Ends the session of a peer whose bytes there is no room to keep. */
    void overflow(PeerException cause) {
        reader.abort(cause);
        lose(cause);
    }

    @Override
    void abort(PeerException cause) {
        stop(cause, isOrderly(cause));
    }

    private void stop(PeerException cause, boolean orderly) {
        if (!isEnded()) {
            reader.abort(cause);
            end(cause, orderly);
        }
    }

    private void end(PeerException cause, boolean orderly) {
        PeerException failure = orderly ? null : cause;
        if (markEnded(cause, failure)) {
            patience.dispose();
            link.close();
            writer.fail(cause);
            reader.fail(cause);
            announceEnd(failure);
        }
    }
}
