package org.dssflux.transport.spring;

import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.GenericTypeResolver;
import org.springframework.core.ReactiveAdapter;
import org.springframework.core.ReactiveAdapterRegistry;
import org.springframework.core.ResolvableType;
import reactor.util.context.ContextView;

/**
 * What a handler's method takes and gives.
 *
 * @param takes the type of a request or a value
 * @param gives the type of a reply, or null if there are none
 * @param async turns the method's result into a publisher, or is null if that is a plain one, for which the method may block
 */
record HandlerSignature(
        Kind kind,
        ResolvableType takes,
        @Nullable ResolvableType gives,
        @Nullable ReactiveAdapter async) {
    /** The builder's methods that take a handler. */
    enum Kind {
        MESSAGE,
        BATCH,
        STREAM,
        REQUEST,
        REQUEST_STREAM,
        EXCHANGE
    }

    private static final Set<Class<?>> NOT_PAYLOAD = Set.of(Peer.class, CallHeaders.class, ContextView.class);
    private static final ReactiveAdapterRegistry ADAPTERS = ReactiveAdapterRegistry.getSharedInstance();

    /** Reads a method of a bean's class, or throws an {@link IllegalArgumentException} that says what to change. */
    static HandlerSignature of(Method method, Class<?> owner, boolean batch) {
        ResolvableType payload = payloadOf(method, owner);
        ResolvableType result =
                ResolvableType.forType(GenericTypeResolver.resolveType(method.getGenericReturnType(), owner));
        ReactiveAdapter async = ADAPTERS.getAdapter(result.toClass());
        ResolvableType reply = async == null ? result : elementOf(result);
        ResolvableType gives = reply.toClass() == void.class || reply.toClass() == Void.class ? null : reply;
        if (batch) {
            if (payload.toClass() != List.class || gives != null) {
                throw new IllegalArgumentException("a handler of batches takes a List, and returns Mono<Void> or void");
            }
            return new HandlerSignature(Kind.BATCH, elementOf(payload), null, async);
        }
        if (ADAPTERS.getAdapter(payload.toClass()) == null) {
            Kind call = async != null && async.isMultiValue() ? Kind.REQUEST_STREAM : Kind.REQUEST;
            return new HandlerSignature(gives == null ? Kind.MESSAGE : call, payload, gives, async);
        }
        if (!payload.toClass().isAssignableFrom(Inbound.class)) {
            throw new IllegalArgumentException("it takes a " + payload.toClass().getSimpleName()
                    + "; take the value itself, or a Flux for a stream of them");
        }
        if (async == null) {
            throw new IllegalArgumentException(
                    "it takes a stream, so it must return a Mono or a Flux that ends when that has been dealt with");
        }
        return new HandlerSignature(gives == null ? Kind.STREAM : Kind.EXCHANGE, elementOf(payload), gives, async);
    }

    private static ResolvableType payloadOf(Method method, Class<?> owner) {
        List<ResolvableType> payloads = Arrays.stream(method.getParameters())
                .filter(parameter -> !NOT_PAYLOAD.contains(parameter.getType()))
                .map(parameter -> GenericTypeResolver.resolveType(parameter.getParameterizedType(), owner))
                .map(ResolvableType::forType)
                .toList();
        if (payloads.size() != 1) {
            throw new IllegalArgumentException(
                    "it must take one parameter beside any Peer, CallHeaders and ContextView, but takes "
                            + payloads.size() + "; a record can hold several values, or none");
        }
        return payloads.get(0);
    }

    private static ResolvableType elementOf(ResolvableType container) {
        ResolvableType element = container.getGeneric(0);
        if (element.toClass() == Object.class) {
            throw new IllegalArgumentException("its " + container.toClass().getSimpleName() + " needs a type argument");
        }
        return element;
    }
}
