package org.dssflux.transport.micrometer;

import java.util.HashMap;
import java.util.Map;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.PeerMetrics;

/** The sum of some sessions' counters. Not thread-safe. */
final class SessionTotals {
    final Map<String, Traffic> byLabel = new HashMap<>();
    long reconnects;
    long unhandled;
    long bytesHeld;

    /** Returns a copy of the counters, which holds no bytes. */
    SessionTotals copy() {
        SessionTotals copy = new SessionTotals();
        copy.byLabel.putAll(byLabel);
        copy.reconnects = reconnects;
        copy.unhandled = unhandled;
        return copy;
    }

    /** Adds a session. What it has on none of these topics goes under the label for others. */
    void add(PeerMetrics session, Map<String, Topic<?>> topics) {
        reconnects += session.reconnects();
        unhandled += session.unhandled();
        bytesHeld += session.bytesHeld();
        Traffic rest = session.topics().values().stream().map(Traffic::of).reduce(Traffic.NONE, Traffic::plus);
        for (Map.Entry<String, Topic<?>> topic : topics.entrySet()) {
            if (!topic.getKey().equals(TopicLabels.OTHER)) {
                Traffic own = trafficOf(topic.getValue(), session);
                byLabel.merge(topic.getKey(), own, Traffic::plus);
                rest = rest.minus(own);
            }
        }
        byLabel.merge(TopicLabels.OTHER, rest.max(Traffic.NONE), Traffic::plus);
    }

    /** A session counts under what the caller has said, which for a topic with a name and a tag may be either. */
    private static Traffic trafficOf(Topic<?> topic, PeerMetrics session) {
        Traffic byName = topic.name().map(session::topic).map(Traffic::of).orElse(Traffic.NONE);
        return topic.hasTag() ? byName.max(Traffic.of(session.topic(topic.tag()))) : byName;
    }
}
