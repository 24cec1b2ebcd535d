package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.RawNetwork;

/** The dialling end of a connection that writes raw bytes and reads frames, over a socket or in memory. */
final class MockPeer implements AutoCloseable {
    /** A frame as it arrived. */
    static final class Received {
        final ByteBuffer header;
        final byte[] payload;

        Received(ByteBuffer header, byte[] payload) {
            this.header = header;
            this.payload = payload;
        }

        int tag() {
            return header.getInt(16);
        }

        boolean isSignal(int kind) {
            return tag() == Raw.SIGNAL_TAG && payload[4] == kind;
        }

        /** Tells whether a signal's first fields are these. */
        boolean startsWith(int kind, Object... fields) {
            byte[] start = Raw.payload(kind, fields);
            return isSignal(kind) && Arrays.equals(start, Arrays.copyOf(payload, start.length));
        }
    }

    private interface Output {
        void write(byte[] bytes) throws IOException;
    }

    final Raw raw;
    private final InputStream in;
    private final Output out;
    private final Socket socket;

    private MockPeer(Raw raw, InputStream in, Output out, Socket socket) {
        this.raw = raw;
        this.in = in;
        this.out = out;
        this.socket = socket;
    }

    static MockPeer dial(OobServer server, Raw raw) throws IOException {
        return dial(server.address(), raw);
    }

    static MockPeer dial(InetSocketAddress address, Raw raw) throws IOException {
        Socket socket = new Socket();
        socket.setReceiveBufferSize(32 * 1024);
        socket.setSendBufferSize(32 * 1024);
        socket.setTcpNoDelay(true);
        socket.setSoTimeout(60_000);
        socket.connect(address);
        return new MockPeer(raw, socket.getInputStream(), socket.getOutputStream()::write, socket);
    }

    static MockPeer dial(RawNetwork network, Raw raw) {
        RawNetwork.Pipe pipe = network.dial();
        return new MockPeer(raw, pipe, pipe::write, null);
    }

    MockPeer greet() {
        write(raw.greeting());
        next();
        skipTo(Raw.RESUMED);
        return this;
    }

    MockPeer greetPlainly() {
        write(raw.ident(""));
        assertThat(next().payload).startsWith(0, 1);
        return this;
    }

    void write(byte[]... parts) {
        try {
            out.write(Raw.join(parts));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Writes a stream's bytes in slices. */
    void slices(int stream, int tag, byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += Raw.SLICE_BYTES) {
            write(raw.slice(stream, tag, Arrays.copyOfRange(bytes, at, Math.min(to, at + Raw.SLICE_BYTES))));
        }
    }

    /** Writes a stream's bytes from an offset up to which all is consumed, a first window at a time, and waits until they are too. */
    void sendWithinCredit(int stream, int tag, byte[] bytes, int from, int to) {
        for (int at = from; at < to; at += 2 * Raw.SLICE_BYTES) {
            int end = Math.min(to, at + 2 * Raw.SLICE_BYTES);
            slices(stream, tag, bytes, at, end);
            skipTo(Raw.CREDIT, stream, (long) end);
        }
    }

    /** Returns null at the end of the input. */
    Received next() {
        try {
            ByteBuffer header = ByteBuffer.wrap(in.readNBytes(64));
            return header.capacity() == 0 ? null : new Received(header, in.readNBytes(header.getInt(24)));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Passes over frames until a signal of this kind with these first fields. */
    Received skipTo(int kind, Object... fields) {
        for (Received frame = next(); frame != null; frame = next()) {
            if (frame.startsWith(kind, fields)) {
                return frame;
            }
        }
        throw new AssertionError("the connection ended before signal " + kind + " with " + Arrays.toString(fields));
    }

    void endOutput() throws IOException {
        socket.shutdownOutput();
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
