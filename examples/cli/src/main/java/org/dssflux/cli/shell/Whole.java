package org.dssflux.cli.shell;

import java.math.BigInteger;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads an option's value as a whole number within bounds, so that all options refuse one in the same words. */
public final class Whole {
    private static final int MAX_PORT = 65_535;

    private Whole() {}

    private static long parse(String text, long least, long most) {
        if (text.matches("[-+]?[0-9]+")) {
            BigInteger number = new BigInteger(text);
            if (number.bitLength() < Long.SIZE && number.longValue() >= least && number.longValue() <= most) {
                return number.longValue();
            }
        }
        throw new TypeConversionException("'" + text + "' is not a whole number from " + least + " to " + most);
    }

    /** A long from 1. */
    public static final class Positive implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return parse(text, 1, Long.MAX_VALUE);
        }
    }

    /** A long from 0. */
    public static final class NotNegative implements ITypeConverter<Long> {
        @Override
        public Long convert(String text) {
            return parse(text, 0, Long.MAX_VALUE);
        }
    }

    /** A port to connect to. */
    public static final class Port implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return (int) parse(text, 1, MAX_PORT);
        }
    }

    /** A port to listen on, or 0 for a free one. */
    public static final class PortOrZero implements ITypeConverter<Integer> {
        @Override
        public Integer convert(String text) {
            return (int) parse(text, 0, MAX_PORT);
        }
    }
}
