package org.dssflux.codec.buffer;

/** How a FLOAT or DOUBLE is written. DSS sends reals as text, and every reader takes both forms. */
public enum Reals {
    /** As C's {@code %f}, byte for byte what Open MPI writes. Digits past the sixth decimal are lost. */
    SIX_DECIMALS,
    /** The default: text that reads back to the same bits. It is {@code %f} where that is enough, else it has more digits. */
    EXACT
}
