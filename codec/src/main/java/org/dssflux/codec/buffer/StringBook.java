package org.dssflux.codec.buffer;

import java.util.Arrays;
import org.dssflux.codec.bridge.PayloadWriter;
import org.jspecify.annotations.Nullable;

/** The writer's side of a compact stream's dictionaries, one for each slot. It decides which strings are worth remembering. */
final class StringBook {
    /** The longest string that may be remembered. */
    static final int MAX_CHARS = 64;

    /** What {@link #place} gives for a string that it has just remembered, and for one that it will not. */
    static final int ADDED = -1;

    static final int LEFT_OUT = -2;

    private static final int ENTRY_BYTES = 64;

    /** After so many strings that were left out, the values have probably moved on, and starting again costs little. */
    private static final int LEFT_OUT_BEFORE_RESTART = 64 * 1024;

    private final @Nullable Page[] pages;
    private int allowed = PayloadWriter.MAX_DICTIONARY_BYTES;
    private int bytes;
    private long leftOut;

    StringBook(int slots) {
        pages = new Page[slots];
    }

    /** Returns what a string counts as, at both ends. */
    static int weight(String text) {
        return ENTRY_BYTES + text.length();
    }

    void allow(int limit) {
        allowed = limit;
    }

    int bytes() {
        return bytes;
    }

    boolean isStale() {
        return bytes > allowed || leftOut > LEFT_OUT_BEFORE_RESTART;
    }

    void clear() {
        Arrays.fill(pages, null);
        bytes = 0;
        leftOut = 0;
    }

    /** Returns a string's number in its slot's dictionary, or else {@link #ADDED} or {@link #LEFT_OUT}. */
    int place(String text, int slot) {
        if (text.length() > MAX_CHARS) {
            return LEFT_OUT;
        }
        Page page = pages[slot];
        int place = page == null || page.isAsleep() ? -1 : page.find(text);
        return place >= 0 ? place : miss(text, slot);
    }

    private int miss(String text, int slot) {
        Page page = pages[slot];
        if (bytes + weight(text) <= allowed) {
            if (page == null) {
                page = new Page();
                pages[slot] = page;
            }
            if (page.add(text)) {
                bytes += weight(text);
                return ADDED;
            }
        }
        leftOut += page == null ? 0 : 1;
        return LEFT_OUT;
    }

    /** One slot's strings, in a hash table whose probes are bounded, so that chosen strings cannot slow it. */
    private static final class Page {
        private static final int MAX_PROBES = 12;

        /** A slot earns more entries with hits, so one whose strings never repeat leaves the room to others. */
        private static final int FREE_ENTRIES = 256;

        private static final int ENTRIES_FOR_A_HIT = 8;
        private static final int MISSES_BEFORE_SLEEP = 1024;

        private @Nullable String[] texts = new String[8];
        private short[] places = new short[8];
        private int size;
        private long hits;
        private int missesInARow;

        boolean isAsleep() {
            return missesInARow >= MISSES_BEFORE_SLEEP;
        }

        int find(String text) {
            int at = probe(text);
            if (at >= 0 && texts[at] != null) {
                hits++;
                missesInARow = 0;
                return places[at];
            }
            missesInARow++;
            return -1;
        }

        /** Returns the index that has the string or would take it, or -1. */
        private int probe(String text) {
            @Nullable String[] table = texts;
            int hash = text.hashCode();
            int first = (hash * 0x9E37_79B9) >>> 16;
            for (int i = 0; i < MAX_PROBES; i++) {
                int at = (first + i) & (table.length - 1);
                String known = table[at];
                if (known == null || (known.hashCode() == hash && known.equals(text))) {
                    return at;
                }
            }
            return -1;
        }

        boolean add(String text) {
            if (isAsleep() || size >= FREE_ENTRIES + ENTRIES_FOR_A_HIT * hits) {
                return false;
            } else if (2 * size >= texts.length) {
                grow();
            }
            boolean added = put(text, size);
            size += added ? 1 : 0;
            return added;
        }

        private boolean put(String text, int place) {
            int at = probe(text);
            if (at >= 0) {
                texts[at] = text;
                places[at] = (short) place;
            }
            return at >= 0;
        }

        private void grow() {
            @Nullable String[] oldTexts = texts;
            short[] oldPlaces = places;
            texts = new String[2 * oldTexts.length];
            places = new short[texts.length];
            for (int i = 0; i < oldTexts.length; i++) {
                String text = oldTexts[i];
                if (text != null) {
                    put(text, oldPlaces[i]);
                }
            }
        }
    }
}
