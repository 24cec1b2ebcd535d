package org.dssflux.transport.micrometer;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.RequestReplyReceiverContext;
import io.micrometer.observation.transport.RequestReplySenderContext;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.IncomingCall;
import org.dssflux.transport.oob.OutgoingCall;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** The interceptors that make an observation of each call. The registry's tracing handlers write and read the headers. */
final class CallObserver {
    /** Where Spring, Reactor and context propagation keep an observation. Its constant's class needs a library that may be absent. */
    private static final String CONTEXT_KEY = "micrometer.observation";

    private final ObservationRegistry registry;
    private final String name;
    private final Function<Topic<?>, String> labels;

    CallObserver(ObservationRegistry registry, String name, Function<Topic<?>, String> labels) {
        this.registry = registry;
        this.name = name;
        this.labels = labels;
    }

    Mono<Void> incoming(IncomingCall call) {
        RequestReplyReceiverContext<CallHeaders, Void> context = new RequestReplyReceiverContext<>(
                (headers, key) -> headers.get(key).orElse(null));
        context.setCarrier(call.headers());
        context.put(IncomingCall.class, call);
        // Its parent is in the headers. What is current on this thread belongs to some other call.
        Observation observation =
                create("dssflux.handler", context, call.topic()).parentObservation(null);
        return observation.isNoop()
                ? call.proceed()
                : until(
                        call.proceed(),
                        observation.start(),
                        () -> Optional.of(call.peer()),
                        failure -> isAbout(call, failure));
    }

    Mono<Void> outgoing(OutgoingCall call) {
        return Mono.deferContextual(subscribers -> {
            Map<String, String> trace = new LinkedHashMap<>();
            RequestReplySenderContext<Map<String, String>, Void> context =
                    new RequestReplySenderContext<>((carrier, key, value) -> trace.put(key, value));
            context.setCarrier(trace);
            context.put(OutgoingCall.class, call);
            Observation observation = create("dssflux.call", context, call.topic());
            if (observation.isNoop()) {
                return call.proceed();
            }
            subscribers.<Observation>getOrEmpty(CONTEXT_KEY).ifPresent(observation::parentObservation);
            observation.start();
            return until(withTrace(call, trace).proceed(), observation, call::peer, failure -> true);
        });
    }

    /** When a handler's own call to another peer fails, its caller is told FAILED, and the meters say the same. */
    private static boolean isAbout(IncomingCall call, StreamException failure) {
        return failure.reason() == StreamException.Reason.APPLICATION
                || failure.peer().equals(Optional.of(call.peer().name()));
    }

    private static OutgoingCall withTrace(OutgoingCall call, Map<String, String> trace) {
        OutgoingCall traced = call;
        for (Map.Entry<String, String> header : trace.entrySet()) {
            try {
                traced = traced.withOptionalHeaders(CallHeaders.of(header.getKey(), header.getValue()));
            } catch (IllegalArgumentException unfit) {
                // Baggage comes from whoever began the trace, and must not be able to fail a call.
            }
        }
        return traced;
    }

    private Observation create(String kind, Observation.Context context, Topic<?> topic) {
        String label = labels.apply(topic);
        return Observation.createNotStarted(kind, () -> context, registry)
                .contextualName(label)
                .lowCardinalityKeyValue("name", name)
                .lowCardinalityKeyValue("topic", label);
    }

    /** Stops the observation before anybody else learns of the call's end. */
    private static Mono<Void> until(
            Mono<Void> call, Observation observation, Supplier<Optional<Peer>> peer, Predicate<StreamException> isOwn) {
        Ending ending = new Ending(observation, peer);
        return call.doOnSuccess(none -> ending.stop("OK", null))
                .doOnError(error -> ending.stop(
                        error instanceof StreamException failure && isOwn.test(failure)
                                ? failure.reason().name()
                                : StreamException.Reason.FAILED.name(),
                        error))
                .doOnCancel(() -> ending.stop(StreamException.Reason.CANCELLED.name(), null))
                .contextWrite(context -> context.put(CONTEXT_KEY, observation));
    }

    /** A cancel can race with the result, and only one of them counts. */
    private static final class Ending {
        private final Observation observation;
        private final Supplier<Optional<Peer>> peer;
        private final AtomicBoolean stopped = new AtomicBoolean();

        Ending(Observation observation, Supplier<Optional<Peer>> peer) {
            this.observation = observation;
            this.peer = peer;
        }

        void stop(String outcome, @Nullable Throwable error) {
            if (stopped.getAndSet(true)) {
                return;
            }
            peer.get()
                    .ifPresent(known -> observation.highCardinalityKeyValue(
                            "peer", known.identity().toString()));
            if (error != null) {
                observation.error(error);
            }
            observation.lowCardinalityKeyValue("outcome", outcome).stop();
        }
    }
}
