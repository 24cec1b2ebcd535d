package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import org.dssflux.transport.registry.Deployment.Reach;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.EnumSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Runs a subclass's tests both in-process and over TCP. */
@ParameterizedClass
@EnumSource(Reach.class)
abstract class RegistryTestBase {
    static final Selector NODE = Selector.container("nodes", "n1");

    @Parameter
    Reach reach;

    private Deployment deployment;

    void limit(RegistryLimits limits) {
        deployment = new Deployment(reach, limits);
    }

    Deployment deployment() {
        if (deployment == null) {
            limit(RegistryLimits.defaults());
        }
        return deployment;
    }

    Registry open() {
        return deployment().open();
    }

    @AfterEach
    void closeDeployment() {
        deployment().close();
    }

    static RegistryException refused(Publisher<?> request, Reason reason) {
        RegistryException failure = new Tap<>(Flux.from(request).then()).failure();
        assertThat(failure.reason()).as(failure.getMessage()).isEqualTo(reason);
        return failure;
    }

    static Mono<String> dump(Registry registry, Dump.Subject subject) {
        return registry.dump(Dump.of(subject)).collectList().map(strings -> String.join("\n", strings));
    }

    /** Waits for something of which the registry sends no event, such as another session's subscription. */
    static void awaitDump(Registry registry, Dump.Subject subject, String text) {
        dump(registry, subject)
                .repeatWhen(rounds -> rounds.delayElements(Duration.ofMillis(2)))
                .filter(dump -> dump.contains(text))
                .blockFirst(Duration.ofSeconds(60));
    }

    static List<String> describe(List<Change> changes) {
        return changes.stream()
                .map(change -> change.kind() + " " + change.entry().key() + "="
                        + change.entry().keyValue().value())
                .toList();
    }
}
