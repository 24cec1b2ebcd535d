package org.dssflux.transport.spring;

import java.time.Duration;
import java.util.List;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.oob.OobServer;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Lazy;

/** The server and the clients that the properties describe. */
@AutoConfiguration
@EnableConfigurationProperties({DssfluxProperties.class, LifecycleProperties.class})
@Import(ClientRegistrar.class)
public final class DssfluxAutoConfiguration {
    DssfluxAutoConfiguration() {}

    @Bean
    ClientPeers dssfluxClientPeers() {
        return new ClientPeers();
    }

    @Bean
    ConfiguredBuilders dssfluxBuilders(
            DssfluxProperties properties, ConfigurableListableBeanFactory beans, ClientPeers clientPeers) {
        return new ConfiguredBuilders(properties, beans, clientPeers);
    }

    @Bean
    @Lazy
    @ConditionalOnMissingBean
    OobServer.Builder dssfluxServerBuilder(ConfiguredBuilders builders) {
        return builders.server();
    }

    @Bean
    @ConditionalOnProperty("dssflux.server.port")
    @ConditionalOnBooleanProperty(name = "dssflux.server.enabled", matchIfMissing = true)
    @ConditionalOnMissingBean({DssfluxServer.class, OobServer.class})
    DssfluxServer dssfluxServer(ObjectProvider<OobServer.Builder> builder, LifecycleProperties lifecycle) {
        // The last third of the phase is for batch handlers, which still store what was delivered when the grace is
        // over.
        Duration grace = lifecycle.getTimeoutPerShutdownPhase().multipliedBy(2).dividedBy(3);
        return new DssfluxServer(builder::getObject, grace);
    }

    @Bean
    SmartInitializingSingleton dssfluxServerCheck(DssfluxProperties properties, ConfigurableListableBeanFactory beans) {
        return () -> {
            if (properties.server().enabled()
                    && beans.getBeanNamesForType(DssfluxServer.class).length == 0
                    && beans.getBeanNamesForType(OobServer.class).length == 0) {
                refuseAny(HandlerScan.of(beans));
                refuseAny(List.of(beans.getBeanNamesForType(FeedReceiver.class)));
            }
        };
    }

    private static void refuseAny(List<?> handlers) {
        if (!handlers.isEmpty()) {
            throw new SetupException(
                    handlers.get(0) + " needs a server; set dssflux.server.port, or dssflux.server.enabled=false",
                    null);
        }
    }
}
