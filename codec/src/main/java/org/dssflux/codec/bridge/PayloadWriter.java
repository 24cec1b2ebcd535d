package org.dssflux.codec.bridge;

/** Appends values to an array. Only the compact encoding carries state from one value to the next. Not thread-safe. */
public interface PayloadWriter {
    /** The most heap that the strings which a compact stream remembers may take, by an estimate that both ends share. */
    int MAX_DICTIONARY_BYTES = 256 * 1024;

    /** Returns the array, which is always the same one. */
    GrowingArray output();

    /** Appends a value. If that fails, a part of it may be left behind. */
    void write(Object value);

    /** Writes what a payload starts with. */
    default void startPayload() {}

    /** Says that the next payload must be readable without those before it. */
    default void startAfresh() {}

    /** Sets how much the remembered strings may take. */
    default void allowDictionary(long bytes) {}

    /** Returns how much they take at the reader, once it has read all that was written. */
    default long dictionaryBytes() {
        return 0;
    }
}
