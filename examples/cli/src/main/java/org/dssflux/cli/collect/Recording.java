package org.dssflux.cli.collect;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;

/** Where {@code --record} puts frames. Not thread-safe. */
interface Recording extends Closeable {
    /** Opens a file for appending, or waits until a pipe has a reader. */
    static Recording open(Path path, Terminal terminal) {
        try {
            return OutputFiles.isStream(path)
                    ? new Piped(new FileOutputStream(path.toFile(), true))
                    : RecordingFile.open(path, terminal);
        } catch (IOException e) {
            throw new Failure("cannot record to " + path + ": " + Failure.describe(e), e);
        }
    }

    /** Returns once the frames are as safe as this place can make them. After a failure, only close it. */
    void append(List<byte[]> frames) throws IOException;

    /** A pipe or a device, which cannot be read back, synced or rolled back: the frames are its reader's to keep. */
    record Piped(OutputStream out) implements Recording {
        @Override
        public void append(List<byte[]> frames) throws IOException {
            for (byte[] frame : frames) {
                out.write(frame);
            }
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
