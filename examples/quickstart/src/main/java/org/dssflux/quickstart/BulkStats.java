package org.dssflux.quickstart;

import static org.dssflux.codec.buffer.DssTypes.PSTAT;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.Batching;
import org.dssflux.transport.Progress;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.Sampler;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Streams statistics to a collector that stores them in batches, and confirms each batch once it is stored. */
public final class BulkStats {
    static final Topic<ProcessStats> STATS = Topic.of(200, PSTAT);

    private BulkStats() {}

    /** Returns a collector. While {@code store} is busy with a batch, the sender has to wait. */
    static OobServer.Builder collector(int batchSize, Function<List<ProcessStats>, Mono<Void>> store) {
        return OobServer.create()
                .onBatch(STATS, Batching.of(batchSize, Duration.ofSeconds(1)), (peer, batch) -> store.apply(batch));
    }

    /** Returns samples of this process, made only as they are asked for. */
    static Flux<ProcessStats> samples(int count) {
        int pid = (int) ProcessHandle.current().pid();
        Sampler sampler = Sampler.local();
        ProcessStats latest = sampler.process(pid).orElseThrow().stats();
        return Flux.just(latest).repeat(count - 1);
    }

    /** Sends a million samples to a store that takes 5 ms for each batch. */
    public static void main(String[] arguments) {
        try (OobServer server = collector(
                        10_000, batch -> Mono.delay(Duration.ofMillis(5)).then())
                .bindNow()) {
            Flux<ProcessStats> samples = samples(1_000_000);
            Flux.usingWhen(
                            OobClient.connect(server.uri()),
                            peer -> peer.sendWithProgress(STATS, samples),
                            Peer::shutdown)
                    .map(Progress::confirmed)
                    .distinctUntilChanged(confirmed -> confirmed / 250_000)
                    .doOnNext(confirmed -> System.out.println(confirmed + " stored"))
                    .blockLast();
        }
    }
}
