package org.dssflux.transport.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Makes a bean's method the server's handler of a topic. Its signature gives the topic's types and the kind of call:
 *
 * <ul>
 *   <li>{@code Mono<R> m(Q)} answers requests, and {@code Flux<R> m(Q)} answers each with a stream.
 *   <li>{@code Mono<Void> m(T)} takes one-way messages.
 *   <li>{@code Mono<Void> m(Flux<T>)} takes a stream, and {@code Flux<R> m(Flux<Q>)} an exchange. Either may take an {@code Inbound}.
 *   <li>{@code R m(Q)} and {@code void m(T)} are called on a thread where they may block. The others must not block.
 * </ul>
 *
 * <p>It may also take the {@code Peer}, the {@code CallHeaders} and Reactor's {@code ContextView}, in any order.
 */
@Documented
@Target(ElementType.METHOD)
@Retention(RetentionPolicy.RUNTIME)
public @interface DssfluxHandler {
    /** The topic's name, in which {@code ${...}} stands for a property. */
    String value();

    /** A tag beside the name, for peers that know no names; 0 for none. */
    int tag() default 0;

    /** Whether the method takes a stream's values as one {@code List} after another, each confirmed when it is done. */
    boolean batch() default false;
}
