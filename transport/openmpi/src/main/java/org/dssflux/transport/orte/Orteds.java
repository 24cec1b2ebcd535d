package org.dssflux.transport.orte;

import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.orte.OrteException.Reason;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The connections to one mpirun's orteds, each made when its ranks are first polled. */
final class Orteds {
    private static final Duration RETRY_AFTER = Duration.ofSeconds(10);

    private final OrteClient settings;
    private final Mono<Map<Long, Rank>> daemons;

    /** By vpid: the connection, the first attempt while it lasts, or the latest failure. */
    private final Map<Long, CompletableFuture<Conversation>> connections = new HashMap<>();

    private final CompletableFuture<Boolean> closed = new CompletableFuture<>();

    Orteds(OrteClient settings, Flux<Rank> daemons) {
        this.settings = settings;
        // All orteds of one poll share a listing, and a later one sees those that a spawn has added.
        this.daemons =
                daemons.collectMap(daemon -> daemon.name().vpid()).cache(Duration.ofSeconds(1), settings.scheduler);
    }

    /** Emits the connection to an orted, or why there is none. Only the first attempt is waited for. */
    Mono<Conversation> connection(long vpid) {
        if (settings.daemonPort == 0) {
            return Mono.error(new OrteException(
                    Reason.REFUSED,
                    "its orted's port is unknown; start the job with --mca oob_tcp_static_ipv4_ports PORT,"
                            + " and give that as the daemon port"));
        }
        return Mono.defer(() -> {
            CompletableFuture<Conversation> first = new CompletableFuture<>();
            CompletableFuture<Conversation> known;
            synchronized (this) {
                known = connections.putIfAbsent(vpid, first);
            }
            if (known == null) {
                dial(vpid, first);
            }
            return Mono.fromFuture(known == null ? first : known, true);
        });
    }

    Mono<Void> shutdown() {
        return Mono.defer(() ->
                Mono.when(stopDialling().stream().map(Conversation::shutdown).toList()));
    }

    void dispose() {
        stopDialling().forEach(Conversation::dispose);
    }

    /** Returns the connections that there are. An attempt that is still under way closes its own. */
    private List<Conversation> stopDialling() {
        closed.complete(true);
        synchronized (this) {
            return connections.values().stream()
                    .filter(connection -> connection.isDone() && !connection.isCompletedExceptionally())
                    .map(CompletableFuture::join)
                    .toList();
        }
    }

    private void dial(long vpid, CompletableFuture<Conversation> attempt) {
        Conversation.open(settings, address(vpid), Service.COMMANDS)
                .subscribe(
                        orted -> {
                            remember(vpid, attempt);
                            attempt.complete(orted);
                            if (closed.isDone()) {
                                orted.shutdown().subscribe();
                            }
                            orted.onEnd().subscribe(null, null, () -> redialLater(vpid));
                        },
                        failure -> {
                            remember(vpid, attempt);
                            attempt.completeExceptionally(failure);
                            redialLater(vpid);
                        });
    }

    private synchronized void remember(long vpid, CompletableFuture<Conversation> outcome) {
        connections.put(vpid, outcome);
    }

    private void redialLater(long vpid) {
        Mono.delay(RETRY_AFTER, settings.scheduler)
                .takeUntilOther(Mono.fromFuture(closed, true))
                .subscribe(tick -> dial(vpid, new CompletableFuture<>()));
    }

    /** Another job's daemon may have the port, and would take our request for something else. */
    private Mono<ContactUri> address(long vpid) {
        return daemons.mapNotNull(all -> all.get(vpid))
                .switchIfEmpty(Mono.error(() -> new OrteException(Reason.REFUSED, "mpirun lists no orted " + vpid)))
                .map(orted -> new ContactUri(
                        orted.name(), List.of(InetSocketAddress.createUnresolved(orted.host(), settings.daemonPort))))
                .flatMap(uri -> settings.confirm(Contact.of(uri)));
    }
}
