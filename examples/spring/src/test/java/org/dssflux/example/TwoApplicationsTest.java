package org.dssflux.example;

import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.sdk.common.CompletableResultCode;
import io.opentelemetry.sdk.trace.data.SpanData;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.dssflux.example.prices.PricesApplication;
import org.dssflux.example.shop.ShopApplication;
import org.dssflux.transport.spring.DssfluxServer;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.reactive.function.client.WebClient;
import reactor.core.publisher.Sinks;

class TwoApplicationsTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);
    private static final String TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

    private final Sinks.Many<SpanData> exported = Sinks.many().replay().all();

    private final SpanExporter exporter = new SpanExporter() {
        @Override
        public synchronized CompletableResultCode export(Collection<SpanData> spans) {
            spans.forEach(exported::tryEmitNext);
            return flush();
        }

        @Override
        public CompletableResultCode flush() {
            return CompletableResultCode.ofSuccess();
        }

        @Override
        public CompletableResultCode shutdown() {
            return flush();
        }
    };

    private ConfigurableApplicationContext start(Class<?> application, String profile, String... settings) {
        return new SpringApplicationBuilder(application)
                .profiles(profile)
                .properties("management.opentelemetry.tracing.export.schedule-delay=50ms")
                .initializers(context -> context.getBeanFactory().registerSingleton("exporter", exporter))
                .run(settings);
    }

    @Test
    void oneTraceSpansTheHttpRequestTheCallAndItsHandler() {
        try (var prices = start(PricesApplication.class, "prices", "--dssflux.server.port=0");
                var shop = start(
                        ShopApplication.class,
                        "shop",
                        "--server.port=0",
                        "--dssflux.clients.prices.contacts=127.0.0.1:"
                                + prices.getBean(DssfluxServer.class)
                                        .server()
                                        .address()
                                        .getPort())) {
            WebClient web =
                    WebClient.create("http://127.0.0.1:" + shop.getEnvironment().getProperty("local.server.port"));
            List<String> loggedTraces = tracesLoggedBy(PricesApplication.class);

            assertThat(body(web.get().uri("/prices/tea").header("traceparent", "00-" + TRACE + "-00f067aa0ba902b7-01")))
                    .isEqualTo("{\"item\":\"tea\",\"cents\":350}");

            SpanData request = span("shop", SpanKind.SERVER);
            SpanData call = span("shop", SpanKind.CLIENT);
            SpanData handler = span("prices", SpanKind.SERVER);
            assertThat(request.getName()).contains("/prices/{item}");
            assertThat(List.of(call.getName(), handler.getName())).containsOnly("price");
            assertThat(call.getParentSpanId()).isEqualTo(request.getSpanId());
            assertThat(handler.getParentSpanId()).isEqualTo(call.getSpanId());
            assertThat(loggedTraces).containsExactly(TRACE);

            assertThat(body(web.get().uri("/actuator/health/dssflux"))).contains("\"UP\"", "\"prices\":\"CONNECTED\"");
            assertThat(body(web.get().uri("/actuator/metrics/dssflux.call?tag=topic:price&tag=outcome:OK")))
                    .contains("{\"statistic\":\"COUNT\",\"value\":1.0}");
            assertThat(body(web.get().uri("/actuator/metrics/dssflux.values?tag=direction:sent")))
                    .contains("{\"statistic\":\"COUNT\",\"value\":1.0}");
        }
    }

    private static String body(WebClient.RequestHeadersSpec<?> request) {
        return request.retrieve().bodyToMono(String.class).block(PATIENCE);
    }

    private SpanData span(String service, SpanKind kind) {
        return exported.asFlux()
                .filter(span -> span.getTraceId().equals(TRACE)
                        && span.getKind() == kind
                        && service.equals(span.getResource().getAttribute(AttributeKey.stringKey("service.name"))))
                .blockFirst(PATIENCE);
    }

    private static List<String> tracesLoggedBy(Class<?> source) {
        List<String> traces = new CopyOnWriteArrayList<>();
        AppenderBase<ILoggingEvent> appender = new AppenderBase<>() {
            @Override
            protected void append(ILoggingEvent event) {
                traces.add(event.getMDCPropertyMap().get("traceId"));
            }
        };
        appender.start();
        ((Logger) LoggerFactory.getLogger(source)).addAppender(appender);
        return traces;
    }
}
