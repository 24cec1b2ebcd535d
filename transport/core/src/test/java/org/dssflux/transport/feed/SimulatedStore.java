package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.dssflux.transport.log.LogCursor;
import org.dssflux.transport.testkit.VirtualNetwork;
import reactor.core.publisher.Mono;
import reactor.core.publisher.MonoSink;

/** A host with a log, which a reader follows. Receivers use it in its own process, or from afar as they would a database. */
final class SimulatedStore extends SimulatedHost {
    private static final Path DIRECTORY = Path.of("/log");

    record Stored(String sender, int number) {}

    /** Whether calls from afar can come late, or lose their answers. */
    boolean isRemoteFlaky = true;

    Runnable onLaunch = () -> {};
    Runnable onDeath = () -> {};

    private final long segmentBytes;
    private final List<Stored> followed = new ArrayList<>();
    private final List<MonoSink<?>> waiting = new ArrayList<>();
    private LogCursor follower;
    private Log log;

    SimulatedStore(VirtualNetwork network, Random random) {
        super(network, random);
        this.segmentBytes = List.of(500, 5000, 100_000).get(random.nextInt(3));
    }

    @Override
    void launch() {
        log = Log.open(
                DIRECTORY,
                LogOptions.defaults()
                        .withDisk(process.disk)
                        .withSegmentBytes(segmentBytes)
                        .withWarnings(text -> {}));
        follower = new LogCursor(disk.mount(Runnable::run), DIRECTORY, followed.size(), true);
        onLaunch.run();
    }

    @Override
    void bury() {
        follower = null;
        onDeath.run();
        List.copyOf(waiting).forEach(call -> call.error(new IOException("the database is down")));
        waiting.clear();
    }

    FeedStore<String> local() {
        return log.store();
    }

    FeedStore<String> remote() {
        return new FeedStore<>() {
            @Override
            public Mono<FeedClaim> claim(FeedId feed) {
                return call(store -> store.claim(feed));
            }

            @Override
            public Mono<Boolean> store(FeedBatch<String> batch) {
                return call(store -> store.store(batch));
            }

            @Override
            public Mono<Void> retire(FeedId feed) {
                return call(store -> store.retire(feed));
            }
        };
    }

    /** A call takes effect even if its receiver has died meanwhile, or has been told that it failed. */
    private <R> Mono<R> call(Function<FeedStore<String>, Mono<R>> request) {
        return Mono.create(answer -> {
            int dice = isRemoteFlaky ? random.nextInt(20) : -1;
            Duration delay = Duration.ofMillis(random.nextInt(dice == 0 || dice == 1 ? 5000 : 10));
            Runnable arrive = () -> {
                if (process == null) {
                    answer.error(new IOException("the database is down"));
                    return;
                }
                waiting.add(answer);
                request.apply(local())
                        .doOnTerminate(() -> waiting.remove(answer))
                        .subscribe(answer::success, answer::error, answer::success);
            };
            network.clock.schedule(arrive, delay.toMillis(), TimeUnit.MILLISECONDS);
            if (dice == 1 || dice == 2) {
                answer.error(new IOException("the answer was lost"));
            }
        });
    }

    void follow() {
        if (follower != null) {
            drain(follower, followed);
        }
    }

    /** Returns what survives a power cut, which must be all that the follower has seen. */
    List<Stored> afterPowerCut() {
        follow();
        kill(true);
        List<Stored> all = new ArrayList<>();
        drain(new LogCursor(disk.mount(Runnable::run), DIRECTORY, 0, false), all);
        assertThat(all.subList(0, Math.min(all.size(), followed.size())).equals(followed))
                .as("the follower has seen only what the log has")
                .isTrue();
        return all;
    }

    private static void drain(LogCursor cursor, List<Stored> into) {
        try {
            for (LogCursor.Found found = cursor.next(); found != null; found = cursor.next()) {
                LogBatch batch = new LogBatch(found);
                String sender = batch.feed().orElseThrow().name();
                batch.values(FeedSimulation.TOPIC)
                        .forEach(value -> into.add(new Stored(sender, SimulatedSender.numberOf(value))));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
