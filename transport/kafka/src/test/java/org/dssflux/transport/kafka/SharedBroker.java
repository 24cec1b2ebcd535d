package org.dssflux.transport.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.dssflux.fixtures.kafka.KafkaBroker;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** One broker for all the tests of a run, each of which uses topics of its own. Its output stays in {@code target}. */
final class SharedBroker implements BeforeAllCallback {
    static final Duration PATIENCE = Duration.ofSeconds(150);

    private static final AtomicInteger TOPICS = new AtomicInteger();

    static KafkaBroker broker;
    static Admin admin;

    @Override
    public void beforeAll(ExtensionContext context) throws IOException, InterruptedException {
        if (broker == null) {
            broker = KafkaBroker.start(
                    Files.createTempDirectory(Path.of("target").toAbsolutePath(), "broker"),
                    KafkaBroker.FRUGAL,
                    "auto.create.topics.enable=false",
                    "group.min.session.timeout.ms=1000",
                    "log.cleaner.backoff.ms=200",
                    // After a kill, the controller takes the broker back only once its old session has ended.
                    "broker.session.timeout.ms=4000",
                    "broker.heartbeat.interval.ms=300");
            admin = Admin.create(Map.of("bootstrap.servers", broker.bootstrap()));
            context.getRoot().getStore(ExtensionContext.Namespace.GLOBAL).put(SharedBroker.class, (AutoCloseable)
                    () -> {
                        admin.close(Duration.ZERO);
                        broker.close();
                    });
        }
    }

    static Map<String, Object> settings() {
        return Map.of("bootstrap.servers", broker.bootstrap());
    }

    static String newTopic(int partitions) {
        String name = "topic" + TOPICS.incrementAndGet();
        create(name, partitions, Map.of());
        return name;
    }

    static void create(String name, int partitions, Map<String, String> settings) {
        Clients.await(admin.createTopics(List.of(new NewTopic(name, partitions, (short) 1).configs(settings)))
                .all());
        until(name + " exists", () -> Topics.find(admin, name).isPresent());
    }

    static void delete(String name) {
        Clients.await(admin.deleteTopics(List.of(name)).all());
        until(name + " is gone", () -> Topics.find(admin, name).isEmpty());
    }

    static String positionsOf(String topic) {
        return topic + "-dssflux-" + Topics.require(admin, topic).topicId();
    }

    /** For what Kafka announces by no event. */
    static void until(String what, BooleanSupplier condition) {
        long deadline = System.nanoTime() + PATIENCE.toNanos();
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - deadline > 0 || Thread.currentThread().isInterrupted()) {
                throw new AssertionError("gave up waiting until " + what);
            }
            LockSupport.parkNanos(20_000_000);
        }
    }
}
