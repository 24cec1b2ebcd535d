package org.dssflux.benchmarks;

import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;

import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.dssflux.benchmarks.Market.Side;
import org.dssflux.benchmarks.Market.Trade;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** dssflux with a stream of ready-made trades. The hand-written codec also runs on the last release. */
final class TradesRig implements Rig {
    private static final int RING = 1 << 14;

    private final List<Trade> trades = Market.trades().limit(RING).toList();
    private final AtomicLong checksum = new AtomicLong();
    private final Topic<Trade> topic;
    private final Peer peer;

    TradesRig(boolean derived) {
        topic = derived ? Topic.of("trades", Trade.class) : Topic.of(202, byHand());
        OobServer server = OobServer.create()
                .onStream(
                        topic,
                        (from, values) -> values.collect(() -> new long[1], (sum, next) -> sum[0] += checksum(next))
                                .doOnNext(sum -> checksum.set(sum[0]))
                                .then())
                .bindNow();
        peer = Objects.requireNonNull(OobClient.connect(server.uri()).block());
    }

    private static MessageCodec<Trade> byHand() {
        return MessageCodec.of(
                (id, symbol, price, quantity, buys, nanos) -> new Trade(
                        id, symbol, price, quantity, buys == 1 ? Side.BUY : Side.SELL, Instant.ofEpochSecond(0, nanos)),
                item(INT64, Trade::id),
                item(STRING, Trade::symbol),
                item(DOUBLE, Trade::price),
                item(INT32, Trade::quantity),
                item(INT32, trade -> trade.side() == Side.BUY ? 1 : 0),
                item(INT64, trade -> Market.nanosOf(trade.time())));
    }

    private Trade at(int index) {
        return trades.get(index & (RING - 1));
    }

    private static long checksum(Trade trade) {
        return trade.id()
                + trade.symbol().charAt(0)
                + (long) (trade.price() * 100)
                + trade.quantity()
                + (trade.side() == Side.BUY ? 1 : 0)
                + Market.nanosOf(trade.time());
    }

    @Override
    public Mono<Long> stream(int count) {
        return peer.send(topic, Flux.range(0, count).map(this::at)).then(Mono.fromSupplier(checksum::get));
    }

    @Override
    public long expected(int count) {
        return IntStream.range(0, count).mapToLong(index -> checksum(at(index))).sum();
    }
}
