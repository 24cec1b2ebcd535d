package org.dssflux.transport.kafka;

import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Flux;

/** The manual's program: it sends a feed into a new topic, and reads it back. Its argument is the broker's address. */
public final class IntoKafka {
    public record Trade(long id, String symbol) {}

    private IntoKafka() {}

    public static void main(String[] arguments) throws Exception {
        Map<String, Object> kafka = Map.of("bootstrap.servers", arguments[0]);
        try (Admin admin = Admin.create(kafka)) {
            admin.createTopics(List.of(new NewTopic("trades", 4, (short) 1)))
                    .all()
                    .get();
        }

        Topic<Trade> trades = Topic.of("trades", Trade.class);
        DssSerde<Trade> serde = DssSerde.of(Trade.class);
        try (KafkaStore<Trade> store = KafkaStore.open(kafka, "trades", serde);
                OobServer server = FeedReceiver.of(trades, store)
                        .attach(OobServer.create())
                        .bindNow()) {
            store.share(server.uri()); // with any number of other receivers

            Flux<Trade> source = Flux.range(0, 3).map(id -> new Trade(id, "ACME"));
            Feed.of(trades, "gateway-1")
                    .to(Contact.of(server.uri()))
                    .start(source)
                    .onClose()
                    .block();
        }

        KafkaReader.of(kafka, "trades", serde)
                .read()
                .doOnNext(stored -> System.out.println(stored.feed().name() + " " + stored.value()))
                .blockLast();
    }
}
