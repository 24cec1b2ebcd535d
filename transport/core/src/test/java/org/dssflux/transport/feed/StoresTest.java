package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.dssflux.transport.testkit.StoreVerifier;
import org.h2.jdbcx.JdbcDataSource;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Mono;

class StoresTest extends FeedTestBase {
    private static final FeedId FEED = new FeedId(300, "gateway", 0);

    private final JdbcDataSource database = new JdbcDataSource();

    private StoreVerifier<Long> verifier(FeedStore<Long> store) {
        return StoreVerifier.of(
                NUMBERS,
                store,
                number -> (long) number,
                feed -> Log.readBatches(at("log"), Log.EARLIEST)
                        .filter(batch -> batch.feed().orElseThrow().equals(feed))
                        .flatMapIterable(batch -> batch.values(NUMBERS))
                        .collectList()
                        .block());
    }

    @Test
    void theLogIsAStore() {
        Log log = log("log");
        verifier(log.store())
                .withRestart(old -> {
                    log.close();
                    return log("log").store();
                })
                .verify();
    }

    @Test
    void theVerifierCatchesAStoreThatIgnoresEpochs() {
        FeedStore<Long> careless = new Forwarding<Long>(log("log").store()) {
            private long epoch;

            @Override
            public Mono<FeedClaim> claim(FeedId feed) {
                return super.claim(feed).doOnNext(claim -> epoch = claim.epoch());
            }

            @Override
            public Mono<Boolean> store(FeedBatch<Long> batch) {
                return super.store(
                        FeedBatch.of(NUMBERS, batch.feed(), epoch, batch.expected(), batch.first(), batch.values()));
            }
        };
        assertThatThrownBy(verifier(careless)::verify).hasMessageStartingWith("a stale epoch: ");
    }

    @Test
    void theVerifierCatchesAStoreThatCountsValuesOrForgetsItsId() {
        Log log = log("log");
        FeedStore<Long> counting = new Forwarding<Long>(log.store()) {
            @Override
            public Mono<Boolean> store(FeedBatch<Long> batch) {
                return super.store(FeedBatch.of(
                        NUMBERS, batch.feed(), batch.epoch(), batch.expected(), batch.expected(), batch.values()));
            }
        };
        assertThatThrownBy(verifier(counting)::verify).hasMessageStartingWith("a gap: ");
        assertThatThrownBy(verifier(log.store()).withRestart(store -> new Forwarding<Long>(store) {
                    @Override
                    public Mono<FeedClaim> claim(FeedId feed) {
                        return super.claim(feed)
                                .map(claim -> new FeedClaim(UUID.randomUUID(), claim.epoch(), claim.position()));
                    }
                })::verify)
                .hasMessageStartingWith("a restart: the store's id");
    }

    private JdbcStore<Long> table(JdbcStore.Inserts<Long> afterwards) throws SQLException {
        database.setURL("jdbc:h2:mem:" + directory.getFileName() + ";DB_CLOSE_DELAY=-1");
        try (Connection connection = database.getConnection();
                Statement statement = connection.createStatement()) {
            statement.execute(
                    "CREATE TABLE IF NOT EXISTS numbers (id BIGINT GENERATED ALWAYS AS IDENTITY, feed VARCHAR, n BIGINT)");
        }
        return JdbcStore.of(database, (connection, batch) -> {
            try (PreparedStatement insert =
                    connection.prepareStatement("INSERT INTO numbers (feed, n) VALUES (?, ?)")) {
                for (long value : batch.values()) {
                    insert.setString(1, batch.feed().toString());
                    insert.setLong(2, value);
                    insert.addBatch();
                }
                insert.executeBatch();
            }
            afterwards.insert(connection, batch);
        });
    }

    private List<Long> rows(FeedId feed) {
        try (Connection connection = database.getConnection();
                PreparedStatement select =
                        connection.prepareStatement("SELECT n FROM numbers WHERE feed = ? ORDER BY id")) {
            select.setString(1, feed.toString());
            List<Long> values = new ArrayList<>();
            for (ResultSet rows = select.executeQuery(); rows.next(); ) {
                values.add(rows.getLong(1));
            }
            return values;
        } catch (SQLException e) {
            throw new IllegalStateException(e);
        }
    }

    @Test
    void aDatabaseIsAStore() throws SQLException {
        StoreVerifier.of(NUMBERS, table((connection, batch) -> {}), number -> (long) number, this::rows)
                .withRival(table((connection, batch) -> {}))
                .verify();
    }

    @Test
    void insertsThatFailOrRollBackLeaveNeitherRowsNorAPosition() throws SQLException, IOException {
        AtomicBoolean hasThrown = new AtomicBoolean();
        AtomicBoolean hasRolledBack = new AtomicBoolean();
        JdbcStore<Long> store = table((connection, batch) -> {
            if (!hasThrown.getAndSet(true)) {
                throw new SQLException("deadlock");
            } else if (!hasRolledBack.getAndSet(true)) {
                connection.rollback();
            }
        });
        serve(store);
        feed().startFrom(position -> numbers(position, 2500)).onClose().block(PATIENCE);

        assertThat(rows(FEED)).isEqualTo(list(0, 2500));
        assertThat(store.positions().map(FeedPosition::position).collectList().block())
                .containsExactly(2500L);
        assertThat(store.retire(FEED).thenMany(store.positions()).collectList().block())
                .isEmpty();
    }

    @Test
    void aBatchWithoutValuesMovesThePositionAndCallsNoInserts() throws SQLException {
        JdbcStore<Long> store = table((connection, batch) -> {
            throw new SQLException("called");
        });
        long epoch = store.claim(FEED).block(PATIENCE).epoch();
        store.store(FeedBatch.of(NUMBERS, FEED, epoch, 0, 5, List.of())).block(PATIENCE);
        assertThat(store.claim(FEED).block(PATIENCE).position()).isEqualTo(5);
    }

    @ParameterizedTest
    @CsvSource({"0,300000", "7000,7000"})
    void aTransactionHasANetworkTimeoutAndAThreadOfTheStores(int own, int expected) throws SQLException {
        table((connection, batch) -> {});
        // H2 in memory has no network, and keeps no timeout.
        AtomicInteger timeout = new AtomicInteger(own);
        DataSource timed = proxy(DataSource.class, (source, getConnection, none) -> {
            Connection real = database.getConnection();
            return proxy(Connection.class, (connection, method, arguments) -> switch (method.getName()) {
                case "getNetworkTimeout" -> timeout.get();
                case "setNetworkTimeout" -> timeout.getAndSet((Integer) arguments[1]);
                default -> {
                    try {
                        yield method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                }
            });
        });
        JdbcStore<Long> store = JdbcStore.of(timed, (connection, batch) -> {
            assertThat(timeout).hasValue(expected);
            assertThat(Thread.currentThread().getName()).startsWith("dssflux-jdbc");
        });
        long epoch = store.claim(FEED).block(PATIENCE).epoch();
        assertThat(store.store(FeedBatch.of(NUMBERS, FEED, epoch, 0, 0, list(0, 1)))
                        .block(PATIENCE))
                .isTrue();
        assertThat(timeout).hasValue(own);
    }

    private static <I> I proxy(Class<I> type, InvocationHandler handler) {
        return type.cast(Proxy.newProxyInstance(StoresTest.class.getClassLoader(), new Class<?>[] {type}, handler));
    }
}
