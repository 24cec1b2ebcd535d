package org.dssflux.transport.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.oob.OobServer;

/**
 * A receiver to be killed. Its arguments are the broker, the topic and its port. On the line "hold" it waits in the middle of
 * its next transaction, once the broker has a value of it, and on "go" it goes on.
 */
public final class ReceiverProcess implements ProducerInterceptor<String, byte[]> {
    private static final AtomicReference<CompletableFuture<Void>> NEXT_HOLD = new AtomicReference<>();

    public static void main(String[] arguments) {
        Map<String, Object> settings = Map.of(
                "bootstrap.servers",
                arguments[0],
                "consumer.session.timeout.ms",
                3000,
                "producer.interceptor.classes",
                ReceiverProcess.class.getName());
        try (KafkaStore<Trade> store = KafkaStore.open(settings, arguments[1], Trade.SERDE);
                OobServer server = FeedReceiver.of(Trade.TOPIC, store)
                        .attach(OobServer.create().host("127.0.0.1").port(Integer.parseInt(arguments[2])))
                        .bindNow()) {
            store.share(server.uri());
            System.out.println("port " + server.address().getPort());
            CompletableFuture<Void> hold = new CompletableFuture<>();
            for (String line :
                    (Iterable<String>) new BufferedReader(new InputStreamReader(System.in, UTF_8)).lines()::iterator) {
                hold.complete(null);
                if (line.equals("hold")) {
                    hold = new CompletableFuture<>();
                    NEXT_HOLD.set(hold);
                }
            }
        }
    }

    @Override
    public void onAcknowledgement(RecordMetadata record, Exception failure) {
        CompletableFuture<Void> hold =
                failure == null && !record.topic().contains("-dssflux-") ? NEXT_HOLD.getAndSet(null) : null;
        if (hold != null) {
            System.out.println("holding " + record.partition() + " " + record.offset());
            hold.join();
        }
    }

    @Override
    public ProducerRecord<String, byte[]> onSend(ProducerRecord<String, byte[]> record) {
        return record;
    }

    @Override
    public void configure(Map<String, ?> settings) {}

    @Override
    public void close() {}
}
