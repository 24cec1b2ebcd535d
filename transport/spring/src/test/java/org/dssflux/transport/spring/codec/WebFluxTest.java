package org.dssflux.transport.spring.codec;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.spring.codec.DssfluxEncoder.MEDIA_TYPE;
import static org.springframework.http.MediaType.APPLICATION_JSON_VALUE;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.UnpooledByteBufAllocator;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.Derivation;
import org.dssflux.codec.frame.FrameOptions;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.http.codec.CodecCustomizer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.ParameterizedTypeReference;
import org.springframework.core.ResolvableType;
import org.springframework.core.io.buffer.DataBuffer;
import org.springframework.core.io.buffer.DefaultDataBufferFactory;
import org.springframework.core.io.buffer.NettyDataBufferFactory;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class WebFluxTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final Trade TRADE = new Trade("ACME", 3);
    private static ConfigurableApplicationContext application;
    private static WebClient web;

    record Trade(String symbol, int count) {}

    record NewerTrade(int count, Optional<String> venue, String symbol) {}

    @RestController
    @EnableAutoConfiguration
    static class Trades {
        @PostMapping(
                path = "/large",
                produces = {APPLICATION_JSON_VALUE, DssfluxEncoder.MEDIA_TYPE_VALUE})
        Flux<Trade> large(@RequestBody Flux<Trade> trades) {
            return trades.filter(trade -> trade.count() >= 1000);
        }

        @PostMapping(path = "/twice", produces = DssfluxEncoder.MEDIA_TYPE_VALUE)
        Mono<List<Trade>> twice(@RequestBody Trade trade) {
            return Mono.just(List.of(trade, trade));
        }

        @GetMapping(path = "/live", produces = DssfluxEncoder.MEDIA_TYPE_VALUE)
        Flux<Trade> live() {
            return Flux.just(TRADE).concatWith(Flux.never());
        }

        @GetMapping("/any")
        Flux<Trade> any() {
            return Flux.just(TRADE);
        }
    }

    @BeforeAll
    static void start() {
        application = new SpringApplicationBuilder(Trades.class)
                .run("--server.port=0", "--server.address=127.0.0.1", "--server.shutdown=immediate");
        web = WebClient.builder()
                .baseUrl("http://127.0.0.1:" + application.getEnvironment().getProperty("local.server.port"))
                .codecs(codecs -> application
                        .getBeanProvider(CodecCustomizer.class)
                        .orderedStream()
                        .forEach(each -> each.customize(codecs)))
                .build();
    }

    @AfterAll
    static void stop() {
        application.close();
    }

    private static WebClient.RequestBodySpec post(String path) {
        return web.post().uri(path).contentType(MEDIA_TYPE).accept(MEDIA_TYPE);
    }

    @Test
    void aFluxIsABodyInBothDirectionsAndBetweenVersions() {
        Flux<NewerTrade> all = Flux.range(0, 20_000).map(count -> new NewerTrade(count, Optional.empty(), "ACME"));

        assertThat(post("/large")
                        .body(all, NewerTrade.class)
                        .retrieve()
                        .bodyToFlux(NewerTrade.class)
                        .collectList()
                        .block(PATIENCE))
                .isEqualTo(all.skip(1000).collectList().block());
        assertThat(post("/large")
                        .body(Flux.just(TRADE), Trade.class)
                        .retrieve()
                        .bodyToFlux(Trade.class)
                        .collectList()
                        .block(PATIENCE))
                .isEmpty();
    }

    @Test
    void aSingleValueIsABodyToo() {
        assertThat(post("/twice")
                        .bodyValue(TRADE)
                        .retrieve()
                        .bodyToMono(new ParameterizedTypeReference<List<Trade>>() {})
                        .block(PATIENCE))
                .containsExactly(TRADE, TRADE);
    }

    @Test
    void aLoneValueLeavesAtOnce() {
        assertThat(web.get().uri("/live").retrieve().bodyToFlux(Trade.class).blockFirst(PATIENCE))
                .isEqualTo(TRADE);
    }

    @Test
    void whereNoTypeIsNamedItIsStillJson() {
        String json = "[{\"symbol\":\"ACME\",\"count\":3}]";

        assertThat(web.get()
                        .uri("/any")
                        .accept(MediaType.ALL)
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(PATIENCE))
                .isEqualTo(json);
        assertThat(web.post()
                        .uri("/large")
                        .bodyValue(TRADE)
                        .retrieve()
                        .bodyToMono(String.class)
                        .block(PATIENCE))
                .isEqualTo("[]");
    }

    @Test
    void aBodyThatIsCutOrTooLargeOrOfAnotherTypeIsABadRequest() {
        byte[] whole = new DssfluxEncoder(Derivation.defaults())
                .encodeValue(
                        TRADE,
                        DefaultDataBufferFactory.sharedInstance,
                        ResolvableType.forClass(Trade.class),
                        null,
                        null)
                .toString(ISO_8859_1)
                .getBytes(ISO_8859_1);

        assertThat(statusFor(whole)).isEqualTo(200);
        assertThat(statusFor(Arrays.copyOf(whole, whole.length - 1))).isEqualTo(400);
        assertThat(statusFor(new Trade("x".repeat(300_000), 1))).isEqualTo(400);
        assertThat(statusFor("no trade")).isEqualTo(400);
    }

    private static int statusFor(Object body) {
        return post("/large")
                .bodyValue(body)
                .exchangeToMono(response -> Mono.just(response.statusCode().value()))
                .block(PATIENCE);
    }

    @Test
    void buffersAreReleasedAlsoOnACancel() {
        ResolvableType type = ResolvableType.forClass(Trade.class);
        NettyDataBufferFactory buffers = new NettyDataBufferFactory(UnpooledByteBufAllocator.DEFAULT);
        List<DataBuffer> body = new DssfluxEncoder(Derivation.defaults())
                .encode(Flux.just(TRADE).repeat(100_000), buffers, type, null, null)
                .collectList()
                .block();
        List<ByteBuf> held =
                body.stream().map(NettyDataBufferFactory::toByteBuf).toList();

        assertThat(new DssfluxDecoder(Derivation.defaults(), FrameOptions.defaults())
                        .decode(Flux.fromIterable(body), type, null, null)
                        .blockFirst())
                .isEqualTo(TRADE);
        assertThat(held).hasSizeGreaterThan(2).allMatch(chunk -> chunk.refCnt() == 0);
    }
}
