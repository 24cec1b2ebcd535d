package org.dssflux.codec.datatype;

/** A fault in the text of a datatype. The message starts with its column, and with its line if that is not the first. */
public final class ExpressionException extends DatatypeException {
    private static final long serialVersionUID = 1L;

    /** Where the fault starts. */
    private final int offset;

    ExpressionException(Reason reason, int offset, String message) {
        super(reason, message);
        this.offset = offset;
    }

    /** Returns the index in the expression at which the fault starts. At the end of the text, that is its length. */
    public int offset() {
        return offset;
    }
}
