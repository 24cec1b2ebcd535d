package org.dssflux.codec.buffer;

/** The heap that Java's objects take beyond their contents on the wire, in bytes, with compressed references. */
final class Overhead {
    /** An object's header and padding, which is also all of an {@code Integer} or an {@code Optional}. */
    static final int OBJECT = 16;

    /** A field of a record, which may be a {@code long}; or a place in a list, and its copy while the list grows. */
    static final int SLOT = 8;

    /** A {@code Long} or a {@code Double}. */
    static final int WIDE_BOX = 24;

    /** An object of two {@code long}s. */
    static final int PAIR = 32;

    static final int ARRAY = 24;
    static final int BYTES = OBJECT + ARRAY;
    static final int STRING = 42;
    static final int ENVAR = 24 + 2 * STRING;

    /** An unmodifiable view, the list behind it and that one's array. */
    static final int LIST = 72;

    /** A {@link DssReader}, its {@link Input} and that one's array. */
    static final int READER = 112;

    private Overhead() {}
}
