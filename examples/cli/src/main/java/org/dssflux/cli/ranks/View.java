package org.dssflux.cli.ranks;

import java.io.IOException;
import java.time.Duration;
import org.dssflux.cli.shell.Terminal;

/** Where tables go. One thread shows a snapshot, pauses, and takes the next. */
public interface View extends AutoCloseable {
    /** Returns a live table if stdout is a screen, and otherwise {@link #plain}. */
    static View open(Terminal terminal, SortOrder order) throws IOException {
        return terminal.outIsScreen() ? LiveView.open(terminal, order) : plain(terminal, order);
    }

    /** Returns a view that prints one table after another. */
    static View plain(Terminal terminal, SortOrder order) {
        return new PlainView(terminal, order);
    }

    /** Shows a table in place of the last, or after it. */
    void show(RankSnapshot snapshot);

    /** Tells the user of an event without spoiling the table. Any thread may call this. */
    void note(String line);

    /** Waits, and returns false, early, if the user wants to stop. */
    boolean pause(Duration duration) throws IOException;

    /** Gives the screen back. */
    @Override
    void close() throws IOException;
}
