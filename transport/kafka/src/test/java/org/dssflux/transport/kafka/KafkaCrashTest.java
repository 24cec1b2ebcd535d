package org.dssflux.transport.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.kafka.SharedBroker.PATIENCE;
import static org.dssflux.transport.kafka.SharedBroker.admin;
import static org.dssflux.transport.kafka.SharedBroker.broker;
import static org.dssflux.transport.kafka.SharedBroker.until;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.dssflux.fixtures.Child;
import org.dssflux.transport.Contact;
import org.dssflux.transport.Limits;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.oob.OobClient;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;

/** Feeds go through two receivers into a broker. Each round has every fault once; {@code -Dkafka.rounds=10} is the full count. */
@Tag("long")
@ExtendWith(SharedBroker.class)
class KafkaCrashTest {
    private static final int ROUNDS = Integer.getInteger("kafka.rounds", 1);
    private static final int FEEDS = 200;
    private static final int PARTITIONS = 4;

    private enum Fault {
        KILL_FIRST,
        KILL_SECOND,
        KILL_BROKER,
        STOP_IN_TRANSACTION
    }

    private final Random random = new Random(Long.getLong("seed", 1));
    private final String topic = SharedBroker.newTopic(PARTITIONS);
    private final Child[] receivers = new Child[2];
    private final int[] ports = new int[2];
    private final List<Feed> feeds = new ArrayList<>();
    private final long[] emitted = new long[FEEDS];
    private final Sinks.One<Boolean> enough = Sinks.one();

    /** Where the broker had a value of a stopped receiver's transaction, as "partition offset". */
    private final List<String> held = new ArrayList<>();

    @AfterEach
    void endAll() {
        feeds.forEach(Feed::dispose);
        for (Child receiver : receivers) {
            if (receiver != null) {
                receiver.close();
            }
        }
    }

    @Test
    @Timeout(value = 30, unit = TimeUnit.MINUTES)
    void everyValueArrivesOnceAndInOrder() throws Exception {
        start(0);
        start(1);
        IntStream.range(0, FEEDS).forEach(this::startFeed);
        awaitProgress();

        for (int round = 0; round < ROUNDS; round++) {
            List<Fault> faults = new ArrayList<>(List.of(Fault.values()));
            Collections.shuffle(faults, random);
            for (Fault fault : faults) {
                long start = System.nanoTime();
                inflict(fault);
                awaitProgress();
                System.out.printf("round %d, %s: %d ms%n", round, fault, (System.nanoTime() - start) / 1_000_000);
            }
        }
        enough.tryEmitValue(true);
        Flux.fromIterable(feeds).flatMap(Feed::onClose).blockLast(PATIENCE);

        Map<String, Long> counts = new HashMap<>();
        long committed = consume("read_committed", record -> {
            long expected = counts.merge(record.key(), 1L, Long::sum) - 1;
            assertThat(record.value()).isEqualTo(new Trade(expected, record.key()));
            assertThat(StoredValue.from(record).number()).isEqualTo(expected);
            assertThat(held).doesNotContain(record.partition() + " " + record.offset());
        });
        assertThat(IntStream.range(0, FEEDS)
                        .mapToLong(i -> counts.get("feed" + i))
                        .toArray())
                .isEqualTo(emitted);
        long aborted = consume("read_uncommitted", record -> {}) - committed;
        assertThat(aborted).as("values of transactions that were cut short").isGreaterThanOrEqualTo(ROUNDS);
        System.out.printf("%d values once and in order, and %d aborted%n", committed, aborted);
    }

    private void start(int which) {
        receivers[which] = Child.java(
                List.of("-Xmx128m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"),
                ReceiverProcess.class,
                broker.bootstrap(),
                topic,
                Integer.toString(ports[which]));
        ports[which] = Integer.parseInt(receivers[which].awaitOut("port ").substring("port ".length()));
    }

