package org.dssflux.quickstart;

import static org.dssflux.codec.buffer.DssTypes.STRING;

import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** The README's example: a server, a client, and a stream between them. */
public final class Hello {
    private Hello() {}

    /** Prints three lines. */
    public static void main(String[] arguments) {
        Topic<String> words = Topic.of(200, STRING); // an RML tag and what it carries
        OobServer server = OobServer.create()
                .onStream(words, (peer, in) -> in.doOnNext(System.out::println).then())
                .bindNow();
        Flux<String> source = Flux.just("typed", "framed", "backpressured");
        Mono.usingWhen(OobClient.connect(server.uri()), peer -> peer.send(words, source), Peer::shutdown)
                .block(); // returns once the handler has had every value
        server.close();
    }
}
