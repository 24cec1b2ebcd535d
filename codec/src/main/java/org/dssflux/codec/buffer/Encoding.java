package org.dssflux.codec.buffer;

/** How values become bytes. */
public enum Encoding {
    /** Open MPI's items, which C programs read and write. */
    DSS,
    /**
     * Binary reals, varints, differences from the value before, and a dictionary of strings. It is for records with named
     * components and for the built-in statistics. Each frame is a block of values, which may depend on the blocks before it.
     */
    COMPACT
}
