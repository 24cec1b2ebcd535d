package org.dssflux.transport.spring;

import java.time.Duration;
import java.util.function.BooleanSupplier;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import reactor.core.publisher.Flux;

/** Small application contexts with the starter in them. */
final class Applications {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final ApplicationContextRunner BARE = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(
                    DssfluxAutoConfiguration.class,
                    DssfluxActuatorAutoConfiguration.class,
                    LifecycleAutoConfiguration.class,
                    SslAutoConfiguration.class));
    static final ApplicationContextRunner SERVER = BARE.withPropertyValues("dssflux.server.port=0");

    private Applications() {}

    static String addressOf(ApplicationContext server) {
        return "127.0.0.1:"
                + server.getBean(DssfluxServer.class).server().address().getPort();
    }

    static OobClient clientOf(ApplicationContext server) {
        return OobClient.to(Contact.parse(addressOf(server)));
    }

    static void await(BooleanSupplier condition) {
        Flux.interval(Duration.ZERO, Duration.ofMillis(5))
                .onBackpressureDrop()
                .filter(tick -> condition.getAsBoolean())
                .blockFirst(PATIENCE);
    }
}
