package org.dssflux.codec.datatype;

import org.dssflux.codec.DssException;

/** A datatype that cannot be built, or a conversion that cannot be done, with MPI's error class. */
public sealed class DatatypeException extends DssException permits ExpressionException, ConversionException {
    private static final long serialVersionUID = 1L;

    /** MPI's error classes, without the prefix {@code MPI_ERR_}. */
    public enum Reason {
        /** An argument is out of range, or a size or displacement does not fit in 64 bits. */
        ARG,
        /** A count is negative. */
        COUNT,
        /** The type is missing, unknown or not committed. */
        TYPE,
        /** The data representation is not {@code external32}. */
        UNSUPPORTED_DATAREP,
        /** The packed bytes, or the room for them, do not match the length of the stream. */
        TRUNCATE,
        /** An entry lies outside the memory, or the target is read-only. */
        BUFFER,
        /** A value does not fit its other form. The exception is a {@link ConversionException}. */
        CONVERSION
    }

    /** What MPI would return. */
    private final Reason reason;

    DatatypeException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    /** Returns why, as the class of error that MPI gives for this failure. */
    public Reason reason() {
        return reason;
    }
}
