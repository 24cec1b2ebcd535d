package org.dssflux.cli.orte;

import java.time.Duration;
import org.dssflux.cli.shell.Terminal;
import reactor.core.Disposable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Waits for a connection to a daemon to close, and says why if that takes long. */
public final class Closing {
    private static final Duration LONG = Duration.ofSeconds(3);

    private Closing() {}

    /** Blocks until {@code close} has completed. */
    public static void await(Mono<Void> close, Terminal terminal) {
        Disposable notice = Mono.delay(LONG, Schedulers.boundedElastic())
                .subscribe(late -> terminal.note(
                        "dss: waiting for the daemon to respond, since leaving a request unanswered can end its job"));
        try {
            close.block();
        } finally {
            notice.dispose();
        }
    }
}
