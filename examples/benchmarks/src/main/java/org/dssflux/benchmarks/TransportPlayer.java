package org.dssflux.benchmarks;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.dssflux.benchmarks.Contender.Score;

/** Measures one {@link Rig}. Rounds are sized by time, so each checks its own checksum. */
final class TransportPlayer {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final long STREAM_NANOS = 200_000_000;
    private static final int MOST_RECORDS = 20_000_000;
    private static final long PING_CRC = Rounds.crc(ByteBuffer.wrap(Rig.pingBody()));

    private final Rig rig;
    private int count = 20_000;

    private TransportPlayer(Rig rig) {
        this.rig = rig;
    }

    public static void main(String[] arguments) throws IOException {
        boolean batched = arguments[0].endsWith("-batched");
        Rig rig = switch (arguments[0].replace("-batched", "")) {
            case "grpc" -> new GrpcRig(batched);
            case "rsocket" -> new RSocketRig(batched);
            case "reactor-netty" -> new ReactorNettyRig();
            case "socket" -> new SocketRig();
            case "derived" -> new TradesRig(true);
            case "hand-written" -> new TradesRig(false);
            case "timed" -> ObservedRigs.timed();
            case "traced" -> ObservedRigs.traced();
            default -> new DssfluxRig();
        };
        TransportPlayer player = new TransportPlayer(rig);
        Rounds.serve(workload -> new Score(
                switch (workload) {
                    case "stats", "stats.traced", "trades" -> player.nanosPerRecord();
                    case "round_trip", "round_trip.timed", "round_trip.traced" ->
                        player.roundTripMicros(0.5, Duration.ofMillis(200));
                    default -> player.roundTripMicrosUnderLoad();
                },
                0));
    }

    private double nanosPerRecord() {
        long start = System.nanoTime();
        long checksum = Objects.requireNonNull(rig.stream(count).block(PATIENCE));
        double nanos = (double) (System.nanoTime() - start) / count;
        Rounds.check(checksum, rig.expected(count));
        count = (int) Math.min(MOST_RECORDS, Math.max(20_000, STREAM_NANOS / nanos));
        return nanos;
    }

    private double roundTripMicrosUnderLoad() {
        CompletableFuture<?> load = rig.stream(Integer.MAX_VALUE - 256).toFuture();
        roundTripMicros(0.5, Duration.ofMillis(100)); // Windows and buffers fill.
        double micros = roundTripMicros(0.99, Duration.ofMillis(700));
        if (!load.cancel(true)) {
            throw new IllegalStateException("the load ended early: " + load.join());
        }
        roundTripMicros(0.5, Duration.ofMillis(100)); // And drain, before the next contender's turn.
        return micros;
    }

    /** Each request is sent from the last one's reply, so that no thread of the benchmark's is in the path. */
    private double roundTripMicros(double quantile, Duration duration) {
        CompletableFuture<long[]> done = new CompletableFuture<>();
        ping(LongStream.builder(), System.nanoTime() + duration.toNanos(), done);
        long[] sorted = done.orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join();
        return (double) sorted[(int) (quantile * (sorted.length - 1))] / 1000;
    }

    private void ping(LongStream.Builder times, long until, CompletableFuture<long[]> done) {
        long start = System.nanoTime();
        rig.ping(
                crc -> {
                    long now = System.nanoTime();
                    times.add(now - start);
                    if (crc != PING_CRC) {
                        done.completeExceptionally(new IllegalStateException("a reply differs from its request"));
                    } else if (now - until < 0) {
                        ping(times, until, done);
                    } else {
                        done.complete(times.build().sorted().toArray());
                    }
                },
                done::completeExceptionally);
    }
}
