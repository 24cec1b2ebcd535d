package org.dssflux.quickstart;

import static org.dssflux.codec.buffer.DssTypes.DOUBLE;
import static org.dssflux.codec.buffer.DssTypes.NAME;
import static org.dssflux.codec.buffer.DssTypes.STRING;
import static org.dssflux.codec.buffer.Field.item;
import static org.dssflux.codec.buffer.Field.items;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Outcome;
import org.dssflux.transport.oob.PeerEvent;
import reactor.core.publisher.Mono;

/** A controller and three daemons: a request by name, a broadcast, and a daemon that dies. */
public final class Daemons {
    record Status(ProcessName from, double load, List<String> notes) {}

    static final MessageCodec<Status> STATUS = MessageCodec.of(
                    Status::new, item(NAME, Status::from), item(DOUBLE, Status::load), items(STRING, Status::notes))
            .extensible();

    static final CallTopic<String, Status> ASK = CallTopic.of(300, STRING, STATUS);
    static final Duration DEADLINE = Duration.ofSeconds(10);

    private Daemons() {}

    static OobServer daemon(ProcessName name) {
        return OobServer.create()
                .name(name)
                .onRequest(ASK, (peer, question) -> Mono.just(new Status(name, 0.25, List.of(question + ": fine"))))
                .bindNow();
    }

    /** Runs all four in one process; nothing changes when each has a host of its own. */
    public static void main(String[] arguments) {
        List<OobServer> daemons =
                Stream.of(1, 2, 3).map(vpid -> daemon(new ProcessName(7, vpid))).toList();
        try (OobServer controller =
                OobServer.create().name(new ProcessName(7, 0)).bindNow()) {
            daemons.forEach(daemon -> controller.learn(daemon.uri()));

            controller
                    .peer(new ProcessName(7, 3)) // connects on first use
                    .flatMap(peer -> peer.request(ASK, "disk", DEADLINE))
                    .doOnNext(System.out::println)
                    .block();

            var departure =
                    controller.events().ofType(PeerEvent.Left.class).next().toFuture();
            daemons.get(2).dispose();
            System.out.println(departure.join().peer().name() + " has left");

            controller
                    .broadcast(peer -> peer.request(ASK, "memory", DEADLINE), DEADLINE)
                    .sort(Comparator.comparing(Outcome::name))
                    .map(outcome -> outcome.name() + (outcome.isSuccess() ? " answered" : " did not answer"))
                    .doOnNext(System.out::println)
                    .blockLast();
        } finally {
            daemons.forEach(OobServer::close);
        }
    }
}
