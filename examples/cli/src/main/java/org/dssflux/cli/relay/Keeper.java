package org.dssflux.cli.relay;

import org.dssflux.codec.frame.Frame;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Mono;

/** Where {@code dss listen} puts messages. Streams are delivered to it on one thread, which it may block. */
interface Keeper extends AutoCloseable {
    /** Makes its first change to any file, once the server is bound. */
    default void open() {}

    /** Handles a stream, and confirms each message that it has dealt with. */
    Mono<Void> take(Peer peer, Inbound<Frame> frames);

    /** Returns the receiver for what {@code dss send --spool} sends. */
    FeedReceiver<Frame> spools();

    /** Completes when it has had as many messages as it takes, and fails when it can take no more. */
    Mono<Void> done();

    /** Waits until what was delivered has been written. */
    @Override
    void close();

    /** Returns what a sender is told of a message after the last. */
    static String isFull(long limit) {
        return "the listener takes no more messages: it has reached --count " + limit;
    }
}
