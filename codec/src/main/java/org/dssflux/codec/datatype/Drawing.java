package org.dssflux.codec.datatype;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalLong;
import java.util.TreeSet;

/** Draws a type's bytes, one character each, in rows like those of a hex dump. */
final class Drawing {
    private static final int ROW_BYTES = 32;
    private static final int LEADING_ROWS = 16;
    private static final char GAP = '.';
    private static final char OVERLAP = '#';
    private static final char OUTSIDE = ' ';
    /** For types beyond the twenty-six that can have a letter of their own. */
    private static final char OTHER = '?';

    private final Figures figures;
    private final Search search;
    private final StringBuilder text = new StringBuilder();
    private final Map<Primitive, Character> letters = new LinkedHashMap<>();
    /** The range of displacements that holds the bounds and all data. */
    private final long low;

    private final long high;
    private final int labelWidth;
    private boolean overlaps;

    private Drawing(Shape shape) {
        figures = shape.figures();
        search = new Search(shape);
        boolean empty = figures.entries() == 0;
        low = Math.min(Math.min(figures.lb(), figures.ub()), empty ? Long.MAX_VALUE : figures.trueLb());
        high = Math.max(Math.max(figures.lb(), figures.ub()), empty ? Long.MIN_VALUE : figures.trueUb());
        labelWidth = Math.max(
                Long.toString(row(low) * ROW_BYTES).length(),
                Long.toString(high).length());
    }

    static String of(Shape shape) {
        Drawing drawing = new Drawing(shape);
        drawing.summary();
        drawing.rows();
        drawing.legend();
        return drawing.text.toString();
    }

    private void summary() {
        line("size " + figures.size() + ", external32 size " + figures.externalSize() + ", values " + figures.entries()
                + ", alignment " + figures.alignment());
        line("lb " + figures.lb() + ", ub " + figures.ub() + ", extent " + figures.extent()
                + (figures.explicit() ? " (explicit)" : ""));
        line("true lb " + figures.trueLb() + ", true ub " + figures.trueUb() + ", true extent " + figures.trueExtent());
        line("");
        StringBuilder ruler = new StringBuilder(" ".repeat(labelWidth + 2));
        for (int offset = 0; offset < ROW_BYTES; offset += 4) {
            ruler.append(String.format("%-8s", "+" + offset));
        }
        line(ruler.toString());
    }

    /** Draws the first rows that hold data, the last one, and those of the bounds. */
    private void rows() {
        NavigableSet<Long> landmarks = new TreeSet<>();
        landmarks.add(row(figures.lb()));
        landmarks.add(upperBoundRow());
        if (figures.entries() > 0) {
            landmarks.add(row(figures.trueLb()));
            landmarks.add(row(figures.trueUb() - 1));
        }
        long row = landmarks.first();
        for (int drawn = 1; draw(row) && row < landmarks.last(); drawn++) {
            long landmark = landmarks.tailSet(row, false).first();
            OptionalLong data = search.nextData((row + 1) * ROW_BYTES);
            long dataRow = data.isPresent() ? Math.min(row(data.getAsLong()), landmark) : landmark;
            long next = drawn < LEADING_ROWS ? dataRow : landmark;
            if (next > row + 1) {
                String bytes = Long.toUnsignedString((next - row - 1) * ROW_BYTES);
                note(bytes + (next == dataRow && !search.gaveUp() ? " bytes of gap" : " bytes not drawn"));
            }
            row = next;
        }
    }

    /** Draws one row, or says that it cannot and returns false. */
    private boolean draw(long row) {
        long start = row * ROW_BYTES;
        char[] cells = new char[ROW_BYTES];
        for (int i = 0; i < ROW_BYTES; i++) {
            cells[i] = start + i >= low && start + i < high ? GAP : OUTSIDE;
        }
        search.entries(start, start + (ROW_BYTES - 1), (primitive, at) -> paint(cells, (int) (at - start), primitive));
        if (search.gaveUp()) {
            note("the rest is too intricate to draw");
            return false;
        }
        // Each byte has a place for a bound before it, and the last one after it too.
        char[] line = new char[2 * ROW_BYTES + 1];
        Arrays.fill(line, ' ');
        for (int i = 0; i < ROW_BYTES; i++) {
            line[2 * i + 1] = cells[i];
        }
        if (row == row(figures.lb())) {
            line[2 * (int) (figures.lb() - start)] = '[';
        }
        if (row == upperBoundRow()) {
            line[2 * (int) (figures.ub() - start)] = figures.extent() == 0 ? '|' : ']';
        }
        line(String.format("%" + labelWidth + "s ", start) + new String(line));
        return true;
    }

    private void paint(char[] cells, int offset, Primitive primitive) {
        char letter = letters.computeIfAbsent(primitive, this::freeLetter);
        for (int i = Math.max(offset, 0); i < Math.min(offset + primitive.kind().size, ROW_BYTES); i++) {
            if (cells[i] == GAP) {
                cells[i] = i == offset ? Character.toUpperCase(letter) : letter;
            } else {
                cells[i] = OVERLAP;
                overlaps = true;
            }
        }
    }

    private char freeLetter(Primitive primitive) {
        return (char) (primitive.name() + "abcdefghijklmnopqrstuvwxyz")
                .chars()
                .filter(letter -> Character.isLetter(letter) && !letters.containsValue((char) letter))
                .findFirst()
                .orElse(OTHER);
    }

    private void legend() {
        line("");
        letters.forEach((primitive, letter) -> {
            ExternalForm encoding = primitive.encoding();
            String sizes = encoding.size
                    + (encoding.size == 1 ? " byte" : " bytes")
                    + (encoding.externalSize == encoding.size ? "" : ", packed as " + encoding.externalSize);
            key(
                    Character.toUpperCase(letter) + (encoding.size == 1 ? "" : " " + letter),
                    primitive.name() + " (" + sizes + ")");
        });
        if (overlaps) {
            key(String.valueOf(OVERLAP), "values that overlap");
        }
        key(String.valueOf(GAP), "gap");
        key(figures.extent() == 0 ? "|" : "[ ]", "lb and ub");
    }

    private long upperBoundRow() {
        return row(figures.extent() > 0 ? figures.ub() - 1 : figures.ub());
    }

    private static long row(long displacement) {
        return Math.floorDiv(displacement, ROW_BYTES);
    }

    private void key(String symbol, String meaning) {
        line(String.format("%-5s%s", symbol, meaning));
    }

    private void note(String note) {
        line(" ".repeat(labelWidth + 2) + "(" + note + ")");
    }

    private void line(String line) {
        text.append(line.stripTrailing()).append('\n');
    }
}
