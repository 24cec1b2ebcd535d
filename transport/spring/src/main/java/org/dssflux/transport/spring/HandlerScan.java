package org.dssflux.transport.spring;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotatedElementUtils;
import org.springframework.core.annotation.AnnotationUtils;

/** Finds the handlers on beans. A bean's real class is known only once it exists, so this runs after the singletons are made. */
final class HandlerScan {
    private HandlerScan() {}

    static List<HandlerMethod> of(ConfigurableListableBeanFactory beans) {
        List<HandlerMethod> found = new ArrayList<>();
        for (String name : beans.getBeanNamesForType(Object.class)) {
            Class<?> type =
                    ScopedProxyUtils.isScopedTarget(name) ? null : AutoProxyUtils.determineTargetClass(beans, name);
            if (type != null
                    && !type.getName().startsWith("org.springframework.")
                    && AnnotationUtils.isCandidateClass(type, DssfluxHandler.class)) {
                MethodIntrospector.MetadataLookup<DssfluxHandler> lookup =
                        (Method method) -> AnnotatedElementUtils.findMergedAnnotation(method, DssfluxHandler.class);
                MethodIntrospector.selectMethods(type, lookup)
                        .forEach((method, mark) -> found.add(new HandlerMethod(beans, name, type, method, mark)));
            }
        }
        found.sort(Comparator.comparing(HandlerMethod::toString));
        return found;
    }
}
