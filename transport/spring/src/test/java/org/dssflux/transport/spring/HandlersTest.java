package org.dssflux.transport.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.transport.spring.Applications.BARE;
import static org.dssflux.transport.spring.Applications.PATIENCE;
import static org.dssflux.transport.spring.Applications.SERVER;
import static org.dssflux.transport.spring.Applications.clientOf;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import org.aopalliance.intercept.MethodInterceptor;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.IncomingInterceptor;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Test;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.core.annotation.Order;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.context.ContextView;

class HandlersTest {
    record Trade(String symbol, int count) {}

    private static final Trade TRADE = new Trade("ACME", 3);

    abstract static class Echo<T> {
        @DssfluxHandler("inherited")
        Flux<T> echo(Flux<T> values) {
            return values;
        }
    }

    static class Desk extends Echo<Trade> {
        final List<Object> taken = new CopyOnWriteArrayList<>();

        @DssfluxHandler(value = "${desk.topic:count}", tag = 300)
        Mono<Integer> count(Peer peer, Trade trade) {
            return Mono.just(peer.isPlain() ? 0 : trade.count());
        }

        @DssfluxHandler("split")
        Flux<Trade> split(Trade trade) {
            return Flux.just(new Trade(trade.symbol(), 1)).repeat(trade.count() - 1);
        }

        @DssfluxHandler("later")
        CompletableFuture<Long> later(long number) {
            return CompletableFuture.supplyAsync(() -> number + 1);
        }

        @DssfluxHandler("blocking")
        String blocking(CallHeaders headers, String name, ContextView context) throws Exception {
            if (name.isEmpty()) {
                throw StreamException.application(400, "no name");
            }
            return headers.get(name).orElseThrow()
                    + context.getOrDefault("path", "")
                    + Schedulers.isInNonBlockingThread();
        }

        @DssfluxHandler("note")
        void note(String text) {
            taken.add(text);
        }

        @DssfluxHandler("stream")
        Mono<Void> stream(Inbound<Trade> trades) {
            return trades.doOnNext(trade -> trades.confirm(1)).then();
        }

        @DssfluxHandler(value = "batches", batch = true)
        void store(List<Trade> trades) {
            taken.addAll(trades);
        }

        @DssfluxHandler("sum")
        Mono<Integer> sum(Flux<Trade> trades) {
            return trades.map(Trade::count).reduce(Integer::sum);
        }
    }

    static class Interceptors {
        @Bean
        @Order(2)
        IncomingInterceptor inner() {
            return call -> call.proceed().contextWrite(context -> context.put("path", context.get("path") + "inner "));
        }

        @Bean
        @Order(1)
        IncomingInterceptor outer() {
            return call -> call.proceed().contextWrite(context -> context.put("path", " outer "));
        }
    }

    @Test
    void aSignatureGivesTheTypesAndTheKindOfCall() {
        SERVER.withBean(Desk.class).withUserConfiguration(Interceptors.class).run(context -> {
            try (OobClient client = clientOf(context)) {
                Flux<Trade> two = Flux.just(TRADE, TRADE);
                CallTopic<String, String> blocking = CallTopic.of("blocking", String.class, String.class);

                assertThat(client.request(CallTopic.of("count", Trade.class, Integer.class), TRADE, PATIENCE)
                                .block())
                        .isEqualTo(3);
                assertThat(client.request(CallTopic.of(300, Trade.class, Integer.class), TRADE, PATIENCE)
                                .block())
                        .isEqualTo(3);
                assertThat(client.request(CallTopic.of("later", Long.class, Long.class), 1L, PATIENCE)
                                .block())
                        .isEqualTo(2);
                assertThat(client.requestStream(CallTopic.of("split", Trade.class, Trade.class), TRADE)
                                .toIterable())
                        .hasSize(3);
                assertThat(client.exchange(CallTopic.of("inherited", Trade.class, Trade.class), two)
                                .toIterable())
                        .containsExactly(TRADE, TRADE);
                assertThat(client.exchange(CallTopic.of("sum", Trade.class, Integer.class), two)
                                .toIterable())
                        .containsExactly(6);
                assertThat(client.withHeaders(CallHeaders.of("a", "b"))
                                .request(blocking, "a", PATIENCE)
                                .block())
                        .isEqualTo("b outer inner false");
                assertThatThrownBy(() -> client.request(blocking, "", PATIENCE).block())
                        .hasMessage("no name");
                assertThat(client.sendWithProgress(Topic.of("stream", Trade.class), two)
                                .blockLast()
                                .confirmed())
                        .isEqualTo(2);
                client.tell(Topic.of("note", String.class), "hello").block(PATIENCE);
                assertThat(client.sendWithProgress(Topic.of("batches", Trade.class), two)
                                .blockLast()
                                .confirmed())
                        .isEqualTo(2);
                assertThat(context.getBean(Desk.class).taken).containsExactly("hello", TRADE, TRADE);
            }
        });
    }

    static class Plain {
        @DssfluxHandler("name")
        public String name(String text) {
            return text;
        }
    }

