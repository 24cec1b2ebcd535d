package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.Recycler;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.codec.internal.Packer;
import org.dssflux.codec.internal.Unpacker;
import org.jspecify.annotations.Nullable;

/**
 * The bytes of one direction of a stream, from one offset to another, in a chain of heap segments that are charged to an
 * account. An empty queue has none, and a slow stream pins none of Netty's buffers. Thread-safe.
 */
final class ByteQueue {
    /** A full chunk and the value that made it full. */
    static final int SEGMENT_BYTES = Packer.CHUNK_BYTES + 1024;

    /** Each event loop keeps up to 2 MiB of spare segments, so that streams make no garbage of their own. */
    private static final Recycler<Segment> SPARES = new Recycler<>(120, 0, 16) {
        @Override
        protected Segment newObject(Handle<Segment> handle) {
            return new Segment(new byte[SEGMENT_BYTES], handle);
        }
    };

    /** An array, of which the first {@code length} bytes are the stream's from {@code offset} on. */
    static final class Segment {
        final byte[] bytes;
        private final Recycler.@Nullable Handle<Segment> handle;
        private long offset;
        private int length;
        private @Nullable Claim claim;
        private @Nullable Segment next;

        private Segment(byte[] bytes, Recycler.@Nullable Handle<Segment> handle) {
            this.bytes = bytes;
            this.handle = handle;
        }

        static Segment spare() {
            return SPARES.get();
        }

        static Segment of(byte[] bytes) {
            return new Segment(bytes, null);
        }

        private long end() {
            return offset + length;
        }

        void release() {
            Claim paidBy = claim;
            claim = null;
            next = null;
            if (handle != null) {
                handle.recycle(this);
            }
            if (paidBy != null) {
                paidBy.release();
            }
        }
    }

    private final Account account;
    private final AtomicLong gauge;
    private @Nullable Segment head;
    private @Nullable Segment tail;

    /** Where the last copy ended, so that the next need not walk the chain. */
    private @Nullable Segment cursor;

    private volatile long start;
    private volatile long end;
    private boolean closed;

    /** Creates a queue that keeps {@code gauge} raised by its size. */
    ByteQueue(Account account, AtomicLong gauge) {
        this.account = account;
        this.gauge = gauge;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    synchronized long size() {
        return end - start;
    }

    /** Copies and consumes the readable bytes of a borrowed buffer. */
    synchronized void append(ByteBuf source) {
        while (source.isReadable() && !closed) {
            if (tail == null || tail.length == tail.bytes.length) {
                // Small segments double in size, so that a few bytes take little and many take few segments.
                long wanted = Math.max(source.readableBytes(), end - start);
                Segment added = wanted <= Use.SMALL_BYTES ? Segment.of(new byte[(int) wanted]) : Segment.spare();
                append(added, 0, account.claim());
            }
            Segment last = Objects.requireNonNull(tail);
            int count = Math.min(source.readableBytes(), last.bytes.length - last.length);
            source.readBytes(last.bytes, last.length, count);
            last.length += count;
            grow(count);
        }
    }

    /** Takes over a segment, and the claim that is to pay for it, unless somebody else does. */
    synchronized void append(Segment segment, int length, @Nullable Claim claim) {
        segment.claim = claim;
        if (closed) {
            segment.release();
            return;
        }
        segment.offset = end;
        segment.length = length;
        if (tail == null) {
            head = segment;
        } else {
            tail.next = segment;
        }
        tail = segment;
        grow(length);
        if (claim != null) {
            claim.set(segment.bytes.length);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only readers go without the lock.
    private void grow(int count) {
        end += count;
        gauge.addAndGet(count);
    }

    /** Copies bytes from an offset of the stream, and keeps them. */
    synchronized void copyTo(ByteBuf target, long offset, int count) {
        Objects.checkFromIndexSize(offset - start, count, end - start);
        Segment segment = cursor != null && cursor.offset <= offset ? cursor : head;
        for (long at = offset; segment != null && at < offset + count; segment = segment.next) {
            int length = (int) (Math.min(segment.end(), offset + count) - at);
            if (length > 0) {
                target.writeBytes(segment.bytes, (int) (at - segment.offset), length);
                at += length;
            }
            cursor = segment;
        }
    }

    /** Lets an unpacker copy up to {@code most} of the first bytes, which leave the queue. Tells whether there were any. */
    boolean feed(Unpacker<?> unpacker, int most) {
        Segment spent;
        synchronized (this) {
            if (head == null) {
                return false;
            }
            int from = (int) (start - head.offset);
            ByteBuf piece = Unpooled.wrappedBuffer(head.bytes).setIndex(from, Math.min(head.length, from + most));
            unpacker.feed(piece);
            spent = unlinkBefore(start + piece.readerIndex() - from);
        }
        release(spent);
        return true;
    }

    /** Lets go of the bytes before an offset. */
    void skipTo(long offset) {
        Segment spent;
        synchronized (this) {
            spent = unlinkBefore(Math.max(start, Math.min(offset, end)));
        }
        release(spent);
    }

    /** Drops every byte as if it had never been appended, and returns the offset at which the queue goes on. */
    long takeBack() {
        Segment spent;
        long offset;
        synchronized (this) {
            offset = start;
            gauge.addAndGet(start - end);
            end = start;
            spent = head;
            head = null;
            tail = null;
            cursor = null;
        }
        release(spent);
        return offset;
    }

    /** Drops every byte, and those that are appended later. */
    void close() {
        synchronized (this) {
            closed = true;
        }
        takeBack();
    }

    /** Returns the chain of segments that it has taken out. They are released outside the lock, since that wakes others. */
    private @Nullable Segment unlinkBefore(long offset) {
        gauge.addAndGet(start - offset);
        start = offset;
        Segment first = head;
        Segment last = null;
        while (head != null && head.end() <= offset) {
            last = head;
            head = head.next;
        }
        if (last == null) {
            return null;
        }
        last.next = null;
        tail = head == null ? null : tail;
        cursor = cursor != null && cursor.end() <= offset ? null : cursor;
        return first;
    }

    private static void release(@Nullable Segment chain) {
        for (Segment segment = chain; segment != null; ) {
            Segment next = segment.next;
            segment.release();
            segment = next;
        }
    }
}
