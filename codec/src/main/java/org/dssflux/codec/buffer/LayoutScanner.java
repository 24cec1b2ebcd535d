package org.dssflux.codec.buffer;

import java.util.ArrayDeque;

/** Walks a layout over input that grows, visiting each piece once, to find when a value is whole. */
final class LayoutScanner {
    private final ArrayDeque<Layout> pending = new ArrayDeque<>();

    /** Bytes of the value that are behind the walk. They need not all have arrived. */
    private long passed;

    private boolean spent;

    LayoutScanner(Layout layout) {
        pending.push(layout);
    }

    /**
     * Goes on over the value that starts at the input's position, and returns true when the reader should run. It
     * does so only once, so that bad bytes cannot make the reader start again at every piece.
     */
    boolean advance(Input in) {
        if (spent) {
            return false;
        }
        spent = walk(in);
        return spent;
    }

    private boolean walk(Input in) {
        int available = in.limit - in.position;
        while (passed <= available) {
            Layout next = pending.poll();
            if (next == null) {
                return true;
            } else if (next instanceof Layout.Fixed fixed) {
                passed += fixed.bytes();
            } else if (next instanceof Layout.Tag) {
                passed += in.described ? 1 : 0;
            } else if (next instanceof Layout.Sequence sequence) {
                for (int i = sequence.parts().size() - 1; i >= 0; i--) {
                    pending.push(sequence.parts().get(i));
                }
            } else if (next instanceof Layout.Repeat repeat) {
                if (repeat.times() > 0) {
                    pending.push(new Layout.Repeat(repeat.times() - 1, repeat.body()));
                    pending.push(repeat.body());
                }
            } else if (next instanceof Layout.Choice choice) {
                if (passed + choice.width() > available) {
                    pending.push(choice);
                    return false;
                }
                pending.push(choice.next().apply(readNumber(in, choice.width())));
            } else {
                pending.clear();
            }
        }
        // A length that can never be met is for the reader to report, now.
        return passed > in.end - in.position;
    }

    private long readNumber(Input in, int width) {
        long number = 0;
        for (int i = 0; i < width; i++) {
            number = (number << 8) | (in.bytes[in.position + (int) passed++] & 0xFF);
        }
        return number;
    }
}
