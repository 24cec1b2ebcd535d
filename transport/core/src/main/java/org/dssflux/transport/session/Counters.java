package org.dssflux.transport.session;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.PeerMetrics;

/** The live counters behind {@link PeerMetrics}. */
final class Counters {
    private static final int MAX_TAGS = 1024;

    final AtomicLong reconnects = new AtomicLong();
    final AtomicLong unhandled = new AtomicLong();
    final AtomicLong bytesHeld = new AtomicLong();
    private final Map<Integer, OfTag> tags = new ConcurrentHashMap<>();
    private final LongSupplier nanos;

    Counters(LongSupplier nanos) {
        this.nanos = nanos;
    }

    OfTag of(int tag) {
        OfTag known = tags.get(tag);
        return known != null
                ? known
                : tags.computeIfAbsent(tags.size() < MAX_TAGS ? tag : Topic.RESERVED_TAG, key -> new OfTag());
    }

    PeerMetrics snapshot(ProcessName peer) {
        Map<Integer, PeerMetrics.TopicMetrics> topics = new HashMap<>();
        tags.forEach((tag, counters) -> topics.put(tag, counters.snapshot()));
        return new PeerMetrics(peer, reconnects.get(), unhandled.get(), bytesHeld.get(), topics);
    }

    final class OfTag {
        final AtomicLong valuesSent = new AtomicLong();
        final AtomicLong valuesReceived = new AtomicLong();
        final AtomicLong bytesSent = new AtomicLong();
        final AtomicLong bytesReceived = new AtomicLong();
        final AtomicLong dropped = new AtomicLong();
        private int stalledStreams;
        private long stalledSince;
        private long stalledNanos;

        synchronized void setStalled(boolean stalled) {
            stalledNanos = stalledSoFar();
            stalledSince = nanos.getAsLong();
            stalledStreams += stalled ? 1 : -1;
        }

        private synchronized long stalledSoFar() {
            return stalledNanos + (stalledStreams > 0 ? nanos.getAsLong() - stalledSince : 0);
        }

        PeerMetrics.TopicMetrics snapshot() {
            return new PeerMetrics.TopicMetrics(
                    valuesSent.get(),
                    valuesReceived.get(),
                    bytesSent.get(),
                    bytesReceived.get(),
                    Duration.ofNanos(stalledSoFar()),
                    dropped.get());
        }
    }
}
