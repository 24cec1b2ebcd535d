package org.dssflux.codec.flux;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import io.netty.buffer.ByteBuf;
import java.io.Closeable;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** What a path stands for when it is written to: a file to replace, or a place with no contents of ours to keep. */
interface Destination extends Closeable {
    static Destination open(Path file) throws IOException {
        // The shell may have sent a descriptor to a file. Replacing that would lose all else that is written there.
        if (isSame(file, "/dev/stdout")) {
            System.out.flush();
            return new Direct(new FileOutputStream(FileDescriptor.out), () -> {});
        }
        if (isSame(file, "/dev/stderr")) {
            System.err.flush();
            return new Direct(new FileOutputStream(FileDescriptor.err), () -> {});
        }
        boolean isDescriptor = isSame(file.toAbsolutePath().resolveSibling(""), "/dev/fd");
        if (isDescriptor || (Files.exists(file) && !Files.isRegularFile(file))) {
            OutputStream out = Files.newOutputStream(file, isDescriptor ? APPEND : WRITE);
            return new Direct(out, out);
        }
        return OutputFile.open(file);
    }

    private static boolean isSame(Path file, String special) throws IOException {
        return Files.exists(file) && Files.exists(Path.of(special)) && Files.isSameFile(file, Path.of(special));
    }

    /** Borrows the chunk. */
    void write(ByteBuf chunk) throws IOException;

    /** Returns once all that was written is in its place. */
    void commit() throws IOException;

    /** A pipe, a device or a descriptor. Closing closes only what was opened for it. */
    record Direct(OutputStream out, Closeable opened) implements Destination {
        @Override
        public void write(ByteBuf chunk) throws IOException {
            chunk.readBytes(out, chunk.readableBytes());
        }

        @Override
        public void commit() throws IOException {
            opened.close();
        }

        @Override
        public void close() throws IOException {
            opened.close();
        }
    }
}
