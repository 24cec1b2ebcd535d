package org.dssflux.transport.micrometer;

import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.dssflux.codec.frame.Topic;

/** The values of the {@code topic} tag. They come from this side's topics and never from a peer, and there are only so many. */
final class TopicLabels {
    /** Stands for the topics beyond the limit, and for whatever a handler of all frames takes. */
    static final String OTHER = "(other)";

    private static final int MAX_LABELS = 256;

    private final Set<String> known = ConcurrentHashMap.newKeySet();

    String of(Topic<?> topic) {
        if (topic.isAnyTag()) {
            return OTHER;
        }
        String label = topic.name().orElseGet(() -> Integer.toUnsignedString(topic.tag()));
        return known.contains(label) || admit(label) ? label : OTHER;
    }

    private synchronized boolean admit(String label) {
        if (known.size() < MAX_LABELS) {
            known.add(label);
        }
        return known.contains(label);
    }
}
