package org.dssflux.transport.testkit;

import io.netty.buffer.ByteBuf;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.Loop;
import org.dssflux.transport.link.Wire;
import org.jspecify.annotations.Nullable;

/** One end of a connection in memory. Like a socket, it takes a limited amount while the other end does not read. */
final class MemoryWire implements Wire {
    private static final int BUFFER_BYTES = 64 * 1024;

    private record Write(ByteBuf bytes, @Nullable Consumer<Boolean> written) {}

    private final Loop loop;
    private final InetSocketAddress remoteAddress;

    /** Bytes written to this end's other one that it has not read. */
    private final AtomicLong unread = new AtomicLong();

    private final Queue<Write> incoming = new ArrayDeque<>();
    private MemoryWire other = this;
    private @Nullable Events events;
    private volatile boolean reading = true;
    private boolean inputEnds;
    private boolean ended;
    private boolean closed;

    MemoryWire(Loop loop, InetSocketAddress remoteAddress) {
        this.loop = loop;
        this.remoteAddress = remoteAddress;
    }

    MemoryWire connectTo(MemoryWire end) {
        other = end;
        end.other = this;
        return end;
    }

    @Override
    public void start(Events receiver) {
        loop.execute(() -> {
            events = receiver;
            deliver();
        });
    }

    @Override
    public void write(ByteBuf bytes, @Nullable Consumer<Boolean> written) {
        unread.addAndGet(bytes.readableBytes());
        loop.execute(() -> {
            boolean open = !other.inputEnds && !other.closed;
            boolean buffered = !open || unread.get() <= BUFFER_BYTES;
            if (open) {
                other.incoming.add(new Write(bytes, buffered ? null : written));
            } else {
                unread.addAndGet(-bytes.readableBytes());
                bytes.release();
            }
            if (written != null && buffered) {
                written.accept(open);
            }
            other.deliver();
        });
    }

    private void deliver() {
        Events receiver = events;
        while (!incoming.isEmpty() && (closed || (receiver != null && reading))) {
            Write next = incoming.remove();
            other.unread.addAndGet(-next.bytes().readableBytes());
            if (closed || receiver == null) {
                next.bytes().release();
            } else {
                receiver.onBytes(next.bytes());
            }
            if (next.written() != null) {
                next.written().accept(!closed);
            }
            if (other.events != null && other.isWritable()) {
                other.events.onWritable();
            }
        }
        if (receiver != null && !ended && incoming.isEmpty() && (closed || inputEnds)) {
            ended = true;
            receiver.onEnd(closed ? new PeerException(PeerException.Reason.RESET, "the connection was reset") : null);
        }
    }

    @Override
    public boolean isWritable() {
        return unread.get() < BUFFER_BYTES;
    }

    @Override
    public void setReading(boolean wanted) {
        // As on a socket, a pause holds back the very next read.
        reading = wanted;
        loop.execute(this::deliver);
    }

    @Override
    public void shutdownOutput() {
        loop.execute(() -> {
            other.inputEnds = true;
            other.deliver();
        });
    }

    @Override
    public void close() {
        loop.execute(() -> {
            closed = true;
            other.inputEnds = true;
            deliver();
            other.deliver();
        });
    }

    @Override
    public Loop loop() {
        return loop;
    }

    @Override
    public Optional<InetSocketAddress> localAddress() {
        return Optional.empty();
    }

    @Override
    public InetSocketAddress remoteAddress() {
        return remoteAddress;
    }

    @Override
    public Optional<X509Certificate> certificate() {
        return Optional.empty();
    }
}
