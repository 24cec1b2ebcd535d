package org.dssflux.codec.buffer;

import org.dssflux.codec.form.BadValue;
import org.dssflux.codec.form.PathFailure;
import org.dssflux.codec.form.ValueSource;

/** What the sources of both encodings share: an {@link Input}, its limits, and how a failure is told. */
abstract class InputSource extends ValueSource {
    Input in;

    InputSource(Input in) {
        this.in = in;
    }

    /** Describes a failure of the value that starts at index {@code start}, with its path. */
    static DssFormatException explained(PathFailure failure, Input in, int start, String root) {
        Throwable origin = failure.origin();
        String path = failure.path(root);
        if (origin instanceof DssFormatException fault && fault.isReadersOwn) {
            return fault.within(path);
        } else if (origin instanceof BadValue bad) {
            DssFormatException.Reason reason = switch (bad.flaw()) {
                case INVALID -> DssFormatException.Reason.INVALID;
                case UNKNOWN_NAME -> DssFormatException.Reason.MISMATCH;
                case LIMIT -> DssFormatException.Reason.LIMIT;
            };
            return new DssFormatException(reason, in.base + in.position, bad.getMessage() + ", in " + path, null);
        }
        return in.refused(start, path, origin);
    }

    @Override
    public final long offset() {
        return in.base + in.position;
    }

    @Override
    public final void leave() {
        in.depth--;
    }
}
