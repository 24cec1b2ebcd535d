package org.dssflux.codec.buffer;

/** How a FLOAT or DOUBLE is written. DSS sends reals as text, and every reader takes both forms. */
public enum Reals {
    /** As C's {@code %f}, byte for byte what Open MPI writes. Digits past the sixth decimal are lost. */
    SIX_DECIMALS,
    /** As text that reads back to the same number: {@code %f} where that is enough, else more digits. */
    EXACT
}
