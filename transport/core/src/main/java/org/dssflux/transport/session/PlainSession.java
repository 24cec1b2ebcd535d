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
import reactor.core.publisher.Mono;

/**
 * A peer that speaks only Open MPI's protocol. Values travel in ordinary frames, backpressure is TCP's, and the
 * end of the connection is the only signal there is.
 */
public final class PlainSession extends Session implements Wire.Events {
    private final Link link;
    private final PlainReader reader;
    private final PlainWriter writer;
    private boolean outputEnded;
    private volatile boolean inputEnded;

    /** Creates a session on a link whose handshake is done. */
    public PlainSession(Environment environment, Link link, Ends ends) {
        super(environment, ends, link.wire().loop());
        this.link = link;
        this.reader = new PlainReader(this, link.wire());
        this.writer = new PlainWriter(this, link.wire());
    }

    @Override
    void begin() {
        link.attach(strand, this);
    }

    @Override
    public Mono<Boolean> isAlive(Duration deadline) {
        return Mono.fromSupplier(() -> !inputEnded && !isEnded());
    }

    @Override
    void open(Call call) {
        if (call.replies != null) {
            call.observer.onResult(Faults.notSent(
                    StreamException.Reason.UNKNOWN_TOPIC, ends.remote() + " is a plain peer, which knows no requests"));
        } else if (outputEnded) {
            call.observer.onResult(Faults.notSent(StreamException.Reason.CLOSED, "the connection is being closed"));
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
        }
    }

    void onHandlerEnded() {
        if (!inputEnded) {
            // Ending the connection is the only way to tell a plain peer that nobody listens any more.
            beginClose(environment.limits().closeTimeout());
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

    void lose(PeerException cause) {
        if (cause.reason() == Reason.PROTOCOL || cause.reason() == Reason.BUSY) {
            LOG.warn("Closing the connection to {}: {}", ends.remote(), cause.getMessage());
        }
        end(cause, false);
    }

    @Override
    void abort(PeerException cause) {
        if (!isEnded()) {
            reader.abort(cause);
            end(cause, cause.reason() == Reason.CLOSED && cause.getCause() == null);
        }
    }

    private void end(PeerException cause, boolean orderly) {
        if (markEnded(cause)) {
            link.close();
            writer.fail(cause);
            reader.fail(cause);
            announceEnd(orderly ? null : cause);
        }
    }
}
