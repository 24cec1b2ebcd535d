package org.dssflux.codec.datatype;

import org.dssflux.codec.datatype.DatatypeException.Reason;

/** Argument checks and 64-bit arithmetic that fail with MPI's error classes. */
final class MpiChecks {
    private MpiChecks() {}

    static DatatypeException badArgument(String message) {
        return new DatatypeException(Reason.ARG, message);
    }

    static void count(long count) {
        if (count < 0) {
            throw new DatatypeException(Reason.COUNT, "a count must not be negative, but is " + count);
        }
    }

    static void notNegative(String what, long value) {
        if (value < 0) {
            throw badArgument(what + " must not be negative, but is " + value);
        }
    }

    static void positive(String what, long value) {
        if (value < 1) {
            throw badArgument(what + " must be at least 1, but is " + value);
        }
    }

    static void within(String what, long value, long least, long greatest) {
        if (value < least || value > greatest) {
            throw badArgument(what + " must be from " + least + " to " + greatest + ", but is " + value);
        }
    }

    static void sameLength(String first, int firstLength, String second, int secondLength) {
        if (firstLength != secondLength) {
            throw badArgument("the lists must be equally long, but " + first + " has " + firstLength + " entries and "
                    + second + " has " + secondLength);
        }
    }

    static Datatype present(Datatype type) {
        if (type == null) {
            throw new DatatypeException(Reason.TYPE, "the datatype is missing");
        }
        return type;
    }

    static void committed(Datatype type) {
        if (!present(type).isCommitted()) {
            throw new DatatypeException(Reason.TYPE, "the datatype is not committed; use the result of commit()");
        }
    }

    static long add(long a, long b) {
        try {
            return Math.addExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " + " + b);
        }
    }

    static long subtract(long a, long b) {
        try {
            return Math.subtractExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " - " + b);
        }
    }

    static long multiply(long a, long b) {
        try {
            return Math.multiplyExact(a, b);
        } catch (ArithmeticException e) {
            throw overflow(a + " * " + b);
        }
    }

    private static DatatypeException overflow(String operation) {
        return badArgument("a size or displacement overflows 64 bits: " + operation);
    }
}
