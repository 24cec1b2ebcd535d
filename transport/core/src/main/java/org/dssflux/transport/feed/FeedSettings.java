package org.dssflux.transport.feed;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.dssflux.transport.Contact;
import org.dssflux.transport.Overflow;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** What a feed's builder has been told. It is changed only as a fresh copy. */
final class FeedSettings {
    /** Any number of sources may block for ever, so none waits for another's thread. Each takes one at a time. */
    private static final Scheduler SOURCES =
            Schedulers.fromExecutor(Executors.newCachedThreadPool(new DefaultThreadFactory("dssflux-source", true)));

    List<Contact> contacts = List.of();

    @Nullable
    Mono<Peer> sharedPeer;

    OobClient.Builder client = OobClient.create();

    /** 0 until it is set, since the default depends on the source. */
    long maxBytes;

    /** Null to slow the source. */
    Overflow.@Nullable Policy policy;

    boolean skipsMissing;
    boolean outlastsRefusals;
    Scheduler sources = SOURCES;
    Scheduler timers = Schedulers.parallel();
    Disk disk = Disk.system();

    FeedSettings with(Consumer<FeedSettings> change) {
        FeedSettings copy = new FeedSettings();
        copy.contacts = contacts;
        copy.sharedPeer = sharedPeer;
        copy.client = client;
        copy.maxBytes = maxBytes;
        copy.policy = policy;
        copy.skipsMissing = skipsMissing;
        copy.outlastsRefusals = outlastsRefusals;
        copy.sources = sources;
        copy.timers = timers;
        copy.disk = disk;
        change.accept(copy);
        return copy;
    }

    long maxBytesOr(long standard) {
        return maxBytes > 0 ? maxBytes : standard;
    }

    long millis() {
        return timers.now(TimeUnit.MILLISECONDS);
    }
}
