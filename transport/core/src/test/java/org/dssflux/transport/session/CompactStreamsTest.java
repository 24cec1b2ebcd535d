package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.session.SampleRecords.ORDERS;
import static org.dssflux.transport.session.SampleRecords.TRADES;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.SchemaFrame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Zoo.Order;
import org.dssflux.fixtures.Zoo.Trade;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** The compact encoding between peers: its bytes, its memory, and cuts. */
class CompactStreamsTest extends StreamTestBase {
    /** Sends values, checks that they arrive, and returns the bytes for each that crossed the link in both directions. */
    private <T> double bytesEach(Topic<T> topic, List<T> values, OobClient.Builder client) {
        Receiver<T> receiver = Receiver.eager();
        PeerPair pair = inMemory(server().onStream(topic, receiver), client);
        assertThat(pair.toServer().send(topic, Flux.fromIterable(values)).toFuture())
                .isCompleted();
        assertThat(receiver.values).isEqualTo(values);
        return (double) (pair.link().bytes(Direction.TO_SERVER) + pair.link().bytes(Direction.TO_CLIENT))
                / values.size();
    }

    @Test
    void recordsAndStatisticsTakeFewBytesWithAllFramingCounted() {
        assertThat(bytesEach(TRADES, SampleRecords.trades(20_000), client())).isLessThanOrEqualTo(20);
        assertThat(bytesEach(ORDERS, SampleRecords.orders(20_000), client())).isLessThanOrEqualTo(95);
        assertThat(bytesEach(Topic.of(200, DssTypes.PSTAT), SampleRecords.stats(20_000), client()))
                .isLessThanOrEqualTo(36);
    }

    @Test
    void plainPeersAndThoseWhoAskGetDss() {
        assertThat(bytesEach(TRADES.withDssOnly(), SampleRecords.trades(1000), client()))
                .isGreaterThan(130);
        assertThat(bytesEach(TRADES.withTag(200), SampleRecords.trades(1000), client().plain()))
                .isGreaterThan(130);
    }

    @Test
    void repliesAreCompactToo() {
        CallTopic<Integer, Trade> history = CallTopic.of("history", Integer.class, Trade.class);
        PeerPair pair = inMemory(
                server().onRequestStream(history, (peer, count) -> Flux.fromIterable(SampleRecords.trades(count))));
        assertThat(pair.toServer().requestStream(history, 20_000).collectList().toFuture())
                .isCompletedWithValue(SampleRecords.trades(20_000));
        assertThat(pair.link().bytes(Direction.TO_CLIENT)).isLessThan(20 * 20_000);
    }

    @Test
    void aLoneValueLeavesAtOnce() {
        Receiver<Trade> receiver = Receiver.eager();
        Sinks.Many<Trade> live = Sinks.many().unicast().onBackpressureBuffer();
        inMemory(server().onStream(TRADES, receiver))
                .toServer()
                .send(TRADES, live.asFlux())
                .onErrorComplete()
                .subscribe();
        for (Trade trade : SampleRecords.trades(3)) {
            live.tryEmitNext(trade);
            assertThat(receiver.values).endsWith(trade);
        }
    }

    @Test
    void smallAndLargeValuesMix() {
        record Note(int number, String topic, String text) {}
        Random random = new Random(4);
        List<Note> notes = IntStream.range(0, 3000)
                .mapToObj(i -> new Note(
                        i, "t" + i % 7, "x".repeat(random.nextInt(i % 300 == 17 ? 200_000 : i < 1500 ? 50 : 4000))))
                .toList();
        assertThat(bytesEach(Topic.of("notes", Note.class), notes, client())).isPositive();
    }

