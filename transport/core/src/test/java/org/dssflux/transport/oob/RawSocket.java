package org.dssflux.transport.oob;

import io.netty.util.NetUtil;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.ContactUri;

/** Open MPI's handshake over a blocking socket, laid out by hand so that it shares nothing with the transport. */
record RawSocket(Socket socket) implements AutoCloseable {
    static final int IDENT = 1;
    static final int PROBE = 2;
    static final int PING = 3;

    interface Script {
        void run(RawSocket connection) throws IOException;
    }

    static RawSocket to(ContactUri uri) throws IOException {
        Socket socket = new Socket(NetUtil.LOCALHOST4, uri.addresses().get(0).getPort());
        socket.setSoTimeout(60_000);
        return new RawSocket(socket);
    }

    /** Runs a script on one connection after the other, until the result is closed. */
    static ServerSocket serve(Script script) throws IOException {
        ServerSocket listener = new ServerSocket(0, 50, NetUtil.LOCALHOST4);
        Thread thread = new Thread(() -> {
            while (!listener.isClosed()) {
                try (RawSocket connection = new RawSocket(listener.accept())) {
                    script.run(connection);
                } catch (IOException callerLeft) {
                    // The next caller gets its turn.
                }
            }
        });
        thread.setDaemon(true);
        thread.start();
        return listener;
    }

    static byte[] frame(ByteOrder order, int type, ProcessName from, ProcessName to, int tag, byte[] payload) {
        return ByteBuffer.allocate(64 + payload.length)
                .order(order)
                .putInt((int) from.jobid())
                .putInt((int) from.vpid())
                .putInt((int) to.jobid())
                .putInt((int) to.vpid())
                .order(ByteOrder.BIG_ENDIAN)
                .putInt(16, tag)
                .putInt(24, payload.length)
                .put(28, (byte) type)
                .put(64, payload)
                .array();
    }

    static byte[] frame(int type, ProcessName from, ProcessName to, String payload) {
        return frame(ByteOrder.LITTLE_ENDIAN, type, from, to, 0, payload.getBytes(StandardCharsets.ISO_8859_1));
    }

    void write(byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
    }

    /** Returns the next frame, with the padding cleared in which a daemon leaves old memory. */
    byte[] read() throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        byte[] header = new byte[64];
        in.readFully(header);
        Arrays.fill(header, 61, 64, (byte) 0);
        byte[] frame = Arrays.copyOf(header, 64 + ByteBuffer.wrap(header).getInt(24));
        in.readFully(frame, 64, frame.length - 64);
        return frame;
    }

    /** Offers version 4.0.0, and returns the answer's payload in hexadecimal. */
    String ident(ProcessName from, ProcessName to) throws IOException {
        write(frame(IDENT, from, to, "\0\1" + "4.0.0\0"));
        byte[] answer = read();
        return HexFormat.of().formatHex(answer, 64, answer.length);
    }

    /** Waits for the next byte, and tells whether the connection ends instead. */
    boolean ends() throws IOException {
        try {
            return socket.getInputStream().read() < 0;
        } catch (SocketException reset) {
            return true;
        }
    }

    void reset() throws IOException {
        socket.setSoLinger(true, 0);
        socket.close();
    }

    @Override
    public void close() throws IOException {
        socket.close();
    }
}
