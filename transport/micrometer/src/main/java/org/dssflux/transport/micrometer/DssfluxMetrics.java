package org.dssflux.transport.micrometer;

import com.google.errorprone.annotations.CheckReturnValue;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.oob.OobBuilder;

/**
 * Observes calls, and measures servers, clients and feeds. Make one for a registry, and keep it. Thread-safe.
 *
 * <pre>{@code
 * OobServer server = DssfluxMetrics.of(meters, observations).attach(OobServer.create(), "prices").bindNow();
 * }</pre>
 */
public final class DssfluxMetrics {
    private final MeterRegistry meters;
    private final ObservationRegistry observations;
    private final TopicLabels labels = new TopicLabels();
    private final Map<String, SessionMeters> ends = new ConcurrentHashMap<>();
    private final Map<String, FeedMeters> feeds = new ConcurrentHashMap<>();

    private DssfluxMetrics(MeterRegistry meters, ObservationRegistry observations) {
        this.meters = Objects.requireNonNull(meters, "meters");
        this.observations = Objects.requireNonNull(observations, "observations");
    }

    /** Returns a binder for meters alone, with timers for calls among them. */
    @SuppressWarnings("deprecation") // The builder that replaces this constructor is newer than Boot 4.0's Micrometer.
    public static DssfluxMetrics of(MeterRegistry meters) {
        ObservationRegistry observations = ObservationRegistry.create();
        observations.observationConfig().observationHandler(new DefaultMeterObservationHandler(meters));
        return of(meters, observations);
    }

    /**
     * Returns a binder whose calls go to the handlers of an observation registry, which make timers and spans of them. An
     * observation's context has the {@code IncomingCall} or {@code OutgoingCall} under its class, for predicates and filters.
     */
    public static DssfluxMetrics of(MeterRegistry meters, ObservationRegistry observations) {
        return new DssfluxMetrics(meters, observations);
    }

    /**
     * Returns the builder with interceptors that observe its calls, and with meters for its sessions. Attach it before other
     * interceptors, so that it sees what they refuse.
     *
     * @param name the value of the {@code name} tag; servers and clients of one name are summed
     */
    @CheckReturnValue
    public <B extends OobBuilder<B>> B attach(B builder, String name) {
        SessionMeters sessions = ends.computeIfAbsent(name, key -> new SessionMeters(meters, name));
        CallObserver observer = new CallObserver(observations, name, topic -> {
            String label = labels.of(topic);
            sessions.measure(label, topic);
            return label;
        });
        return builder.doOnPeer(sessions::add)
                .interceptIncoming(observer::incoming)
                .interceptOutgoing(observer::outgoing);
    }

    /** Adds a feed to the meters of its topic, until it ends. */
    public void watch(Feed feed) {
        feeds.computeIfAbsent(labels.of(feed.topic()), label -> new FeedMeters(meters, label))
                .add(feed);
    }
}
