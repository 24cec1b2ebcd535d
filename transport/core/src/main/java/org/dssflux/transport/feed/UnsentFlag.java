package org.dssflux.transport.feed;

import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.dssflux.transport.log.Disk;

/**
 * An empty file whose name says from which position on a spool has sent nothing. Without it, a spool that was restored from a backup
 * and has since taken new values would take a store's position for a confirmation of those. It is a name and not an entry of the
 * log because it must go before anything is sent, and a full disk must not prevent that.
 */
record UnsentFlag(Disk disk, Path directory, long position) {
    private static final String PREFIX = "unsent-";
    private static final Pattern NAME = Pattern.compile(PREFIX + "[0-9]{1,18}");

    /** Returns the flag that an earlier run has left, or else sets one at the spool's end. */
    static UnsentFlag raise(Disk disk, Path directory, long end) throws IOException {
        UnsentFlag flag = new UnsentFlag(
                disk,
                directory,
                disk.list(directory).stream()
                        .filter(NAME.asMatchPredicate())
                        .mapToLong(name -> Long.parseLong(name.substring(PREFIX.length())))
                        .findFirst()
                        .orElse(end));
        disk.write(flag.path()).close();
        disk.syncDirectory(directory);
        return flag;
    }

    void lower() throws IOException {
        disk.delete(path());
        disk.syncDirectory(directory);
    }

    private Path path() {
        return directory.resolve(PREFIX + position);
    }
}
