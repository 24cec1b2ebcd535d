package org.dssflux.transport.session;

import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;

/**
 * What became of the letters that travelled in one stream. The first {@code succeeded} were handled, the rest of the first
 * {@code settled} share the stream's error, and no handler has seen those behind them, so they can go again.
 */
record Fates(int succeeded, int settled) {
    /** These come with a stream's result, whose counts are final. After any other failure nothing is known. */
    private static final Set<Reason> WITH_FINAL_COUNTS = EnumSet.of(Reason.FAILED, Reason.APPLICATION, Reason.BAD_DATA);

    static Fates of(List<Letter<?>> batch, Throwable error, long takenBytes) {
        if (!(error instanceof StreamException failure) || !WITH_FINAL_COUNTS.contains(failure.reason())) {
            return new Fates(0, batch.size());
        }
        Progress counts = failure.progress();
        // A value that cannot be decoded is not delivered, so it lies just behind those that were.
        int undecodable = failure.reason() == Reason.BAD_DATA ? 1 : 0;
        if (batch.stream().allMatch(letter -> letter.isOneValue)) {
            return within(batch, counts.confirmed(), counts.delivered() + undecodable);
        }
        // The receiver may have cut these letters into any number of values, so only bytes tell which it has begun.
        int begun = 0;
        long begunBytes = 0;
        while (begunBytes < takenBytes && begun < batch.size()) {
            begunBytes += batch.get(begun++).length;
        }
        if (begunBytes != takenBytes) {
            return within(batch, 0, begun);
        }
        boolean valuesAreLetters = counts.delivered() == begun && counts.confirmed() >= begun - 1;
        return within(batch, valuesAreLetters ? counts.confirmed() : 0, begun + undecodable);
    }

    /** The error belongs to at least one letter, so that a failure is never lost and the next batch is a shorter one. */
    private static Fates within(List<Letter<?>> batch, long succeeded, long settled) {
        int count = (int) Math.max(1, Math.min(batch.size(), settled));
        return new Fates((int) Math.min(succeeded, count - 1), count);
    }
}
