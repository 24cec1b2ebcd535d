package org.dssflux.codec.buffer;

import org.dssflux.codec.DssException;
import org.jspecify.annotations.Nullable;

/**
 * Bytes that are not what the reader expected. The message says where, what was expected and what was found. It has a cause
 * if a user's function refused them, and then quotes that.
 */
public final class DssFormatException extends DssException {
    private static final long serialVersionUID = 1L;

    /** What is wrong with the bytes. */
    public enum Reason {
        /** They end inside a value or a frame. */
        TRUNCATED,
        /** They hold another type, tag or mode. */
        MISMATCH,
        /** They hold something that no writer produces, or that the Java type cannot. */
        INVALID,
        /** They exceed a size or nesting limit. */
        LIMIT
    }

    private final Reason reason;
    private final long offset;
    private final String detail;

    /** Whether a reader of this package made it. Anyone else's text may hold secrets. */
    final boolean isReadersOwn;

    /** Creates a failure; {@code detail} says what was expected and what was found. */
    public DssFormatException(Reason reason, long offset, String detail) {
        this(reason, offset, detail, null, false);
    }

    DssFormatException(Reason reason, long offset, String detail, @Nullable Throwable cause) {
        this(reason, offset, detail, cause, true);
    }

    private DssFormatException(
            Reason reason, long offset, String detail, @Nullable Throwable cause, boolean isReadersOwn) {
        super("at offset " + offset + ": " + detail, cause);
        this.reason = reason;
        this.offset = offset;
        this.detail = detail;
        this.isReadersOwn = isReadersOwn;
    }

    /** Returns what is wrong. */
    public Reason reason() {
        return reason;
    }

    /** Returns the place of the fault, in bytes from the start of the stream or buffer. */
    public long offset() {
        return offset;
    }

    /** Returns the message without the offset. */
    public String detail() {
        return detail;
    }

    /** Adds what was being read, unless the message ends with that already. */
    DssFormatException within(String place) {
        if (place.equals("*") || detail.endsWith(" " + place)) {
            return this;
        }
        return new DssFormatException(reason, offset, detail + ", in " + place, getCause(), isReadersOwn);
    }
}
