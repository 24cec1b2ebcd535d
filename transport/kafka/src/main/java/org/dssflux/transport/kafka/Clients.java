package org.dssflux.transport.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.Stream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.jspecify.annotations.Nullable;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** Makes Kafka's clients from a user's settings, on top of our defaults and beneath what the guarantees need. Immutable. */
class Clients {
    /** For any one answer. It is below the time for which a sender waits for its claim. */
    static final Duration PATIENCE = Duration.ofSeconds(20);

    /** Kafka's clients block for as long as a broker is away, which would use up Reactor's shared threads. */
    static final Executor THREADS = Executors.newCachedThreadPool(task -> {
        Thread thread = new Thread(task, "dssflux-kafka");
        thread.setDaemon(true);
        return thread;
    });

    /** Cancelling does not interrupt its threads. */
    static final Scheduler BLOCKING = Schedulers.fromExecutor(THREADS, true);

    private static final String PRODUCER = "producer.";
    private static final String CONSUMER = "consumer.";
    private static final String ADMIN = "admin.";
    private static final String MAX_REQUEST_SIZE = "max.request.size";

    private final Map<String, Object> settings = new HashMap<>();

    Clients(Map<?, ?> given) {
        given.forEach((name, value) -> settings.put(String.valueOf(name), value));
    }

    Admin admin() {
        return Admin.create(settingsOf(ADMIN, Map.of()));
    }

    Producer<String, byte[]> producer(@Nullable String transactionalId) {
        Map<String, Object> all = producerSettings();
        all.putAll(Map.of("acks", "all", "enable.idempotence", true));
        all.compute("transactional.id", (name, given) -> transactionalId);
        all.computeIfPresent("client.id", (name, given) -> given + "-" + transactionalId);
        return new KafkaProducer<>(all, new StringSerializer(), new ByteArraySerializer());
    }

    private Map<String, Object> producerSettings() {
        return settingsOf(
                PRODUCER,
                Map.ofEntries(
                        // Neighbouring values repeat their schema, key and headers.
                        Map.entry("compression.type", "lz4"),
                        Map.entry("batch.size", 128 << 10),
                        Map.entry("linger.ms", 1),
                        Map.entry(MAX_REQUEST_SIZE, 16 << 20),
                        // A transaction is often told to wait until the one before it has been marked.
                        Map.entry("retry.backoff.ms", 10),
                        Map.entry("max.block.ms", PATIENCE.toMillis()),
                        Map.entry("transaction.timeout.ms", 30_000)));
    }

    int maxRequestBytes() {
        return Integer.parseInt(
                String.valueOf(producerSettings().get(MAX_REQUEST_SIZE)).strip());
    }

    /** Returns a consumer that is in no group, and fails if what it is about to read has been deleted. */
    Consumer<String, byte[]> reader() {
        // Closing waits for the fetch that is under way.
        Map<String, Object> all = settingsOf(CONSUMER, Map.of("fetch.max.wait.ms", 100, "enable.metrics.push", false));
        all.keySet().removeIf(name -> name.startsWith("group.") || name.equals("client.id"));
        all.put("auto.offset.reset", "none");
        return consumer(all);
    }

    /** Returns a consumer for joining a group. The classic protocol is the one in which members choose their timeout. */
    Consumer<String, byte[]> member(String group, String clientId) {
        Map<String, Object> all =
                settingsOf(CONSUMER, Map.of("session.timeout.ms", 10_000, "heartbeat.interval.ms", 500));
        all.put("group.id", group);
        all.put("client.id", clientId);
        all.put("group.protocol", "classic");
        all.put("partition.assignment.strategy", CooperativeStickyAssignor.class.getName());
        all.put("auto.offset.reset", "latest");
        return consumer(all);
    }

    private static Consumer<String, byte[]> consumer(Map<String, Object> all) {
        all.put("isolation.level", "read_committed");
        all.put("enable.auto.commit", false);
        all.put("allow.auto.create.topics", false);
        return new KafkaConsumer<>(all, new StringDeserializer(), new ByteArrayDeserializer());
    }

    private Map<String, Object> settingsOf(String prefix, Map<String, ?> defaults) {
        Map<String, Object> all = new HashMap<>(defaults);
        settings.forEach((name, value) -> {
            if (name.startsWith(prefix)) {
                all.put(name.substring(prefix.length()), value);
            } else if (Stream.of(PRODUCER, CONSUMER, ADMIN).noneMatch(name::startsWith)
                    && !settings.containsKey(prefix + name)) {
                all.put(name, value);
            }
        });
        return all;
    }

    /** Waits for an answer, and throws the failure that Kafka gave. */
    static <R> R await(Future<R> answer) {
        try {
            return answer.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException known ? known : new KafkaException(e.getCause());
        } catch (TimeoutException e) {
            throw new KafkaException("no answer from Kafka within " + PATIENCE.toSeconds()
                    + " s; check bootstrap.servers, and that the brokers are up");
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }

    static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        }
    }
}
