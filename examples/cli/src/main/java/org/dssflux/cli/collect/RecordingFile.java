package org.dssflux.cli.collect;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;
import static java.nio.file.attribute.PosixFilePermission.GROUP_READ;
import static java.nio.file.attribute.PosixFilePermission.OTHERS_READ;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.dssflux.cli.shell.Failure;
import org.dssflux.cli.shell.OutputFiles;
import org.dssflux.cli.shell.Terminal;

/**
 * A recording on disk, which holds only whole frames and has one writer. Closing any descriptor of a file drops the
 * process's lock on it, so all reading and writing goes through the one channel.
 */
final class RecordingFile implements Recording {
    private final FileChannel file;
    private long synced;

    private RecordingFile(FileChannel file, long synced) {
        this.file = file;
        this.synced = synced;
    }

    /** Creates or locks the file, and moves aside whatever follows its last whole frame. */
    static RecordingFile open(Path path, Terminal terminal) throws IOException {
        if (Files.exists(path) && !Files.isRegularFile(path)) {
            throw notARecording(path);
        }
        FileChannel file = OutputFiles.open(path, CREATE, READ, WRITE);
        try {
            if (!lock(file)) {
                throw new Failure("another collector is recording to " + path + "; give --record another name");
            }
            long whole = wholeBytes(file, path, terminal);
            Path real = path.toRealPath();
            if (whole < file.size()) {
                long moved = file.size() - whole;
                Path aside = copyAside(file, whole, real);
                file.truncate(whole).force(false);
                terminal.note("dss collect: moved the " + moved + " bytes after the last whole frame of " + path
                        + " to " + aside + "; they may hold reports");
            }
            if (whole == 0) {
                syncDirectoryOf(real);
            }
            if (!Collections.disjoint(Files.getPosixFilePermissions(real), Set.of(GROUP_READ, OTHERS_READ))) {
                terminal.note("dss: warning: other users can read " + path + "; 'chmod 600' makes it yours alone");
            }
            return new RecordingFile(file, whole);
        } catch (IOException | RuntimeException e) {
            file.close();
            throw e;
        }
    }

    private static boolean lock(FileChannel file) throws IOException {
        try {
            return file.tryLock() != null;
        } catch (OverlappingFileLockException heldInThisProcess) {
            return false;
        } catch (IOException e) {
            throw new IOException("cannot lock it (" + e.getMessage() + "); use a file system that has locks", e);
        }
    }

    private static long wholeBytes(FileChannel file, Path path, Terminal terminal) throws IOException {
        RecordingScan scan = new RecordingScan(file);
        Terminal.Progress progress = terminal.progressOnScreen(scan::progress);
        try (progress) {
            return scan.wholeBytes().orElseThrow(() -> notARecording(path));
        }
    }

    private static Failure notARecording(Path path) {
        return new Failure(path + " is not a recording, and is left as it is; give --record another name");
    }

    /** Returns once the copy would survive a crash, and leaves none if it fails. */
    private static Path copyAside(FileChannel file, long start, Path recording) throws IOException {
        Path aside;
        int number = 1;
        do {
            aside = recording.resolveSibling(recording.getFileName() + ".tail-" + number++);
        } while (Files.exists(aside, LinkOption.NOFOLLOW_LINKS));

        FileChannel copy = OutputFiles.open(aside, CREATE_NEW, WRITE);
        try (copy) {
            Channels.newInputStream(file.position(start)).transferTo(Channels.newOutputStream(copy));
            copy.force(false);
            syncDirectoryOf(aside);
            return aside;
        } catch (IOException e) {
            Files.delete(aside);
            throw new IOException("its damaged end could not be moved to " + aside + ": " + Failure.describe(e), e);
        }
    }

    private static void syncDirectoryOf(Path file) throws IOException {
        try (FileChannel directory = FileChannel.open(file.resolveSibling(""), READ)) {
            directory.force(true);
        }
    }

    @Override
    public void append(List<byte[]> frames) throws IOException {
        try {
            OutputStream out = Channels.newOutputStream(file.position(synced));
            for (byte[] frame : frames) {
                out.write(frame);
            }
            file.force(false);
            synced = file.position();
        } catch (IOException e) {
            rollBack(e);
            throw e;
        }
    }

    /** If this fails too, the next start moves half a frame aside. */
    private void rollBack(IOException cause) {
        try {
            file.truncate(synced).force(false);
        } catch (IOException e) {
            cause.addSuppressed(e);
        }
    }

    @Override
    public void close() throws IOException {
        file.close();
    }
}
