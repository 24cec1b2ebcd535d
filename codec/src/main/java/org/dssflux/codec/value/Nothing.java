package org.dssflux.codec.value;

/** The value of the types that carry no data: a NULL item and a PTR payload. */
public enum Nothing {
    /** The only one. */
    NOTHING
}
