package org.dssflux.cli.shell;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.time.Duration;
import java.util.Objects;

/** Standard output, which tells a reader that has left from a real fault such as a full disk. */
final class Stdout extends OutputStream {
    private final OutputStream target;
    private volatile boolean readerLeft;
    private volatile boolean writing;
    private volatile long writeStart;

    Stdout(OutputStream target) {
        this.target = target;
    }

    boolean readerLeft() {
        return readerLeft;
    }

    boolean stalledFor(Duration duration) {
        return writing && System.nanoTime() - writeStart >= duration.toNanos();
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        writeStart = System.nanoTime();
        writing = true;
        try {
            target.write(bytes, offset, length);
        } catch (IOException e) {
            readerLeft = isBrokenPipe(e);
            throw new IOException("cannot write to stdout: " + e.getMessage(), e);
        } finally {
            writing = false;
        }
    }

    /** Java reports EPIPE only as text in the user's language, so break a pipe to learn that text. */
    private static boolean isBrokenPipe(IOException failure) throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (Pipe.SinkChannel sink = pipe.sink()) {
            sink.write(ByteBuffer.allocate(1));
            return false;
        } catch (IOException broken) {
            return Objects.equals(broken.getMessage(), failure.getMessage());
        }
    }
}
