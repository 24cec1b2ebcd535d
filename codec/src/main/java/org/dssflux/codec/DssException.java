package org.dssflux.codec;

import org.jspecify.annotations.Nullable;

/**
 * The root of every failure that dssflux reports about data or peers. A wrong argument is an
 * {@link IllegalArgumentException} instead.
 */
public class DssException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure with no cause. */
    public DssException(String message) {
        super(message);
    }

    /** Creates a failure that another one led to. */
    public DssException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
