package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.time.Duration;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The manual's lasting client and headers. */
class ClientsGuideTest {
    static final CallTopic<String, String> GREET = CallTopic.of(300, STRING, STRING);
    static final Duration DEADLINE = Duration.ofSeconds(60);

    static Mono<String> greet(Peer peer, String name) {
        return Mono.deferContextual(context -> {
            String language = CallHeaders.from(context).get("language").orElse("en");
            return Mono.just((language.equals("fr") ? "Bonjour, " : "Hello, ") + name);
        });
    }

    static OobServer greeter() {
        return OobServer.create().onRequest(GREET, ClientsGuideTest::greet).bindNow();
    }

    static String ask(Contact first, Contact second) {
        try (OobClient client = OobClient.to(first, second)) {
            return client.request(GREET, "world", DEADLINE).block();
        }
    }

    @Test
    void aClientPassesOverAServerThatIsDown() {
        try (OobServer up = greeter()) {
            OobServer down = greeter();
            down.close();
            assertThat(ask(Contact.of(down.uri()), Contact.of(up.uri()))).isEqualTo("Hello, world");
        }
    }

    @Test
    void aHandlerReadsAHeader() {
        try (OobServer server = greeter();
                OobClient client = OobClient.to(Contact.of(server.uri()))) {
            Mono<String> reply =
                    client.withHeaders(CallHeaders.of("language", "fr")).request(GREET, "monde", DEADLINE);
            assertThat(reply.block()).isEqualTo("Bonjour, monde");
        }
    }
}
