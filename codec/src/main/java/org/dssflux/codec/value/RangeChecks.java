package org.dssflux.codec.value;

/** Range checks that the value records share. */
final class RangeChecks {
    private RangeChecks() {}

    static void unsigned(String field, long value, int bits) {
        if (value >>> bits != 0) {
            throw new IllegalArgumentException(field + " must be 0 to " + ((1L << bits) - 1) + ", but is " + value);
        }
    }
}
