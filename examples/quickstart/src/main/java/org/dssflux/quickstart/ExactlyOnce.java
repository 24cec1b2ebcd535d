package org.dssflux.quickstart;

import java.nio.file.Path;
import java.time.Instant;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.Contact;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.Log;
import org.dssflux.transport.feed.Spool;
import org.dssflux.transport.oob.OobServer;
import reactor.core.publisher.Flux;

/**
 * A feed from a spool into a log. Run {@code receive DIR PORT} and {@code send DIR HOST:PORT} in two terminals, in either order,
 * and kill either at any moment: each trade that had reached the sender's disk is stored once.
 */
public final class ExactlyOnce {
    record Trade(long id, String symbol, double price, Instant time) {}

    static final Topic<Trade> TRADES = Topic.of("trades", Trade.class);

    private ExactlyOnce() {}

    static void send(Path directory, Contact receiver, Flux<Trade> trades) {
        try (Spool<Trade> spool = Feed.of(TRADES, "gateway-1").to(receiver).openSpool(directory)) {
            spool.write(trades).block(); // on this disk, whether or not the receiver is there
            spool.drained().block(); // on the receiver's, with what earlier runs had left
        }
    }

    static void receive(Path directory, int port) {
        try (Log log = Log.open(directory);
                OobServer server = FeedReceiver.of(TRADES, log.store())
                        .attach(OobServer.create().port(port))
                        .bindNow()) {
            System.out.println("listening at " + server.uri());
            Log.follow(directory, TRADES).doOnNext(System.out::println).blockLast(); // from the start, for ever
        }
    }

    /** Runs one end. */
    public static void main(String[] arguments) {
        switch (arguments.length == 3 ? arguments[0] : "") {
            case "receive" -> receive(Path.of(arguments[1]), Integer.parseInt(arguments[2]));
            case "send" ->
                send(
                        Path.of(arguments[1]),
                        Contact.parse(arguments[2]),
                        Flux.range(0, 1000).map(id -> new Trade(id, "ACME", 12.5, Instant.now())));
            default -> System.err.println("usage: receive DIR PORT | send DIR HOST:PORT");
        }
    }
}
