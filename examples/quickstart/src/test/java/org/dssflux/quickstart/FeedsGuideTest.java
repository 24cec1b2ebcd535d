package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.quickstart.ExactlyOnce.TRADES;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.dssflux.fixtures.Child;
import org.dssflux.quickstart.ExactlyOnce.Trade;
import org.dssflux.transport.Contact;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.FeedStore;
import org.dssflux.transport.feed.JdbcStore;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogOptions;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.StoreVerifier;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

/** The examples of docs/feeds.md. */
class FeedsGuideTest {
    @TempDir
    Path directory;

    private static Trade trade(long id) {
        return new Trade(id, "ACME", 12.5, Instant.EPOCH);
    }

    private static Flux<Trade> tradesFrom(long position) {
        return Flux.range(0, 100).skip(position).map(FeedsGuideTest::trade);
    }

    @Test
    void theQuickstartsSenderIsKilledAndItsNextRunDeliversWhatItLeft() throws IOException {
        Path uri = directory.resolve("uri");
        String[] send = {"send", directory.resolve("spool").toString(), uri.toString()};
        Files.createDirectory(directory.resolve("spool"));
        try (Child sender = Child.java(List.of(), ExactlyOnce.class, send)) {
            Log.follow(directory.resolve("spool"), TRADES).take(1000).blockLast(Duration.ofSeconds(60));
            assertThat(sender.process().destroyForcibly().onExit().join().exitValue())
                    .isNotZero();
        }
        try (Child receiver = Child.java(
                List.of(),
                ExactlyOnce.class,
                "receive",
                directory.resolve("log").toString(),
                "0")) {
            Files.writeString(uri, receiver.awaitOut("listening at ").substring("listening at ".length()));
            try (Child sender = Child.java(List.of(), ExactlyOnce.class, send)) {
                sender.awaitSuccess();
            }
            receiver.awaitOut("Trade[id=999,");
        }
        assertThat(Log.read(directory.resolve("log"), TRADES)
                        .map(Trade::id)
                        .collectList()
                        .block())
                .isEqualTo(
                        LongStream.range(0, 2000).map(at -> at % 1000).boxed().toList());
    }

    @Test
    void bothSourcesReachADatabase() throws SQLException {
        JdbcDataSource dataSource = new JdbcDataSource();
        dataSource.setURL("jdbc:h2:mem:guide");
        try (Connection own = dataSource.getConnection();
                Statement sql = own.createStatement()) {
            sql.execute("CREATE TABLE trades (id BIGINT, symbol VARCHAR)");
            FeedStore<Trade> store = JdbcStore.of(dataSource, (connection, batch) -> {
                try (PreparedStatement insert = connection.prepareStatement("INSERT INTO trades VALUES (?, ?)")) {
                    for (Trade trade : batch.values()) {
                        insert.setLong(1, trade.id());
                        insert.setString(2, trade.symbol());
                        insert.addBatch();
                    }
                    insert.executeBatch();
                }
            });
            try (OobServer server =
                    FeedReceiver.of(TRADES, store).attach(OobServer.create()).bindNow()) {
                Contact first = Contact.of(directory.resolve("absent"));
                Contact second = Contact.of(server.uri());
                Flux<Trade> trades = tradesFrom(0);

                Feed.Builder<Trade> gateway = Feed.of(TRADES, "gateway-1").to(first, second);
                Feed live = gateway.start(trades);
                Feed replayed = gateway.startFrom(position -> tradesFrom(position));

                live.onClose().then(replayed.onClose()).block();
            }
            ResultSet count = sql.executeQuery("SELECT COUNT(*) FROM trades");
            assertThat(count.next()).isTrue();
            assertThat(count.getInt(1)).isEqualTo(200);
        }
    }

    @Test
    void aStoreIsVerifiedAndItsIdleFeedsAreRetired() {
        LogOptions limits = LogOptions.defaults().withMaxBytes(100L << 30).withMaxAge(Duration.ofDays(30));
        try (Log log = Log.open(directory, limits)) {
            FeedStore<Trade> store = log.store();
            StoreVerifier.of(TRADES, store, number -> trade(number), feed -> readBack(feed))
                    .verify();

            assertThat(log.positions().collectList().block()).isNotEmpty();
            Instant longAgo = Instant.MAX;
            log.positions()
                    .filter(position -> position.lastActive().isBefore(longAgo))
                    .concatMap(position -> store.retire(position.feed()))
                    .blockLast();
            assertThat(log.positions().collectList().block()).isEmpty();
        }
    }

    @Test
    void theStoreInMemoryKeepsTheRules() {
        MemoryStore store = new MemoryStore();
        StoreVerifier.of(TRADES, store, number -> trade(number), feed -> store.trades.getOrDefault(feed, List.of()))
                .verify();
    }

    private List<Trade> readBack(FeedId feed) {
        return Log.readBatches(directory, Log.EARLIEST)
                .filter(batch -> batch.feed().orElseThrow().equals(feed))
                .flatMapIterable(batch -> batch.values(TRADES))
                .collectList()
                .block();
    }
}
