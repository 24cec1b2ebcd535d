package org.dssflux.codec.buffer;

import java.util.Arrays;
import java.util.Objects;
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

        /** So many ASCII characters fit the 63 low bits of a key. */
        private static final int CHARS_IN_A_KEY = 9;

        private long[] keys = new long[8];

        /** Each entry's number plus one, or 0 where there is none. */
        private short[] places = new short[8];

        /** By their numbers, the strings that their keys do not spell out. */
        private @Nullable String[] texts = {};

        private int size;
        private long hits;
        private int missesInARow;

        /** A short string is its own key, so finding it touches no other string. Any other has a negative key, from its hash. */
        private static long keyOf(String text) {
            if (text.length() <= CHARS_IN_A_KEY) {
                long spelled = 0;
                int seen = 0;
                for (int i = 0; i < text.length(); i++) {
                    char next = text.charAt(i);
                    spelled = spelled << 7 | next;
                    seen |= next | (next - 1);
                }
                if ((seen & ~0x7F) == 0) {
                    return spelled;
                }
            }
            return text.hashCode() | Long.MIN_VALUE;
        }

        boolean isAsleep() {
            return missesInARow >= MISSES_BEFORE_SLEEP;
        }

        int find(String text) {
            int at = probe(keyOf(text), text);
            if (at >= 0 && places[at] != 0) {
                hits++;
                missesInARow = 0;
                return places[at] - 1;
            }
            missesInARow++;
            return -1;
        }

        /** Returns the index that has the string or would take it, or -1. */
        private int probe(long key, @Nullable String text) {
            int first = (int) ((key * 0x9E37_79B9_7F4A_7C15L) >>> Long.numberOfLeadingZeros(keys.length - 1L));
            for (int i = 0; i < MAX_PROBES; i++) {
                int at = (first + i) & (keys.length - 1);
                int place = places[at];
                if (place == 0 || (keys[at] == key && (key >= 0 || Objects.equals(texts[place - 1], text)))) {
                    return at;
                }
            }
            return -1;
        }

        boolean add(String text) {
            if (isAsleep() || size >= FREE_ENTRIES + ENTRIES_FOR_A_HIT * hits) {
                return false;
            } else if (3 * size >= keys.length) {
                grow();
            }
            long key = keyOf(text);
            if (!put(key, text, size + 1)) {
                return false;
            } else if (key < 0) {
                texts = size < texts.length ? texts : Arrays.copyOf(texts, 2 * size + 2);
                texts[size] = text;
            }
            size++;
            return true;
        }

        private boolean put(long key, @Nullable String text, int place) {
            int at = probe(key, text);
            if (at >= 0) {
                keys[at] = key;
                places[at] = (short) place;
            }
            return at >= 0;
        }

        private void grow() {
            long[] oldKeys = keys;
            short[] oldPlaces = places;
            keys = new long[2 * oldKeys.length];
            places = new short[keys.length];
            for (int i = 0; i < oldKeys.length; i++) {
                if (oldPlaces[i] != 0) {
                    put(oldKeys[i], oldKeys[i] < 0 ? texts[oldPlaces[i] - 1] : null, oldPlaces[i]);
                }
            }
        }
    }
}
