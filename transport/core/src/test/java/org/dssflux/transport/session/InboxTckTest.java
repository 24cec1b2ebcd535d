package org.dssflux.transport.session;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.PeerPair;
import org.reactivestreams.Publisher;
import org.reactivestreams.tck.PublisherVerification;
import org.reactivestreams.tck.TestEnvironment;
import org.testng.annotations.AfterMethod;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** A handler's values, under the rules of Reactive Streams. */
public class InboxTckTest extends PublisherVerification<Long> {
    private final Queue<PeerPair> pairs = new ConcurrentLinkedQueue<>();

    public InboxTckTest() {
        super(new TestEnvironment(10_000, 20, 20), 500);
    }

    @AfterMethod
    public void closePairs() {
        for (PeerPair pair = pairs.poll(); pair != null; pair = pairs.poll()) {
            pair.close();
        }
    }

    /** An inbox takes one subscriber, so each gets a stream of its own. */
    private Publisher<Long> inboxOf(Flux<Long> source) {
        return subscriber -> {
            CompletableFuture<Inbound<Long>> inbox = new CompletableFuture<>();
            PeerPair pair = PeerPair.overLoopback(
                    OobServer.create().onStream(StreamTestBase.NUMBERS, (peer, values) -> {
                        inbox.complete(values);
                        return Mono.never();
                    }),
                    OobClient.create());
            pairs.add(pair);
            pair.toServer()
                    .send(StreamTestBase.NUMBERS, source)
                    .onErrorComplete()
                    .subscribe();
            inbox.join().subscribe(subscriber);
        };
    }

    @Override
    public Publisher<Long> createPublisher(long elements) {
        return inboxOf(StreamTestBase.numbers(elements));
    }

    @Override
    public Publisher<Long> createFailedPublisher() {
        return inboxOf(Flux.error(StreamException.application(1, "broken")));
    }
}
