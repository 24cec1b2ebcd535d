package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Runs the code of {@code docs/daemons.md}. */
class DaemonsGuideTest {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final ProcessName WORKER = new ProcessName(7, 1);
    private static final Topic<String> LOG = Topic.of(301, DssTypes.STRING);

    @Test
    void messagesArriveInOrder() {
        List<String> lines = new ArrayList<>();
        OobServer.Builder server =
                OobServer.create().onMessage(LOG, (peer, line) -> Mono.fromRunnable(() -> lines.add(line)));
        try (PeerPair pair = PeerPair.inMemory(server, OobClient.create())) {
            Peer peer = pair.toServer();

            Mono.when(peer.tell(LOG, "starting"), peer.tell(LOG, "started")).block(DEADLINE);

            assertThat(lines).containsExactly("starting", "started");
        }
    }

    @Test
    void aClientWaitsForTheUriFile(@TempDir Path directory) throws IOException {
        Path file = directory.resolve("worker.uri");
        Mono<Peer> connect = OobClient.connect(Contact.of(file))
                .retryWhen(Retry.backoff(20, Duration.ofMillis(100)).maxBackoff(Duration.ofSeconds(5)));
        CompletableFuture<Peer> early = connect.toFuture();

        try (OobServer server = Daemons.daemon(WORKER)) {
            Path draft = Files.writeString(Files.createTempFile(directory, "worker", null), server.uri() + "\n");
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);

            assertThat(early.join()
                            .request(Daemons.ASK, "disk", DEADLINE)
                            .block()
                            .from())
                    .isEqualTo(WORKER);
        }
    }
}
