package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.ToDoubleFunction;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.oob.PeerEvent;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Mono;
import reactor.util.retry.Retry;

/** Runs the code of {@code docs/daemons.md}. */
class DaemonsGuideTest {
    private static final Duration DEADLINE = Duration.ofSeconds(60);
    private static final ProcessName WORKER = new ProcessName(7, 1);
    private static final Topic<String> LOG = Topic.of(301, DssTypes.STRING);

    static void bind(OobServer server, MeterRegistry registry) {
        server.events().ofType(PeerEvent.Joined.class).map(PeerEvent::peer).subscribe(peer -> {
            Tags tags = Tags.of("peer", peer.name().toString());
            ToDoubleFunction<Peer> reconnects = p -> p.metrics().reconnects();
            ToDoubleFunction<Peer> lines = p -> p.metrics().topic(LOG.tag()).valuesReceived();
            List<Meter> meters = List.of(
                    registry.more().counter("dss.reconnects", tags, peer, reconnects),
                    registry.more().counter("dss.log.values", tags, peer, lines));
            peer.onClose().onErrorComplete().subscribe(null, null, () -> meters.forEach(registry::remove));
        });
    }

    @Test
    void countersReachMicrometerAndGoWithTheirPeer() {
        MeterRegistry registry = new SimpleMeterRegistry();
        List<String> lines = new ArrayList<>();
        TestLink link = TestLink.inMemory();
        OobServer.Builder builder =
                OobServer.create().onMessage(LOG, (peer, line) -> Mono.fromRunnable(() -> lines.add(line)));
        try (link;
                OobServer server = link.attach(builder).bindNow()) {
            bind(server, registry);
            Peer peer = link.attach(OobClient.create().name(WORKER))
                    .connect(server.uri())
                    .block(DEADLINE);
            link.cut();
            link.clock().advanceTimeBy(Duration.ofSeconds(1));

            Mono.when(peer.tell(LOG, "starting"), peer.tell(LOG, "started")).block(DEADLINE);

            assertThat(lines).containsExactly("starting", "started");
            assertThat(registry.get("dss.log.values")
                            .tag("peer", "7.1")
                            .functionCounter()
                            .count())
                    .isEqualTo(2);
            assertThat(registry.get("dss.reconnects").functionCounter().count()).isEqualTo(1);
            peer.shutdown().block(DEADLINE);
            assertThat(registry.getMeters()).isEmpty();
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
