package org.dssflux.transport.registry.names;

import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.JOBID;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.PID;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.DssTypes.VPID;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.dssflux.codec.buffer.DssReader;
import org.dssflux.codec.buffer.DssWriter;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.orte.App;
import org.dssflux.transport.orte.Job;
import org.dssflux.transport.orte.OrteTypes;
import org.dssflux.transport.orte.Proc;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/**
 * Rebuilds the records of an mpirun's jobs by asking it. It publishes each only once, at the launch, so a restarted
 * server lacks them, and a job that tries to join one of those aborts.
 */
final class JobRecords {
    private static final Topic<Frame> COMMANDS = Topic.frames(1);
    private static final Topic<Frame> REPLIES = Topic.frames(26);
    private static final int CONTACT_QUERY = 1;
    private static final int JOB_INFO = 14;
    private static final int PROC_INFO = 16;
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private final Map<Peer, CompletableFuture<Frame>> awaited = new ConcurrentHashMap<>();

    OobServer.Builder addTo(OobServer.Builder builder) {
        return builder.onStream(
                REPLIES,
                (peer, replies) -> replies.doOnNext(reply -> {
                            CompletableFuture<Frame> waiting = awaited.remove(peer);
                            if (waiting != null) {
                                waiting.complete(reply);
                            }
                        })
                        .onErrorComplete()
                        .then());
    }

    /** A reply does not say what it answers, so subscribe only once for each connection. */
    Mono<List<KeyValue>> rebuild(Peer mpirun, Mode mode) {
        DssWriter contactQuery = new DssWriter(mode).write(OrteTypes.CMD, CONTACT_QUERY);
        return ask(mpirun, contactQuery)
                .map(in -> in.read(STRING))
                .flatMapMany(uri -> jobs(mpirun, mode)
                        .concatMap(job -> ranks(mpirun, mode, job)
                                // mpirun does not reveal the addresses of other hosts' daemons.
                                .filter(ranks -> ranks.stream().allMatch(rank -> rank.daemon() == 0))
                                .map(ranks -> record(mode, job, mpirun.name(), uri, ranks))))
                .collectList();
    }

    private Flux<Job> jobs(Peer mpirun, Mode mode) {
        return ask(mpirun, new DssWriter(mode).write(OrteTypes.CMD, JOB_INFO).write(JOBID, ProcessName.WILDCARD))
                .flatMapIterable(in -> {
                    in.read(INT32);
                    return in.read(OrteTypes.JOB.repeated());
                })
                // It also lists the jobs that its own have joined, but cannot answer for them.
                .filter(job ->
                        !job.isDaemons() && job.jobid() >>> 16 == mpirun.name().family());
    }

    private Mono<List<Proc>> ranks(Peer mpirun, Mode mode, Job job) {
        DssWriter request = new DssWriter(mode)
                .write(OrteTypes.CMD, PROC_INFO)
                .write(JOBID, job.jobid())
                .write(VPID, ProcessName.WILDCARD);
        return ask(mpirun, request).map(in -> {
            in.read(INT32);
            List<Proc> ranks = new ArrayList<>();
            while (in.hasRemaining()) {
                ranks.add(in.read(OrteTypes.PROC));
                in.read(PID);
                in.read(STRING);
            }
            return ranks;
        });
    }

    private Mono<DssReader> ask(Peer mpirun, DssWriter request) {
        Frame frame = Frame.of(COMMANDS.tag(), request.unload().bytes());
        return Mono.defer(() -> {
            CompletableFuture<Frame> reply = new CompletableFuture<>();
            awaited.put(mpirun, reply);
            return mpirun.tell(COMMANDS, frame)
                    .then(Mono.fromFuture(reply))
                    .timeout(PATIENCE)
                    .doFinally(signal -> awaited.remove(mpirun, reply))
                    .map(answer -> new DssReader(answer.payload().toArray(), request.mode()));
        });
    }

    /** The job, the addresses of its daemons, and each rank's daemon. */
    private static KeyValue record(Mode mode, Job job, ProcessName mpirun, String uri, List<Proc> ranks) {
        DssWriter daemonOfRank = new DssWriter(mode);
        ranks.forEach(rank -> daemonOfRank.write(NAME, rank.name()).write(NAME, mpirun));
        DssWriter out = new DssWriter(mode)
                .write(OrteTypes.JOB, withoutEnvironment(job))
                .write(
                        BYTE_OBJECT,
                        new DssWriter(mode).write(STRING, uri).unload().bytes())
                .write(BYTE_OBJECT, daemonOfRank.unload().bytes());
        return KeyValue.of(Long.toString(job.jobid()), out.unload().bytes());
    }

    /** A running job has mpirun's whole environment, which is far more than it publishes and than a join needs. */
    private static Job withoutEnvironment(Job job) {
        List<App> apps = job.apps().stream()
                .map(app -> new App(
                        app.index(),
                        app.executable(),
                        app.processCount(),
                        app.firstRank(),
                        app.arguments(),
                        List.of(),
                        app.directory(),
                        app.attributes()))
                .toList();
        return new Job(
                job.jobid(),
                job.flags(),
                job.attributes(),
                List.of(),
                job.personality(),
                apps,
                job.processCount(),
                job.rankOffset(),
                job.procs(),
                job.stdinTarget(),
                job.totalSlots(),
                job.map(),
                job.bookmark(),
                job.state());
    }
}
