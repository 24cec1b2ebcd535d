package org.dssflux.cli.datatype;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.datatype.Convertor;
import org.dssflux.codec.datatype.Memory;
import org.dssflux.codec.datatype.Predefined;
import org.jspecify.annotations.Nullable;

/**
 * Converts one input to stdout in bounded heap. Items that follow each other stream through in batches.
 * A type may visit its bytes in any order, though, so each batch must be at hand whole: a large one lies
 * in a temporary file.
 */
final class FileConversion {
    private static final int BATCH_BYTES = 1 << 20;
    private static final int CHUNK_BYTES = 1 << 16;

    private final Placement placement;
    private final @Nullable Path file;
    private final Terminal terminal;
    private final OutputStream out;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private long bytesRead;
    private final AtomicLong bytesWritten = new AtomicLong();

    FileConversion(Placement placement, @Nullable Path file, Terminal terminal) {
        this.out = terminal.binaryOut();
        this.placement = placement;
        this.file = file;
        this.terminal = terminal;
    }

    @SuppressWarnings("try") // The progress line only needs closing.
    void pack() throws IOException {
        long size = checkedFileSize(placement.end());
        long extent = placement.count() > 0 ? placement.type().extent() : 0;
        boolean holdsMore;
        if (file != null && size > 0) {
            try (FileChannel channel = FileChannel.open(file);
                    Terminal.Progress progress = progress(placement.packedLength())) {
                Memory data = Memory.map(channel, FileChannel.MapMode.READ_ONLY, placement.start(), placement.span());
                write(Convertor.packing(placement.within(data), placement.count(), placement.type()));
            }
            holdsMore = extent > 0 && size - placement.end() >= extent;
        } else {
            try (InputStream in = terminal.open(file);
                    Terminal.Progress progress = progress(placement.packedLength())) {
                packBatches(in);
                holdsMore = extent > 0 && skip(in, extent);
            }
        }
        noteSurplus(holdsMore);
    }

    private void packBatches(InputStream in) throws IOException {
        Memory scratch = scratch();
        for (long done = 0; done < placement.count(); ) {
            Placement batch = placement.batch(done, BATCH_BYTES);
            if (!skip(in, batch.start() - bytesRead)
                    || !read(in, Convertor.unpacking(scratch, batch.span(), Predefined.BYTE))) {
                throw tooShort(bytesRead, placement.end());
            }
            write(Convertor.packing(batch.within(scratch), batch.count(), batch.type()));
            done += batch.count();
        }
    }

    @SuppressWarnings("try") // The progress line only needs closing.
    void unpack() throws IOException {
        checkedFileSize(placement.packedLength());
        try (InputStream in = terminal.open(file);
                Terminal.Progress progress = progress(placement.end())) {
            // Every batch has its entries in the same places, so the gaps stay zero.
            Memory scratch = scratch();

            for (long done = 0; done < placement.count(); ) {
                Placement batch = placement.batch(done, BATCH_BYTES);
                if (!read(in, Convertor.unpacking(batch.within(scratch), batch.count(), batch.type()))) {
                    throw tooShort(bytesRead, placement.packedLength());
                }
                writeZeros(batch.start() - bytesWritten.get());
                write(Convertor.packing(scratch, batch.span(), Predefined.BYTE));

                done += batch.count();
            }
            noteSurplus(skip(in, 1));
        }
    }

    /** Returns the input's size, or 0 if only reading will tell. A short file fails before there is any output. */
    private long checkedFileSize(long needed) throws IOException {
        long size = file != null && !file.toString().equals("-") && Files.isRegularFile(file) ? Files.size(file) : 0;
        if (size > 0 && size < needed) {
            throw tooShort(size, needed);
        }
        return size;
    }

    /** Returns zeroed room for one batch. */
    private Memory scratch() throws IOException {
        long size = placement.batch(0, BATCH_BYTES).span();
        if (size <= BATCH_BYTES) {
            return Memory.of(new byte[(int) size]);
        }
        Path temporary = Files.createTempFile("dss-datatype", null);
        try (FileChannel channel = FileChannel.open(
                temporary, StandardOpenOption.READ, StandardOpenOption.WRITE, StandardOpenOption.DELETE_ON_CLOSE)) {
            // A mapping reports a full disk only by crashing.
            Path directory = Path.of(System.getProperty("java.io.tmpdir"));
            if (Files.getFileStore(directory).getUsableSpace() < size) {
                throw new Failure("this type needs " + size + " bytes of temporary space, which " + directory
                        + " does not have; name another directory, as in JAVA_OPTS=-Djava.io.tmpdir=DIR");
            }
            return Memory.map(channel, FileChannel.MapMode.READ_WRITE, 0, size);
        }
    }

    /** Completes a convertor, or returns false at the end of the input. */
    private boolean read(InputStream in, Convertor convertor) throws IOException {
        while (!convertor.isComplete()) {
            int length = readChunk(in, convertor.remaining());
            if (length < 0) {
                return false;
            }
            convertor.step(ByteBuffer.wrap(chunk, 0, length));
        }
        return true;
    }

    /** Reads and drops bytes, since a pipe cannot seek. Returns false at the end of the input. */
    private boolean skip(InputStream in, long bytes) throws IOException {
        long from = bytesRead;
        while (bytesRead - from < bytes) {
            if (readChunk(in, bytes - (bytesRead - from)) < 0) {
                return false;
            }
        }
        return true;
    }

    private int readChunk(InputStream in, long most) throws IOException {
        int length = in.read(chunk, 0, (int) Math.min(most, chunk.length));
        bytesRead += Math.max(length, 0);
        return length;
    }

    private void write(Convertor convertor) throws IOException {
        while (!convertor.isComplete()) {
            writeChunk(convertor.step(ByteBuffer.wrap(chunk)));
        }
        out.flush();
    }

    private void writeZeros(long bytes) throws IOException {
        Arrays.fill(chunk, (byte) 0);
        for (long left = bytes; left > 0; left -= chunk.length) {
            writeChunk((int) Math.min(left, chunk.length));
        }
    }

    private void writeChunk(int length) throws IOException {
        out.write(chunk, 0, length);
        bytesWritten.addAndGet(length);
    }

    private Terminal.Progress progress(long outputBytes) {
        return terminal.progress(() -> Terminal.Progress.ofBytes(bytesWritten.get(), "written", outputBytes));
    }

    private void noteSurplus(boolean surplus) {
        if (surplus) {
            terminal.note("dss datatype: the input holds more than was converted; --count sets the number of items");
        }
    }

    private static Failure tooShort(long size, long needed) {
        return new Failure(
                "the input is truncated: it has " + size + " bytes, but the type and --count need " + needed);
    }
}
