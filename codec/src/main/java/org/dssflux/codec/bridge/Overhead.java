package org.dssflux.codec.bridge;

/** The heap that Java's objects take beyond their contents on the wire, in bytes, with compressed references. */
public final class Overhead {
    /** An object's header and padding, which is also all of an {@code Integer} or an {@code Optional}. */
    public static final int OBJECT = 16;

    /** A field of a record, which may be a {@code long}; or a place in a list, and its copy while the list grows. */
    public static final int SLOT = 8;

    /** A {@code Long} or a {@code Double}. */
    public static final int WIDE_BOX = 24;

    /** An object of two {@code long}s. */
    public static final int PAIR = 32;

    public static final int ARRAY = 24;
    public static final int BYTES = OBJECT + ARRAY;
    public static final int STRING = 42;
    public static final int ENVAR = 24 + 2 * STRING;

    /** An unmodifiable view, the list behind it and that one's array. */
    public static final int LIST = 72;

    /** A {@code DssReader}, its input and that one's array. */
    public static final int READER = 112;

    private Overhead() {}
}
