package org.dssflux.cli.shell;

import java.time.Duration;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's value as a number of seconds, which may have a fraction. */
public final class Seconds implements ITypeConverter<Duration> {
    private static final double LEAST = 0.001;
    private static final double MOST = 86_400;

    @Override
    public Duration convert(String text) {
        double seconds = text.matches("[0-9]*\\.?[0-9]+") ? Double.parseDouble(text) : 0;
        if (seconds < LEAST || seconds > MOST) {
            throw new TypeConversionException("'" + text + "' is not a number of seconds from 0.001 to 86400");
        }
        return Duration.ofMillis(Math.round(seconds * 1000));
    }

    /** Also takes {@code forever}, for a wait that may outlast a batch queue. */
    public static final class OrForever implements ITypeConverter<Duration> {
        /** A century, which still fits a long of nanoseconds. */
        private static final Duration FOREVER = Duration.ofDays(36_500);

        @Override
        public Duration convert(String text) {
            try {
                return text.equalsIgnoreCase("forever") ? FOREVER : new Seconds().convert(text);
            } catch (TypeConversionException e) {
                throw new TypeConversionException(e.getMessage() + ", or 'forever'");
            }
        }
    }
}