    @Test
    void aCallGoesThroughTheBeansProxy() {
        ProxyFactory proxies = new ProxyFactory(new Plain());
        proxies.addAdvice((MethodInterceptor) call -> "advised " + call.proceed());
        SERVER.withBean(Object.class, proxies::getProxy).run(context -> {
            try (OobClient client = clientOf(context)) {
                assertThat(client.request(CallTopic.of("name", String.class, String.class), "call", PATIENCE)
                                .block())
                        .isEqualTo("advised call");
            }
        });
    }

    @Test
    void noReplyOfAMethodThatBlocksIsLostForComingEarly() {
        CallTopic<String, String> name = CallTopic.of("name", String.class, String.class);
        SERVER.withBean(Plain.class).run(context -> {
            try (OobClient client = clientOf(context)) {
                Flux<String> replies = Flux.range(0, 2000).flatMap(i -> client.request(name, "a", PATIENCE), 8);
                assertThat(replies.count().block()).isEqualTo(2000);
            }
        });
    }

    static class Slow {
        final CountDownLatch begun = new CountDownLatch(1);
        final CountDownLatch go = new CountDownLatch(1);
        final CompletableFuture<String> end = new CompletableFuture<>();

        @DssfluxHandler("slow")
        String slow(String text) {
            begun.countDown();
            try {
                go.await();
                end.complete("finished");
            } catch (InterruptedException e) {
                end.complete("interrupted");
            }
            return text;
        }
    }

    @Test
    void aCallerCannotInterruptAMethodThatBlocks() {
        CompletableFuture<Void> cancelled = new CompletableFuture<>();
        IncomingInterceptor witness = call -> call.proceed().doFinally(signal -> cancelled.complete(null));
        SERVER.withBean(Slow.class)
                .withBean(IncomingInterceptor.class, () -> witness)
                .run(context -> {
                    try (OobClient client = clientOf(context)) {
                        Slow slow = context.getBean(Slow.class);
                        var call = client.request(CallTopic.of("slow", String.class, String.class), "", PATIENCE)
                                .subscribe();
                        slow.begun.await();
                        call.dispose();
                        cancelled.join();
                        slow.go.countDown();

                        assertThat(slow.end.join()).isEqualTo("finished");
                    }
                });
    }

    @Test
    void aBuilderOrServerOfTheUsersOwnLosesNoHandlerInSilence() {
        SERVER.withBean(Plain.class)
                .withBean(OobServer.Builder.class, OobServer::create)
                .run(context -> {
                    try (OobClient client = clientOf(context)) {
                        assertThat(client.request(CallTopic.of("name", String.class, String.class), "a", PATIENCE)
                                        .block())
                                .isEqualTo("a");
                    }
                });
        SERVER.withBean(Plain.class)
                .withBean(OobServer.class, () -> OobServer.create().bindNow())
                .run(context ->
                        assertThat(context).getFailure().hasMessageContainingAll("Plain.name", "dssfluxServerBuilder"));
    }

    static class TwoValues {
        @DssfluxHandler("a")
        void wrong(String one, String other) {}
    }

    static class TakesMono {
        @DssfluxHandler("a")
        void wrong(Mono<String> one) {}
    }

    static class DropsStream {
        @DssfluxHandler("a")
        void wrong(Flux<String> all) {}
    }

    static class NoType {
        @DssfluxHandler("a")
        Mono<?> wrong(String one) {
            return Mono.empty();
        }
    }

    record Job(Thread worker) {}

    static class NoCodec {
        @DssfluxHandler("a")
        void wrong(Job job) {}
    }

    static class NoList {
        @DssfluxHandler(value = "a", batch = true)
        void wrong(String one) {}
    }

    static class Twice {
        @DssfluxHandler("a")
        void first(String one) {}

        @DssfluxHandler("a")
        void wrong(String one) {}
    }

    @Test
    void aMistakeFailsTheStartWithTheMethodsName() {
        Map.of(
                        TwoValues.class, "but takes 2",
                        TakesMono.class, "take the value itself",
                        DropsStream.class, "must return a Mono or a Flux",
                        NoType.class, "needs a type argument",
                        NoCodec.class, "worker",
                        NoList.class, "takes a List",
                        Twice.class, "has a handler already")
                .forEach((bean, cause) -> SERVER.withBean(bean)
                        .run(context -> assertThat(new SetupFailureAnalyzer()
                                        .analyze(context.getStartupFailure())
                                        .getDescription())
                                .startsWith(bean.getName() + ".wrong cannot be a handler: ")
                                .contains(cause)));
    }

    @Test
    void aHandlerNeedsAServerUnlessThatIsTurnedOff() {
        BARE.withBean(Plain.class)
                .run(context ->
                        assertThat(context).getFailure().hasMessageContainingAll("Plain.name", "dssflux.server.port"));
        SERVER.withBean(Plain.class)
                .withPropertyValues("dssflux.server.enabled=false")
                .run(context -> assertThat(context).hasNotFailed().doesNotHaveBean(DssfluxServer.class));
    }
}
