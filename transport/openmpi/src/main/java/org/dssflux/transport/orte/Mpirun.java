package org.dssflux.transport.orte;

import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.NULLABLE_STRING;
import static org.dssflux.codec.buffer.DssTypes.PID;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.VPID;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.transport.orte.OrteTypes.CMD;

import com.google.errorprone.annotations.CheckReturnValue;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.GracefulCloseable;
import org.dssflux.transport.orte.guard.ResultGuard;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * A read-only connection to an mpirun. It is safe to share between threads.
 *
 * <p>Several innocent requests make Open MPI end the job, so no method takes a job, rank, host or command: each
 * asks only about what mpirun has listed. Requests go out one at a time. Cancelling drops one that has not been
 * sent, and otherwise only its result: the reply is still read. An orderly exit of the JVM waits for it too.
 * <b>A process that is killed between a request and its reply can end the job</b>, and no client can prevent that.
 *
 * <p>A request fails with an {@link OrteException}, or with a {@link org.dssflux.codec.buffer.DssFormatException}
 * if its reply makes no sense.
 */
@CheckReturnValue
public final class Mpirun implements GracefulCloseable {
    private static final int CONTACT_QUERY = 1;
    private static final int JOB_INFO = 14;
    private static final int NODE_INFO = 15;
    private static final int PROC_INFO = 16;

    private static final DssCodec<Rank> RANK = MessageCodec.of(
            Rank::new, item(OrteTypes.PROC, Rank::proc), item(PID, Rank::pid), item(STRING, Rank::host));

    private final Conversation conversation;
    private final Orteds orteds;
    private final StatsPoller poller;

    Mpirun(Conversation conversation, OrteClient settings) {
        this.conversation = conversation;
        this.orteds = new Orteds(settings, Flux.defer(this::daemons));
        this.poller = new StatsPoller(conversation, orteds, Flux.defer(this::ranks), settings.scheduler);
    }

    /** Returns mpirun's name. */
    public ProcessName name() {
        return conversation.daemon();
    }

    /** Asks for mpirun's contact URI. A reply that is none is a {@link org.dssflux.transport.PeerException}. */
    public Mono<ContactUri> uri() {
        return ResultGuard.of(conversation.ask(
                "the request for its address",
                out -> out.write(CMD, CONTACT_QUERY),
                in -> ContactUri.parse(in.read(STRING))));
    }

    /** Lists this mpirun's jobs by id, the {@linkplain Job#isDaemons() daemons' own} first. */
    public Flux<Job> jobs() {
        // After MPI_Comm_connect it lists the other side's jobs too, but cannot answer for them.
        return ResultGuard.of(list(
                        "the request for its jobs",
                        out -> out.write(CMD, JOB_INFO).write(JOBID, ProcessName.WILDCARD),
                        OrteTypes.JOB)
                .filter(job -> job.jobid() >>> 16 == name().family())
                .sort(Comparator.comparingLong(Job::jobid)));
    }

    /** Lists the hosts. */
    @SuppressWarnings("NullAway") // It does not see that this type takes null.
    public Flux<Node> nodes() {
        // A host's name in place of the null would crash an mpirun that does not know it.
        return ResultGuard.of(list(
                "the request for its hosts",
                out -> out.write(CMD, NODE_INFO).write(NULLABLE_STRING, null),
                OrteTypes.NODE));
    }

    /** Lists the ranks of every application job, on all hosts, by job and rank. It is empty early in a launch. */
    public Flux<Rank> ranks() {
        return ResultGuard.of(jobs().filter(job -> !job.isDaemons()).concatMap(job -> processes(job.jobid())));
    }

    /** Lists mpirun itself, then the orteds. */
    public Flux<Rank> daemons() {
        return ResultGuard.of(processes(name().jobid()));
    }

    /**
     * Polls the statistics of all {@linkplain #ranks() ranks}, and emits one list a poll. A poll starts only when
     * there is demand, and no sooner than {@code interval} after the start of the one before. The job's end
     * completes the {@code Flux}.
     *
     * <p>Each daemon is asked for its own running ranks, by name. A rank has a reason in place of figures if it does
     * not run or its daemon cannot be reached; see {@link OrteClient#daemonPort}. If a rank exits just as it is
     * polled, its daemon prints an error line in the job's output, once.
     *
     * @throws IllegalArgumentException if the interval is negative
     */
    public Flux<List<RankStats>> stats(Duration interval) {
        if (interval.isNegative()) {
            throw new IllegalArgumentException("the interval must not be negative, but is " + interval);
        }
        return ResultGuard.of(poller.every(interval));
    }

    /**
     * Closes the connections to mpirun and the orteds, each once its reply in flight has been read. Requests not yet
     * sent fail, and {@link #stats} completes. If a daemon is stopped with a request unanswered, this waits until it
     * runs again. It never fails, and cancelling only stops the waiting.
     */
    @Override
    public Mono<Void> shutdown() {
        return ResultGuard.of(Mono.when(conversation.shutdown(), orteds.shutdown()));
    }

    /**
     * Fails every request at once. A connection still stays until its reply in flight has been read, since leaving sooner
     * can end the job.
     */
    @Override
    public void dispose() {
        conversation.dispose();
        orteds.dispose();
    }

    @Override
    public boolean isDisposed() {
        return conversation.hasEnded();
    }

    /** Completes when the connection to mpirun has ended, for whatever reason. It never fails. */
    @Override
    public Mono<Void> onClose() {
        return ResultGuard.of(conversation.onEnd());
    }

    void shutDownOrtedsWithMpirun() {
        onClose().then(orteds.shutdown()).subscribe();
    }

    private Flux<Rank> processes(long jobid) {
        return list(
                "the request for the processes of job " + jobid,
                out -> out.write(CMD, PROC_INFO).write(JOBID, jobid).write(VPID, ProcessName.WILDCARD),
                RANK);
    }

    private <T> Flux<T> list(String what, Consumer<DssWriter> request, DssCodec<T> element) {
        return conversation
                .ask(what, request, in -> {
                    // The count includes jobs that mpirun has already forgotten.
                    in.read(INT32);
                    return in.read(element.repeated());
                })
                .flatMapIterable(elements -> elements);
    }

    @Override
    public String toString() {
        return "Mpirun[" + name() + "]";
    }
}
