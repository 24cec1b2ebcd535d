package org.dssflux.transport.kafka;

import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Questions about topics. Each blocks. */
final class Topics {
    private Topics() {}

    static Optional<TopicDescription> find(Admin admin, String topic) {
        try {
            return Optional.ofNullable(
                    Clients.await(admin.describeTopics(List.of(topic)).allTopicNames())
                            .get(topic));
        } catch (UnknownTopicOrPartitionException absent) {
            return Optional.empty();
        }
    }

    static TopicDescription require(Admin admin, String topic) {
        return find(admin, topic).orElseThrow(() -> new KafkaException("Kafka has no topic " + topic + "; create it"));
    }

    static List<TopicPartition> partitionsOf(TopicDescription topic) {
        return topic.partitions().stream()
                .map(each -> new TopicPartition(topic.name(), each.partition()))
                .toList();
    }

    static String setting(Admin admin, String topic, String name) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        return Optional.ofNullable(
                        Clients.await(admin.describeConfigs(List.of(resource)).all())
                                .get(resource))
                .map(settings -> settings.get(name))
                .map(ConfigEntry::value)
                .orElseThrow(() -> new KafkaException("Kafka does not tell " + name + " of " + topic));
    }
}
