package org.dssflux.transport.log;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Executor;

/** All that a log asks of the system, so that a simulation can stand in for it. Every call may block. */
public interface Disk {
    /** Returns the real one. */
    static Disk system() {
        return SystemDisk.INSTANCE;
    }

    /** Opens a file that exists, for reading. */
    Handle read(Path file) throws IOException;

    /** Opens a file for reading and writing. One that it creates is its owner's alone. */
    Handle write(Path file) throws IOException;

    /** As {@link #write}, and fails if any other handle from this method is open on the file, in whichever process. */
    Handle lock(Path file) throws IOException;

    /** Tells whether there is a directory at this path. */
    boolean isDirectory(Path path);

    /** Creates a directory and its parents where they are missing, so that they survive a power cut. */
    void createDirectories(Path directory) throws IOException;

    /** Returns the names in a directory, in no order. */
    List<String> list(Path directory) throws IOException;

    /** Returns a file's size and when it was last written. */
    Facts facts(Path file) throws IOException;

    /** Renames a file in one step, replacing the target. */
    void rename(Path from, Path to) throws IOException;

    /** Deletes a file if it exists. */
    void delete(Path file) throws IOException;

    /** Makes the names in a directory survive a power cut. */
    void syncDirectory(Path directory) throws IOException;

    /** Returns where these calls should run. It never interrupts a task, which would close the task's file. */
    Executor executor();

    /** Returns the time, in milliseconds since 1970. */
    long millis();

    /** A file's size, and when it was last written. */
    record Facts(long bytes, long millis) {}

    /** An open file. */
    interface Handle extends Closeable {
        long size() throws IOException;

        /** Fills the buffer, unless the file ends first. */
        void read(ByteBuffer into, long at) throws IOException;

        /** Writes the whole buffer. After a failure any part of it may have been written. */
        void write(ByteBuffer bytes, long at) throws IOException;

        void truncate(long size) throws IOException;

        /** Makes the content survive a power cut. After a failure, what was written since the last sync may never. */
        void sync() throws IOException;
    }
}
