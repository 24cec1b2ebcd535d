package org.dssflux.transport.session;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import org.dssflux.codec.internal.Packer;
import org.dssflux.transport.session.ByteQueue.Segment;
import org.jspecify.annotations.Nullable;

/**
 * Packs a stream's values straight into the segments of its queue, as far as the budget has room. Between chunks it
 * holds no memory. Not thread-safe.
 */
final class Chunks<T> {
    /** The size of a chunk while there is no room for a full one. */
    private static final int TRICKLE_BYTES = 1024;

    private final Packer<T> packer;
    private final ByteQueue queue;
    private final Account account;
    private final Counters.OfTag counters;
    private final Runnable onRoom;
    private Claim claim;

    /** The room that the open chunk has been given; 0 if none is open. */
    private long room;

    private @Nullable Segment borrowed;
    private Use right = Use.SENDING;
    private int values;
    private int lastChunkBytes;
    private int lastValueBytes;

    /** {@code onRoom} runs on any thread, when it is worth asking again after a refusal. */
    Chunks(Packer<T> packer, ByteQueue queue, Account account, Counters.OfTag counters, Runnable onRoom) {
        this.packer = packer;
        this.queue = queue;
        this.account = account;
        this.counters = counters;
        this.onRoom = onRoom;
        this.claim = account.claim(onRoom);
    }

    /** Tells whether a chunk is open, with room for a value of about this size. */
    boolean isOpen(long expectedBytes) {
        return room > 0 && room >= expectedBytes;
    }

    boolean isEmpty() {
        return values == 0;
    }

    /** Returns the size of the last value, whether or not it had room. */
    int lastValueBytes() {
        return lastValueBytes;
    }

    /** Opens a chunk with room for a value of about this size, or else waits in line. {@code right} holds if little is queued. */
    boolean open(long expectedBytes, Use right) {
        this.right = right;
        if (!claim.isWaiting() && claim.held < expectedBytes && claim.overdraft == null) {
            // Holding some room while waiting for more could leave all of it with those who wait.
            claim.release();
        }

        long full = Math.max(expectedBytes, Packer.CHUNK_BYTES);
        long little = Math.max(expectedBytes, TRICKLE_BYTES);
        Use use = use();
        if (use == Use.AHEAD || little > Use.SMALL_BYTES) {
            room = claim.raiseOrWait(full, use) ? full : 0;
        } else if (!claim.isWaiting() && claim.tryRaise(full, Use.SENDING)) {
            room = full;
        } else if (use == Use.AWAITED) {
            room = claim.tryRaise(little, account.smallUse) || claim.raiseOrWait(little, use) ? little : 0;
        } else {
            room = claim.raiseOrWait(little, account.smallUse) ? little : 0;
        }
        return room > 0;
    }

    /** Packs a value into the open chunk, or returns false and leaves no trace of it if it is too large for the room there is. */
    boolean add(T value) {
        int before = packer.pending();
        if (before == 0 && borrowed == null && lastChunkBytes > Use.SMALL_BYTES && room == Packer.CHUNK_BYTES) {
            borrowed = Segment.spare();
            packer.use(borrowed.bytes);
        }
        packer.add(value);
        int pending = packer.pending();
        lastValueBytes = pending - before;
        if (lastValueBytes > Math.max(room, Use.SMALL_BYTES) && !claim.tryRaiseOrOverdraw(pending, use())) {
            packer.undo();
            close();
            return false;
        }
        values++;
        if (pending >= Math.min(room, Packer.CHUNK_BYTES)) {
            close();
        }
        return true;
    }

    private Use use() {
        return queue.size() >= Use.SMALL_BYTES ? Use.AHEAD : right;
    }

    /** Moves the open chunk to the queue, and gives back the room that it has not used. */
    @SuppressWarnings("ByteBufferBackingArray") // The packer's bytes start at index 0 of its array.
    void close() {
        if (room == 0) {
            return;
        }
        room = 0;
        Segment spare = borrowed;
        borrowed = null;
        ByteBuffer packed = packer.handOver();
        byte[] array = packed.array();
        int length = packed.limit();
        boolean isMostlyEmpty = array.length > 2 * length + TRICKLE_BYTES;
        if (length == 0) {
            claim.release();
        } else {
            boolean keepsSpare = spare != null && spare.bytes == array && !isMostlyEmpty;
            Segment segment = keepsSpare
                    ? Objects.requireNonNull(spare)
                    : Segment.of(isMostlyEmpty ? Arrays.copyOf(array, length) : array);
            spare = keepsSpare ? null : spare;
            counters.bytesSent.addAndGet(length);
            counters.valuesSent.addAndGet(values);
            lastChunkBytes = length;
            Claim paid = claim;
            claim = account.claim(onRoom);
            queue.append(segment, length, paid);
        }
        values = 0;
        if (spare != null) {
            spare.release();
        }
    }

    /** Stops waiting for room, and gives back what was granted meanwhile. No chunk may be open. */
    void rest() {
        claim.release();
    }
}
