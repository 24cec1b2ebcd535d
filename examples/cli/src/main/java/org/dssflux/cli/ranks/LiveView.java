package org.dssflux.cli.ranks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dssflux.codec.value.Text;
import org.jline.terminal.Attributes;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;
import org.jline.terminal.TerminalBuilder;
import org.jline.utils.AttributedString;
import org.jline.utils.AttributedStyle;
import org.jline.utils.Display;
import org.jline.utils.InfoCmp.Capability;
import org.jline.utils.NonBlockingReader;
import org.jline.utils.Signals;

/** A full-screen table that keys sort and scroll. */
final class LiveView implements View {
    private static final int CTRL_C = 3;
    private static final int ESCAPE = 27;
    private static final long KEY_WAIT_MILLIS = 100;

    /** Heading, titles, totals and the line of keys. */
    private static final int FIXED_LINES = 4;

    private final Terminal screen;
    private final Display display;
    private final Future<Boolean> stop;
    private final Map<String, Object> replacedHandlers = new HashMap<>();
    private RankSnapshot snapshot = new RankSnapshot("", List.of());
    private volatile String note = "";
    private SortOrder order;
    private boolean reversed;
    private int firstRow;

    private LiveView(Terminal screen, SortOrder order, org.dssflux.cli.shell.Terminal terminal) {
        this.screen = screen;
        this.display = new Display(screen, true);
        this.order = order;
        this.stop = terminal.stopRequested().toFuture();
        // Once the JVM shuts down, JLine's hook closes the terminal, and the screen could not be given back.
        for (String signal : List.of("INT", "TERM", "HUP")) {
            replacedHandlers.put(signal, Signals.register(signal, terminal::requestStop));
        }
    }

    static View open(org.dssflux.cli.shell.Terminal terminal, SortOrder order) throws IOException {
        // JLine's own signal handling would let SIGINT end the JVM at once, perhaps with a request unanswered.
        Terminal screen = TerminalBuilder.builder()
                .system(true)
                .nativeSignals(false)
                .graphemeCluster(false)
                .encoding(StandardCharsets.UTF_8)
                .dumb(true)
                .build();
        if (screen.getStringCapability(Capability.cursor_address) == null || screen.getRows() == 0) {
            screen.close();
            return View.plain(terminal, order);
        }
        screen.enterRawMode();
        Attributes keysOnly = screen.getAttributes();
        keysOnly.setLocalFlag(Attributes.LocalFlag.ISIG, false);
        screen.setAttributes(keysOnly);
        screen.puts(Capability.enter_ca_mode);
        screen.puts(Capability.cursor_invisible);
        return new LiveView(screen, order, terminal);
    }

    @Override
    public void show(RankSnapshot next) {
        snapshot = next;
        draw();
    }

    @Override
    public void note(String line) {
        note = line;
    }

    @Override
    public boolean pause(Duration duration) throws IOException {
        long end = System.nanoTime() + duration.toNanos();
        do {
            int key = screen.reader().read(KEY_WAIT_MILLIS);
            if (key == 'q' || key == CTRL_C || key == NonBlockingReader.EOF || stop.isDone()) {
                return false;
            }
            if (key != NonBlockingReader.READ_EXPIRED) {
                press(key == ESCAPE ? cursorKey() : key);
                draw();
            } else if (isResized(screen.getSize())) {
                draw();
            }
        } while (System.nanoTime() - end < 0);
        return true;
    }

    /** Reads the rest of an escape sequence, and returns the letter that does the same. */
    private int cursorKey() throws IOException {
        screen.reader().read(KEY_WAIT_MILLIS);
        return switch (screen.reader().read(KEY_WAIT_MILLIS)) {
            case 'A' -> 'k';
            case 'B' -> 'j';
            case '5' -> 'b';
            case '6' -> ' ';
            default -> ESCAPE;
        };
    }

    private void press(int key) {
        switch (key) {
            case 'j' -> firstRow++;
            case 'k' -> firstRow--;
            case ' ' -> firstRow += pageRows();
            case 'b' -> firstRow -= pageRows();
            default ->
                Stream.of(SortOrder.values()).filter(each -> each.key == key).forEach(this::sortBy);
        }
    }

    private void sortBy(SortOrder chosen) {
        reversed = chosen == order && !reversed;
        order = chosen;
        firstRow = 0;
    }

    private int pageRows() {
        return Math.max(1, display.getRows() - FIXED_LINES);
    }

    private boolean isResized(Size size) {
        return size.getRows() != display.getRows() || size.getColumns() != display.getColumns();
    }

    private void draw() {
        Size size = screen.getSize();
        if (isResized(size)) {
            display.clear();
            display.resize(size);
        }
        List<AttributedString> lines = new ArrayList<>();
        lines.add(line(snapshot.heading() + (note.isEmpty() ? "" : " | " + note), AttributedStyle.BOLD));
        int count = snapshot.rows().size();
        firstRow = Math.max(0, Math.min(firstRow, count - pageRows()));
        int endRow = Math.min(count, firstRow + pageRows());
        if (count > 0) {
            Comparator<Row> sorting = reversed ? order.comparator().reversed() : order.comparator();
            RankTable table =
                    RankTable.of(snapshot.rows().stream().sorted(sorting).toList());
            lines.add(line(table.titles() + " ".repeat(size.getColumns()), AttributedStyle.INVERSE));
            table.body().subList(firstRow, endRow).forEach(row -> lines.add(line(row, AttributedStyle.DEFAULT)));
            lines.add(line(table.totals(), AttributedStyle.BOLD));
        }
        String position = count > pageRows() ? " | " + (firstRow + 1) + "-" + endRow + " of " + count : "";
        lines.add(line("q quit | " + sortKeys() + position, AttributedStyle.DEFAULT.faint()));
        display.update(lines.subList(0, Math.min(lines.size(), size.getRows())), 0);
    }

    private String sortKeys() {
        return Stream.of(SortOrder.values())
                .map(each -> each.key + " " + (each == order ? "[" + each + "]" : each))
                .collect(Collectors.joining("  "));
    }

    private AttributedString line(String text, AttributedStyle style) {
        return new AttributedString(Text.printable(text), style).columnSubSequence(0, display.getColumns());
    }

    @Override
    public void close() throws IOException {
        try (screen) {
            screen.puts(Capability.cursor_normal);
            screen.puts(Capability.exit_ca_mode);
            screen.flush();
        } finally {
            replacedHandlers.forEach(Signals::unregister);
        }
    }
}
