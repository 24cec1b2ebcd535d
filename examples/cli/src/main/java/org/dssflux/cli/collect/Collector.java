package org.dssflux.cli.collect;

import java.util.function.Consumer;
import org.dssflux.cli.shell.Failure;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.Limits;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** Takes in the agents' reports: it keeps each one, then shows it, and only then confirms it. */
final class Collector {
    private static final int MAX_AGENTS = 65_536;

    /** The budget counts windows, of which an agent with one small report under way uses little. */
    private static final Limits LIMITS = Limits.defaults()
            .withMaxSessions(MAX_AGENTS)
            .withMaxWindowBytes(Limits.INITIAL_WINDOW_BYTES)
            .withMaxMemoryBytes((long) MAX_AGENTS * Limits.INITIAL_WINDOW_BYTES);

    private final Cluster cluster;
    private final Archive archive;
    private volatile Consumer<String> notes;

    Collector(Cluster cluster, Archive archive, Consumer<String> notes) {
        this.cluster = cluster;
        this.archive = archive;
        this.notes = notes;
    }

    OobServer.Builder server() {
        return OobServer.create()
                .limits(LIMITS)
                .handlerScheduler(Schedulers.boundedElastic())
                .onStream(Report.TOPIC, this::receive);
    }

    void noteTo(Consumer<String> target) {
        notes = target;
    }

    private Mono<Void> receive(Peer agent, Inbound<Report> reports) {
        return reports.concatMap(report -> archive.keep(agent, report).then(Mono.fromRunnable(() -> {
                    show(agent, report);
                    reports.confirm(1);
                })))
                .then();
    }

    private void show(Peer agent, Report report) {
        String host = report.host();
        if (cluster.update(agent, report)) {
            notes.accept(host + " joined");
            agent.onClose()
                    .thenReturn(" left")
                    .onErrorResume(failure -> Mono.just(" was lost: " + Failure.describe(failure)))
                    .publishOn(Schedulers.boundedElastic())
                    .subscribe(how -> {
                        cluster.remove(agent);
                        notes.accept(host + how);
                    });
        }
    }
}
