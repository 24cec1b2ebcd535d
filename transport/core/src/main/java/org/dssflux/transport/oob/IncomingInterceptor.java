package org.dssflux.transport.oob;

import com.google.errorprone.annotations.CheckReturnValue;
import reactor.core.publisher.Mono;

/** Stands around the handler of every call that comes in. It runs where handlers do. */
@FunctionalInterface
@CheckReturnValue
public interface IncomingInterceptor {
    /**
     * Returns {@link IncomingCall#proceed()} with whatever goes before and after it, or an error to refuse the call. The caller
     * gets that error as it would a handler's, with {@code mayHaveRun()} false. Completing without having proceeded is an error too.
     */
    Mono<Void> intercept(IncomingCall call);
}
