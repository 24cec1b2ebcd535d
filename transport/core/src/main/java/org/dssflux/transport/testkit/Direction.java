package org.dssflux.transport.testkit;

/** One of the two ways over a {@link TestLink}. */
public enum Direction {
    /** From the side that dialled. */
    TO_SERVER,
    /** To the side that dialled. */
    TO_CLIENT
}
