package org.dssflux.transport.session;

import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.Zoo.Line;
import org.dssflux.fixtures.Zoo.Order;
import org.dssflux.fixtures.Zoo.Side;
import org.dssflux.fixtures.Zoo.Trade;

/** Seeded records like those of a real service. */
final class SampleRecords {
    static final Topic<Trade> TRADES = Topic.of("trades", Trade.class);
    static final Topic<Order> ORDERS = Topic.of("orders", Order.class);

    private static final Instant OPENING = Instant.parse("2025-06-02T13:30:00Z");

    private SampleRecords() {}

    static List<Trade> trades(int count) {
        Random random = new Random(1);
        return IntStream.range(0, count)
                .mapToObj(i -> new Trade(
                        7_000_000_000L + i,
                        "SY" + (10 + random.nextInt(50)),
                        cents(random),
                        1 + random.nextInt(1000),
                        random.nextBoolean() ? Side.BUY : Side.SELL,
                        OPENING.plusNanos(500_000L * i + random.nextInt(500_000))))
                .toList();
    }

    /** Each has a unique customer, one to five lines over 2,000 products, and one to three tags. */
    static List<Order> orders(int count) {
        Random random = new Random(2);
        List<String> keys = List.of("channel", "region", "priority");
        List<String> words = List.of("web", "store", "north", "south", "high", "low");
        return IntStream.range(0, count)
                .mapToObj(i -> new Order(
                        new UUID(random.nextLong(), random.nextLong()),
                        "customer-" + (100_000 + i),
                        IntStream.rangeClosed(0, random.nextInt(5))
                                .mapToObj(line -> new Line(
                                        "SKU-" + (10_000 + random.nextInt(2000)), 1 + random.nextInt(9), cents(random)))
                                .toList(),
                        keys.stream()
                                .limit(1 + random.nextInt(3))
                                .collect(Collectors.toMap(key -> key, key -> words.get(random.nextInt(6))))))
                .toList();
    }

    /** The 128 ranks of one host, each second. */
    static List<ProcessStats> stats(int count) {
        Random random = new Random(3);
        return IntStream.range(0, count)
                .mapToObj(i -> {
                    float size = 400 + random.nextInt(4096) / 16f;
                    return new ProcessStats(
                            "node042",
                            i % 128,
                            30_000 + i % 128,
                            "lmp_mpi",
                            'R',
                            new Timeval(1234 + i / 128, 10_000L * random.nextInt(100)),
                            20,
                            (short) 8,
                            size,
                            size * 4,
                            size + 16,
                            size * 5,
                            (short) (i % 64),
                            new Timeval(1_700_000_000 + i / 128, 40L * (i % 128) + random.nextInt(40)));
                })
                .toList();
    }

    private static double cents(Random random) {
        return (1000 + random.nextInt(50_000)) / 100.0;
    }
}
