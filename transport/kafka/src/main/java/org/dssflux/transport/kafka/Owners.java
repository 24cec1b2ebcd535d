package org.dssflux.transport.kafka;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntFunction;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.MemberDescription;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.feed.FeedException;
import reactor.core.publisher.Mono;
import reactor.util.Logger;
import reactor.util.Loggers;

/**
 * Who should write each shard. The receivers form a consumer group on the positions, in which they read nothing, and each has
 * its URI in its client id. This only keeps them from fencing each other all the time: it may be wrong without harm. Thread-safe.
 */
final class Owners {
    private static final Logger LOG = Loggers.getLogger(KafkaStore.class);
    private static final String CLIENT_ID = "dssflux@";
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration RETRY = Duration.ofSeconds(1);
    private static final long CHECK_NANOS = Duration.ofSeconds(5).toNanos();

    private final Clients clients;
    private final String group;
    private final ContactUri self;
    private final Mono<StoreTopics> topics;
    private final IntFunction<Shard> shards;
    private final Mono<Map<TopicPartition, ContactUri>> directory;
    private final Set<TopicPartition> mine = ConcurrentHashMap.newKeySet();
    private final CompletableFuture<Void> left = new CompletableFuture<>();
    private volatile boolean isLeaving;

    /** Only the member's thread uses it. */
    private boolean hasWarned;

    Owners(
            Clients clients,
            Admin admin,
            String group,
            ContactUri self,
            Mono<StoreTopics> topics,
            IntFunction<Shard> shards) {
        this.clients = clients;
        this.group = group;
        this.self = self;
        this.topics = topics;
        this.shards = shards;
        this.directory = Mono.fromCallable(() -> describe(admin, group))
                .subscribeOn(Clients.BLOCKING)
                .cache(POLL);
    }

    void join() {
        Clients.THREADS.execute(this::run);
    }

    CompletableFuture<Void> leave() {
        isLeaving = true;
        return left;
    }

    /** Completes if the shard is this receiver's, and fails with a redirect if it is another's. Meanwhile it waits. */
    Mono<Void> admit(TopicPartition shard) {
        if (mine.contains(shard)) {
            return Mono.empty();
        }
        // A member with this URI may be the process that this one has replaced.
        Mono<Boolean> elsewhere = directory
                .mapNotNull(owners -> owners.get(shard))
                .filter(owner -> !owner.equals(self))
                .flatMap(owner -> Mono.error(FeedException.redirect(owner)));
        return Mono.defer(() -> mine.contains(shard) ? Mono.just(true) : elsewhere)
                .repeatWhenEmpty(rounds -> rounds.delayElements(POLL))
                .timeout(
                        Clients.PATIENCE,
                        Mono.error(() -> new KafkaException("no receiver in the group " + group + " has been given "
                                + shard + " within " + Clients.PATIENCE.toSeconds() + " s")))
                .then();
    }

    private static Map<TopicPartition, ContactUri> describe(Admin admin, String group) {
        Map<TopicPartition, ContactUri> owners = new HashMap<>();
        try {
            for (ConsumerGroupDescription found : Clients.await(
                            admin.describeConsumerGroups(List.of(group)).all())
                    .values()) {
                for (MemberDescription member : found.members()) {
                    if (!member.clientId().startsWith(CLIENT_ID)) {
                        throw new KafkaException("the group " + group + " has a member that is no receiver");
                    }
                    ContactUri uri = ContactUri.parse(member.clientId().substring(CLIENT_ID.length()));
                    member.assignment().topicPartitions().forEach(shard -> owners.put(shard, uri));
                }
            }
        } catch (GroupIdNotFoundException notYet) {
            // So nobody owns anything.
        }
        return owners;
    }

    private void run() {
        try {
            while (!isLeaving) {
                try {
                    beMember(topics.blockOptional().orElseThrow());
                } catch (RuntimeException e) {
                    warnOnce(e);
                    Clients.pause(RETRY);
                }
            }
        } finally {
            left.complete(null);
        }
    }

    private void warnOnce(RuntimeException failure) {
        if (!hasWarned && !isLeaving) {
            LOG.warn("This receiver is not in the group {}, and keeps trying: {}", group, failure.toString());
        }
        hasWarned = true;
    }

    private void beMember(StoreTopics current) {
        try (Consumer<String, byte[]> member = clients.member(group, CLIENT_ID + self)) {
            member.subscribe(List.of(current.positions), new Assignments(member, current));
            long checked = System.nanoTime();
            while (!isLeaving && !current.isOutdated()) {
                member.poll(POLL);
                // A receiver that writes nothing would not notice otherwise.
                if (System.nanoTime() - checked > CHECK_NANOS) {
                    checked = System.nanoTime();
                    Mono.fromCallable(current::areSame)
                            .subscribeOn(Clients.BLOCKING)
                            .onErrorComplete()
                            .subscribe();
                }
            }
        } finally {
            mine.clear();
        }
    }

    private final class Assignments implements ConsumerRebalanceListener {
        private final Consumer<?, ?> member;
        private final StoreTopics current;

        Assignments(Consumer<?, ?> member, StoreTopics current) {
            this.member = member;
            this.current = current;
        }

        /** It takes over at once, which ends a transaction that a dead owner has left in the readers' way. */
        @Override
        public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
            hasWarned = false;
            member.pause(partitions);
            for (TopicPartition shard : partitions) {
                if (shard.partition() < current.sharding.shards()) {
                    mine.add(shard);
                    // If that fails, so does the first claim, which tells why.
                    shards.apply(shard.partition())
                            .call(current, false, tenure -> true)
                            .onErrorComplete()
                            .subscribe();
                }
            }
        }

        @Override
        public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
            for (TopicPartition shard : partitions) {
                if (mine.remove(shard)) {
                    shards.apply(shard.partition()).release();
                }
            }
        }
    }
}
