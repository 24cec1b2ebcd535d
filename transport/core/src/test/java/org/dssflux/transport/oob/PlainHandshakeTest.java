package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.scheduler.VirtualTimeScheduler;

/** Holds a server to what a real mpirun does with the same bytes. */
class PlainHandshakeTest extends DaemonTestBase {
    private static final String ACCEPTED = "0001342e302e3000";

    @Test
    void aServerShakesHandsLikeMpirun() throws IOException {
        OobServer server = start(echoing(MIDDLE));
        checkProbe(server.uri());
        checkSameNameRule(server.uri());
    }

    @Test
    void mpirunShakesHandsLikeThat(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("uri");
        Child mpirun = closing(Child.start(OpenMpi.mpirun(
                directory, "--report-uri", file.toString(), "-n", "1", "sh", "-c", "echo up; exec sleep 100")));
        mpirun.awaitOut("up");
        ContactUri uri = Contact.of(file).uri().block(PATIENCE);

        checkProbe(uri);
        checkSameNameRule(uri);

        OobClient.Builder client =
                OobClient.create().limits(Limits.defaults().withHandshakeTimeout(Duration.ofSeconds(2)));
        assertThat(assertFails(
                        PeerException.Reason.WRONG_VERSION,
                        client.ompiVersion("3.1.4").connect(uri)))
                .hasMessageContaining("4.0.0");
        Peer peer = connect(
                OobClient.create(),
                Contact.of("localhost", uri.addresses().get(0).getPort()));
        assertThat(peer.name()).isEqualTo(uri.name());
        assertThat(peer.isPlain()).isTrue();
        assertFails(StreamException.Reason.UNKNOWN_TOPIC, false, peer.request(ECHO, "hello", PATIENCE));
        peer.shutdown().block(PATIENCE);
    }

    private static void checkProbe(ContactUri uri) throws IOException {
        try (RawSocket probe = RawSocket.to(uri);
                RawSocket ping = RawSocket.to(uri)) {
            probe.write(RawSocket.frame(ByteOrder.LITTLE_ENDIAN, RawSocket.PROBE, LOW, HIGH, 77, new byte[0]));
            assertThat(probe.read())
                    .isEqualTo(RawSocket.frame(
                            ByteOrder.LITTLE_ENDIAN, RawSocket.PROBE, uri.name(), LOW, 77, new byte[0]));
            assertThat(probe.ends()).isTrue();

            ping.write(RawSocket.frame(RawSocket.PING, LOW, uri.name(), ""));
            assertThat(ping.ends()).isTrue();
        }
    }

    private void checkSameNameRule(ContactUri uri) throws IOException {
        ProcessName lesser = new ProcessName(1 << 16, 5);
        assertThat(closing(RawSocket.to(uri)).ident(lesser, uri.name())).isEqualTo(ACCEPTED);
        assertThat(closing(RawSocket.to(uri)).ident(lesser, uri.name())).isEqualTo("0000");

        ProcessName greater = new ProcessName(0xFFFE_0000L, 5);
        RawSocket old = closing(RawSocket.to(uri));
        assertThat(old.ident(greater, uri.name())).isEqualTo(ACCEPTED);
        assertThat(closing(RawSocket.to(uri)).ident(greater, uri.name())).isEqualTo(ACCEPTED);
        assertThat(old.ends()).isTrue();
    }

    @Test
    void aNameIsFreeAgainAfterACleanClose() {
        OobServer server = start(echoing(MIDDLE));
        for (int i = 0; i < 20; i++) {
            Peer peer = connect(OobClient.create().name(LOW).plain(), server.uri());
            peer.shutdown().block(PATIENCE);
            assertThat(peer.isDisposed()).isTrue();
        }
    }

    @Test
    void aBigEndianCallerOfAnyVersionIsAnsweredInKindAndMaySendEarly() throws IOException {
        CompletableFuture<String> told = new CompletableFuture<>();
        OobServer server = start(echoing(MIDDLE)
                .onMessage(COUNT, (peer, n) -> Mono.fromRunnable(() -> told.complete(n + " from " + peer.name()))));
        RawSocket caller = closing(RawSocket.to(server.uri()));
        byte[] version = HexFormat.of().parseHex("0001332e312e3400");

        caller.write(RawSocket.frame(ByteOrder.BIG_ENDIAN, RawSocket.IDENT, LOW, MIDDLE, 0, version));
        caller.write(RawSocket.frame(
                ByteOrder.BIG_ENDIAN, 4, LOW, MIDDLE, 302, HexFormat.of().parseHex("000000010000002a")));

        assertThat(caller.read())
                .isEqualTo(RawSocket.frame(ByteOrder.BIG_ENDIAN, RawSocket.IDENT, MIDDLE, LOW, 0, version));
        assertThat(told).succeedsWithin(PATIENCE).isEqualTo("42 from " + LOW);
    }

    @Test
    void aServerThatLosesToAPlainPeersOwnDialWaitsForIt() throws IOException {
        Sinks.Empty<Void> refused = Sinks.empty();
        ServerSocket daemon = closing(RawSocket.serve(connection -> {
            connection.read();
            connection.write(RawSocket.frame(RawSocket.IDENT, HIGH, LOW, "\0\0"));
            connection.ends();
            refused.tryEmitEmpty();
        }));
        OobServer server = start(echoing(LOW).timerScheduler(VirtualTimeScheduler.create()));
        server.learn(uri(HIGH, (InetSocketAddress) daemon.getLocalSocketAddress()));

        Mono<Peer> peer = begin(server.peer(HIGH));
        refused.asMono().block(PATIENCE);
        assertThat(closing(RawSocket.to(server.uri())).ident(HIGH, LOW)).isEqualTo(ACCEPTED);

        assertThat(peer.block(PATIENCE).name()).isEqualTo(HIGH);
    }
}
