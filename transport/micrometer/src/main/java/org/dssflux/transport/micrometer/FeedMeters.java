package org.dssflux.transport.micrometer;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.TimeGauge;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedStatus;

/** The meters of all feeds of one topic. */
final class FeedMeters {
    private final Set<Feed> running = new HashSet<>();
    private final Counter failed;
    private long droppedByEnded;

    FeedMeters(MeterRegistry registry, String topic) {
        this.failed = Counter.builder("dssflux.feed.failed")
                .description("Feeds that have ended with an error, and left the backlog's meters")
                .tag("topic", topic)
                .register(registry);
        Gauge.builder("dssflux.feed.backlog", this, FeedMeters::backlog)
                .description("Values that are not confirmed yet")
                .tag("topic", topic)
                .register(registry);
        TimeGauge.builder("dssflux.feed.age", this, TimeUnit.MILLISECONDS, FeedMeters::ageMillis)
                .description("How long the oldest of the backlog has waited")
                .tag("topic", topic)
                .register(registry);
        FunctionCounter.builder("dssflux.feed.dropped", this, FeedMeters::dropped)
                .description("Values that were dropped because a feed was full")
                .tag("topic", topic)
                .register(registry);
    }

    synchronized void add(Feed feed) {
        if (running.add(feed)) {
            feed.onClose()
                    .doOnError(error -> failed.increment())
                    .onErrorComplete()
                    .subscribe(null, null, () -> remove(feed));
        }
    }

    private synchronized void remove(Feed feed) {
        running.remove(feed);
        droppedByEnded += feed.status().dropped();
    }

    private synchronized double backlog() {
        return (double) each(FeedStatus::backlog).sum();
    }

    private synchronized double ageMillis() {
        return (double) each(status -> status.oldestAge().toMillis()).max().orElse(0);
    }

    private synchronized double dropped() {
        return (double) (droppedByEnded + each(FeedStatus::dropped).sum());
    }

    private LongStream each(ToLongFunction<FeedStatus> part) {
        return running.stream().map(Feed::status).mapToLong(part);
    }
}
