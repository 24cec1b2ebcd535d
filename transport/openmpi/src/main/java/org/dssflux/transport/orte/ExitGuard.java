package org.dssflux.transport.orte;

import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import reactor.core.publisher.Mono;

/** Makes an exiting JVM close its connections to daemons properly, since leaving a request unanswered can end a job. */
final class ExitGuard {
    private static final Duration PATIENCE = Duration.ofSeconds(10);
    private static final Set<Conversation> OPEN = new HashSet<>();
    private static final Thread HOOK = new Thread(ExitGuard::closeAll, "dssflux-orte-exit");

    private ExitGuard() {}

    static synchronized void add(Conversation conversation) {
        if (OPEN.add(conversation) && OPEN.size() == 1) {
            unlessExiting(() -> Runtime.getRuntime().addShutdownHook(HOOK));
        }
    }

    /** The hook goes with the last connection, so that it pins no class loader. */
    static synchronized void remove(Conversation conversation) {
        if (OPEN.remove(conversation) && OPEN.isEmpty()) {
            unlessExiting(() -> Runtime.getRuntime().removeShutdownHook(HOOK));
        }
    }

    private static void unlessExiting(Runnable change) {
        try {
            change.run();
        } catch (IllegalStateException exiting) {
            // The hooks have started.
        }
    }

    private static synchronized List<Conversation> open() {
        return List.copyOf(OPEN);
    }

    private static void closeAll() {
        Mono.when(open().stream().map(Conversation::shutdown).toList())
                .take(PATIENCE)
                .block();
    }
}
