package org.dssflux.transport.orte;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.INT;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Contact;
import org.dssflux.transport.orte.wire.NameReply;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** A failure reaches its caller and nobody else, whatever the caller's own operators do. */
class FailuresTest {
    private static final long DAEMONS = 7L << 16;
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Job JOB = new Job(
            DAEMONS + 1, 0, List.of(), List.of(), List.of(), List.of(), 5, 0, List.of(), 0, 0, Optional.empty(), 0, 14);

    private final ScriptedDaemon daemon = new ScriptedDaemon(new ProcessName(DAEMONS, 0));
    private final Contact contact = Contact.parse(daemon.uri());

    FailuresTest() throws IOException {}

    @AfterEach
    void close() throws IOException {
        daemon.close();
    }

    private static void failsDespiteOnErrorContinue(Publisher<?> call, String words) {
        StepVerifier.create(Flux.from(call).onErrorContinue((failure, value) -> {}))
                .expectErrorSatisfies(failure -> assertThat(failure).hasMessageContaining(words))
                .verify(PATIENCE);
    }

    private NameService namesThatAnswer(int status) {
        daemon.script = in -> new DssWriter().write(NameReply.CODEC, NameReply.of(in.read(INT), status));
        return OrteClient.create().names(contact).block();
    }

    @Test
    void onErrorContinueHidesNoRefusalOfTheNameService() {
        NameService names = namesThatAnswer(NameReply.OUT_OF_RESOURCE);

        for (Publisher<?> call :
                List.of(names.publish("k", "v"), names.lookup("k"), names.await("k"), names.unpublish("k"))) {
            failsDespiteOnErrorContinue(call, "it is full");
        }
        names.shutdown().block();
    }

    @Test
    void aPublishThatIsAnsweredWithNotFoundHasFailed() {
        NameService names = namesThatAnswer(NameReply.NOT_FOUND);

        failsDespiteOnErrorContinue(names.publish("k", "v"), "status -13");
        assertThat(names.lookup("k").block()).isNull();
        names.shutdown().block();
    }

    @Test
    void onErrorContinueSkipsNoJobWhoseRanksCannotBeRead() {
        daemon.script = in -> in.read(OrteTypes.CMD) == 14
                ? new DssWriter().write(INT32, 1).write(OrteTypes.JOB, JOB)
                : new DssWriter().write(INT32, 1).write(INT32, 1);
        Mpirun mpirun = OrteClient.create().attach(contact).block();

        failsDespiteOnErrorContinue(mpirun.ranks(), "offset");
        failsDespiteOnErrorContinue(mpirun.stats(Duration.ZERO), "offset");
        mpirun.shutdown().block();
    }

    @Test
    void aFatalErrorInASubscriberEndsThatCallAndKeepsTheConnection() {
        daemon.script = in -> new DssWriter().write(INT32, 1).write(OrteTypes.JOB, JOB);
        Mpirun mpirun = OrteClient.create().attach(contact).block();

        StepVerifier.create(mpirun.jobs().hide().doOnNext(job -> {
                    throw new NoClassDefFoundError("com/example/Missing");
                }))
                .expectError(NoClassDefFoundError.class)
                .verify(PATIENCE);

        assertThat(mpirun.jobs().collectList().block()).containsExactly(JOB);
        mpirun.shutdown().block();
    }
}
