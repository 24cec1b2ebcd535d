package org.dssflux.cli.demo;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.transport.proc.ProcessSample;
import org.dssflux.transport.proc.Sampler;
import reactor.core.publisher.Flux;

/** The demo's source: the latest samples of every process, round and round, one for each unit of demand. */
final class Samples {
    private final Sampler sampler;
    private final Tally.Counter sent = new Tally.Counter();
    private volatile List<ProcessStats> latest = List.of();
    private volatile boolean ended;
    private Future<?> refreshing = CompletableFuture.completedFuture(null);
    private int next;

    Samples(Sampler sampler) {
        this.sampler = sampler;
    }

    /** Samples again, and returns the number of processes. */
    int refresh() {
        latest = sampler.processes((pid, arguments) -> true).stream()
                .map(ProcessSample::stats)
                .toList();
        return latest.size();
    }

    /** Samples again in the background, unless that is under way: many large processes can take seconds. */
    void refreshSoon() {
        if (refreshing.isDone()) {
            refreshing = CompletableFuture.runAsync(this::refresh);
        }
    }

    /** For one subscriber, after {@link #refresh}. */
    Flux<ProcessStats> stream() {
        return Flux.generate(sink -> {
            if (ended) {
                sink.complete();
                return;
            }
            List<ProcessStats> round = latest;
            next = next + 1 < round.size() ? next + 1 : 0;
            sent.add(round.get(next));
            sink.next(round.get(next));
        });
    }

    void end() {
        ended = true;
    }

    Tally sent() {
        return sent.tally();
    }
}
