package org.dssflux.transport.spring;

import java.util.Map;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.spring.DssfluxProperties.ClientProperties;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.AutowireCandidateQualifier;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.ImportBeanDefinitionRegistrar;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotationMetadata;

/** Defines a bean for each client in the properties. Its name has a suffix, since a bean may well be named after the same service. */
final class ClientRegistrar implements ImportBeanDefinitionRegistrar {
    private final Environment environment;

    ClientRegistrar(Environment environment) {
        this.environment = environment;
    }

    @Override
    public void registerBeanDefinitions(AnnotationMetadata metadata, BeanDefinitionRegistry registry) {
        Map<String, ClientProperties> clients = Binder.get(environment)
                .bind("dssflux.clients", Bindable.mapOf(String.class, ClientProperties.class))
                .orElseGet(Map::of);
        for (String name : clients.keySet()) {
            String beanName = name + "DssfluxClient";
            if (!registry.containsBeanDefinition(beanName)) {
                registry.registerBeanDefinition(beanName, definitionOf(name));
            }
        }
    }

    private static RootBeanDefinition definitionOf(String name) {
        RootBeanDefinition client = new RootBeanDefinition();
        client.setTargetType(OobClient.class);
        client.setFactoryBeanName("dssfluxBuilders");
        client.setFactoryMethodName("client");
        client.getConstructorArgumentValues().addIndexedArgumentValue(0, name);
        client.addQualifier(new AutowireCandidateQualifier(Qualifier.class, name));
        client.setDestroyMethodName("close");
        return client;
    }
}
