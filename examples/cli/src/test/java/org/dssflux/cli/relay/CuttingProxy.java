package org.dssflux.cli.relay;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Random;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

/** A loopback proxy that cuts its first connections at seeded offsets, every third one in its handshake. */
final class CuttingProxy implements AutoCloseable {
    private static final int HANDSHAKE_BYTES = 200;
    private static final int FIRST_ACKNOWLEDGEMENT_BYTES = 2000;

    private final ServerSocket front = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger cuts = new AtomicInteger();

    CuttingProxy(int targetPort, int wantedCuts, int maxOffset, long seed) throws IOException {
        Random random = new Random(seed);
        threads.submit(() -> {
            for (int connection = 0; ; connection++) {
                Socket client = front.accept();
                Socket server = new Socket(InetAddress.getLoopbackAddress(), targetPort);
                boolean cut = cuts.get() < wantedCuts;
                long up = cut ? random.nextInt(connection % 6 == 0 ? HANDSHAKE_BYTES : maxOffset) : Long.MAX_VALUE;
                long down = switch (cut ? connection % 6 : 0) {
                    case 3 -> random.nextInt(HANDSHAKE_BYTES);
                    case 5 -> random.nextInt(FIRST_ACKNOWLEDGEMENT_BYTES);
                    default -> Long.MAX_VALUE;
                };
                AtomicBoolean counted = new AtomicBoolean();
                threads.submit(() -> copy(client, server, up, counted));
                threads.submit(() -> copy(server, client, down, counted));
            }
        });
    }

    int port() {
        return front.getLocalPort();
    }

    int cuts() {
        return cuts.get();
    }

    private Void copy(Socket from, Socket to, long limit, AtomicBoolean counted) throws IOException {
        try (from;
                to) {
            to.setTcpNoDelay(true);
            byte[] bytes = new byte[16384];
            for (long left = limit; left > 0; ) {
                int count = from.getInputStream().read(bytes, 0, (int) Math.min(left, bytes.length));
                if (count < 0) {
                    return null;
                }
                to.getOutputStream().write(bytes, 0, count);
                left -= count;
            }
            if (!counted.getAndSet(true)) {
                cuts.incrementAndGet();
            }
            return null;
        }
    }

    @Override
    public void close() throws IOException {
        front.close();
        threads.shutdown();
    }
}
