package org.dssflux.codec;

/** A reader cannot read what a writer's schema describes. The message names the component, and holds no value. */
public final class SchemaMismatchException extends DssException {
    private static final long serialVersionUID = 1L;

    /** Creates a failure. */
    public SchemaMismatchException(String message) {
        super(message);
    }
}
