import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Passes connections on to a local port, and when asked resets one in the middle of whatever is passing. */
final class CuttingRelay {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket listener = new ServerSocket(0, 50, LOOPBACK);
    private long bytesToCut = Long.MAX_VALUE;

    CuttingRelay(int target) throws IOException {
        inBackground(() -> {
            while (true) {
                try {
                    Socket caller = listener.accept();
                    Socket server = new Socket(LOOPBACK, target);
                    inBackground(() -> pass(caller, server));
                    inBackground(() -> pass(server, caller));
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
        });
    }

    int port() {
        return listener.getLocalPort();
    }

    /** Counts the bytes of both directions. */
    synchronized void cutAfter(int bytes) {
        bytesToCut = bytes;
    }

    /** Returns how many of these bytes come before the cut. */
    private synchronized int admit(int bytes) {
        int admitted = (int) Math.min(bytes, bytesToCut);
        bytesToCut = admitted < bytes ? Long.MAX_VALUE : bytesToCut - bytes;
        return admitted;
    }

    private void pass(Socket from, Socket to) {
        byte[] bytes = new byte[64 * 1024];
        try {
            to.setTcpNoDelay(true);
            for (int read; (read = from.getInputStream().read(bytes)) >= 0; ) {
                int admitted = admit(read);
                to.getOutputStream().write(bytes, 0, admitted);
                if (admitted < read) {
                    throw new IOException("cut");
                }
            }
            to.shutdownOutput();
        } catch (IOException broken) {
            reset(from);
            reset(to);
        }
    }

    private static void reset(Socket socket) {
        try (socket) {
            socket.setSoLinger(true, 0);
        } catch (IOException closedAlready) {
            // The other direction came first.
        }
    }

    private static void inBackground(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
    }
}
