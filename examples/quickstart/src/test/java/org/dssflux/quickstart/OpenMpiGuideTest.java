package org.dssflux.quickstart;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.List;
import org.dssflux.fixtures.IdleJob;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.orte.Mpirun;
import org.dssflux.transport.orte.NameService;
import org.dssflux.transport.orte.OrteClient;
import org.dssflux.transport.orte.PublishedName;
import org.dssflux.transport.orte.RankStats;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.names.NameServer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The examples of docs/open-mpi-jobs.md and docs/name-service.md. */
class OpenMpiGuideTest {
    @TempDir
    Path directory;

    @Test
    void jobs() throws IOException {
        try (IdleJob job = IdleJob.start(directory, 2)) {
            Path uriFile = job.uriFile();

            Flux<List<RankStats>> polls = Flux.usingWhen(
                    OrteClient.create().attach(Contact.of(uriFile)),
                    mpirun -> mpirun.stats(Duration.ofSeconds(1)),
                    Mpirun::shutdown);
            Flux<Double> residentMib = polls.map(ranks -> ranks.stream()
                    .flatMap(rank -> rank.stats().stream())
                    .mapToDouble(stats -> stats.rss())
                    .sum());

            assertThat(residentMib.blockFirst()).isBetween(job.residentMib(0) * 1.5, job.residentMib(0) * 2.5);
            assertThat(job.finish()).isEmpty();
        }
    }

    @Test
    void names() throws IOException {
        Path uriFile = directory.resolve("server.uri");

        RegistryStore store = RegistryStore.create();
        OobServer.Builder ownUser = OobServer.create().sameUserOnly();
        OobServer server = NameServer.serve(store, ownUser).bindNow();
        Path draft = Files.createTempFile(directory, "server", null); // its owner's alone
        Files.move(Files.writeString(draft, server.uri() + "\n"), uriFile, ATOMIC_MOVE);

        Mono<String> port = Mono.usingWhen(
                OrteClient.create().names(Contact.of(uriFile)),
                names -> names.publish("ocean", "10.0.0.7:5000")
                        .then(names.await("ocean"))
                        .map(PublishedName::text),
                NameService::shutdown);

        try (server) {
            assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(uriFile)))
                    .isEqualTo("rw-------");
            assertThat(port.block()).isEqualTo("10.0.0.7:5000");
        }
    }
}
