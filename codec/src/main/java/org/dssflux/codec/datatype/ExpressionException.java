package org.dssflux.codec.datatype;

/** A fault in the text of a datatype, with the place where it lies. */
public final class ExpressionException extends DatatypeException {
    private static final long serialVersionUID = 1L;

    /** Where the fault starts. */
    private final int column;

    ExpressionException(ErrorClass errorClass, int column, String problem) {
        super(errorClass, "column " + column + ": " + problem);
        this.column = column;
    }

    /** Returns where the fault starts, counting the expression's characters from 1. */
    public int column() {
        return column;
    }
}
