package org.dssflux.codec.datatype;

import org.jspecify.annotations.Nullable;

/** Little-endian bytes with 64-bit offsets and no alignment. A width is 1, 2, 4 or 8. */
abstract sealed class Storage permits Window, ArrayStorage, MappedStorage {
    final long size;
    final boolean readOnly;

    Storage(long size, boolean readOnly) {
        this.size = size;
        this.readOnly = readOnly;
    }

    /** Returns {@code width} bytes, zero-extended. */
    abstract long load(long at, int width);

    /** Stores the low {@code width} bytes. */
    abstract void store(long at, int width, long bits);

    /** Returns the one window that holds all bytes from {@code low} up to {@code high}, if there is one. */
    abstract @Nullable Window window(long low, long high);

    final long loadBigEndian(long at, int width) {
        return reversed(load(at, width), width);
    }

    final void storeBigEndian(long at, int width, long bits) {
        store(at, width, reversed(bits, width));
    }

    /** Loads a value that straddles two of the storage's units. */
    final long loadBytewise(long at, int width) {
        long bits = 0;
        for (int i = 0; i < width; i++) {
            bits |= load(at + i, 1) << (8 * i);
        }
        return bits;
    }

    /** Stores a value that straddles two of the storage's units. */
    final void storeBytewise(long at, int width, long bits) {
        for (int i = 0; i < width; i++) {
            store(at + i, 1, bits >>> (8 * i));
        }
    }

    static long reversed(long bits, int width) {
        return Long.reverseBytes(bits) >>> (64 - 8 * width);
    }
}
