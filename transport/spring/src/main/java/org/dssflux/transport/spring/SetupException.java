package org.dssflux.transport.spring;

import org.jspecify.annotations.Nullable;

/** A mistake in the application's properties or handlers. Its message says where, and is all that a user needs. */
final class SetupException extends IllegalStateException {
    private static final long serialVersionUID = 1L;

    SetupException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
