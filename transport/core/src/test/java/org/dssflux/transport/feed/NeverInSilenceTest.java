package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.netty.handler.ssl.ClientAuth;
import io.netty.handler.ssl.SslContextBuilder;
import io.netty.pkitesting.CertificateBuilder;
import io.netty.pkitesting.X509Bundle;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.feed.FeedException.Reason;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** The table of that name in docs/feeds.md, row by row. */
class NeverInSilenceTest extends FeedTestBase {
    private final SimulatedDisk badDisk = new SimulatedDisk(new Random(1), System::currentTimeMillis);
    private final Disk mounted = badDisk.mount(Disk.system().executor());

    @Test
    void aSpoolThatIsMadeAgainIsANewFeed() throws IOException {
        serve(log("log").store());
        deliver("spool", 0, 100);
        delete("spool");
        deliver("spool", 100, 150);
        assertThat(stored("log")).isEqualTo(list(0, 150));
    }

    @Test
    void ofTwoSendersWithOneIdentityOneIsFencedOff() throws IOException {
        serve(log("log").store());
        Sinks.Empty<Void> wake = Sinks.empty();
        Feed first = closing(feed().startFrom(
                        at -> numbers(at, 10).concatWith(wake.asMono().thenMany(numbers(10, 30)))));
        await(first::status, status -> status.confirmed() == 10);
        Sinks.Empty<Void> goOn = Sinks.empty();
        Feed second = closing(feed().startFrom(
                        at -> numbers(at, 20).concatWith(goOn.asMono().thenMany(numbers(20, 40)))));
        await(second::status, status -> status.confirmed() == 20);

        wake.tryEmitEmpty();
        assertThat(failure(first.onClose(), Reason.FENCED)).hasMessageContaining("another sender");
        goOn.tryEmitEmpty();
        second.onClose().block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 40));
    }

    @Test
    void aCopyOfASpoolIsFencedOffToo() throws IOException {
        serve(log("log").store());
        deliver("spool", 0, 10);
        copy("spool", "copy");
        Spool<Long> copy = closing(feed().openSpool(at("copy")));
        await(copy::status, status -> status.state() == FeedStatus.State.CONNECTED);
        deliver("spool", 10, 20);

        copy.write(numbers(110, 120)).block(PATIENCE);
        failure(copy.onClose(), Reason.FENCED);
        failure(copy.add(0L), Reason.FENCED);
        assertThat(stored("log")).isEqualTo(list(0, 20));
    }

    @Test
    void aReceiverThatWakesUpLateStoresNothingAndDisturbsNobody() throws Exception {
        FeedStore<Long> shared = log("log").store();
        CompletableFuture<FeedBatch<Long>> held = new CompletableFuture<>();
        OobServer sleeper = serve(new Forwarding<Long>(shared) {
            @Override
            public Mono<Boolean> store(FeedBatch<Long> batch) {
                held.complete(batch);
                return Mono.never();
            }
        });
        OobServer other = serve(shared);
        Spool<Long> spool = closing(
                feed().to(Contact.of(sleeper.uri()), Contact.of(other.uri())).openSpool(at("spool")));
        FeedBatch<Long> late =
                spool.write(numbers(0, 10)).then(Mono.fromFuture(held)).block(PATIENCE);
        sleeper.dispose();
        spool.drained().block(PATIENCE);

        assertThat(shared.store(late).block(PATIENCE)).isFalse();
        // So may its claim come late.
        shared.claim(spool.id())
                .then(spool.write(numbers(10, 20)))
                .then(spool.drained())
                .block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 20));
    }

    /** Delivers 100 values, takes a backup, delivers up to {@code end}, and serves the backup. */
    private void restoreReceiver(long end) throws IOException {
        Log log = log("log");
        OobServer server = serve(log.store());
        deliver("spool", 0, 100);
        copy("log", "backup");
        deliver("spool", 100, end);
        stop(server);
        serve(log("backup").store());
    }

    @Test
    void aRestoredReceiverIsAnErrorThatNamesTheMissingRange() throws IOException {
        restoreReceiver(200_000);
        assertThat(failure(feed().openSpool(at("spool")).onClose(), Reason.MISSING))
                .hasMessageMatching("values 100 to \\d+ of feed .*");

        try (Spool<Long> spool = feed().skipMissing().openSpool(at("spool"))) {
            spool.add(-1L).then(spool.drained()).block(PATIENCE);
        }
        assertThat(stored("backup"))
                .startsWith(0L)
                .contains(99L)
                .doesNotContain(100L)
                .endsWith(-1L);
    }

    @Test
    void aRestoredReceiverGetsAgainWhatTheSpoolStillHas() throws IOException {
        restoreReceiver(200);
        deliver("spool", 200, 210);
        assertThat(stored("backup")).isEqualTo(list(0, 210));
    }

    @Test
    void aRestoredReceiverIsAnErrorForAFeedInMemory() throws IOException {
        OobServer server = serve(log("log").store());
        copy("log", "backup");
        Feed feed = closing(feed().start(numbers(0, 50).concatWith(Flux.never())));
        await(feed::status, status -> status.confirmed() == 50);
        stop(server);
        serve(log("backup").store());
        assertThat(failure(feed.onClose(), Reason.MISSING)).hasMessageStartingWith("values 0 to 49 of");
    }

    @Test
    void aMoveToAnotherStoreIsNoLoss() throws IOException {
        OobServer server = serve(log("old").store());
        deliver("spool", 0, 200_000);
        stop(server);
        serve(log("new").store());
        deliver("spool", 200_000, 200_010);
        assertThat(stored("new")).isEqualTo(list(200_000, 200_010));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 100, 500})
    void aRestoredSpoolIsAnErrorHoweverManyValuesItHasTakenSince(int since) throws IOException {
        Log log = log("log");
        OobServer server = serve(log.store());
        deliver("spool", 0, 100);
        copy("spool", "backup");
        deliver("spool", 100, 200);
        stop(server);
        try (Spool<Long> restored = feed().openSpool(at("backup"))) {
            restored.write(numbers(1000, 1000 + since)).block(PATIENCE);
        }
        serve(log.store());

        assertThat(failure(feed().openSpool(at("backup")).onClose(), Reason.AHEAD))
                .hasMessageContainingAll("200", "100", "backup");
        assertThat(stored("log")).isEqualTo(list(0, 200));
    }

    @Test
    void theAcceptRuleTiesFeedsToCertificates() throws Exception {
        X509Bundle authority = new CertificateBuilder()
                .subject("CN=authority")
                .setIsCertificateAuthority(true)
                .buildSelfSigned();
        X509Bundle own = new CertificateBuilder()
                .subject("CN=collector")
                .addSanIpAddress(InetAddress.getLoopbackAddress())
                .buildIssuedBy(authority);
        Log log = log("log");
        serve(
                FeedReceiver.of(NUMBERS, log.store())
                        .acceptIf((sender, feed) -> sender.certificate()
                                .orElseThrow()
                                .getSubjectX500Principal()
                                .getName()
                                .equals("CN=" + feed.name())),
                OobServer.create()
                        .tls(SslContextBuilder.forServer(own.toKeyManagerFactory())
                                .trustManager(authority.getCertificate())
                                .clientAuth(ClientAuth.REQUIRE)
                                .build()));

        Feed thief = feed().client(holder("CN=thief", authority)).startFrom(at -> numbers(100, 200));
        assertThat(failure(thief.onClose(), Reason.REFUSED)).hasMessageContaining("may not send feed 300/gateway");
        assertThat(log.positions().collectList().block()).isEmpty();
        feed().client(holder("CN=gateway", authority))
                .startFrom(at -> numbers(at, 10))
                .onClose()
                .block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 10));
    }

    private static OobClient.Builder holder(String subject, X509Bundle authority) throws Exception {
        return OobClient.create()
                .tls(SslContextBuilder.forClient()
                        .keyManager(new CertificateBuilder()
                                .subject(subject)
                                .buildIssuedBy(authority)
                                .toKeyManagerFactory())
                        .trustManager(authority.getCertificate())
                        .build());
    }

    record Before(long id, String symbol, int quantity) {}

    record After(String symbol, long id, long quantity, Optional<String> venue) {}

    record Unrelated(long id, String isin) {}

    private <T> Spool<T> spoolOf(Class<T> version) {
        return Feed.of(Topic.of("trades", version), "gateway")
                .to(Contact.of(at("uri")))
                .openSpool(at("spool"));
    }

    @Test
    void valuesOfAnOlderRecordInTheSpoolAreDeliveredByTheRulesForVersions() throws IOException {
        try (Spool<Before> spool = spoolOf(Before.class)) {
            spool.add(new Before(1, "ACME", 10)).block(PATIENCE);
        }
        Topic<After> trades = Topic.of("trades", After.class);
        List<After> seen = new CopyOnWriteArrayList<>();
        serve(
                FeedReceiver.of(trades, new Forwarding<After>(log("log").store()) {
                    @Override
                    public Mono<Boolean> store(FeedBatch<After> batch) {
                        seen.addAll(batch.values());
                        return super.store(batch);
                    }
                }),
                OobServer.create());
        After newer = new After("INIT", 2, 1L << 40, Optional.of("XNYS"));
        try (Spool<After> spool = spoolOf(After.class)) {
            spool.add(newer).then(spool.drained()).block(PATIENCE);
        }
        assertThat(seen).containsExactly(new After("ACME", 1, 10, Optional.empty()), newer);
        assertThat(Log.read(at("log"), trades).collectList().block()).isEqualTo(seen);
    }

    @Test
    void aVersionThatTheReceiverCannotReadIsAnErrorAndItsValuesStayInTheSpool() throws IOException {
        Log log = log("log");
        OobServer server = serve(FeedReceiver.of(Topic.of("trades", Unrelated.class), log.store()), OobServer.create());
        Spool<Before> refused = spoolOf(Before.class);
        refused.add(new Before(1, "ACME", 10)).block(PATIENCE);
        assertThat(failure(refused.onClose(), Reason.REFUSED)).hasMessageContaining("isin");

        stop(server);
        Topic<Before> trades = Topic.of("trades", Before.class);
        serve(FeedReceiver.of(trades, log.store()), OobServer.create());
        closing(spoolOf(Before.class)).drained().block(PATIENCE);
        assertThat(Log.read(at("log"), trades).collectList().block()).containsExactly(new Before(1, "ACME", 10));
    }

    private void breakDisk(boolean isFull) {
        synchronized (badDisk) {
            badDisk.capacity = isFull ? badDisk.usedBytes() + 500 : Long.MAX_VALUE;
            badDisk.failsSyncs = !isFull;
        }
    }

    private void mendDisk() {
        synchronized (badDisk) {
            badDisk.capacity = Long.MAX_VALUE;
            badDisk.failsSyncs = false;
        }
    }

    private List<Long> onBadDisk(Path path) {
        return Log.values(LogReading.batches(mounted, path, Log.EARLIEST, false), NUMBERS)
                .collectList()
                .block(PATIENCE);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aReceiversBadDiskConfirmsNothingAndItsLogStaysReadable(boolean isFull) throws IOException {
        Path path = Path.of("/log");
        AtomicBoolean hasFailed = new AtomicBoolean();
        Sinks.Empty<Void> inspected = Sinks.empty();
        serve(
                new Forwarding<Long>(
                        closing(Log.open(path, LogOptions.defaults().withDisk(mounted)))
                                .store()) {
                    @Override
                    public Mono<FeedClaim> claim(FeedId feed) {
                        return hasFailed.get() ? inspected.asMono().then(super.claim(feed)) : super.claim(feed);
                    }
                });
        Spool<Long> spool = closing(feed().openSpool(at("spool")));
        spool.write(numbers(0, 10)).then(spool.drained()).block(PATIENCE);

        hasFailed.set(true);
        breakDisk(isFull);
        spool.write(numbers(10, 1000)).block(PATIENCE);
        FeedStatus status = await(spool::status, now -> now.problem().isPresent());
        assertThat(status.problem().orElseThrow())
                .hasMessageContaining(isFull ? "No space left" : "Input/output error");
        assertThat(onBadDisk(path)).isEqualTo(list(0, status.confirmed())).hasSizeBetween(10, isFull ? 50 : 10);

        mendDisk();
        inspected.tryEmitEmpty();
        spool.drained().block(PATIENCE);
        assertThat(onBadDisk(path)).isEqualTo(list(0, 1000));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aSpoolsBadDiskFailsTheWriteAndWhatItHadIsStillDelivered(boolean isFull) throws IOException {
        Spool<Long> spool =
                closing(feed().with(settings -> settings.disk = mounted).openSpool(Path.of("/spool")));
        spool.write(numbers(0, 10)).block(PATIENCE);
        breakDisk(isFull);
        badDisk.capacity = isFull ? badDisk.usedBytes() : Long.MAX_VALUE;
        assertThatThrownBy(() -> spool.write(numbers(100, 5000)).block(PATIENCE))
                .isInstanceOf(DssException.class)
                .hasMessageContainingAll("/spool", isFull ? "No space left" : "Input/output error");

        serve(log("log").store());
        spool.drained().block(PATIENCE);
        mendDisk();
        spool.add(10L).then(spool.drained()).block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 11));
    }

    @Test
    void aSegmentThatIsRestoredBelowTheUnsentFlagIsAnErrorToo() throws IOException {
        Log log = log("log");
        OobServer server = serve(log.store());
        deliver("spool", 0, 10);
        Path segment = segments("spool").get(0);
        byte[] backup = Files.readAllBytes(segment);
        deliver("spool", 10, 20);
        stop(server);
        feed().openSpool(at("spool")).close();
        Files.write(segment, backup);
        try (Spool<Long> restored = feed().openSpool(at("spool"))) {
            restored.write(numbers(100, 110)).block(PATIENCE);
        }
        serve(log.store());
        failure(closing(feed().openSpool(at("spool"))).drained(), Reason.AHEAD);
    }

    @Test
    void aSpoolThatHasLostItsOldestSegmentSaysSo() throws IOException {
        try (Spool<Long> spool = feed().maxBytes(256 * 1024).openSpool(at("spool"))) {
            spool.write(numbers(0, 10_000)).block(PATIENCE);
        }
        Files.delete(segments("spool").get(0));
        long kept = stored("spool").get(0);
        assertThat(failure(Mono.fromRunnable(() -> closing(feed().openSpool(at("spool")))), Reason.MISSING))
                .hasMessageStartingWith("values 0 to " + (kept - 1) + " of");

        serve(log("log").store());
        closing(feed().skipMissing().openSpool(at("spool"))).drained().block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(kept, 10_000));
    }

    @Test
    void aRetiredFeedThatComesBackRepeatsNothing() throws IOException {
        FeedStore<Long> store = log("log").store();
        serve(store);
        Spool<Long> spool = closing(feed().openSpool(at("spool")));
        spool.write(numbers(0, 3))
                .then(spool.drained())
                .then(store.retire(spool.id()))
                .then(spool.add(3L))
                .block(PATIENCE);
        assertThat(failure(spool.drained(), Reason.MISSING)).hasMessageContaining("retired");

        closing(feed().skipMissing().openSpool(at("spool"))).drained().block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 4));
    }

    record Lax(long id) {}

    record Strict(long id) {
        Strict {
            if (id < 0) {
                throw new IllegalStateException("an id is never negative");
            }
        }
    }

    @Test
    void anUnreadableValueHoldsUpItsSpoolAcrossRestartsUntilItIsSetAside() throws IOException {
        Topic<Strict> trades = Topic.of("trades", Strict.class);
        Log log = log("log");
        OobServer server = serve(FeedReceiver.of(trades, log.store()), OobServer.create());
        try (Spool<Lax> spool = spoolOf(Lax.class)) {
            spool.add(new Lax(0))
                    .then(spool.drained())
                    .then(spool.add(new Lax(-1)))
                    .block(PATIENCE);
        }
        Spool<Lax> spool = closing(spoolOf(Lax.class));
        assertThat(await(spool::status, status -> status.problem().isPresent())
                        .problem()
                        .orElseThrow())
                .hasMessageContaining("never negative");
        spool.add(new Lax(2)).then(spool.add(new Lax(-3))).block(PATIENCE);

        stop(server);
        AtomicBoolean hasFailed = new AtomicBoolean();
        FeedStore<Strict> failingOnce = new Forwarding<Strict>(log.store()) {
            @Override
            public Mono<Boolean> store(FeedBatch<Strict> batch) {
                return hasFailed.getAndSet(true) ? super.store(batch) : Mono.error(new IOException("not yet"));
            }
        };
        serve(FeedReceiver.of(trades, failingOnce).setUnreadableAsideIn(log("aside")), OobServer.create());
        spool.drained().block(PATIENCE);
        assertThat(Log.read(at("log"), trades).collectList().block()).containsExactly(new Strict(0), new Strict(2));
        assertThat(Log.read(at("aside"), Topic.of("trades", Lax.class))
                        .collectList()
                        .block())
                .containsExactly(new Lax(-1), new Lax(-3));
        log.close();
        assertThat(log("log").positions().map(FeedPosition::position).blockLast())
                .isEqualTo(4);
    }

    @Test
    void aSpoolThatWasKilledOnAFullDiskDeliversAndTakesValuesAgain() throws IOException {
        Path path = Path.of("/spool");
        Feed.Builder<Long> builder = feed().with(settings -> settings.disk = mounted);
        try (Spool<Long> spool = builder.openSpool(path)) {
            spool.write(numbers(0, 100_000)).block(PATIENCE);
        }
        try (Disk.Handle segment = mounted.write(path.resolve("0000000000000000000.dss"))) {
            segment.write(ByteBuffer.allocate(50), segment.size());
        }
        badDisk.capacity = badDisk.usedBytes();

        OobServer server = serve(log("log").store());
        try (Spool<Long> spool = builder.openSpool(path)) {
            spool.drained().block(PATIENCE);
            await(badDisk::usedBytes, bytes -> bytes < 100_000);
        }
        stop(server);
        // The note could not say what was confirmed, and the segment that went must not be taken for lost.
        closing(builder.openSpool(path)).write(numbers(0, 1000)).block(PATIENCE);
        assertThat(stored("log")).isEqualTo(list(0, 100_000));
    }
}
