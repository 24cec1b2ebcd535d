package org.dssflux.cli.collect;

import java.io.Closeable;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.dssflux.cli.net.RecordOption;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.LogBatch;

/** Where {@code --record} puts frames. Not thread-safe. */
interface Recording extends Closeable {
    /** Opens a log, or waits until a pipe has a reader. */
    static Recording open(RecordOption record, Terminal terminal) {
        try {
            return OutputFiles.isStream(record.path())
                    ? new Piped(
                            record.toString(),
                            new FileOutputStream(record.path().toFile(), true))
                    : openLog(record, terminal);
        } catch (IOException e) {
            throw record.cannotRecord(e);
        }
    }

    private static Recording openLog(RecordOption record, Terminal terminal) {
        if (Files.exists(record.path()) && !startsWithAReport(record.path())) {
            throw new Failure(
                    record + " is not a recording of reports, and is left as it is; give --record another name");
        }
        return new Logged(record.open(terminal));
    }

    /** Says yes where there is no first frame to judge by. Opening the log then tells a torn one from a file of another kind. */
    private static boolean startsWithAReport(Path log) {
        LogBatch first = Log.readBatches(log, Log.EARLIEST)
                .onErrorComplete(DssException.class)
                .blockFirst();
        try {
            return first == null || !first.values(Report.TOPIC).isEmpty();
        } catch (DssException notAReport) {
            return false;
        }
    }

    /** Returns once the frames are as safe as this place can make them. */
    void append(List<Frame> frames);

    record Logged(Log log) implements Recording {
        @Override
        public void append(List<Frame> frames) {
            log.append(Topic.frames(), frames).block();
        }

        @Override
        public void close() {
            log.close();
        }
    }

    /** A pipe or a device, which cannot be read back, synced or rolled back: the frames are its reader's to keep. */
    record Piped(String name, OutputStream out) implements Recording {
        @Override
        public void append(List<Frame> frames) {
            try {
                for (Frame frame : frames) {
                    out.write(bytesOf(frame));
                }
            } catch (IOException e) {
                throw new Failure("cannot write to " + name + ": " + Failure.describe(e), e);
            }
        }

        private static byte[] bytesOf(Frame frame) {
            byte[] header = frame.header().toBytes(ByteOrder.LITTLE_ENDIAN);
            byte[] bytes = Arrays.copyOf(header, header.length + frame.payload().size());
            frame.payload().copyTo(bytes, header.length);
            return bytes;
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
