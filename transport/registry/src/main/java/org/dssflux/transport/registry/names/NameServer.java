package org.dssflux.transport.registry.names;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.names.NameTable.Answer;
import org.dssflux.transport.registry.names.NameTable.Client;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;
import reactor.util.Loggers;

/**
 * Stands in for ompi-server, for unmodified jobs of Open MPI 3.x and 4.x: write the server's URI and a newline to a
 * file, and start them with {@code mpirun --ompi-server file:PATH}.
 *
 * <pre>{@code
 * OobServer server = NameServer.serve(RegistryStore.create(), OobServer.create()).bindNow();
 * }</pre>
 *
 * <p>Unlike the original, it removes a job's names when the job ends, however it ends, and a connection's waiting
 * lookups when it closes. A key that several owners publish keeps all their values, and a lookup gives the newest.
 * Names and waiters count towards the registry's quota on stored bytes, beyond which a request is refused.
 */
@CheckReturnValue
public final class NameServer {
    /** The registry's segment for names. Each has a container with the tokens {@code name=KEY}, {@code user=ID} and more. */
    public static final String NAMES = "ompi-names";

    /** The registry's segment that shows who waits for which key, and since when. */
    public static final String WAITERS = "ompi-waiters";

    private static final Topic<NameReply> REPLIES = Topic.of(NameReply.TAG, NameReply.CODEC);

    private record Connection(Peer peer, AtomicReference<@Nullable Mono<Void>> restoration) {}

    private final NameTable table;
    private final Map<Client, Connection> connections = new ConcurrentHashMap<>();
    private final JobRecords jobRecords = new JobRecords();

    private NameServer(NameTable table) {
        this.table = table;
    }

    /**
     * Returns a server's builder with the name service's handlers added, on tags 26 and 27. Open MPI has no TLS, and owners and
     * user ids are whatever a peer states.
     */
    public static OobServer.Builder serve(RegistryStore store, OobServer.Builder builder) {
        return serve(store, builder, line -> {});
    }

    /**
     * As {@link #serve(RegistryStore, OobServer.Builder)}, and describes each request to {@code log} in one printable
     * line, which never shows a job's environment. Requests wait while it runs.
     */
    public static OobServer.Builder serve(RegistryStore store, OobServer.Builder builder, Consumer<String> log) {
        NameServer server = new NameServer(new NameTable(new NameEntries(store.open()), log));
        return server.jobRecords.addTo(builder).onStream(Topic.frames(NameRequest.TAG), server::converse);
    }

    private Mono<Void> converse(Peer peer, Flux<Frame> requests) {
        Client client = new Client(peer.name());
        connections.put(client, new Connection(peer, new AtomicReference<>()));
        // A reset is how a killed job ends, and nothing to report.
        return requests.onErrorComplete()
                .concatMap(request -> apart(() -> restoreJobRecord(request)).then(apart(() -> handle(client, request))))
                .doFinally(signal -> {
                    connections.remove(client);
                    Schedulers.boundedElastic().schedule(() -> table.closed(client));
                })
                .then();
    }

    /** The table has a lock and calls the user's log, so it stays off the event loops. */
    private static Mono<Void> apart(Supplier<Mono<Void>> work) {
        return Mono.defer(work).subscribeOn(Schedulers.boundedElastic());
    }

    /** Asks each mpirun at most once. If that fails, the lookup finds no record and says so. */
    private Mono<Void> restoreJobRecord(Frame request) {
        Client mpirun = table.ownerOfLostRecord(request.payload()).orElse(null);
        Connection connection = mpirun == null ? null : connections.get(mpirun);
        if (mpirun == null || connection == null) {
            return Mono.empty();
        }
        Mono<Void> unstarted = restore(mpirun, connection.peer(), Mode.of(request.payload()));
        Mono<Void> earlier = connection.restoration().compareAndExchange(null, unstarted);
        return earlier != null ? earlier : unstarted;
    }

    private Mono<Void> restore(Client mpirun, Peer peer, Mode mode) {
        return jobRecords
                .rebuild(peer, mode)
                .flatMap(records -> apart(() -> Mono.fromRunnable(() -> table.restore(mpirun, records))))
                .doOnError(failure -> Loggers.getLogger(NameServer.class)
                        .warn("Cannot rebuild the job records of " + peer.name(), failure))
                .onErrorComplete()
                .cache();
    }

    /** A client that does not read its replies holds up only itself. */
    private Mono<Void> handle(Client client, Frame request) {
        List<Mono<Void>> own = new ArrayList<>();
        for (Answer answer : table.handle(client, request.payload())) {
            if (answer.to().equals(client)) {
                own.add(send(answer));
            } else {
                send(answer).subscribe();
            }
        }
        return Flux.concat(own).then();
    }

    private Mono<Void> send(Answer answer) {
        Connection connection = connections.get(answer.to());
        if (connection == null) {
            return Mono.empty();
        }
        Peer peer = connection.peer();
        Topic<NameReply> topic = REPLIES.withMode(answer.mode());
        return peer.tell(topic, answer.reply())
                // Even a reply that is too large must not leave its rank waiting.
                .onErrorResume(
                        unsent -> peer.tell(topic, NameReply.of(answer.reply().room(), NameReply.OUT_OF_RESOURCE)))
                .onErrorComplete();
    }
}
