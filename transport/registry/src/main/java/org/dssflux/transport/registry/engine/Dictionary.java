package org.dssflux.transport.registry.engine;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The numbers (itags) of one segment's tokens and keys. A name that nothing uses keeps its number, as in
 * Open MPI, until such names outweigh the rest; then they are all forgotten.
 */
final class Dictionary {
    private static final long UNUSED_ALLOWANCE = 32 * Weights.ITEM;

    private static final class Word {
        final long itag;
        int uses;

        Word(long itag) {
            this.itag = itag;
        }
    }

    private final Map<String, Word> words = new LinkedHashMap<>();
    private long nextItag;
    private long weight;
    private long unusedWeight;

    /** Numbers a name that a request mentions, whether or not anything comes to hold it. */
    void mention(String name) {
        word(name);
    }

    void retain(String name) {
        if (word(name).uses++ == 0) {
            unusedWeight -= weight(name);
        }
    }

    void release(String name) {
        if (--word(name).uses == 0) {
            unusedWeight += weight(name);
        }
    }

    /** Call this between operations, so that an overwritten key keeps its number. */
    void forgetUnused() {
        if (unusedWeight > weight - unusedWeight + UNUSED_ALLOWANCE) {
            words.values().removeIf(word -> word.uses == 0);
            weight -= unusedWeight;
            unusedWeight = 0;
        }
    }

    long itag(String name) {
        return Objects.requireNonNull(words.get(name)).itag;
    }

    List<String> names() {
        return List.copyOf(words.keySet());
    }

    private Word word(String name) {
        Word word = words.get(name);
        if (word == null) {
            word = new Word(nextItag++);
            words.put(name, word);
            weight += weight(name);
            unusedWeight += weight(name);
        }
        return word;
    }

    private static long weight(String name) {
        return Weights.ITEM + name.length();
    }
}
