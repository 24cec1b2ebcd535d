package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.RegistryTestBase.NODE;
import static org.dssflux.transport.registry.RegistryTestBase.describe;
import static org.dssflux.transport.registry.RegistryTestBase.refused;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;

/** What only a remote session has to cope with. */
class RegistryReconnectTest {
    private final RegistryStore store = RegistryStore.create();
    private final OobServer.Builder serving = RegistryServer.serve(store, OobServer.create());
    private final Registry inside = store.open();
    private final Random random = new Random(100);

    private static List<RegistryClient> connect(int count, TestLink link, OobServer server) {
        return Flux.range(0, count)
                .flatMap(i -> link.attach(OobClient.create()).connect(server.uri()), 8)
                .map(RegistryClient::over)
                .collectList()
                .block();
    }

    /** Plans cuts that fall anywhere: in a request, a reply or a handshake. */
    private void planCuts(TestLink link, int count, int mostBytesBetween) {
        for (int i = 0; i < count; i++) {
            link.cutAfter(i % 2 == 0 ? Direction.TO_CLIENT : Direction.TO_SERVER, random.nextInt(mostBytesBetween));
        }
    }

    @Test
    void aHundredClientsPassABarrierWhileLinksAreCut() {
        try (TestLink link = TestLink.overLoopback();
                OobServer server = serving.bindNow()) {
            List<RegistryClient> clients = connect(100, link, server);
            planCuts(link, 40, 1000);
            Map<String, List<KeyValue>> contributions = new HashMap<>();
            List<CompletableFuture<List<Arrival>>> results = new ArrayList<>();
            for (RegistryClient client : clients) {
                Barrier member = Barrier.of("start", 100, "member-" + results.size())
                        .withData(KeyValue.of("secret", random.nextLong()));
                contributions.put(member.member(), member.data());
                results.add(client.join(member).collectList().toFuture());
                if (results.size() % 33 == 0) {
                    RegistryTestBase.awaitDump(inside, Dump.Subject.BARRIERS, results.size() + " of 100");
                    link.cut();
                }
            }

            assertThat(results).allSatisfy(result -> {
                assertThat(result.join())
                        .extracting(Arrival::count)
                        .isEqualTo(IntStream.rangeClosed(1, 100).boxed().toList());
                assertThat(Flux.fromIterable(result.join())
                                .collectMap(Arrival::member, Arrival::data)
                                .block())
                        .isEqualTo(contributions);
            });
            assertThat(link.cuts()).as("40 of one connection, and 3 of all").isEqualTo(43);
            clients.forEach(Registry::close);
        }
    }

    @Test
    void cutsNeitherLoseNorRepeatAnUpdate() {
        try (TestLink link = TestLink.overLoopback();
                OobServer server = serving.bindNow()) {
            List<RegistryClient> clients = connect(8, link, server);
            long start = inside.put(NODE, KeyValue.of("counted", 0), KeyValue.of("swapped", 0))
                    .block();
            Tap<Change> counts = new Tap<>(clients.get(0).watch(NODE.withKeys("counted"), start));
            planCuts(link, 30, 3000);

            Flux.fromIterable(clients)
                    .flatMap(client -> client.execute(Command.increment(NODE.withKeys("counted")))
                            .then(RegistryDataTest.addOneBySwapping(client, NODE, "swapped"))
                            .repeat(24))
                    .blockLast();

            assertThat(link.cuts()).isEqualTo(30);
            assertThat(inside.get(NODE).block().entries())
                    .extracting(Entry::keyValue)
                    .containsExactly(KeyValue.of("counted", 200), KeyValue.of("swapped", 200));
            assertThat(counts.next(200))
                    .extracting(change -> change.entry().value(Integer.class))
                    .isEqualTo(IntStream.rangeClosed(1, 200).boxed().toList());
            clients.forEach(Registry::close);
        }
    }

