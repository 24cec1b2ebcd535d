package org.dssflux.transport.feed;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import org.dssflux.transport.log.Disk;

/**
 * What a spool keeps beside its log, so that it can go on when the disk is full: a little room, and two flags. A flag is an empty
 * file whose name holds a position. Every call blocks.
 */
final class SpoolFiles {
    /**
     * Nothing from this position on has been sent. Without it, a spool that was restored from a backup and has since taken new
     * values would take a store's position for a confirmation of those.
     */
    private static final String UNSENT = "unsent-";

    /** All before this position is confirmed, though the log could not note it. That tells deleted segments from lost ones. */
    private static final String CONFIRMED = "confirmed-";

    private static final String RESERVE = "spool.reserve";

    /** Enough for a flag and the head of a segment, without which the last segment cannot be deleted. */
    private static final int RESERVE_BYTES = 16 * 1024;

    final Path directory;
    private final Disk disk;
    private volatile boolean hasReserve;

    SpoolFiles(Disk disk, Path directory) {
        this.disk = disk;
        this.directory = directory;
    }

    /** Returns the position from which nothing has been sent: the spool's end, unless an earlier run has flagged a lower one. */
    long flagUnsent(long end) throws IOException {
        // A restore can leave a flag beyond the end, or a second one.
        long position = flags(UNSENT).reduce(end, Math::min);
        spendReserve();
        raise(UNSENT, position);
        keepReserve();
        return position;
    }

    /** Must come before anything is sent. */
    void lowerUnsent() throws IOException {
        lowerAllBut(UNSENT, -1);
    }

    long flaggedConfirmed() throws IOException {
        return flags(CONFIRMED).reduce(0, Math::max);
    }

    void flagConfirmed(long position) throws IOException {
        raise(CONFIRMED, position);
    }

    void spendReserve() throws IOException {
        hasReserve = false;
        disk.delete(directory.resolve(RESERVE));
    }

    /** Sets room aside, unless it has been already. */
    void keepReserve() {
        if (hasReserve) {
            return;
        }
        // Zeros would take no room where files are compressed.
        byte[] noise = new byte[RESERVE_BYTES];
        new Random(0).nextBytes(noise);
        try (Disk.Handle file = disk.write(directory.resolve(RESERVE))) {
            file.write(ByteBuffer.wrap(noise), 0);
            hasReserve = true;
        } catch (IOException noRoom) {
            // The spool works without it, and asks again before each commit.
        }
    }

    private void raise(String flag, long position) throws IOException {
        disk.write(directory.resolve(flag + position)).close();
        disk.syncDirectory(directory);
        if (flags(flag).count() > 1) {
            lowerAllBut(flag, position);
        }
    }

    private void lowerAllBut(String flag, long kept) throws IOException {
        for (long position : flags(flag).filter(each -> each != kept).toArray()) {
            disk.delete(directory.resolve(flag + position));
        }
        disk.syncDirectory(directory);
    }

    private LongStream flags(String flag) throws IOException {
        List<String> names = disk.list(directory);
        return names.stream()
                .filter(Pattern.compile(flag + "[0-9]{1,18}").asMatchPredicate())
                .mapToLong(name -> Long.parseLong(name.substring(flag.length())));
    }
}
