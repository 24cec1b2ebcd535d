package org.dssflux.codec.testkit;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.dssflux.codec.value.Bytes;

/** What both verifiers use: naming a failure's place, and cutting bytes. */
final class VerifierSteps {
    /** Only a run that fails waits this long. */
    static final Duration TIMEOUT = Duration.ofSeconds(10);

    private VerifierSteps() {}

    /** Runs a check, and puts {@code place} before the message of whatever it throws. */
    static void at(Supplier<String> place, Runnable check) {
        try {
            check.run();
        } catch (AssertionError failure) {
            throw new AssertionError(place.get() + ": " + failure.getMessage(), failure);
        } catch (RuntimeException failure) {
            throw new AssertionError(place.get() + ": " + failure, failure);
        }
    }

    /** Returns 0 to {@code last}, or if that is over {@code most} steps, that many spread evenly. */
    static int[] steps(int last, int most) {
        int count = Math.min(last, most);
        return IntStream.rangeClosed(0, count)
                .map(i -> i == 0 ? 0 : (int) ((long) i * last / count))
                .toArray();
    }

    /** Cuts bytes into pieces of one byte, or into {@code most} pieces if there would be more. */
    static List<Bytes> pieces(Bytes whole, int most) {
        byte[] bytes = whole.toArray();
        int[] cuts = steps(bytes.length, most);
        List<Bytes> pieces = new ArrayList<>();
        for (int i = 1; i < cuts.length; i++) {
            pieces.add(Bytes.copyOf(bytes, cuts[i - 1], cuts[i] - cuts[i - 1]));
        }
        return pieces;
    }
}
