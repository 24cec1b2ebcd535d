package org.dssflux.codec.testkit;

import io.netty.buffer.AbstractByteBufAllocator;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledDirectByteBuf;
import io.netty.buffer.UnpooledHeapByteBuf;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.dssflux.codec.value.Bytes;

/**
 * An allocator that knows how many of its buffers have not been released. It pools nothing, so using a buffer
 * after its release fails at once. Thread-safe.
 */
public final class CountingAllocator extends AbstractByteBufAllocator {
    private final Object lock = new Object();
    private long allocated;
    private long live;

    /** Creates an allocator that prefers heap buffers. */
    public CountingAllocator() {
        super(false);
    }

    /** Returns a counted buffer with these bytes, which the caller must release. */
    public ByteBuf copyOf(Bytes content) {
        return heapBuffer(content.size()).writeBytes(content.asByteBuffer());
    }

    /** Returns the number of buffers handed out so far. */
    public long allocated() {
        synchronized (lock) {
            return allocated;
        }
    }

    /** Returns the number of buffers that have not been released. */
    public long live() {
        synchronized (lock) {
            return live;
        }
    }

    /** Throws an {@link AssertionError} if a buffer has not been released. */
    public void assertNoLeaks() {
        assertNoLeaks(Duration.ZERO);
    }

    /** Waits until other threads have released every buffer, and throws an {@link AssertionError} if they don't. */
    public void assertNoLeaks(Duration timeout) {
        long deadline = System.nanoTime() + timeout.toNanos();
        synchronized (lock) {
            while (live > 0) {
                long left = deadline - System.nanoTime();
                if (left <= 0) {
                    throw new AssertionError("leaked " + live + " of " + allocated + " buffers");
                }
                try {
                    TimeUnit.NANOSECONDS.timedWait(lock, left);
                } catch (InterruptedException e) {
                    Thread.currentThread().interrupt();
                    throw new AssertionError("interrupted with " + live + " buffers not released", e);
                }
            }
        }
    }

    @Override
    public boolean isDirectBufferPooled() {
        return false;
    }

    @Override
    protected ByteBuf newHeapBuffer(int initialCapacity, int maxCapacity) {
        return counted(new UnpooledHeapByteBuf(this, initialCapacity, maxCapacity) {
            @Override
            protected void deallocate() {
                super.deallocate();
                released();
            }
        });
    }

    @Override
    protected ByteBuf newDirectBuffer(int initialCapacity, int maxCapacity) {
        return counted(new UnpooledDirectByteBuf(this, initialCapacity, maxCapacity) {
            @Override
            protected void deallocate() {
                super.deallocate();
                released();
            }
        });
    }

    private ByteBuf counted(ByteBuf buffer) {
        synchronized (lock) {
            allocated++;
            live++;
        }
        return buffer;
    }

    private void released() {
        synchronized (lock) {
            if (--live == 0) {
                lock.notifyAll();
            }
        }
    }
}