    @Test
    void aSessionSurvivesAnOutageButNotItsTimeout() {
        try (PeerPair pair = PeerPair.inMemory(serving, OobClient.create())) {
            RegistryClient client = RegistryClient.over(pair.toServer());
            client.put(NODE.with(AddressMode.EPHEMERAL), KeyValue.of("alive", true))
                    .block();
            Tap<Change> watching = new Tap<>(client.watch(NODE.withKeys("news")));
            new Tap<>(client.join(Barrier.of("start", 3, "remote")));
            Tap<Arrival> waiting = new Tap<>(inside.join(Barrier.of("start", 3, "local")));
            waiting.next(2);

            pair.link().takeDown();
            inside.put(NODE, KeyValue.of("news", 1)).block();
            pair.advance(Duration.ofSeconds(20));
            pair.link().restore();
            pair.advance(Duration.ofSeconds(60));
            assertThat(describe(List.of(watching.next()))).containsExactly("ADDED news=1");
            assertThat(inside.entry(NODE, "alive").block()).isNotNull();
            assertThat(RegistryTestBase.dump(inside, Dump.Subject.BARRIERS).block())
                    .contains("2 of 3");

            pair.link().takeDown();
            pair.advance(Duration.ofSeconds(31));
            assertThat(inside.entry(NODE, "alive").block()).isNull();
            assertThat(waiting.failure().reason()).isEqualTo(Reason.BROKEN);
            assertThat(RegistryTestBase.dump(inside, Dump.Subject.ALL).block()).contains("Number of subscriptions: 0");
            assertThat(client.onClose().toFuture()).isCompletedExceptionally();
        }
    }

    @Test
    void aResultMayBeLargerThanAnyFrame() {
        Limits small = Limits.defaults().withMaxFrameBytes(64 * 1024);
        KeyValue[] entries = IntStream.range(0, 300)
                .mapToObj(i -> KeyValue.of("key-" + i, "x".repeat(1000)))
                .toArray(KeyValue[]::new);
        inside.put(NODE, entries).block();
        try (PeerPair pair =
                PeerPair.inMemory(serving.limits(small), OobClient.create().limits(small))) {
            assertThat(RegistryClient.over(pair.toServer()).get(NODE).block())
                    .isEqualTo(inside.get(NODE).block());
        }
    }

    @Test
    void aRequestOutlastsAnOutageAndASlowReader() {
        for (int i = 0; i < 5000; i++) {
            inside.put(Selector.container("nodes", "node-with-a-long-name-" + i), KeyValue.of("n", i))
                    .block();
        }
        try (PeerPair pair = PeerPair.inMemory(serving, OobClient.create())) {
            RegistryClient client = RegistryClient.over(pair.toServer());
            StalledReader<String> index = StalledReader.of(client.index("nodes"));
            pair.advance(Duration.ofMinutes(30));
            assertThat(index.finish()).hasSize(5001);

            pair.link().takeDown();
            CompletableFuture<Long> put = client.put(NODE, KeyValue.of("n", 1)).toFuture();
            pair.advance(Duration.ofSeconds(20));
            pair.link().restore();
            pair.advance(Duration.ofSeconds(5));
            assertThat(put.join()).isEqualTo(inside.entry(NODE, "n").block().revision());
        }
    }

    @Test
    void aClientWhoseStreamsAreAllWatchesCanStillMakeRequests() {
        int watches = Limits.defaults().maxStreams();
        try (PeerPair pair = PeerPair.inMemory(serving, OobClient.create())) {
            RegistryClient client = RegistryClient.over(pair.toServer());
            inside.put(NODE, KeyValue.of("n", 0)).block();
            List<Tap<Change>> watching = IntStream.range(0, watches)
                    .mapToObj(i -> new Tap<>(client.watch(NODE)))
                    .toList();
            watching.forEach(Tap::next);

            long revision = new Tap<>(client.put(NODE, KeyValue.of("n", 1))).next();

            assertThat(new Tap<>(client.get(NODE)).next().revision()).isEqualTo(revision);
            assertThat(new Tap<>(client.index()).next()).isEqualTo("nodes");
            assertThat(new Tap<>(RegistryTestBase.dump(client, Dump.Subject.SUBSCRIPTIONS)).next())
                    .contains("Number of subscriptions: " + watches);
            assertThat(watching)
                    .allSatisfy(tap -> assertThat(tap.next().revision()).isEqualTo(revision));
        }
    }

    @Test
    void aPeerWithoutARegistrySaysSo() {
        for (OobServer.Builder other :
                List.of(OobServer.create(), OobServer.create().plain())) {
            try (PeerPair pair = PeerPair.inMemory(other, OobClient.create())) {
                assertThat(refused(RegistryClient.over(pair.toServer()).get(NODE), Reason.UNSUPPORTED))
                        .hasMessageContaining("has no registry");
            }
        }
    }
}
