package org.dssflux.codec.datatype;

import java.io.IOException;
import java.nio.channels.FileChannel;
import org.jspecify.annotations.Nullable;

/** A mapped file of any size: a row of windows, since one buffer holds less than 2 GiB. */
final class MappedStorage extends Storage {
    static final int WINDOW_BITS = 30;

    private final Window[] windows;
    private final int windowBits;

    MappedStorage(FileChannel file, FileChannel.MapMode mode, long position, long size, int windowBits)
            throws IOException {
        super(size, mode == FileChannel.MapMode.READ_ONLY);
        this.windowBits = windowBits;
        this.windows = new Window[Math.toIntExact(((size - 1) >> windowBits) + 1)];
        // From the end, so that a file that must grow does so once, or fails before anything is mapped.
        for (int i = windows.length - 1; i >= 0; i--) {
            long start = (long) i << windowBits;
            windows[i] = new Window(file.map(mode, position + start, Math.min(size - start, 1L << windowBits)), start);
        }
    }

    @Override
    @Nullable
    Window window(long low, long high) {
        return low >> windowBits == (high - 1) >> windowBits ? windows[(int) (low >> windowBits)] : null;
    }

    @Override
    long load(long at, int width) {
        Window window = window(at, at + width);
        return window != null ? window.load(at, width) : loadBytewise(at, width);
    }

    @Override
    void store(long at, int width, long bits) {
        Window window = window(at, at + width);
        if (window != null) {
            window.store(at, width, bits);
        } else {
            storeBytewise(at, width, bits);
        }
    }
}
