package org.dssflux.codec.flux;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import io.netty.buffer.ByteBuf;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.AccessMode;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.nio.file.attribute.PosixFileAttributes;
import java.nio.file.attribute.PosixFilePermission;
import java.util.HashSet;
import java.util.Set;

/** A file that is written whole or not at all: the bytes go to a draft, which {@link #commit} puts in its place. */
final class OutputFile implements Destination {
    private final Path target;
    private final FileChannel channel;
    private final Path draft;

    private OutputFile(Path target, FileChannel channel, Path draft) {
        this.target = target;
        this.channel = channel;
        this.draft = draft;
    }

    static OutputFile open(Path file) throws IOException {
        try {
            // Renaming would replace even a file that is protected from writing.
            file.getFileSystem().provider().checkAccess(file, AccessMode.WRITE);
        } catch (NoSuchFileException absent) {
            return drafting(endOfLinks(file.toAbsolutePath()));
        }
        return drafting(file.toRealPath());
    }

    /** Follows links that lead to no file yet. They form no loop, or the file system would have said so. */
    private static Path endOfLinks(Path file) throws IOException {
        return Files.isSymbolicLink(file) ? endOfLinks(file.resolveSibling(Files.readSymbolicLink(file))) : file;
    }

    private static OutputFile drafting(Path target) throws IOException {
        // A temporary file is its owner's alone.
        Path draft = Files.createTempFile(target.resolveSibling("").toRealPath(), ".dssflux-", ".draft");
        try {
            return new OutputFile(target, FileChannel.open(draft, WRITE), draft);
        } catch (IOException e) {
            Files.delete(draft);
            throw e;
        }
    }

    @Override
    public void write(ByteBuf chunk) throws IOException {
        ByteBuffer bytes = chunk.nioBuffer();
        while (bytes.hasRemaining()) {
            channel.write(bytes);
        }
    }

    @Override
    public void commit() throws IOException {
        PosixFileAttributeView posix = Files.getFileAttributeView(draft, PosixFileAttributeView.class);
        if (posix != null && Files.exists(target)) {
            copyAccess(Files.readAttributes(target, PosixFileAttributes.class), posix);
        }
        channel.force(true);
        channel.close();
        // Only POSIX systems can sync a directory, which makes the new name last.
        try (FileChannel directory = posix == null ? null : FileChannel.open(draft.getParent(), READ)) {
            Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
            if (directory != null) {
                directory.force(true);
            }
        }
    }

    private static void copyAccess(PosixFileAttributes old, PosixFileAttributeView draft) throws IOException {
        Set<PosixFilePermission> permissions = new HashSet<>(old.permissions());
        try {
            draft.setGroup(old.group());
            draft.setOwner(old.owner());
        } catch (FileSystemException notPermitted) {
            // Only root may give a file away. What one group was allowed must not pass to another.
            if (!draft.readAttributes().group().equals(old.group())) {
                permissions.removeIf(permission -> permission.name().startsWith("GROUP_"));
            }
        }
        draft.setPermissions(permissions);
    }

    /** Removes the draft, unless it was committed. */
    @Override
    public void close() throws IOException {
        try (channel) {
            Files.deleteIfExists(draft);
        }
    }
}
