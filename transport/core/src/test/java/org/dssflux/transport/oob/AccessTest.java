package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.SslContext;
import io.netty.handler.ssl.SslContextBuilder;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.Socket;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.KeyFile;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.link.SocketOwners;
import org.dssflux.transport.link.Tls;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** Who gets in: holders of a key file, and the server's own user. */
class AccessTest extends DaemonTestBase {
    @TempDir
    static Path directory;

    static Path key;
    static Path otherKey;

    @BeforeAll
    static void makeKeys() throws IOException {
        key = directory.resolve("ours.key");
        otherKey = directory.resolve("theirs.key");
        KeyFile.generate(key);
        KeyFile.generate(otherKey);
    }

    @Test
    void holdersOfAKeyReachEachOtherUnderAnyHostName() {
        OobServer named = start(echoing(MIDDLE).key(key).advertise("localhost"));
        OobServer daemon = start(echoing(HIGH).key(key));
        daemon.learn(named.uri());

        assertEchoes(connect(OobClient.create().key(key), daemon.uri()));
        assertEchoes(daemon.peer(MIDDLE).block(PATIENCE));
        assertThat(named.peer(HIGH).block(PATIENCE).identity().certificate()).isPresent();
    }

    @Test
    void theManualsExampleRuns() throws IOException {
        Path file = directory.resolve("cluster.key");
        KeyFile.generate(file); // once, as dss keygen does; then copy it to each host
        OobServer server = OobServer.create().key(file).bindNow();
        Peer peer = OobClient.create().key(file).connect(server.uri()).block();

        assertThat(peer.identity().certificate()).isPresent();
        server.close();
    }

    @Test
    void aKeyFileOfTheFirstVersionStillOpens() throws IOException {
        Path stored = Files.write(directory.resolve("first.key"), Resources.bytes("golden/key-v1/only-for-tests.key"));

        assertEchoes(connect(
                OobClient.create().key(stored),
                start(echoing(MIDDLE).key(stored)).uri()));
    }

    @Test
    void aStoredSuccessorStillMeetsItsPredecessor() throws IOException {
        Path before = Files.write(directory.resolve("before.key"), Resources.bytes("golden/key-v1/only-for-tests.key"));
        Path after = Files.write(
                directory.resolve("after.key"), Resources.bytes("golden/key-v1/successor-only-for-tests.key"));

        assertEchoes(connect(
                OobClient.create().key(before),
                start(echoing(MIDDLE).key(after)).uri()));
    }

    @Test
    void nobodyElseGetsIn() throws IOException {
        OobServer server = start(echoing(MIDDLE).key(key));
        SslContext trustsUsWithAnotherKey = SslContextBuilder.forClient()
                .keyManager(otherKey.toFile(), otherKey.toFile())
                .trustManager(key.toFile())
                .build();
        OobClient.Builder forger =
                OobClient.create().with(next -> next.tls = new Tls(null, () -> trustsUsWithAnotherKey, true));

        assertThat(assertFails(
                        PeerException.Reason.TLS,
                        OobClient.create().key(otherKey).connect(server.uri())))
                .hasMessageContaining("the same key file");
        assertFails(PeerException.Reason.TLS, forger.connect(server.uri()));
        assertThat(errorOf(PeerException.class, OobClient.connect(server.uri())))
                .hasMessageContaining("TLS");
        assertThat(server.peers()).isEmpty();
    }

    @Test
    @EnabledOnOs({OS.LINUX, OS.MAC})
    void aKeyIsItsOwnersAloneAndReplacesNothing() throws IOException {
        String before = Files.readString(key);

        assertThatThrownBy(() -> KeyFile.generate(key)).isInstanceOf(FileAlreadyExistsException.class);
        assertThat(key).hasContent(before);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
                .isEqualTo("rw-------");
    }

    @Test
    void aKeySurvivesAnEditorAndAnyOtherFileIsNamed() throws IOException {
        String pem = Files.readString(key);
        Path edited = Files.writeString(directory.resolve("edited"), "\uFEFF" + pem.replace("\n", " \r\n"));
        Path half = Files.writeString(directory.resolve("half"), pem.substring(0, pem.indexOf("-----BEGIN PRIVATE")));

        assertEchoes(connect(
                OobClient.create().key(edited), start(echoing(MIDDLE).key(key)).uri()));
        assertThatThrownBy(() -> OobClient.create().key(half)).hasMessageContaining("half is not a key file");
        assertThatThrownBy(() -> OobClient.create().key(directory.resolve("none")))
                .hasMessageContaining("there is no key file");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theSameUserIsAdmittedAlsoInACrowd() {
        OobServer server = start(echoing(MIDDLE).sameUserOnly());

        List<Peer> peers = Flux.range(0, 100)
                .flatMap(n ->
                        (n % 2 == 0 ? OobClient.create() : OobClient.create().plain()).connect(server.uri()))
                .collectList()
                .block(PATIENCE);

        assertEchoes(peers.stream().filter(peer -> !peer.isPlain()).findAny().orElseThrow());
        peers.forEach(Peer::dispose);
    }

    @Test
    void aCallerIsOnThisHostIfItCallsLoopbackOrHasOneOfItsAddresses() throws IOException {
        // These are reserved for examples, and nothing is sent to them.
        InetSocketAddress foreign = new InetSocketAddress("203.0.113.7", 1);
        InetSocketAddress called = new InetSocketAddress("203.0.113.8", 1);

        assertThat(SocketOwners.isOnThisHost(foreign, called).block(PATIENCE)).isFalse();
        assertThat(SocketOwners.isOnThisHost(foreign, refusing()).block(PATIENCE))
                .isTrue();
        assertThat(NetworkInterface.networkInterfaces().flatMap(NetworkInterface::inetAddresses))
                .allMatch(own -> SocketOwners.isOnThisHost(new InetSocketAddress(own, 1), called)
                        .block(PATIENCE));
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aClosedSocketIsNobodysThoughTheKernelListsItAsRoots() throws IOException {
        SocketOwners owners = SocketOwners.ofThisHost().block(PATIENCE);
        InetSocketAddress called = silent();
        Socket socket = closing(new Socket(called.getAddress(), called.getPort()));
        InetSocketAddress caller = (InetSocketAddress) socket.getLocalSocketAddress();
        assertThat(owners.stranger(caller, called).blockOptional(PATIENCE)).isEmpty();

        socket.close();

        assertThat(owners.stranger(caller, called).block(PATIENCE)).contains("no open socket");
    }
}
