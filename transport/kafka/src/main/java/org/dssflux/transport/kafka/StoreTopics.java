package org.dssflux.transport.kafka;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.errors.TopicExistsException;

/**
 * The two topics that are one store: the user's, for values, and one for positions. The second is named after the first's id, so
 * a topic that is deleted and made again is a new store. Its methods block. Thread-safe.
 */
final class StoreTopics {
    /** Each shard costs its owner a producer. */
    private static final int MAX_SHARDS = 32;

    private static final String CLEANUP_POLICY = "cleanup.policy";
    private static final String COMPACT = "compact";
    private static final String MIN_IN_SYNC = "min.insync.replicas";
    private static final Duration RETRY = Duration.ofMillis(100);

    final Clients clients;
    final String values;
    final String positions;
    final Sharding sharding;
    private final Admin admin;
    private final Uuid valuesId;
    private final Uuid positionsId;
    private volatile boolean isOutdated;

    private StoreTopics(
            Clients clients, Admin admin, TopicDescription values, TopicDescription positions, Sharding sharding) {
        this.clients = clients;
        this.admin = admin;
        this.values = values.name();
        this.valuesId = values.topicId();
        this.positions = positions.name();
        this.positionsId = positions.topicId();
        this.sharding = sharding;
    }

    /** Returns the name of the receivers' group, with which the positions' name and the transactional ids start. */
    static String prefix(String topic) {
        return topic + "-dssflux";
    }

    /** Finds a topic's store, or makes it. */
    static StoreTopics open(Clients clients, Admin admin, String topic) {
        TopicDescription values = Topics.require(admin, topic);
        checkKeepsValues(admin, topic);
        String name = prefix(topic) + "-" + values.topicId();
        TopicDescription positions = Topics.find(admin, name).orElseGet(() -> create(clients, admin, values, name));
        checkPolicy(admin, name);

        TopicPartition first = new TopicPartition(name, 0);
        long end = Scan.ends(admin, List.of(first)).getOrDefault(first, 0L);
        Sharding sharding = end == 0 ? writeSharding(clients, values, positions) : readSharding(clients, first, end);
        return new StoreTopics(clients, admin, values, positions, sharding);
    }

    private static TopicDescription create(Clients clients, Admin admin, TopicDescription values, String name) {
        if (hasBeenUsed(clients, admin, Topics.partitionsOf(values))) {
            // Unless another receiver has been quicker, they were deleted, or other programs wrote the records.
            return Topics.find(admin, name)
                    .orElseThrow(() -> new KafkaException(
                            values.name() + " has records, but no feeds' positions. " + Positions.remedy(name)));
        }
        short replicas = (short) values.partitions().get(0).replicas().size();
        NewTopic topic = new NewTopic(name, Math.min(values.partitions().size(), MAX_SHARDS), replicas)
                .configs(Map.ofEntries(
                        Map.entry(CLEANUP_POLICY, COMPACT),
                        // A new owner reads the last segment, which is never compacted.
                        Map.entry("segment.bytes", Integer.toString(8 << 20)),
                        Map.entry("unclean.leader.election.enable", "false"),
                        Map.entry(MIN_IN_SYNC, Topics.setting(admin, values.name(), MIN_IN_SYNC))));
        try {
            Clients.await(admin.createTopics(List.of(topic)).all());
        } catch (TopicExistsException byAnotherReceiver) {
            // That serves as well.
        }
        // Brokers learn of it a moment after the controller.
        for (long tries = Clients.PATIENCE.dividedBy(RETRY);
                tries > 0 && Topics.find(admin, name).isEmpty();
                tries--) {
            Clients.pause(RETRY);
        }
        return Topics.require(admin, name);
    }

    /** Aborted records do not count: a receiver leaves some when its topic is deleted and made again under it. */
    private static boolean hasBeenUsed(Clients clients, Admin admin, List<TopicPartition> partitions) {
        if (Scan.offsets(admin, partitions, OffsetSpec.earliest()).values().stream()
                .anyMatch(start -> start > 0)) {
            return true;
        }
        try (Scan scan = new Scan(clients, Scan.ends(admin, partitions), null)) {
            return scan.find(record -> true).isPresent();
        }
    }

    private static void checkKeepsValues(Admin admin, String values) {
        if (Topics.setting(admin, values, CLEANUP_POLICY).contains(COMPACT)) {
            throw new KafkaException(
                    values
                            + " is compacted, which would leave only the last value of each feed. Give it cleanup.policy=delete");
        }
    }

    private static void checkPolicy(Admin admin, String positions) {
        String policy = Topics.setting(admin, positions, CLEANUP_POLICY);
        if (!policy.equals(COMPACT)) {
            throw new KafkaException(positions + " has cleanup.policy=" + policy
                    + ", under which feeds' positions are lost. " + Positions.remedy(positions)
                    + ". If it still has all its records, setting that is enough");
        }
    }

    /** Partition 0 comes last, since a record there says that the store is whole. Receivers that race write the same. */
    private static Sharding writeSharding(Clients clients, TopicDescription values, TopicDescription positions) {
        Sharding sharding =
                new Sharding(values.partitions().size(), positions.partitions().size());
        Producer<String, byte[]> producer = clients.producer(null);
        try {
            for (int shard = sharding.shards() - 1; shard >= 0; shard--) {
                Clients.await(
                        producer.send(new ProducerRecord<>(positions.name(), shard, Sharding.KEY, sharding.toBytes())));
            }
        } finally {
            producer.close(Duration.ZERO);
        }
        return sharding;
    }

    private static Sharding readSharding(Clients clients, TopicPartition first, long end) {
        try (Scan scan = new Scan(clients, Map.of(first, end), null)) {
            return scan.find(record -> Sharding.KEY.equals(record.key()) && record.value() != null)
                    .map(record -> Sharding.parse(record.value()))
                    .orElseThrow(() -> Positions.lost(first));
        }
    }

    UUID storeId() {
        return new UUID(positionsId.getMostSignificantBits(), positionsId.getLeastSignificantBits());
    }

    List<TopicPartition> shards() {
        return IntStream.range(0, sharding.shards()).mapToObj(this::shard).toList();
    }

    TopicPartition shard(int index) {
        return new TopicPartition(positions, index);
    }

    /** Returns the most that one record may take. */
    int maxRecordBytes() {
        return Math.min(
                clients.maxRequestBytes(), Integer.parseInt(Topics.setting(admin, values, "max.message.bytes")));
    }

    /** Fails if the values or the positions are not safe where they are. */
    void checkPolicy() {
        checkKeepsValues(admin, values);
        checkPolicy(admin, positions);
    }

    /** Asks whether both topics are still the ones that they were. Producers know topics only by name. */
    boolean areSame() {
        if (!isOutdated && !(hasId(values, valuesId) && hasId(positions, positionsId))) {
            isOutdated = true;
        }
        return !isOutdated;
    }

    void checkSame() {
        if (!areSame()) {
            throw deleted();
        }
    }

    KafkaException deleted() {
        return new KafkaException(values + " or " + positions + " has been deleted");
    }

    private boolean hasId(String topic, Uuid id) {
        return Topics.find(admin, topic).filter(now -> now.topicId().equals(id)).isPresent();
    }

    /** Tells whether {@link #areSame} has said no. It does not block. */
    boolean isOutdated() {
        return isOutdated;
    }
}
