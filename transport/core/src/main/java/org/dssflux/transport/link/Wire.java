package org.dssflux.transport.link;

import io.netty.buffer.ByteBuf;
import java.net.InetSocketAddress;
import java.security.cert.X509Certificate;
import java.util.Optional;
import java.util.function.Consumer;
import org.dssflux.transport.PeerException;
import org.jspecify.annotations.Nullable;

/** A pipe of bytes in both directions: a socket, or a test's stand-in. Calls take effect in the order made, from any thread. */
public interface Wire {
    /** What happens on a wire, called on its loop. */
    interface Events {
        /** Bytes have arrived; the buffer is the receiver's to release. */
        void onBytes(ByteBuf bytes);

        /** Writing may go on. */
        void onWritable();

        /** Nothing more will arrive, once. With no failure the peer has ended its output, and may still read. */
        void onEnd(@Nullable PeerException failure);
    }

    /** Starts reading. */
    void start(Events events);

    /** Writes and releases a buffer, then reports whether the system took all of it. */
    void write(ByteBuf bytes, @Nullable Consumer<Boolean> written);

    /** Tells whether little enough is waiting to be written. */
    boolean isWritable();

    /** Pauses or resumes reading. */
    void setReading(boolean reading);

    /** Ends the output, after what was written. */
    void shutdownOutput();

    /** Closes at once. */
    void close();

    /** Returns the thread of the events. */
    Loop loop();

    /** Returns this end's address, or nothing if the wire is no socket. */
    Optional<InetSocketAddress> localAddress();

    /** Returns the other end's address. */
    InetSocketAddress remoteAddress();

    /** Returns the other end's verified certificate, once bytes have arrived. */
    Optional<X509Certificate> certificate();
}
