package org.dssflux.benchmarks;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.function.Function;
import java.util.zip.CRC32;
import org.dssflux.benchmarks.Contender.Score;

/** A Java contender's side of a match. */
final class Rounds {
    private static final long ROUND_NANOS = 40_000_000;

    /** Read for every call, so that the compiler cannot move any of an operation's work out of the loop. */
    private static volatile Runnable operation = () -> {};

    private Rounds() {}

    static void serve(Function<String, Score> player) throws IOException {
        BufferedReader orders = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        try {
            for (String workload = orders.readLine(); workload != null; workload = orders.readLine()) {
                Score score = player.apply(workload);
                System.out.println(score.figure() + " " + score.checksum());
            }
        } catch (RuntimeException failure) {
            Thread.currentThread().getUncaughtExceptionHandler().uncaughtException(Thread.currentThread(), failure);
        }
        // The rivals' threads would keep the process alive.
        System.exit(0);
    }

    /** Repeats an operation for one round, and returns the wall time of one, garbage collection included. */
    static double nanosPerCall(Runnable work) {
        operation = work;
        operation.run();
        long done = 0;
        long start = System.nanoTime();
        for (long calls = 1; System.nanoTime() - start < ROUND_NANOS; calls += calls / 2 + 1) {
            repeat(calls);
            done += calls;
        }
        return (double) (System.nanoTime() - start) / (double) done;
    }

    private static void repeat(long calls) {
        for (long i = 0; i < calls; i++) {
            operation.run();
        }
    }

    static long crc(ByteBuffer bytes) {
        CRC32 crc = new CRC32();
        crc.update(bytes);
        return crc.getValue();
    }

    static void check(long found, long expected) {
        if (found != expected) {
            throw new IllegalStateException("expected the checksum " + expected + ", found " + found);
        }
    }
}
