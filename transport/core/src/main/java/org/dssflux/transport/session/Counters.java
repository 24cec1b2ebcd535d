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
    private static final int MAX_TOPICS = 1024;

    final AtomicLong reconnects = new AtomicLong();
    final AtomicLong unhandled = new AtomicLong();
    final AtomicLong bytesHeld = new AtomicLong();
    private final Map<Integer, OfTopic> tags = new ConcurrentHashMap<>();
    private final Map<String, OfTopic> names = new ConcurrentHashMap<>();
    private final LongSupplier nanos;

    Counters(LongSupplier nanos) {
        this.nanos = nanos;
    }

    OfTopic of(Subject subject) {
        String name = subject.name();
        OfTopic known = name != null ? names.get(name) : tags.get(subject.tag());
        if (known != null) {
            return known;
        } else if (name != null && names.size() < MAX_TOPICS) {
            return names.computeIfAbsent(name, key -> new OfTopic(subject.tag()));
        }
        return tags.computeIfAbsent(tags.size() < MAX_TOPICS ? subject.tag() : Topic.RESERVED_TAG, OfTopic::new);
    }

    PeerMetrics snapshot(ProcessName peer) {
        Map<Integer, PeerMetrics.TopicMetrics> byTag = new HashMap<>();
        Map<String, PeerMetrics.TopicMetrics> byName = new HashMap<>();
        tags.forEach((tag, counters) -> byTag.put(tag, counters.snapshot()));
        names.forEach((name, counters) -> {
            PeerMetrics.TopicMetrics now = counters.snapshot();
            byName.put(name, now);
            byTag.merge(counters.tag, now, Counters::sum);
        });
        return new PeerMetrics(peer, reconnects.get(), unhandled.get(), bytesHeld.get(), byTag, byName);
    }

    private static PeerMetrics.TopicMetrics sum(PeerMetrics.TopicMetrics one, PeerMetrics.TopicMetrics other) {
        return new PeerMetrics.TopicMetrics(
                one.valuesSent() + other.valuesSent(),
                one.valuesReceived() + other.valuesReceived(),
                one.bytesSent() + other.bytesSent(),
                one.bytesReceived() + other.bytesReceived(),
                one.stalled().plus(other.stalled()),
                one.dropped() + other.dropped());
    }

    final class OfTopic {
        final AtomicLong valuesSent = new AtomicLong();
        final AtomicLong valuesReceived = new AtomicLong();
        final AtomicLong bytesSent = new AtomicLong();
        final AtomicLong bytesReceived = new AtomicLong();
        final AtomicLong dropped = new AtomicLong();
        private final int tag;
        private int stalledStreams;
        private long stalledSince;
        private long stalledNanos;

        OfTopic(int tag) {
            this.tag = tag;
        }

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
