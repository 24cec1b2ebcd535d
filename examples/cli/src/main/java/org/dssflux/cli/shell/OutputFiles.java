package org.dssflux.cli.shell;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;

/** Opens the files that the command writes, and tells what a path that the user gave stands for. */
public final class OutputFiles {
    /** Mode 0600. */
    public static final Set<PosixFilePermission> OWNER_ONLY =
            Set.of(PosixFilePermission.OWNER_READ, PosixFilePermission.OWNER_WRITE);

    private static final int KIND_BITS = 0xF000;
    private static final int PIPE = 0x1000;
    private static final int CHARACTER_DEVICE = 0x2000;

    private OutputFiles() {}

    /** Opens a file. If that creates it, it is the owner's alone from the start. */
    public static FileChannel open(Path file, OpenOption... options) throws IOException {
        return FileChannel.open(file, Set.of(options), PosixFilePermissions.asFileAttribute(OWNER_ONLY));
    }

    /** Tells whether this is a pipe or a device such as a terminal, where a write replaces nothing. A disk is not. */
    public static boolean isStream(Path file) throws IOException {
        int kind = Files.exists(file) ? (int) Files.getAttribute(file, "unix:mode") & KIND_BITS : 0;
        return kind == PIPE || kind == CHARACTER_DEVICE;
    }

    /** Tells whether this is where the process's stdout goes, under any name. */
    public static boolean isStdout(Path file) throws IOException {
        return areOne(file, Path.of("/dev/stdout"));
    }

    /** Tells whether this is where the process's stderr goes, under any name. */
    public static boolean isStderr(Path file) throws IOException {
        return areOne(file, Path.of("/dev/stderr"));
    }

    /** Tells whether what is written to the two paths would mix, or overwrite each other. Neither need exist yet. */
    public static boolean areOne(Path one, Path other) throws IOException {
        if (Files.exists(one) && Files.exists(other)) {
            return Files.isSameFile(one, other) && !Files.isSameFile(one, Path.of("/dev/null"));
        }
        Path folder = one.toAbsolutePath().getParent();
        Path otherFolder = other.toAbsolutePath().getParent();
        return folder != null
                && otherFolder != null
                && one.getFileName().equals(other.getFileName())
                && areOne(folder, otherFolder);
    }
}
