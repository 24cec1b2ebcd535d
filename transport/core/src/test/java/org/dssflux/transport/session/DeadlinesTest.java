package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Map;
import java.util.TreeMap;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;

/** The calls of a session share a timer. */
class DeadlinesTest extends StreamTestBase {
    @Test
    void eachCallExpiresAtItsOwnTimeWhateverTheOrderAndTheFateOfTheOthers() {
        PeerPair pair = inMemory(server().onRequest(DOUBLING, (peer, n) -> n == 0 ? Mono.just(0L) : Mono.never()));
        assertThat(pair.toServer().request(DOUBLING, 0L, Duration.ofMillis(20)).toFuture())
                .isCompleted();
        // The server's own timers cannot be heard.
        pair.link().stall();
        Map<Long, Long> expiredAt = new TreeMap<>();
        long[] now = {0};
        for (long millis : new long[] {90, 30, 10, 31, 70}) {
            pair.toServer()
                    .request(DOUBLING, millis, Duration.ofMillis(millis))
                    .onErrorComplete(error -> ((StreamException) error).reason() == StreamException.Reason.DEADLINE)
                    .subscribe(null, null, () -> expiredAt.put(millis, now[0]));
        }
        while (++now[0] <= 100) {
            pair.advance(Duration.ofMillis(1));
        }
        assertThat(expiredAt).isEqualTo(Map.of(10L, 10L, 30L, 30L, 31L, 31L, 70L, 70L, 90L, 90L));
    }
}
