package org.dssflux.transport.oob;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.netty.buffer.Unpooled;
import io.netty.channel.Channel;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollChannelOption;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.netty.Connection;
import reactor.netty.tcp.TcpClient;

/** A plain peer closes its socket while its handler is stalled, and so while nothing reads from the connection. */
class UnreadCloseTest extends DaemonTestBase {
    private static final int USER = 4;
    private static final int VALUES_IN_FRAME = 4096;

    private Channel sender;
    private Peer peer;

    @BeforeEach
    void connectToAStalledHandler() {
        assumeTrue(Epoll.isAvailable(), "NIO hears nothing of a socket that it does not read");
        OobServer server = start(OobServer.create()
                .name(MIDDLE)
                .limits(Limits.defaults().withResumeTimeout(Duration.ofMillis(100)))
                .onStream(COUNT, (from, values) -> Mono.never()));
        Connection connection =
                TcpClient.newConnection().remoteAddress(server::address).connectNow();
        sender = connection.channel();
        closing(sender::close);
        write(RawSocket.frame(RawSocket.IDENT, LOW, MIDDLE, "\0\1" + "4.0.0\0"));
        // A close with the answer unread would be a reset.
        Sinks.Empty<Void> answered = Sinks.empty();
        connection.inbound().receive().subscribe(answer -> answered.tryEmitEmpty(), closed -> {});
        answered.asMono().block(PATIENCE);
        await(() -> !server.peers().isEmpty());
        peer = server.peers().get(0);
    }

    @Test
    void anEndThatTheKernelHasTakenIsNoticed() {
        writeFrames(4);
        sender.close();

        errorOf(PeerException.class, peer.onClose());
    }

    @Test
    @Tag("long")
    void anEndThatIsStuckBehindUnsentBytesIsNoticedOnceThePeersKernelGivesUp() {
        // The sender's kernel then drops the closed socket after a second, and not after minutes. It tells nobody.
        sender.config().setOption(EpollChannelOption.TCP_USER_TIMEOUT, 1000);
        writeFrames(1000);
        sender.close();

        assertFails(PeerException.Reason.RESET, peer.onClose());
    }

    private void writeFrames(int count) {
        byte[] values = ByteBuffer.allocate(4 + 4 * VALUES_IN_FRAME)
                .putInt(VALUES_IN_FRAME)
                .array();
        byte[] frame = RawSocket.frame(ByteOrder.LITTLE_ENDIAN, USER, LOW, MIDDLE, COUNT.tag(), values);
        for (int i = 0; i < count; i++) {
            write(frame);
        }
    }

    private void write(byte[] bytes) {
        sender.writeAndFlush(Unpooled.wrappedBuffer(bytes));
    }
}
