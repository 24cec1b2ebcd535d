package org.dssflux.codec.buffer;

import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/** Bytes that are not what the reader expected. The message says where, what was expected and what was found. */
public final class DssFormatException extends DssException {
    private static final long serialVersionUID = 1L;

    /** What is wrong with the bytes. */
    public enum Kind {
        /** They end inside a value or a frame. */
        TRUNCATED,
        /** They hold another type, tag or mode. */
        MISMATCH,
        /** They hold something that no writer produces, or that the Java type cannot. */
        INVALID,
        /** They exceed a size or nesting limit. */
        LIMIT
    }

    private final Kind kind;
    private final long offset;
    private final String detail;

    /** Creates a failure; {@code detail} says what was expected and what was found. */
    public DssFormatException(Kind kind, long offset, String detail) {
        this(kind, offset, detail, null);
    }

    DssFormatException(Kind kind, long offset, String detail, @Nullable Throwable cause) {
        super("at offset " + offset + ": " + detail, cause);
        this.kind = kind;
        this.offset = offset;
        this.detail = detail;
    }

    /** Returns what is wrong. */
    public Kind kind() {
        return kind;
    }

    /** Returns the place of the fault, in bytes from the start of the stream or buffer. */
    public long offset() {
        return offset;
    }

    /** Adds what was being read, unless the message ends with that already. */
    DssFormatException within(String place) {
        if (place.equals("*") || detail.endsWith(" " + place)) {
            return this;
        }
        return new DssFormatException(kind, offset, detail + ", in " + place, getCause());
    }
}
