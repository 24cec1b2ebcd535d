package org.dssflux.transport.session;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A ring of bytes that grows to what it has to hold. Bytes are copied in, so a slow stream pins none of Netty's
 * buffers and an abandoned one leaks nothing. One thread may append while another reads.
 */
final class ByteQueue {
    private static final int MAX_SLACK = 128 * 1024;
    private static final byte[] EMPTY = {};

    private final AtomicLong gauge;
    private byte[] ring = EMPTY;
    private int head;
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
        int count = source.readableBytes();
        if (count > ring.length - size) {
            byte[] larger = new byte[size + count + Math.min(size, MAX_SLACK)];
            copyTo(Unpooled.wrappedBuffer(larger).clear(), 0, size);
            ring = larger;
            head = 0;
        }
        int tail = wrap(head + size);
        int first = Math.min(count, ring.length - tail);
        source.readBytes(ring, tail, first).readBytes(ring, 0, count - first);
        size += count;
        gauge.addAndGet(count);
    }

    synchronized void copyTo(ByteBuf target, int offset, int count) {
        int start = wrap(head + offset);
        int first = Math.min(count, ring.length - start);
        target.writeBytes(ring, start, first).writeBytes(ring, 0, count - first);
    }

    /** Returns a view of some of the first bytes, valid until they are skipped. */
    synchronized ByteBuf peek(int most) {
        return Unpooled.wrappedBuffer(ring, head, Math.min(Math.min(most, size), ring.length - head));
    }

    synchronized void skip(int count) {
        size -= count;
        head = size == 0 ? 0 : wrap(head + count);
        gauge.addAndGet(-count);
    }

    synchronized void clear() {
        skip(size);
        ring = EMPTY;
    }

    private int wrap(int index) {
        return index < ring.length ? index : index - ring.length;
    }
}
