package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallHeaders;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.session.Call;
import org.dssflux.transport.session.Environment;
import org.dssflux.transport.session.Guard;
import org.dssflux.transport.session.Subject;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A call that this side makes, as an {@link OutgoingInterceptor} sees it. It is one call however often an {@link OobClient} repeats it. */
@CheckReturnValue
public final class OutgoingCall {
    /** What all interceptors of one subscription share. */
    private static final class Run<Q, V> {
        private final Caller caller;
        private final Call<Q> call;
        private final Caller.Attempt<Q, V> attempt;
        private final Interception<V> interception;
        private final Environment environment;
        private final long beganNanos;
        private volatile @Nullable Peer peer;

        Run(Caller caller, Call<Q> call, Caller.Attempt<Q, V> attempt, Interception<V> interception) {
            this.caller = caller;
            this.call = call;
            this.attempt = attempt;
            this.interception = interception;
            this.environment = caller.endpoint.environment;
            this.beganNanos = environment.nanos();
            this.peer = caller.onlyPeer();
        }

        Mono<Void> start() {
            Duration deadline = call.deadline();
            if (deadline != null) {
                interception.limitWait(deadline, environment.clock(), this::heldTooLong);
            }
            return new OutgoingCall(this, 0, call.headers(), CallHeaders.NONE).proceed();
        }

        Mono<Void> send(CallHeaders headers, CallHeaders optional) {
            return interception.carry(() -> caller.run(
                    call.with(headers).withOptional(optional).after(environment.nanos() - beganNanos),
                    (chosen, current) -> {
                        peer = chosen;
                        return attempt.on(chosen, current);
                    }));
        }

        private StreamException heldTooLong() {
            Peer known = peer;
            return Subject.of(known == null ? null : known.name(), call.topic())
                    .notSent(StreamException.Reason.DEADLINE, "the deadline passed in an interceptor");
        }
    }

    private final Run<?, ?> run;
    private final int nextInterceptor;
    private final CallHeaders headers;
    private final CallHeaders optional;

    private OutgoingCall(Run<?, ?> run, int nextInterceptor, CallHeaders headers, CallHeaders optional) {
        this.run = run;
        this.nextInterceptor = nextInterceptor;
        this.headers = headers;
        this.optional = optional;
    }

    /** Returns what a call emits, with the interceptors around it. */
    static <Q, V> Flux<V> intercept(Caller caller, Call<Q> call, Caller.Attempt<Q, V> attempt) {
        return Guard.around(Interception.<V>of(
                UnaryOperator.identity(), interception -> new Run<>(caller, call, attempt, interception).start()));
    }

    /** Returns who is called. An {@link OobClient} chooses its server after {@link #proceed()}, and until then there is none. */
    public Optional<Peer> peer() {
        return Optional.ofNullable(run.peer);
    }

    /** Returns the topic of the values or requests. */
    public Topic<?> topic() {
        return run.call.topic();
    }

    /** Returns its headers so far, but for the optional ones. */
    public CallHeaders headers() {
        return headers;
    }

    /** Returns this call with more headers, as {@link Caller#withHeaders} adds them. */
    public OutgoingCall withHeaders(CallHeaders more) {
        return new OutgoingCall(run, nextInterceptor, headers.with(more), optional);
    }

    /**
     * Returns this call with headers that it can do without, such as a trace's. They are left out for a peer that knows no headers,
     * where they do not fit beside the others, and from messages that have piled up and can then travel together.
     *
     * @throws IllegalArgumentException if the optional ones alone are too many or too long
     */
    public OutgoingCall withOptionalHeaders(CallHeaders more) {
        return new OutgoingCall(run, nextInterceptor, headers, optional.with(more));
    }

    /** Runs the later interceptors and the call, and ends as they do. Replies go straight to the caller. It takes one subscriber. */
    public Mono<Void> proceed() {
        List<OutgoingInterceptor> interceptors = run.caller.endpoint.settings.outgoing;
        if (nextInterceptor == interceptors.size()) {
            return run.send(headers, optional);
        }
        OutgoingCall next = new OutgoingCall(run, nextInterceptor + 1, headers, optional);
        return run.interception.step(() -> interceptors.get(nextInterceptor).intercept(next));
    }
}