    @ParameterizedTest
    @EnumSource(Direction.class)
    void anExchangeOfTwoVersionsSurvivesACutAtEveryByteOfItsStartAndAcrossItsDictionaries(Direction direction) {
        record Receipt(UUID id, String customer) {}
        record LaterReceipt(String customer, int lines, UUID id) {}
        CallTopic<Order, Receipt> asked = CallTopic.of("orders", Order.class, Receipt.class);
        CallTopic<Order, LaterReceipt> served = CallTopic.of("orders", Order.class, LaterReceipt.class);
        List<Order> all = SampleRecords.orders(1200);
        for (int cut = 0; cut < 100_000; cut += cut < 1500 ? 1 : 7919) {
            List<Order> orders = cut < 1500 ? all.subList(0, 10) : all;
            List<Order> got = new ArrayList<>();
            try (PeerPair pair = PeerPair.inMemory(
                    server().onExchange(
                                    served,
                                    (peer, values) -> values.doOnNext(got::add)
                                            .map(order -> new LaterReceipt(
                                                    order.customer(),
                                                    order.lines().size(),
                                                    order.id()))),
                    client())) {
                pair.link().cutAfter(direction, cut);
                var receipts = pair.toServer()
                        .exchange(asked, Flux.fromIterable(orders))
                        .collectList()
                        .toFuture();
                pair.advance(Duration.ofSeconds(1));
                assertThat(got).as("cut at %d", cut).isEqualTo(orders);
                assertThat(receipts)
                        .isCompletedWithValue(orders.stream()
                                .map(order -> new Receipt(order.id(), order.customer()))
                                .toList());
            }
        }
    }

    @Test
    void dictionariesCountAgainstTheBudgetsOfBothEndsUntilTheStreamIsOver() {
        Receiver<Order> received = Receiver.eager();
        Sinks.Empty<Order> end = Sinks.empty();
        Flux<Order> source = Flux.fromIterable(SampleRecords.orders(10_000)).concatWith(end.asMono());
        PeerPair receiving = inMemory(server().onStream(ORDERS, received));
        PeerPair sending = inMemory(server(), client().onStream(ORDERS, Receiver.eager()));
        receiving.toServer().send(ORDERS, source).subscribe();
        sending.toClient().send(ORDERS, source).subscribe();

        assertThat(received.values).hasSize(10_000);
        assertThat(receiving.server().bytesHeld()).isBetween(128L * KIB, 260L * KIB);
        assertThat(sending.server().bytesHeld()).isBetween(128L * KIB, 260L * KIB);
        end.tryEmitEmpty();
        receiving.advance(Duration.ofSeconds(1));
        assertThat(receiving.server().bytesHeld() + sending.server().bytesHeld())
                .isZero();
    }

    @Test
    void streamsThatStallInsideABlockStayWithinTheBudgetAndHoldNobodyUp() {
        Topic<Trade> moving = Topic.of("moving", Trade.class);
        Receiver<Trade> receiver = Receiver.eager();
        PeerPair pair = inMemory(server().limits(Limits.defaults().withMaxMemoryBytes(8 * MIB))
                .onStream(TRADES, (peer, values) -> Receiver.<Trade>taking(1).apply(peer, values))
                .onStream(moving, receiver));
        List<Trade> trades = SampleRecords.trades(3000);
        for (int i = 0; i < 600; i++) {
            pair.toServer()
                    .send(TRADES, Flux.fromIterable(trades))
                    .onErrorComplete()
                    .subscribe();
        }
        assertThat(pair.server().bytesHeld()).isLessThanOrEqualTo(8 * MIB);
        assertThat(pair.toServer().send(moving, Flux.fromIterable(trades)).toFuture())
                .isCompleted();
        assertThat(receiver.values).isEqualTo(trades);
    }

    @Test
    void aHandlerWithoutClassesGetsTheSchemaAndTheValues() {
        Receiver<Frame> receiver = Receiver.eager();
        PeerPair pair = inMemory(server().onStream(Topic.frames(), receiver));
        List<Trade> trades = SampleRecords.trades(500);
        assertThat(pair.toServer().send(TRADES, Flux.fromIterable(trades)).toFuture())
                .isCompleted();

        SchemaFrame said = receiver.started.join().description().orElseThrow();
        assertThat(said.name()).isEqualTo("trades");
        assertThat(receiver.values).hasSize(500);
        Frame last = receiver.values.get(499);
        assertThat(last.header().origin()).isEqualTo(CLIENT);
        Map<?, ?> fields = (Map<?, ?>) new DssReader(last.payload().toArray(), said.mode())
                .read(said.schema().codec());
        assertThat(fields.get("symbol")).isEqualTo(trades.get(499).symbol());
        assertThat(fields.get("time")).isEqualTo(trades.get(499).time());
        assertThat(pair.toClient().metrics().topic("trades").valuesReceived()).isEqualTo(500);
    }
}
