package org.dssflux.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import org.dssflux.benchmarks.Contender.Score;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.Registry;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Selector;

/** Gets or puts the same 1,000 seeded tokens in turn, among a given number of containers and of subscriptions on other tokens. */
final class RegistryPlayer {
    private static final String SEGMENT = "hosts";

    private static final int HOSTS = 10_000;

    private RegistryPlayer() {}

    public static void main(String[] arguments) throws IOException {
        Registry registry = RegistryStore.create().open();
        int containers = Integer.parseInt(arguments[0]);
        int spread = containers / HOSTS;
        for (int i = 0; i < containers; i++) {
            // The hosts that are asked for lie all over the larger registry, not together at its start.
            String token = i % spread == 0 ? "host-" + i / spread : "other-" + i;
            registry.put(Selector.container(SEGMENT, token), KeyValue.of("slots", i / spread))
                    .block();
        }
        for (int i = 0; i < Integer.parseInt(arguments[1]); i++) {
            registry.watch(Selector.of(SEGMENT, "watched-" + i)).subscribe(change -> {}, error -> System.exit(1));
        }
        int[] hosts = new Random(1).ints(1000, 0, HOSTS).toArray();
        List<Selector> selectors = IntStream.of(hosts)
                .mapToObj(host -> Selector.of(SEGMENT, "host-" + host).with(AddressMode.OVERWRITE))
                .toList();
        Runnable putAll = () -> {
            for (int i = 0; i < hosts.length; i++) {
                registry.put(selectors.get(i), KeyValue.of("slots", hosts[i] + 1))
                        .block();
            }
        };
        LongSupplier getAll = () -> selectors.stream()
                .mapToLong(selector -> registry.entry(selector, "slots")
                        .blockOptional()
                        .orElseThrow()
                        .value(Integer.class))
                .sum();
        AtomicLong checksum = new AtomicLong();
        Runnable sumAll = () -> checksum.set(getAll.getAsLong());
        Rounds.serve(workload -> {
            double nanos = Rounds.nanosPerCall(workload.endsWith(".put") ? putAll : sumAll);
            sumAll.run();
            return new Score(nanos / hosts.length, checksum.get());
        });
    }
}