    private void startFeed(int index) {
        String name = "feed" + index;
        Flux<Trade> trades = Flux.interval(Duration.ofMillis(index), Duration.ofMillis(250))
                .onBackpressureDrop()
                .takeUntilOther(enough.asMono())
                .concatMap(tick -> Flux.range(0, 5))
                .map(each -> new Trade(emitted[index]++, name));
        feeds.add(Feed.of(Trade.TOPIC, name)
                .to(Contact.of("127.0.0.1", ports[index % 2]), Contact.of("127.0.0.1", ports[1 - index % 2]))
                .client(OobClient.create()
                        .limits(Limits.defaults()
                                .withSilenceTimeout(Duration.ofSeconds(3))
                                .withHandshakeTimeout(Duration.ofSeconds(3))))
                .start(trades));
    }

    private void inflict(Fault fault) throws Exception {
        switch (fault) {
            case KILL_FIRST -> killAndStart(0);
            case KILL_SECOND -> killAndStart(1);
            case KILL_BROKER -> broker.restart();
            case STOP_IN_TRANSACTION -> stopAndWake(receivers[random.nextInt(2)]);
        }
    }

    private void killAndStart(int which) {
        awaitBothOwning();
        receivers[which].close();
        start(which);
    }

    private void stopAndWake(Child receiver) {
        awaitBothOwning();
        receiver.tell("hold");
        held.add(receiver.awaitOut("holding ").substring("holding ".length()));
        signal(receiver, "-STOP");
        // Its feeds get no further unless the other receiver takes them over.
        awaitProgress();
        receiver.tell("go");
        signal(receiver, "-CONT");
    }

    private static void signal(Child receiver, String signal) {
        try (Child kill = Child.start(
                "sh", "-c", "kill " + signal + " " + receiver.process().pid())) {
            kill.awaitSuccess();
        }
    }

    /** So that a fault hits a receiver which is at work. */
    private void awaitBothOwning() {
        until("both receivers have shards", () -> {
            try {
                return Clients.await(admin.describeConsumerGroups(Set.of(topic + "-dssflux"))
                                        .all())
                                .values()
                                .stream()
                                .flatMap(group -> group.members().stream())
                                .filter(member ->
                                        member.assignment().topicPartitions().size() == PARTITIONS / 2)
                                .count()
                        == 2;
            } catch (KafkaException notYet) {
                return false;
            }
        });
        awaitProgress();
    }

    /** Waits until every feed has had a value confirmed that its source has yet to emit. */
    private void awaitProgress() {
        List<Long> taken = feeds.stream()
                .map(Feed::status)
                .map(status -> status.confirmed() + status.backlog())
                .toList();
        for (int i = 0; i < FEEDS; i++) {
            Feed feed = feeds.get(i);
            long target = taken.get(i);
            try {
                until(feed + " goes on", () -> feed.status().confirmed() > target || feed.isDisposed());
                assertThat(feed.isDisposed()).as("whether it has ended").isFalse();
            } catch (AssertionError stuck) {
                throw new AssertionError(feed.status() + "\n" + receivers[0] + "\n" + receivers[1], stuck);
            }
        }
    }

    /** Reads the topic with nothing of ours but the serde, and returns the number of records. */
    private long consume(String isolation, Consumer<ConsumerRecord<String, Trade>> each) {
        Map<TopicPartition, Long> ends = Scan.ends(admin, Topics.partitionsOf(Topics.require(admin, topic)));
        long count = 0;
        try (KafkaConsumer<String, Trade> consumer = new KafkaConsumer<>(
                Map.of("bootstrap.servers", broker.bootstrap(), "isolation.level", isolation),
                new StringDeserializer(),
                Trade.SERDE.deserializer())) {
            consumer.assign(ends.keySet());
            consumer.seekToBeginning(ends.keySet());
            while (ends.entrySet().stream().anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
                for (ConsumerRecord<String, Trade> record : consumer.poll(Duration.ofMillis(100))) {
                    each.accept(record);
                    count++;
                }
            }
        }
        return count;
    }
}
