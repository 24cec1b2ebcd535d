package org.dssflux.cli.shell;

import java.io.FilterInputStream;
import java.io.Flushable;
import java.io.IOException;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/**
 * The FILE argument of a filter. It flushes the filter's output before a read that may have to
 * wait: so bulk input is written in large pieces, and a typed line is answered at once.
 */
public final class InputFile extends FilterInputStream {

    private final String name;
    private final long size;
    private final Flushable output;
    private volatile long position;

    /** Opens a file as {@link Terminal#open} does. */
    public InputFile(Terminal terminal, @Nullable Path file, Flushable output) throws IOException {
        super(terminal.open(file));
        this.name = file == null || file.toString().equals("-") ? "stdin" : file.toString();
        this.size = file == null ? 0 : file.toFile().length();
        this.output = output;
    }

    /** Returns what to call this input in a message. */
    public String name() {
        return name;
    }

    /** Says how much has been read, for a progress line. */
    public String progress() {
        return Terminal.Progress.ofBytes(position, "read", size);
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
        if (in.available() == 0) {
            output.flush();
        }
        int count = in.read(bytes, offset, length);
        long reached = position + Math.max(count, 0);
        position = reached;
        return count;
    }
}
