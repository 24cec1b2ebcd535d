package org.dssflux.transport.spring;

import java.util.Map;
import java.util.TreeMap;
import org.dssflux.transport.feed.Feed;
import org.dssflux.transport.feed.FeedStatus;
import org.dssflux.transport.oob.OobServer;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;

/** Down if the server has stopped or a feed has failed for good. Another service's outage is only shown: a restart would not cure it. */
record DssfluxHealthIndicator(ListableBeanFactory beans, ClientPeers clients) implements HealthIndicator {
    @Override
    public Health health() {
        Health.Builder health = Health.up();
        beans.getBeanProvider(DssfluxServer.class).ifUnique(server -> {
            if (server.isRunning()) {
                describe(server.server(), health);
            } else {
                health.down().withDetail("server", "not running");
            }
        });
        Map<String, String> states = clients.states();
        if (!states.isEmpty()) {
            health.withDetail("clients", states);
        }
        Map<String, Object> feeds = new TreeMap<>();
        beans.getBeansOfType(Feed.class).forEach((name, feed) -> {
            FeedStatus status = feed.status();
            Map<String, Object> details = new TreeMap<>(Map.of(
                    "state",
                    status.state().name(),
                    "backlog",
                    status.backlog(),
                    "oldestAge",
                    status.oldestAge().toString()));
            status.problem().ifPresent(problem -> details.put("problem", String.valueOf(problem.getMessage())));
            feeds.put(name, details);
            if (status.state() == FeedStatus.State.ENDED && status.problem().isPresent()) {
                health.down();
            }
        });
        return (feeds.isEmpty() ? health : health.withDetail("feeds", feeds)).build();
    }

    private static void describe(OobServer server, Health.Builder health) {
        health.withDetail(
                "server",
                Map.of(
                        "port",
                        server.address().getPort(),
                        "sessions",
                        server.peers().size(),
                        "bytesHeld",
                        server.bytesHeld()));
    }
}
