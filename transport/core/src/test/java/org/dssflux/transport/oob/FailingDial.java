package org.dssflux.transport.oob;

import io.netty.buffer.ByteBufAllocator;
import io.netty.channel.EventLoop;
import io.netty.util.NetUtil;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Objects;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.TcpNetwork;
import org.dssflux.transport.link.Tls;
import reactor.core.publisher.Mono;
import reactor.netty.resources.LoopResources;

/** A program that dials a port of its own, is {@code refused} or {@code reset}, and prints the failure. */
final class FailingDial {
    private static final InetSocketAddress ANY_PORT = new InetSocketAddress(NetUtil.LOCALHOST4, 0);
    private static final LoopResources ONE_LOOP = LoopResources.create("dial", 1, true);
    private static final TcpNetwork NETWORK = new TcpNetwork(ONE_LOOP, Tls.NONE, ByteBufAllocator.DEFAULT, 0);

    private FailingDial() {}

    public static void main(String[] arguments) throws IOException {
        PeerException failure = arguments[0].equals("refused") ? refused() : reset();
        System.out.println("cause: " + failure.getCause());
        System.out.println("reason: " + failure.reason());
    }

    private static PeerException refused() throws IOException {
        try (Socket notListening = new Socket()) {
            notListening.bind(ANY_PORT);
            return Objects.requireNonNull(failureOfDial((InetSocketAddress) notListening.getLocalSocketAddress()));
        }
    }

    /** The reset must come before the loop next looks at its sockets, so it is made by one of that loop's tasks. */
    private static PeerException reset() throws IOException {
        try (ServerSocketChannel listener = ServerSocketChannel.open().bind(ANY_PORT)) {
            listener.configureBlocking(false);
            for (int tries = 0; tries < 100; tries++) {
                resetNextCaller(
                        listener,
                        ONE_LOOP.onClient(LoopResources.DEFAULT_NATIVE).next());
                PeerException failure = failureOfDial((InetSocketAddress) listener.getLocalAddress());
                if (failure != null) {
                    return failure;
                }
            }
            throw new AssertionError("every dial was through before its reset");
        }
    }

    private static void resetNextCaller(ServerSocketChannel listener, EventLoop loop) {
        loop.execute(() -> {
            try (SocketChannel caller = listener.accept()) {
                if (caller == null) {
                    resetNextCaller(listener, loop);
                } else {
                    caller.setOption(StandardSocketOptions.SO_LINGER, 0);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
    }

    private static PeerException failureOfDial(InetSocketAddress address) {
        return NETWORK.dial(address)
                .then(Mono.<PeerException>empty())
                .onErrorResume(PeerException.class, Mono::just)
                .block(DaemonTestBase.PATIENCE);
    }
}
