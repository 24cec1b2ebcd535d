package org.dssflux.quickstart;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.security.Principal;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.Caller;
import org.dssflux.transport.oob.IncomingInterceptor;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.OutgoingInterceptor;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The manual's interceptors. */
class ServicesGuideTest {
    static final CallTopic<String, String> GREET = CallTopic.of("greet", String.class, String.class);
    static final Duration DEADLINE = Duration.ofSeconds(60);

    static IncomingInterceptor requireToken(Function<String, Mono<Principal>> verify) {
        return call -> Mono.justOrEmpty(call.headers().get("authorization"))
                .filter(header -> header.startsWith("Bearer "))
                .flatMap(header -> verify.apply(header.substring("Bearer ".length())))
                .onErrorComplete(SecurityException.class)
                .switchIfEmpty(Mono.error(() -> StreamException.application(401, "a valid token is needed")))
                .flatMap(user -> call.proceed().contextWrite(context -> context.put(Principal.class, user)));
    }

    static OutgoingInterceptor showToken(Mono<String> current) {
        return call -> current.flatMap(token -> call.withHeaders(CallHeaders.of("authorization", "Bearer " + token))
                .proceed());
    }

    @Test
    void onlyACallWithAGoodTokenReachesItsHandler() {
        List<String> handled = new CopyOnWriteArrayList<>();
        Principal ada = () -> "Ada";
        OobServer.Builder builder = OobServer.create()
                .interceptIncoming(requireToken(
                        token -> token.equals("good") ? Mono.just(ada) : Mono.error(new SecurityException(token))))
                .onRequest(GREET, (peer, greeting) -> {
                    handled.add(greeting);
                    return Mono.deferContextual(context -> Mono.just(
                            greeting + ", " + context.get(Principal.class).getName()));
                });
        try (OobServer server = builder.bindNow();
                OobClient good = OobClient.create()
                        .interceptOutgoing(showToken(Mono.just("good")))
                        .to(Contact.of(server.uri()));
                OobClient none = OobClient.to(Contact.of(server.uri()))) {
            for (Caller refused : List.of(none, none.withHeaders(CallHeaders.of("Authorization", "Bearer bad")))) {
                assertThatThrownBy(
                                () -> refused.request(GREET, "Psst", DEADLINE).block())
                        .isInstanceOfSatisfying(StreamException.class, failure -> {
                            assertThat(failure.code()).isEqualTo(401);
                            assertThat(failure.mayHaveRun()).isFalse();
                        });
            }
            assertThat(good.request(GREET, "Hello", DEADLINE).block()).isEqualTo("Hello, Ada");
            assertThat(handled).containsExactly("Hello");
        }
    }
}
