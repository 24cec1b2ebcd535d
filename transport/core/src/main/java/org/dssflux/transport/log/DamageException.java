package org.dssflux.transport.log;

import java.io.IOException;
import java.nio.file.Path;
import org.dssflux.codec.value.Text;

/** Bytes that were once synced are not what was written. */
public final class DamageException extends IOException {
    private static final long serialVersionUID = 1L;

    /** Creates one whose message names the file and the offset in it. */
    public DamageException(Path file, long at, String detail) {
        super(Text.printable(file.toString()) + " is damaged at offset " + at + ": " + detail);
    }
}
