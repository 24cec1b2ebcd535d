package org.dssflux.cli.collect;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.util.Arrays;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.value.Bytes;

/**
 * Finds where the whole frames of a recording end. A length proves nothing: if frames were appended behind a torn one,
 * its header claims their bytes. So a frame is whole if it decodes as a report, and no other starts inside it.
 */
final class RecordingScan {
    private static final int HEADER = FrameHeader.BYTES;
    private static final int TAG_AT = 16;
    private static final int LENGTH_AT = 24;
    private static final int TYPE_AT = 28;

    /** Apart from the names and the length, the header of every report. */
    private static final byte[] MODEL =
            Frame.of(Report.TOPIC.tag(), Bytes.EMPTY).header().toBytes(ByteOrder.LITTLE_ENDIAN);

    private final FileChannel file;
    private final long size;
    private volatile long reached;

    RecordingScan(FileChannel file) throws IOException {
        this.file = file;
        this.size = file.size();
    }

    String progress() {
        return Terminal.Progress.ofBytes(reached, "of the recording checked", size);
    }

    /** Returns how many bytes the whole frames take, or nothing if the file is no recording. */
    OptionalLong wholeBytes() throws IOException {
        long last = 0;
        long end = 0;
        for (int length = reportAt(end); length > 0; length = reportAt(end)) {
            last = end;
            end += length;
            reached = end;
        }
        if (end == size) {
            return OptionalLong.of(end);
        }
        if (end == 0) {
            return startsWithTornReport() ? OptionalLong.of(0) : OptionalLong.empty();
        }
        // A frame that was torn in its last string still decodes, with the next header's bytes as that string's end.
        return OptionalLong.of(headerStartsWithin(last, (int) (end - last)) ? last : end);
    }

    /** Returns the size of the frame that starts there, or 0 unless it decodes as a report. */
    private int reportAt(long position) throws IOException {
        int length = claimedBy(read(position, HEADER));
        if (length == 0 || length > size - position) {
            return 0;
        }
        try {
            new DssReader(read(position + HEADER, length - HEADER), Report.TOPIC.mode()).read(Report.CODEC);
            return length;
        } catch (DssException notAReport) {
            return 0;
        }
    }

    private boolean startsWithTornReport() throws IOException {
        byte[] start = read(0, HEADER);
        int claimed = claimedBy(start);
        if (claimed > 0) {
            return claimed > size || headerStartsWithin(0, claimed);
        }
        // Before its tag a header has only names, which any bytes could be. An agent's starts with a zero, as no text
        // does.
        return size >= TAG_AT + Integer.BYTES
                && start[0] == 0
                && (size < HEADER ? fitsModel(start, 0) : headerStartsWithin(0, HEADER));
    }

    private boolean headerStartsWithin(long frame, int length) throws IOException {
        byte[] bytes = read(frame, length + HEADER - 1);
        return IntStream.rangeClosed(1, bytes.length - HEADER).anyMatch(at -> fitsModel(bytes, at));
    }

    /** Returns the size of the frame that has this header, or 0 if it is not a report's. */
    private static int claimedBy(byte[] header) {
        if (header.length < HEADER || !fitsModel(header, 0)) {
            return 0;
        }
        int payload = ByteBuffer.wrap(header).getInt(LENGTH_AT);
        return payload > 0 && payload <= Report.MAX_BYTES ? HEADER + payload : 0;
    }

    /** Compares as much of a header as there is. */
    private static boolean fitsModel(byte[] bytes, int at) {
        int present = Math.min(HEADER, bytes.length - at);
        return fitsModel(bytes, at, TAG_AT, Math.min(present, LENGTH_AT)) && fitsModel(bytes, at, TYPE_AT, present);
    }

    private static boolean fitsModel(byte[] bytes, int at, int from, int to) {
        return to <= from || Arrays.equals(bytes, at + from, at + to, MODEL, from, to);
    }

    /** Returns fewer bytes at the end of the file. */
    private byte[] read(long position, int count) throws IOException {
        return Channels.newInputStream(file.position(position)).readNBytes(count);
    }
}
