package org.dssflux.codec.value;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/**
 * A C {@code struct timeval}: an instant or a span. It is kept as sent, not normalized, and ordered
 * by seconds, then microseconds.
 *
 * @param seconds whole seconds
 * @param microseconds the rest, usually below one million
 */
public record Timeval(long seconds, long microseconds) implements Comparable<Timeval> {
    /** No time at all, or the epoch. */
    public static final Timeval ZERO = new Timeval(0, 0);

    /** Converts an instant, dropping what is finer than a microsecond. */
    public static Timeval of(Instant instant) {
        return of(Duration.between(Instant.EPOCH, instant));
    }

    /** Converts a span, dropping what is finer than a microsecond. */
    public static Timeval of(Duration duration) {
        return new Timeval(duration.toSeconds(), duration.toNanosPart() / 1000);
    }

    /** Reads this as a span; throws {@link ArithmeticException} if it overflows one. */
    public Duration toDuration() {
        return Duration.ofSeconds(seconds).plus(microseconds, ChronoUnit.MICROS);
    }

    /** Reads this as time since the epoch; throws if it is outside the range of {@link Instant}. */
    public Instant toInstant() {
        return Instant.EPOCH.plus(toDuration());
    }

    @Override
    public int compareTo(Timeval other) {
        return seconds != other.seconds
                ? Long.compare(seconds, other.seconds)
                : Long.compare(microseconds, other.microseconds);
    }
}
