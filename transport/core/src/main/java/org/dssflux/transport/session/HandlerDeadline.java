package org.dssflux.transport.session;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import reactor.util.context.ContextView;

/** A caller's deadline at the handler's end. It is in the handler's context, where the handler's own calls find it. */
final class HandlerDeadline {
    private final Environment environment;
    private final long millis;
    private final long beganNanos;
    private volatile boolean lifted;

    HandlerDeadline(Environment environment, long millis) {
        this.environment = environment;
        this.millis = millis;
        this.beganNanos = environment.nanos();
    }

    /** Returns the call with no more time than the handler that makes it has left. */
    static <Q> Call<Q> limit(Call<Q> call, ContextView context) {
        HandlerDeadline inherited = context.getOrDefault(HandlerDeadline.class, null);
        if (inherited == null || inherited.lifted) {
            return call;
        }
        Duration own = call.deadline();
        Duration left = inherited.left();
        return own != null && own.compareTo(left) <= 0 ? call : call.within(left);
    }

    /** Rounds up to whole milliseconds, as the wire has them, so that no call expires before the one it serves. */
    Duration left() {
        return Duration.ofMillis(Math.max(0, millis - TimeUnit.NANOSECONDS.toMillis(environment.nanos() - beganNanos)));
    }

    /** Frees the calls that are made from now on. The handler has been stopped, so they are its clean-up. */
    void lift() {
        lifted = true;
    }
}
