package org.dssflux.transport.micrometer;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.BaseUnits;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.ToDoubleFunction;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;

/** The meters of all sessions of one name. They read the sessions' own counters when asked, so a value costs nothing more. */
final class SessionMeters {
    /** A sum serves for this many times as long as it took, so that one scrape of many meters walks many sessions only a few times. */
    private static final int REUSE_FACTOR = 10;

    private final MeterRegistry registry;
    private final Tags tags;
    private final Map<String, Topic<?>> topics = new ConcurrentHashMap<>();
    private final Set<Peer> live = ConcurrentHashMap.newKeySet();

    /** Its lock is held while a session moves here from the live ones. Event loops take it, so it is never held for long. */
    private final SessionTotals ended = new SessionTotals();

    private SessionTotals latest = new SessionTotals();
    private long freshUntilNanos = System.nanoTime();

    SessionMeters(MeterRegistry registry, String name) {
        this.registry = registry;
        this.tags = Tags.of("name", name);
        Gauge.builder("dssflux.sessions", live, Set::size)
                .description("Sessions, whether connected or reconnecting")
                .tags(tags)
                .register(registry);
        Gauge.builder("dssflux.memory.held", this, self -> (double) self.totals().bytesHeld)
                .description("Bytes in the streams' windows")
                .baseUnit(BaseUnits.BYTES)
                .tags(tags)
                .register(registry);
        count("dssflux.reconnects", "Connections of a session after its first", null, tags, sum ->
                (double) sum.reconnects);
        count("dssflux.unhandled", "Calls on topics that have no handler", null, tags, sum -> (double) sum.unhandled);
    }

    void add(Peer peer) {
        live.add(peer);
        peer.onClose().onErrorComplete().subscribe(null, null, () -> {
            synchronized (ended) {
                ended.add(peer.metrics(), topics);
                live.remove(peer);
            }
        });
    }

    /** Sees to it that a topic has meters. */
    void measure(String label, Topic<?> topic) {
        if (topics.containsKey(label) || topics.putIfAbsent(label, topic) != null) {
            return;
        }
        Tags both = tags.and("topic", label);
        Tags sent = both.and("direction", "sent");
        Tags received = both.and("direction", "received");
        String values = "Values taken from sources, or delivered to subscribers";
        String bytes = "Bytes of encoded values";
        count("dssflux.values", values, null, sent, of(label, Traffic::valuesSent));
        count("dssflux.values", values, null, received, of(label, Traffic::valuesReceived));
        count("dssflux.bytes", bytes, BaseUnits.BYTES, sent, of(label, Traffic::bytesSent));
        count("dssflux.bytes", bytes, BaseUnits.BYTES, received, of(label, Traffic::bytesReceived));
        count(
                "dssflux.stalled",
                "Time waited for the receiver",
                "seconds",
                both,
                of(label, all -> (double) all.stalledNanos() / 1e9));
        count("dssflux.dropped", "Values that an overflow policy has dropped", null, both, of(label, Traffic::dropped));
    }

    private static ToDoubleFunction<SessionTotals> of(String label, ToDoubleFunction<Traffic> part) {
        return totals -> part.applyAsDouble(totals.byLabel.getOrDefault(label, Traffic.NONE));
    }

    private void count(
            String name, String description, @Nullable String unit, Tags all, ToDoubleFunction<SessionTotals> part) {
        FunctionCounter.builder(name, this, self -> part.applyAsDouble(self.totals()))
                .description(description)
                .baseUnit(unit)
                .tags(all)
                .register(registry);
    }

    private synchronized SessionTotals totals() {
        long began = System.nanoTime();
        if (began - freshUntilNanos < 0) {
            return latest;
        }
        SessionTotals sum;
        List<Peer> peers;
        synchronized (ended) {
            sum = ended.copy();
            peers = List.copyOf(live);
        }
        peers.forEach(peer -> sum.add(peer.metrics(), topics));
        // Bytes that a receiver recalls leave its count for a while, and a counter that falls would pass for a restart.
        latest.byLabel.forEach((label, before) -> sum.byLabel.merge(label, before, Traffic::max));
        latest = sum;
        freshUntilNanos = began + REUSE_FACTOR * (System.nanoTime() - began);
        return sum;
    }
}
