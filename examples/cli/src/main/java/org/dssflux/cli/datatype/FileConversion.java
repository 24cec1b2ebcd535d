package org.dssflux.cli.datatype;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.codec.datatype.ConversionException;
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

    private final boolean truncate;
    private final Terminal terminal;
    private final OutputStream out;
    private final byte[] chunk = new byte[CHUNK_BYTES];
    private final AtomicLong bytesWritten = new AtomicLong();
    private final @Nullable Path file;

    /** Open until the input's size is known, unless there is a count. */
    private Placement placement;

    private long bytesRead;
    private boolean inputEnded;

    /** The items before the current batch. */
    private long done;

    FileConversion(Placement placement, boolean truncate, @Nullable Path file, Terminal terminal) {
        this.out = terminal.binaryOut();
        this.placement = placement;
        this.truncate = truncate;
        this.file = file;
        this.terminal = terminal;
    }

    void pack() throws IOException {
        withInput(this::pack);
    }

    void unpack() throws IOException {
        withInput(this::unpack);
    }

    /** Runs a conversion. Items that do not ascend make one batch, so a pipe of unknown length is stored first. */
    private void withInput(Direction direction) throws IOException {
        // The size of a file in /proc is 0, whatever it holds.
        if (file != null && !file.toString().equals("-") && Files.isRegularFile(file) && Files.size(file) > 0) {
            try (FileChannel whole = FileChannel.open(file)) {
                direction.convert(Channels.newInputStream(whole), whole);
            }
            return;
        }
        try (InputStream in = terminal.open(file)) {
            if (!placement.isOpen() || placement.ascends()) {
                direction.convert(in, null);
                return;
            }
            try (FileChannel whole = temporaryFile()) {
                in.transferTo(Channels.newOutputStream(whole));
                direction.convert(Channels.newInputStream(whole.position(0)), whole);
            }
        }
    }

    @SuppressWarnings("try") // The progress line only needs closing.
    private void pack(InputStream in, @Nullable FileChannel whole) throws IOException {
        if (whole != null) {
            onPackInputEnd(whole.size());
        }
        try (Terminal.Progress progress = progress(placement.packedLength())) {
            if (whole != null) {
                packBatch(
                        placement,
                        Memory.map(whole, FileChannel.MapMode.READ_ONLY, placement.start(), placement.span()));
            } else {
                packBatches(in);
            }
        }
        long size = placement.memorySize();
        noteSurplus(whole != null ? whole.size() > size : skip(in, size - bytesRead + 1));
    }

    private void packBatches(InputStream in) throws IOException {
        Memory scratch = scratch();
        while (placement.hasItem(done)) {
            Placement batch = placement.batch(done, BATCH_BYTES);
            if (!skip(in, batch.start() - bytesRead)
                    || !read(in, Convertor.unpacking(scratch, batch.span(), Predefined.BYTE))) {
                onPackInputEnd(bytesRead);
                batch = placement.batch(done, BATCH_BYTES);
            }
            packBatch(batch, scratch);
        }
    }

    private void packBatch(Placement batch, Memory span) throws IOException {
        try {
            write(Convertor.packing(within(batch, span), batch.count(), batch.type()));
        } catch (ConversionException e) {
            throw misfit(batch, e);
        }
        done += batch.count();
    }

    /** Settles the count, or checks it. For a file that is before there is any output. */
    private void onPackInputEnd(long size) {
        if (placement.isOpen()) {
            placement = placement.filling(size);
        } else if (size < placement.end()) {
            throw tooShort(size, placement.end());
        }
    }

    @SuppressWarnings("try") // The progress line only needs closing.
    private void unpack(InputStream in, @Nullable FileChannel whole) throws IOException {
        if (whole != null) {
            onUnpackInputEnd(whole.size());
        }
        try (Terminal.Progress progress = progress(placement.memorySize())) {
            // Every batch has its entries in the same places, so the gaps stay zero.
            Memory scratch = scratch();
            while (placement.hasItem(done)) {
                unpackBatch(in, scratch);
            }
            writeZeros(placement.memorySize() - bytesWritten.get());
        }
        noteSurplus(skip(in, 1));
    }

    private void unpackBatch(InputStream in, Memory scratch) throws IOException {
        Placement batch = placement.batch(done, BATCH_BYTES);
        try {
            if (!read(in, Convertor.unpacking(within(batch, scratch), batch.count(), batch.type()))) {
                onUnpackInputEnd(bytesRead);
                batch = placement.batch(done, BATCH_BYTES);
            }
        } catch (ConversionException e) {
            throw misfit(batch, e);
        }
        writeZeros(batch.start() - bytesWritten.get());
        write(Convertor.packing(scratch, batch.span(), Predefined.BYTE));
        done += batch.count();
    }

    private void onUnpackInputEnd(long size) {
        if (placement.isOpen()) {
            placement = placement.packedInto(size);
        } else if (size < placement.packedLength()) {
            throw tooShort(size, placement.packedLength());
        }
    }

    private Memory within(Placement batch, Memory span) {
        return batch.within(truncate ? span.withTruncation() : span);
    }

    private Failure misfit(Placement batch, ConversionException e) {
        return new Failure(
                "element " + (done + e.item()) + ", at offset " + (batch.start() + e.offset()) + " of the memory: "
                        + e.problem() + "; use a type that holds it, or --truncate",
                e);
    }

    /** Returns zeroed room for one batch. */
    private Memory scratch() throws IOException {
        long size = placement.batch(0, BATCH_BYTES).span();
        if (size <= BATCH_BYTES) {
            return Memory.of(new byte[(int) size]);
        }
        try (FileChannel channel = temporaryFile()) {
            // A mapping reports a full disk only by crashing.
            Path directory = Path.of(System.getProperty("java.io.tmpdir"));
            if (Files.getFileStore(directory).getUsableSpace() < size) {
                throw new Failure("this type needs " + size + " bytes of temporary space, which " + directory
                        + " does not have; name another directory, as in JAVA_OPTS=-Djava.io.tmpdir=DIR");
            }
            return Memory.map(channel, FileChannel.MapMode.READ_WRITE, 0, size);
        }
    }

    private static FileChannel temporaryFile() throws IOException {
        return FileChannel.open(
                Files.createTempFile("dss-datatype", null),
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE);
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
        // A terminal would wait for more after its end.
        int length = inputEnded ? -1 : in.read(chunk, 0, (int) Math.min(most, chunk.length));
        inputEnded = length < 0;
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
            terminal.note("dss datatype: the input holds more than --count asks for; without it, all is converted");
        }
    }

    private static Failure tooShort(long size, long needed) {
        return new Failure(
                "the input is truncated: it has " + size + " bytes, but the type and --count need " + needed);
    }

    private interface Direction {
        /** Converts an input, which is also given as {@code whole} if it is a file of known size. */
        void convert(InputStream in, @Nullable FileChannel whole) throws IOException;
    }
}
