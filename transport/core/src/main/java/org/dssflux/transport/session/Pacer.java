package org.dssflux.transport.session;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;

/**
 * Decides how many bytes may be on their way over one connection: about twice what the link holds. More would only stand
 * in the kernel's buffers and the network's, in front of whatever is written next. It knows no socket and no clock.
 *
 * <p>When the peer reports bytes, those that were in flight with them, over the time that they took, are a rate that the
 * link has just carried. The window is that rate times twice the shortest round trip.
 */
final class Pacer {
    /** A receiver reports when this much has arrived since it last did. */
    static final int REPORT_BYTES = 8 * 1024;

    private static final long FIRST_WINDOW = 64 * 1024;
    private static final long LEAST_WINDOW = 32 * 1024;

    /** On a link with no delay to speak of, this is what lets both ends work at once. */
    private static final long SLACK_NANOS = TimeUnit.MILLISECONDS.toNanos(1);

    /** A write: where it starts, when it was made, and what had arrived by then. */
    private record Mark(long offset, long nanos, long arrived) {}

    private final long mostWindow;

    /** At least {@link #REPORT_BYTES} apart, so the window bounds their number. */
    private final Deque<Mark> marks = new ArrayDeque<>();

    private long window = FIRST_WINDOW;
    private long shortestNanos = Long.MAX_VALUE / 4;
    private long arrived;

    Pacer(long mostWindow) {
        this.mostWindow = Math.max(FIRST_WINDOW, mostWindow);
    }

    long window() {
        return window;
    }

    /** Returns how many more bytes may follow those that were written; less than 0 if too many have. */
    long room(long written) {
        return arrived + window - written;
    }

    /** Notes a write whose slices start at this offset. */
    void onWrite(long offset, long nanos) {
        if (marks.isEmpty() || offset >= marks.getLast().offset() + REPORT_BYTES) {
            marks.add(new Mark(offset, nanos, arrived));
        }
    }

    void onArrived(long total, long written, long nanos) {
        if (total <= arrived || total > written) {
            throw Faults.violation("expected more than " + arrived + " and at most " + written
                    + " bytes to have arrived, found " + total);
        }
        Mark mark = marks.removeFirst();
        while (!marks.isEmpty() && marks.getFirst().offset() < total) {
            mark = marks.removeFirst();
        }
        // The rest of that write is yet to be reported, and is timed from the same moment.
        if (total < (marks.isEmpty() ? written : marks.getFirst().offset())) {
            marks.addFirst(mark);
        }
        adapt(total - mark.arrived(), total - arrived, Math.max(1, nanos - mark.nanos()));
        arrived = total;
    }

    private void adapt(long inFlight, long reported, long tookNanos) {
        shortestNanos = Math.min(shortestNanos, tookNanos);
        long targetNanos = 2 * shortestNanos + SLACK_NANOS;
        long fitting = (long) (inFlight * Math.min(2, (double) targetNanos / tookNanos));
        if (tookNanos <= targetNanos) {
            window = Math.min(mostWindow, Math.max(window, fitting));
        } else if (window == LEAST_WINDOW) {
            // So little cannot be the cause of the delay: the link itself has become longer.
            shortestNanos += (tookNanos - shortestNanos) / 8;
        } else if (fitting < window) {
            // One late report proves little, so a whole window of them is needed to go half the way.
            double share = Math.min(1, (double) reported / window) / 2;
            window = Math.max(LEAST_WINDOW, window - (long) ((window - fitting) * share));
        }
    }
}
