package org.dssflux.transport.spring;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.micrometer.DssfluxMetrics;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.AnyNestedCondition;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.context.annotation.Configuration;

/** Meters, observations and health, as far as the application has them. */
@AutoConfiguration(
        after = DssfluxAutoConfiguration.class,
        afterName = {
            "org.springframework.boot.micrometer.metrics.autoconfigure.CompositeMeterRegistryAutoConfiguration",
            "org.springframework.boot.micrometer.observation.autoconfigure.ObservationAutoConfiguration"
        })
public final class DssfluxActuatorAutoConfiguration {
    DssfluxActuatorAutoConfiguration() {}

    @Bean
    @ConditionalOnMissingBean
    @Conditional(OnEitherRegistry.class)
    DssfluxMetrics dssfluxMetrics(
            ObjectProvider<MeterRegistry> meters, ObjectProvider<ObservationRegistry> observations) {
        // A composite of no registries records nothing.
        MeterRegistry registry = meters.getIfUnique(CompositeMeterRegistry::new);
        ObservationRegistry own = observations.getIfUnique();
        return own == null ? DssfluxMetrics.of(registry) : DssfluxMetrics.of(registry, own);
    }

    @Bean
    SmartInitializingSingleton dssfluxFeedMeters(ObjectProvider<DssfluxMetrics> metrics, ObjectProvider<Feed> feeds) {
        return () -> metrics.ifAvailable(binder -> feeds.forEach(binder::watch));
    }

    static final class OnEitherRegistry extends AnyNestedCondition {
        OnEitherRegistry() {
            super(ConfigurationPhase.REGISTER_BEAN);
        }

        @ConditionalOnBean(MeterRegistry.class)
        interface HasMeters {}

        @ConditionalOnBean(ObservationRegistry.class)
        interface HasObservations {}
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @ConditionalOnBean(ClientPeers.class)
    static final class HealthConfiguration {
        @Bean
        @ConditionalOnEnabledHealthIndicator("dssflux")
        @ConditionalOnMissingBean(name = {"dssfluxHealthIndicator", "dssfluxHealthContributor"})
        HealthIndicator dssfluxHealthIndicator(ListableBeanFactory beans, ClientPeers clients) {
            return new DssfluxHealthIndicator(beans, clients);
        }
    }
}
