package org.dssflux.transport.session;

import org.dssflux.codec.internal.Packer;

/**
 * Cuts compact values into blocks. A receiver must take a whole block to read its first value, and cannot give the rest back
 * if its subscriber then stalls. So blocks are small, and a large value has one to itself.
 */
final class BlockCutter<T> {
    /** The most that a block with several values may have. */
    static final int MAX_SHARED_BYTES = 2560;

    private static final int FULL_BYTES = 512;

    /** Packing a value again costs the dictionaries, so after that has happened, this many values go alone. */
    private static final int WARY_VALUES = 256;

    private final Packer<T> packer;
    private final DictionaryRoom dictionaries;
    private int blockStart;
    private int wary;

    BlockCutter(Packer<T> packer, Account account) {
        this.packer = packer;
        this.dictionaries = new DictionaryRoom(account);
        packer.allowDictionary(0);
    }

    /** Packs a value, which the packer can still take back. */
    void add(T value) {
        int before = packer.pending();
        if (before - blockStart >= FULL_BYTES || wary > 0) {
            wary = Math.max(0, wary - 1);
            packer.endBlock();
            blockStart = before;
        }
        packer.add(value);
        if (packer.pending() - blockStart > MAX_SHARED_BYTES) {
            packAlone(value, before);
        }
    }

    private void packAlone(T value, int start) {
        wary = WARY_VALUES;
        if (start > blockStart) {
            packer.undo();
            blockStart = start;
            packer.add(value);
        }
    }

    /** {@code dictionaryLimit} is what the receiver allows by now. */
    void onChunkClosed(int dictionaryLimit) {
        blockStart = 0;
        packer.allowDictionary(dictionaries.growIfFull(packer.dictionaryBytes(), dictionaryLimit));
    }

    void release() {
        dictionaries.release();
    }
}
