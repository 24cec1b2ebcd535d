package org.dssflux.codec.datatype;

import java.util.Locale;

/** How the cells of a multi-dimensional array follow each other in memory. */
public enum Order {
    /** Row-major: the last index runs fastest. */
    C,
    /** Column-major: the first index runs fastest. */
    FORTRAN;

    /** Returns the word for this order in an expression. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
