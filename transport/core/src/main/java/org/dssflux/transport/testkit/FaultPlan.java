package org.dssflux.transport.testkit;

import java.util.ArrayDeque;
import java.util.EnumMap;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.atomic.AtomicInteger;

/** What a {@link TestLink} has been told to do, and what has crossed it. */
final class FaultPlan {
    private static final class Cut {
        final Direction direction;
        long bytesLeft;

        Cut(Direction direction, long bytes) {
            this.direction = direction;
            this.bytesLeft = bytes;
        }
    }

    final AtomicInteger cutsMade = new AtomicInteger();
    volatile int pieceBytes = Integer.MAX_VALUE;
    volatile boolean stalled;
    volatile boolean down;
    private final Queue<Cut> cuts = new ArrayDeque<>();
    private final Map<Direction, Long> passed = new EnumMap<>(Direction.class);

    synchronized void cutAfter(Direction direction, long bytes) {
        cuts.add(new Cut(direction, bytes));
    }

    /** Returns how many of these bytes pass as the next piece; 0 means that the link is cut before them. */
    synchronized int admit(Direction direction, int bytes) {
        int piece = Math.min(bytes, pieceBytes);
        Cut next = cuts.peek();
        if (next != null && next.direction == direction) {
            if (next.bytesLeft == 0) {
                cuts.remove();
                cutsMade.incrementAndGet();
                return 0;
            }
            piece = (int) Math.min(piece, next.bytesLeft);
            next.bytesLeft -= piece;
        }
        passed.merge(direction, (long) piece, Long::sum);
        return piece;
    }

    synchronized long passed(Direction direction) {
        return passed.getOrDefault(direction, 0L);
    }
}
