package org.dssflux.transport.registry.engine;

import java.util.HashMap;
import java.util.Map;

/**
 * The numbers (itags) of one segment's tokens and keys. A name that nothing uses keeps its number, as in
 * Open MPI, until such names outweigh the rest; then they are all forgotten.
 */
final class Dictionary {
    private static final long UNUSED_ALLOWANCE = 32 * Weights.ITEM;

    /** Its slot is its number. */
    private static final class Word extends Slots.Item {
        final String name;
        int uses;

        Word(String name) {
            this.name = name;
        }

        @Override
        long weight() {
            return Weights.ITEM + name.length();
        }
    }

    private final Map<String, Word> words = new HashMap<>();
    private final Slots<Word> byItag;
    private long nextItag;
    private long weight;
    private long unusedWeight;

    Dictionary(Timeline timeline) {
        byItag = new Slots<>(timeline);
    }

    /** Numbers a name that a request mentions, whether or not anything comes to hold it. */
    void mention(String name) {
        word(name);
    }

    /** Returns the name's number, which it keeps until it is released. */
    long retain(String name) {
        Word word = word(name);
        if (word.uses++ == 0) {
            unusedWeight -= word.weight();
        }
        return word.slot;
    }

    void release(String name) {
        Word word = word(name);
        if (--word.uses == 0) {
            unusedWeight += word.weight();
        }
    }

    /** Call this between operations, so that an overwritten key keeps its number. */
    void forgetUnused() {
        if (unusedWeight > weight - unusedWeight + UNUSED_ALLOWANCE) {
            for (Word word : byItag.list()) {
                if (word.uses == 0) {
                    words.remove(word.name);
                    byItag.remove(word);
                }
            }
            weight -= unusedWeight;
            unusedWeight = 0;
        }
    }

    long weight() {
        return weight;
    }

    Walk<String> namesAt(Timeline.Pin pin) {
        return byItag.treeAt(pin).walk().map(word -> word.name);
    }

    private Word word(String name) {
        Word word = words.get(name);
        if (word == null) {
            word = new Word(name);
            words.put(name, word);
            byItag.add(word, nextItag++);
            weight += word.weight();
            unusedWeight += word.weight();
        }
        return word;
    }
}
