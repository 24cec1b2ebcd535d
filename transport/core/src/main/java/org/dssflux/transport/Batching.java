package org.dssflux.transport;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;

/**
 * How a batch handler's values are cut into batches. A batch also ends once its values took 4 MiB on the
 * wire, so that large values cannot fill the heap.
 *
 * @param maxValues the most values in a batch
 * @param maxDelay how long a batch's first value waits for the batch to fill
 * @param concurrency how many batches of one stream may be under way at once
 */
@CheckReturnValue
public record Batching(int maxValues, Duration maxDelay, int concurrency) {
    /** Refuses counts below 1 and a negative delay. */
    public Batching {
        if (maxValues < 1 || concurrency < 1 || maxDelay.isNegative()) {
            throw new IllegalArgumentException(
                    "a batch's size and concurrency must be 1 or more and its delay not negative," + " but they are "
                            + maxValues + ", " + concurrency + " and " + maxDelay);
        }
    }

    /** Returns batches of up to 1,000 values or 100 ms, one at a time. */
    public static Batching defaults() {
        return of(1000, Duration.ofMillis(100));
    }

    /** Returns batches of this size or age, one at a time. */
    public static Batching of(int maxValues, Duration maxDelay) {
        return new Batching(maxValues, maxDelay, 1);
    }

    /** Lets several batches be stored at once. They may finish in any order, and are confirmed in the stream's. */
    public Batching withConcurrency(int batches) {
        return new Batching(maxValues, maxDelay, batches);
    }
}
