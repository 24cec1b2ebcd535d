package org.dssflux.transport.log;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/** The names in a log's directory. A segment is named for its offset: the number of values before it. */
final class Segments {
    static final String LOCK = "lock";

    /** A segment has this name until its head is synced, so that every segment has one. A file of that name is replaced. */
    static final String DRAFT = "next.dss.draft";

    private static final int DIGITS = 19;
    private static final Pattern NAME = Pattern.compile("[0-8][0-9]{18}\\.dss");

    private Segments() {}

    static Path path(Path directory, long offset) {
        return directory.resolve(String.format(Locale.ROOT, "%019d.dss", offset));
    }

    /** Returns the segments' offsets, rising. */
    static List<Long> in(Disk disk, Path directory) throws IOException {
        return disk.list(directory).stream()
                .filter(NAME.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, DIGITS)))
                .sorted()
                .toList();
    }
}
