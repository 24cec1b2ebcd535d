package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.fixtures.RandomValues.unfolded;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.dssflux.fixtures.RandomValues;
import org.dssflux.fixtures.Zoo;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.FieldSource;
import reactor.core.publisher.Flux;

/** Seeded values of every supported type go to a peer and back over a link that is cut. {@code -Dseeds} sets how often. */
class EveryTypeAcrossCutsTest extends StreamTestBase {
    private static final int SEEDS = Integer.getInteger("seeds", 1);
    private static final int CUTS_EACH_WAY = 3;

    @ParameterizedTest
    @FieldSource("org.dssflux.fixtures.Zoo#ALL")
    <T> void valuesComeBackEqualAndOnceInBothEncodings(Class<T> type) {
        CallTopic<T, T> echo = CallTopic.of("echo", type, type);
        for (int seed = 0; seed < SEEDS; seed++) {
            RandomValues random = new RandomValues(seed);
            List<T> sent = Stream.generate(() -> random.of(type))
                    .limit(type == Zoo.Empty.class ? 1000 : 300)
                    .toList();
            for (CallTopic<T, T> topic : List.of(echo, echo.withDssOnly())) {
                check(topic, sent, seed);
            }
        }
    }

    private <T> void check(CallTopic<T, T> topic, List<T> sent, int seed) {
        List<T> heard = new ArrayList<>();
        try (PeerPair pair = PeerPair.inMemory(
                server().onExchange(topic, (peer, values) -> values.doOnNext(heard::add)), client())) {
            Random random = new Random(seed);
            long before = pair.link().bytes(Direction.TO_CLIENT);
            echo(pair, topic, sent, seed);
            // The same again, with cuts that fall within the bytes which that has taken.
            int span = (int) (pair.link().bytes(Direction.TO_CLIENT) - before) / CUTS_EACH_WAY;
            pair.link().split(1 + random.nextInt(2000));
            for (int cut = 0; cut < 2 * CUTS_EACH_WAY; cut++) {
                pair.link()
                        .cutAfter(cut % 2 == 0 ? Direction.TO_SERVER : Direction.TO_CLIENT, random.nextInt(span / 2));
            }
            heard.clear();
            echo(pair, topic, sent, seed);

            assertThat(pair.link().cuts()).as("seed %d", seed).isGreaterThan(1);
            assertThat(unfolded(heard).equals(unfolded(sent)))
                    .as("seed %d", seed)
                    .isTrue();
        }
    }

    private static <T> void echo(PeerPair pair, CallTopic<T, T> topic, List<T> sent, int seed) {
        var replies = pair.toServer()
                .exchange(topic, Flux.fromIterable(sent))
                .collectList()
                .toFuture();
        pair.advance(Duration.ofSeconds(10));
        assertThat(replies).as("seed %d", seed).isCompleted();
        assertThat(unfolded(replies.join()).equals(unfolded(sent)))
                .as("seed %d", seed)
                .isTrue();
    }
}
