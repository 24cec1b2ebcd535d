package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.util.Recycler;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A queue of bytes in a chain of heap segments, of which an empty queue has none. Bytes are copied in, so a slow stream
 * pins none of Netty's buffers and an abandoned one leaks nothing. One thread may append while another reads.
 */
final class ByteQueue {
    private static final int SEGMENT_BYTES = 16 * 1024;

    /** A lone request or reply up to this size gets a segment that just fits. */
    private static final int SMALL_BYTES = 4 * 1024;

    /** Each event loop keeps up to 2 MiB of spare segments, so that streams make no garbage of their own. */
    private static final Recycler<Segment> SPARES = new Recycler<>(128, 0, 16) {
        @Override
        protected Segment newObject(Handle<Segment> handle) {
            return new Segment(SEGMENT_BYTES, handle);
        }
    };

    private static final class Segment {
        final byte[] bytes;
        final Recycler.@Nullable Handle<Segment> handle;
        int start;
        int end;

        @Nullable
        Segment next;

        Segment(int capacity, Recycler.@Nullable Handle<Segment> handle) {
            this.bytes = new byte[capacity];
            this.handle = handle;
        }

        void recycle() {
            start = 0;
            end = 0;
            next = null;
            if (handle != null) {
                handle.recycle(this);
            }
        }
    }

    private final AtomicLong gauge;
    private @Nullable Segment head;
    private @Nullable Segment tail;
    private int size;

    /** Creates a queue that keeps {@code gauge} raised by its size. */
    ByteQueue(AtomicLong gauge) {
        this.gauge = gauge;
    }

    synchronized int size() {
        return size;
    }

    /** Consumes the readable bytes of a borrowed buffer. */
    synchronized void append(ByteBuf source) {
        gauge.addAndGet(source.readableBytes());
        while (source.isReadable()) {
            Segment last = segmentWithRoom(source.readableBytes());
            int count = Math.min(source.readableBytes(), last.bytes.length - last.end);
            source.readBytes(last.bytes, last.end, count);
            last.end += count;
            size += count;
        }
    }

    private Segment segmentWithRoom(int wanted) {
        if (tail == null) {
            tail = wanted <= SMALL_BYTES ? new Segment(wanted, null) : SPARES.get();
            head = tail;
        } else if (tail.end == tail.bytes.length) {
            Segment added = SPARES.get();
            tail.next = added;
            tail = added;
        }
        return tail;
    }

    synchronized void copyTo(ByteBuf target, int offset, int count) {
        Objects.checkFromIndexSize(offset, count, size);
        int toSkip = offset;
        int left = count;
        for (Segment segment = head; segment != null && left > 0; segment = segment.next) {
            int from = Math.min(segment.start + toSkip, segment.end);
            toSkip -= from - segment.start;
            int length = Math.min(left, segment.end - from);
            if (length > 0) {
                target.writeBytes(segment.bytes, from, length);
                left -= length;
            }
        }
    }

    /** Returns a view of some of the first bytes. Once they are skipped, its memory may be another stream's. */
    synchronized ByteBuf peek() {
        return head == null
                ? Unpooled.EMPTY_BUFFER
                : Unpooled.wrappedBuffer(head.bytes, head.start, head.end - head.start);
    }

    synchronized void skip(int count) {
        size -= Objects.checkIndex(count, size + 1);
        gauge.addAndGet(-count);
        int left = count;
        while (head != null && left >= head.end - head.start) {
            Segment spent = head;
            left -= spent.end - spent.start;
            head = spent.next;
            spent.recycle();
        }
        if (head == null) {
            tail = null;
        } else {
            head.start += left;
        }
    }

    synchronized void clear() {
        skip(size);
    }
}
