package org.dssflux.transport.session;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.dssflux.codec.buffer.Encoding;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.session.ByteQueue.Segment;
import org.jspecify.annotations.Nullable;

/**
 * Packs a stream's values straight into the segments of its queue, as far as the budget has room. Between chunks it
 * holds no memory but its dictionaries. Not thread-safe.
 */
final class Chunks<T> {
    /** An array with more than this to spare beyond twice its bytes is copied. */
    private static final int SPARE_BYTES = 1024;

    final ChunkRoom room;
    private final Outbox<T> outbox;
    private final Packer<T> packer;

    /** Null unless the encoding is compact. */
    private final @Nullable BlockCutter<T> blocks;

    /** Null unless a handler has yet to give its first reply. */
    private @Nullable Admission admission;

    /** The bytes that the open chunk may have; 0 if none is open. */
    private long capacity;

    private @Nullable Segment borrowed;
    private int values;
    private int lastChunkBytes;

    /** The size of the last value, whether or not it had room. */
    private int lastValueBytes;

    /** {@code onRoom} runs on any thread, when it is worth asking again after a refusal. */
    Chunks(Outbox<T> outbox, @Nullable Admission admission, Runnable onRoom) {
        this.outbox = outbox;
        this.admission = admission;
        this.room = new ChunkRoom(outbox, onRoom);
        this.packer = new Packer<>(outbox.topic, outbox.session.optionsFor(outbox.encoding()));
        this.blocks = outbox.encoding() == Encoding.COMPACT ? new BlockCutter<>(packer, outbox.account) : null;
        if (admission != null) {
            admission.onChange(onRoom);
        }
    }

    /** Tells whether the source may be subscribed to. A handler may once its first reply has room. */
    boolean admit() {
        if (admission == null) {
            return true;
        }
        long expectedBytes = admission.expectedBytes();
        if (!fits(expectedBytes)) {
            capacity = room.take(expectedBytes, expectedBytes > Use.SMALL_BYTES && admission.yieldsToRunning());
        }
        if (isOpen()) {
            admission.onStarted();
        } else {
            admission.onWaiting();
        }
        return isOpen();
    }

    /** Sees to it that a chunk is open with room for the next value, or else waits in line. */
    boolean open(boolean valueIsHere) {
        // A value that is here is measured by packing it, so a forecast is only for one that is not.
        long forecast = !valueIsHere && admission != null ? admission.expectedBytes() : 0;
        long expectedBytes = Math.max(lastValueBytes, forecast);
        if (!fits(expectedBytes)) {
            capacity = room.take(expectedBytes, false);
        }
        return isOpen();
    }

    private boolean fits(long expectedBytes) {
        return isOpen() && capacity >= expectedBytes;
    }

    boolean isOpen() {
        return capacity > 0;
    }

    boolean isEmpty() {
        return values == 0;
    }

    /** Tells whether the open chunk is kept for a reply that is being made. */
    boolean keepsRoom() {
        return admission != null && admission.keepsRoom();
    }

    /** Packs a value into the open chunk, or returns false and leaves no trace of it if it is too large for the room there is. */
    boolean add(T value) {
        int before = packer.pending();
        if (before == 0 && borrowed == null && lastChunkBytes > Use.SMALL_BYTES && capacity == Packer.CHUNK_BYTES) {
            borrowed = Segment.spare();
            packer.use(borrowed.bytes);
        }
        if (blocks != null) {
            blocks.add(value);
        } else {
            packer.add(outbox.session.addressed(value));
        }
        int pending = packer.pending();
        lastValueBytes = pending - before;
        boolean fits = lastValueBytes <= Math.max(capacity, Use.SMALL_BYTES) || room.stretch(pending);
        if (fits) {
            values++;
            outbox.onPacked();
        } else {
            packer.undo();
        }
        if (!fits || pending >= Math.min(capacity, Packer.CHUNK_BYTES)) {
            close();
        }
        if (admission != null) {
            onFirstReply(admission, fits);
        }
        return fits;
    }

    private void onFirstReply(Admission gate, boolean isPacked) {
        if (!gate.onReply(lastValueBytes, isPacked)) {
            throw new Faults.NoRoom(outbox.session.environment.describeNoRoom("the handler's reply"));
        }
        if (isPacked) {
            endAdmission();
        }
    }

    private void endAdmission() {
        Admission gate = admission;
        if (gate != null) {
            admission = null;
            gate.end(lastValueBytes);
        }
    }

    /** Moves the open chunk to the queue, and gives back the room that it has not used. */
    @SuppressWarnings("ByteBufferBackingArray") // The packer's bytes start at index 0 of its array.
    void close() {
        if (!isOpen()) {
            return;
        }
        capacity = 0;
        Segment spare = borrowed;
        borrowed = null;
        ByteBuffer packed = packer.handOver();
        byte[] array = packed.array();
        int length = packed.limit();
        boolean isMostlyEmpty = array.length > 2 * length + SPARE_BYTES;
        if (length == 0) {
            room.release();
        } else {
            boolean keepsSpare = spare != null && spare.bytes == array && !isMostlyEmpty;
            Segment segment = keepsSpare
                    ? Objects.requireNonNull(spare)
                    : Segment.of(isMostlyEmpty ? Arrays.copyOf(array, length) : array);
            spare = keepsSpare ? null : spare;
            outbox.counters.bytesSent.addAndGet(length);
            outbox.counters.valuesSent.addAndGet(values);
            lastChunkBytes = length;
            outbox.queue.append(segment, length, room.handOver());
        }
        values = 0;
        if (spare != null) {
            spare.release();
        }
        if (blocks != null) {
            blocks.onChunkClosed(outbox.dictionaryLimit());
        }
    }

    /** Closes the chunk, stops waiting for room, and gives back what was granted meanwhile. */
    void rest() {
        close();
        room.release();
    }

    /** Lets go of everything. */
    void end() {
        rest();
        endAdmission();
        if (blocks != null) {
            blocks.release();
        }
    }
}
