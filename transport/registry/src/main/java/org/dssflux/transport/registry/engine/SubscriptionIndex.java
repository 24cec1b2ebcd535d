package org.dssflux.transport.registry.engine;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the subscriptions that an event may concern, by segment, token and key, so that all others cost a write
 * nothing.
 */
final class SubscriptionIndex {
    /** Stands for any token or key. No name can be this. */
    private static final String ANY = "\0";

    /** One place where a subscription is filed. */
    record Anchor(String segment, String token, String key) {}

    private static final class Bucket {
        final Index<String, LiveSubscription> byKey = new Index<>();
        int filed;
    }

    private final Map<String, Map<String, Bucket>> segments = new HashMap<>();

    void add(LiveSubscription subscription) {
        for (Sieve.Filter filter : subscription.sieve.filters) {
            String segment = filter.selector().segment();
            Map<String, Bucket> byToken = segments.computeIfAbsent(segment, name -> new HashMap<>());
            Collection<String> tokens = anchorTokens(filter, byToken);
            // Filing each token under each key would take their product in memory.
            boolean byKey = !filter.keys().isWildcard()
                    && (tokens.size() == 1 || filter.keys().names().size() == 1);
            for (String token : tokens) {
                Bucket bucket = byToken.computeIfAbsent(token, name -> new Bucket());
                for (String key : byKey ? filter.keys().names() : Set.of(ANY)) {
                    if (!bucket.byKey.get(key).contains(subscription)) {
                        bucket.byKey.add(key, subscription);
                        bucket.filed++;
                        subscription.anchors.add(new Anchor(segment, token, key));
                    }
                }
            }
        }
    }

    /** Where every token is needed, any one will do, and the least watched is the least likely to be shared. */
    private static Collection<String> anchorTokens(Sieve.Filter filter, Map<String, Bucket> byToken) {
        if (!filter.tokens().isIndexed()) {
            return List.of(ANY);
        }
        if (!filter.tokens().needsAll()) {
            return filter.tokens().names();
        }
        return filter.selector().tokens().stream()
                .min(Comparator.comparingInt(token -> {
                    Bucket bucket = byToken.get(token);
                    return bucket == null ? 0 : bucket.filed;
                }))
                .stream()
                .toList();
    }

    void remove(LiveSubscription subscription) {
        for (Anchor anchor : subscription.anchors) {
            segments.computeIfPresent(anchor.segment(), (segment, byToken) -> {
                byToken.computeIfPresent(anchor.token(), (token, bucket) -> {
                    bucket.byKey.remove(anchor.key(), subscription);
                    return --bucket.filed == 0 ? null : bucket;
                });
                return byToken.isEmpty() ? null : byToken;
            });
        }
    }

    /** Names each group of subscriptions that may want this event. A group is the same object until the index changes. */
    void forEachGroup(Event event, Consumer<Set<LiveSubscription>> action) {
        Map<String, Bucket> byToken = segments.get(event.segment);
        if (byToken != null) {
            forEachGroup(byToken.get(ANY), event, action);
            for (String token : event.tokenSet) {
                forEachGroup(byToken.get(token), event, action);
            }
        }
    }

    private static void forEachGroup(@Nullable Bucket bucket, Event event, Consumer<Set<LiveSubscription>> action) {
        if (bucket != null) {
            for (String key : List.of(ANY, event.entry.key())) {
                Set<LiveSubscription> group = bucket.byKey.get(key);
                if (!group.isEmpty()) {
                    action.accept(group);
                }
            }
        }
    }
}
