package org.dssflux.codec.datatype;

/** A value that packing or unpacking would change. {@link Memory#withTruncation} lets that happen. */
public final class ConversionException extends DatatypeException {
    private static final long serialVersionUID = 1L;

    /** The index of the item. */
    private final long item;

    /** The value's place in the memory. */
    private final long offset;

    /** What is wrong with the value. */
    private final String problem;

    ConversionException(long item, long offset, String problem) {
        super(
                Reason.CONVERSION,
                "element " + item + ", at offset " + offset + " of the memory: " + problem
                        + "; use a type that holds it, or Memory.withTruncation()");
        this.item = item;
        this.offset = offset;
        this.problem = problem;
    }

    /** Returns which of the {@code count} items has the value, from 0. */
    public long item() {
        return item;
    }

    /** Returns the value's byte offset from the start of the memory. */
    public long offset() {
        return offset;
    }

    /** Returns what is wrong with the value, without its place. */
    public String problem() {
        return problem;
    }
}
