package org.dssflux.transport.registry.names;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.orte.wire.NameReply;
import org.dssflux.transport.orte.wire.NameRequest;
import org.dssflux.transport.registry.RegistryStore;
import org.dssflux.transport.registry.names.NameTable.Answer;
import org.dssflux.transport.registry.names.NameTable.Client;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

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
public final class NameServer {
    /** The registry's segment for names. Each has a container with the tokens {@code name=KEY}, {@code user=ID} and more. */
    public static final String NAMES = "ompi-names";

    /** The registry's segment that shows who waits for which key, and since when. */
    public static final String WAITERS = "ompi-waiters";

    private static final Topic<NameReply> REPLIES = Topic.of(NameReply.TAG, NameReply.CODEC);

    private final NameTable table;
    private final Map<Client, Peer> peers = new ConcurrentHashMap<>();

    private NameServer(NameTable table) {
        this.table = table;
    }

    /**
     * Returns a server's builder with the name service's handler added, on tag 27. Open MPI has no TLS, and owners and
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
        return builder.onStream(Topic.frames(NameRequest.TAG), server::converse);
    }

    private Mono<Void> converse(Peer peer, Flux<Frame> requests) {
        Client client = new Client(peer.name());
        peers.put(client, peer);
        // A reset is how a killed job ends, and nothing to report.
        return requests.onErrorComplete()
                .concatMap(
                        request -> Mono.defer(() -> handle(client, request)).subscribeOn(Schedulers.boundedElastic()))
                .doFinally(signal -> {
                    peers.remove(client);
                    Schedulers.boundedElastic().schedule(() -> table.closed(client));
                })
                .then();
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
        Peer peer = peers.get(answer.to());
        if (peer == null) {
            return Mono.empty();
        }
        Topic<NameReply> topic = REPLIES.withMode(answer.mode());
        return peer.tell(topic, answer.reply())
                // Even a reply that is too large must not leave its rank waiting.
                .onErrorResume(
                        unsent -> peer.tell(topic, NameReply.of(answer.reply().room(), NameReply.OUT_OF_RESOURCE)))
                .onErrorComplete();
    }
}
