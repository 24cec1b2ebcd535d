package org.dssflux.transport.stats;

import com.google.errorprone.annotations.CheckReturnValue;
import java.util.Objects;
import org.dssflux.transport.Limits;
import org.dssflux.transport.feed.FeedBatch;
import org.dssflux.transport.feed.FeedClaim;
import org.dssflux.transport.feed.FeedId;
import org.dssflux.transport.feed.FeedReceiver;
import org.dssflux.transport.feed.FeedStore;
import org.dssflux.transport.feed.ForgetfulStore;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.proc.HostReport;
import org.dssflux.transport.proc.PstatReport;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/**
 * Puts the reports of many {@link Agent}s in a store, and knows each host's latest. It also takes streams of {@link PstatReport}s,
 * and stores them converted. Close its server first, and then its store. Thread-safe.
 *
 * <pre>{@code
 * Collector collector = Collector.into(log.store());
 * OobServer server = collector.server().key(keyFile).port(7300).bindNow();
 * }</pre>
 */
@CheckReturnValue
public final class Collector {
    static final int MAX_AGENTS = 65_536;

    /** After an outage every agent has a backlog, and a store may hold each one's batch as objects. */
    private static final int BATCH_REPORTS = 32;

    /** The budget counts windows, of which an agent's small reports use little. */
    private static final Limits LIMITS = Limits.defaults()
            .withMaxSessions(MAX_AGENTS)
            .withMaxWindowBytes(Limits.INITIAL_WINDOW_BYTES)
            .withMaxMemoryBytes((long) MAX_AGENTS * Limits.INITIAL_WINDOW_BYTES);

    private final HostTable hosts = new HostTable(System::nanoTime);
    private final FeedStore<HostReport> store;

    private Collector(FeedStore<HostReport> store) {
        this.store = Objects.requireNonNull(store, "store");
    }

    /** Returns a collector that confirms a report once a store has it, such as a log's or Kafka's. */
    public static Collector into(FeedStore<HostReport> store) {
        return new Collector(store);
    }

    /** Returns a collector that keeps only each host's latest report. */
    public static Collector inMemory() {
        return into(new ForgetfulStore<>(Schedulers.single(), batch -> {}));
    }

    /** Returns a server with the collector's handlers, and with limits for 65,536 agents. Give it an address and a key. */
    public OobServer.Builder server() {
        OobServer.Builder server =
                OobServer.create().limits(LIMITS).onStream(PstatReport.TOPIC, new PstatFeeds(store, hosts)::receive);
        return FeedReceiver.of(HostReport.TOPIC, new WatchedStore())
                .withBatchValues(BATCH_REPORTS)
                .attach(server);
    }

    /** Returns the hosts and jobs as they are now. */
    public ClusterState state() {
        return hosts.state();
    }

    private final class WatchedStore implements FeedStore<HostReport> {
        @Override
        public Mono<FeedClaim> claim(FeedId feed) {
            return store.claim(feed);
        }

        @Override
        public Mono<Boolean> store(FeedBatch<HostReport> batch) {
            return store.store(batch).publishOn(Schedulers.parallel()).doOnNext(isStored -> {
                if (isStored) {
                    batch.last().ifPresent(report -> hosts.update(batch.feed(), report));
                }
            });
        }

        @Override
        public Mono<Void> retire(FeedId feed) {
            return store.retire(feed).doOnSubscribe(subscription -> hosts.leave(feed));
        }
    }
}
