package org.dssflux.transport.testkit;

import java.time.Duration;
import java.util.Objects;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;

/**
 * A server and a client that are connected over a {@link TestLink}. Choose their names, handlers and limits on the
 * builders. Closing the pair ends both at once.
 *
 * <pre>{@code
 * try (PeerPair pair = PeerPair.inMemory(OobServer.create().onStream(STATS, collector), OobClient.create())) {
 *     StepVerifier.create(pair.toServer().send(STATS, samples)).verifyComplete();
 * }
 * }</pre>
 */
public final class PeerPair implements AutoCloseable {
    private final TestLink link;
    private final OobServer server;
    private final Peer toServer;
    private final Peer toClient;

    private PeerPair(TestLink link, OobServer.Builder serverBuilder, OobClient.Builder clientBuilder) {
        this.link = link;
        this.server = link.attach(serverBuilder).bindNow();
        try {
            this.toServer = Objects.requireNonNull(
                    link.attach(clientBuilder).connect(server.uri()).block());
            this.toClient = Objects.requireNonNull(server.events().blockFirst()).peer();
        } catch (RuntimeException refused) {
            server.dispose();
            throw refused;
        }
    }

    /** Connects the two in memory and in virtual time, or throws the {@link PeerException} that prevents it. */
    public static PeerPair inMemory(OobServer.Builder server, OobClient.Builder client) {
        return new PeerPair(TestLink.inMemory(), server, client);
    }

    /** Connects the two over real sockets, blocking until that is done or has failed. */
    public static PeerPair overLoopback(OobServer.Builder server, OobClient.Builder client) {
        return new PeerPair(TestLink.overLoopback(), server, client);
    }

    /** Returns the peer that the client holds, which sends to the server. */
    public Peer toServer() {
        return toServer;
    }

    /** Returns the peer that the server holds, which sends to the client. */
    public Peer toClient() {
        return toClient;
    }

    /** Returns the server. */
    public OobServer server() {
        return server;
    }

    /** Returns the link between them. */
    public TestLink link() {
        return link;
    }

    /**
     * Lets virtual time pass: short for {@code link().clock().advanceTimeBy(time)}.
     *
     * @throws IllegalStateException over loopback
     */
    public void advance(Duration time) {
        link.clock().advanceTimeBy(time);
    }

    @Override
    public void close() {
        toServer.dispose();
        server.peers().forEach(Peer::dispose);
        link.close();
        if (link.isInMemory()) {
            server.dispose();
        } else {
            server.shutdown(Duration.ZERO)
                    .then(toServer.onClose().onErrorComplete())
                    .block();
        }
    }
}
