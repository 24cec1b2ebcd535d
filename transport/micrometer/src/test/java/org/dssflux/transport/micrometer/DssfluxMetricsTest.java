package org.dssflux.transport.micrometer;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

class DssfluxMetricsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final CallTopic<String, String> ECHO = CallTopic.of("echo", String.class, String.class);
    private static final Topic<Long> NUMBERS = Topic.of("numbers", DssTypes.INT64);

    private final MeterRegistry meters = new SimpleMeterRegistry();
    private final ObservationRegistry observations = ObservationRegistry.create();
    private final DssfluxMetrics metrics = DssfluxMetrics.of(meters, observations);

    @BeforeEach
    void timeCalls() {
        observations
                .observationConfig()
                .observationHandler(DefaultMeterObservationHandler.builder(meters)
                        .includeActiveObservationLongTaskTimer(true)
                        .build());
    }

    private PeerPair pair(OobServer.Builder handlers) {
        OobServer.Builder server = metrics.attach(handlers, "prices");
        return PeerPair.inMemory(server, metrics.attach(OobClient.create(), "shop"));
    }

    private long calls(String timer, String outcome) {
        return meters.get(timer)
                .tags("topic", "echo", "outcome", outcome)
                .timer()
                .count();
    }

    private double count(String meter, String... tags) {
        return meters.get(meter).tags(tags).functionCounter().count();
    }

    private double gauge(String meter, String... tags) {
        return meters.get(meter).tags(tags).gauge().value();
    }

    /** Sums are reused for a moment. */
    private static void await(BooleanSupplier condition) {
        Flux.interval(Duration.ZERO, Duration.ofMillis(2))
                .onBackpressureDrop()
                .filter(tick -> condition.getAsBoolean())
                .blockFirst(Duration.ofSeconds(20));
    }

    @Test
    void eachCallIsTimedAtBothEndsWithItsOutcome() {
        try (PeerPair pair = pair(OobServer.create().onRequest(ECHO, (peer, text) -> switch (text) {
            case "refuse" -> Mono.error(StreamException.application(7, "no"));
            case "break" ->
                Mono.error(new StreamException(
                        StreamException.Reason.BUSY, 0, "of some other call", false, Progress.NONE, null));
            case "hang" -> Mono.never();
            default -> Mono.just(text);
        }))) {
            for (String text : List.of("a", "b", "refuse", "break", "hang")) {
                pair.toServer()
                        .request(ECHO, text, Duration.ofSeconds(1))
                        .onErrorComplete()
                        .subscribe();
            }
            pair.advance(Duration.ofSeconds(1));

            for (String timer : List.of("dssflux.call", "dssflux.handler")) {
                assertThat(List.of(calls(timer, "OK"), calls(timer, "APPLICATION"), calls(timer, "FAILED")))
                        .containsExactly(2L, 1L, 1L);
                assertThat(meters.get(timer + ".active").longTaskTimer().activeTasks())
                        .isZero();
            }
            assertThat(calls("dssflux.call", "DEADLINE")).isOne();
            assertThat(calls("dssflux.handler", "CANCELLED")).isOne();
        }
    }

    @Test
    @SuppressWarnings("unchecked")
    void headersCarryTheTraceAndTheContextCarriesTheParent() {
        List<String> seen = new ArrayList<>();
        observations.observationConfig().observationHandler(new ObservationHandler<>() {
            @Override
            public void onStart(Observation.Context context) {
                if (context instanceof SenderContext<?>) {
                    SenderContext<Object> sender = (SenderContext<Object>) context;
                    String parent =
                            context.getParentObservation().getContextView().getName();
                    sender.getSetter().set(sender.getCarrier(), "baggage", "x".repeat(10_000));
                    sender.getSetter().set(sender.getCarrier(), "traceparent", "under " + parent);
                } else if (context instanceof ReceiverContext<?>) {
                    ReceiverContext<Object> receiver = (ReceiverContext<Object>) context;
                    seen.add(receiver.getGetter().get(receiver.getCarrier(), "traceparent"));
                }
            }

            @Override
            public boolean supportsContext(Observation.Context context) {
                return true;
            }
        });
        try (PeerPair behind = pair(OobServer.create().onRequest(ECHO, (peer, text) -> Mono.just(text)));
                PeerPair front = pair(OobServer.create()
                        .onRequest(ECHO, (peer, text) -> behind.toServer().request(ECHO, text, PATIENCE)))) {
            Observation.createNotStarted("job", observations)
                    .observe(() -> front.toServer().request(ECHO, "a", PATIENCE).block());
        }

        assertThat(seen).containsExactly("under job", "under dssflux.handler");
    }

    @Test
    void countersAreSummedByTopicAndOutliveTheirSessions() {
        OobServer.Builder server = OobServer.create().onStream(NUMBERS.withTag(200), (peer, numbers) -> numbers.then());
        for (Topic<Long> topic : List.of(NUMBERS, Topic.of(200, DssTypes.INT64))) {
            try (PeerPair pair = pair(server)) {
                pair.link().cut();
                pair.advance(Duration.ofSeconds(1));
                pair.toServer()
                        .send(topic, Flux.range(0, 1000).map(Long::valueOf))
                        .block(PATIENCE);
                assertThat(gauge("dssflux.sessions", "name", "prices")).isOne();
            }
        }

        await(() -> gauge("dssflux.sessions", "name", "prices") == 0);
        assertThat(count("dssflux.values", "name", "prices", "topic", "numbers", "direction", "received"))
                .isEqualTo(2000);
        assertThat(count("dssflux.values", "name", "shop", "topic", "200", "direction", "sent"))
                .isEqualTo(1000);
        assertThat(count("dssflux.bytes", "name", "prices", "direction", "received"))
                .isBetween(16_000.0, 30_000.0);
        assertThat(count("dssflux.reconnects", "name", "prices")).isEqualTo(2);
    }

    @Test
    void aSlowReceiverShowsAsTimeStalledAndMemoryHeld() {
        try (PeerPair pair = pair(OobServer.create().onStream(NUMBERS, (peer, numbers) -> Mono.never()))) {
            Disposable sending =
                    pair.toServer().send(NUMBERS, Flux.just(1L).repeat()).subscribe();
            pair.advance(Duration.ofSeconds(3));

            assertThat(count("dssflux.stalled", "name", "shop")).isEqualTo(3);
            assertThat(gauge("dssflux.memory.held", "name", "prices")).isPositive();
            sending.dispose();
            await(() -> gauge("dssflux.memory.held", "name", "prices") == 0);
        }
    }

    @Test
    void neitherPeersNorEndlessTopicsAddTags() {
        try (PeerPair pair = pair(OobServer.create().onStream(Topic.frames(), (peer, frames) -> frames.then()))) {
            for (int i = 0; i < 300; i++) {
                pair.toServer()
                        .send(Topic.of("topic " + i, DssTypes.INT64), Mono.just(1L))
                        .block(PATIENCE);
            }

            assertThat(meters.get("dssflux.handler").timers()).hasSize(1);
            assertThat(meters.get("dssflux.call").timers()).hasSize(257);
            assertThat(count("dssflux.values", "name", "prices", "direction", "received"))
                    .isEqualTo(300);
            assertThat(count("dssflux.values", "name", "shop", "topic", "(other)", "direction", "sent"))
                    .isEqualTo(44);
            assertThat(meters.getMeters()).noneMatch(meter -> meter.getId().getTag("peer") != null);
        }
    }

    @Test
    void aFeedThatAnInterceptorRefusesCountsAsFailed(@TempDir Path directory) {
        try (Log log = Log.open(directory);
                OobServer server = FeedReceiver.of(NUMBERS, log.store())
                        .attach(OobServer.create()
                                .interceptIncoming(call -> Mono.error(StreamException.application(1, "no token"))))
                        .bindNow()) {
            Feed feed = Feed.of(NUMBERS, "one").to(Contact.of(server.uri())).start(Flux.just(1L));
            metrics.watch(feed);

            await(() -> meters.get("dssflux.feed.failed").counter().count() == 1);
            assertThat(feed.status().problem().orElseThrow()).hasMessageContaining("does not take feed");
        }
    }

    @Test
    void aFeedShowsItsBacklogAndAge(@TempDir Path directory) {
        Sinks.One<Peer> receiver = Sinks.one();
        try (Log log = Log.open(directory);
                OobServer server = metrics.attach(
                                FeedReceiver.of(NUMBERS, log.store()).attach(OobServer.create()), "store")
                        .bindNow();
                Peer peer = OobClient.connect(server.uri()).block(PATIENCE);
                Feed feed = Feed.of(NUMBERS, "one")
                        .to(receiver.asMono())
                        .start(Flux.just(1L, 2L, 3L).concatWith(Flux.never()))) {
            metrics.watch(feed);
            await(() -> gauge("dssflux.feed.backlog", "topic", "numbers") == 3);
            await(() -> meters.get("dssflux.feed.age").timeGauge().value(TimeUnit.MILLISECONDS) > 10);

            receiver.tryEmitValue(peer);
            await(() -> gauge("dssflux.feed.backlog") == 0 && gauge("dssflux.feed.age") == 0);
            assertThat(count("dssflux.bytes", "topic", "numbers#feed", "direction", "received"))
                    .isPositive();
        }
    }
}
