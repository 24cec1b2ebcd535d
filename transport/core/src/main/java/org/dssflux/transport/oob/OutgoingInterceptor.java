package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import reactor.core.publisher.Mono;

/** Stands around every call that this side makes. It runs for each subscription, on the subscriber's thread. */
@FunctionalInterface
@CheckReturnValue
public interface OutgoingInterceptor {
    /**
     * Returns {@link OutgoingCall#proceed()} with whatever goes before and after it, or an error, which the caller gets as it is.
     * Completing without having proceeded is an error too. The call's deadline runs meanwhile.
     */
    Mono<Void> intercept(OutgoingCall call);
}
