package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.feed.FeedTestBase.NUMBERS;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.testkit.VirtualNetwork;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Receivers that answer, with stores that are slow, in virtual time. */
class SlowStoresTest {
    private final VirtualNetwork network = new VirtualNetwork();
    private int nextPort = 4000;

    private final class SlowStore implements FeedStore<Long> {
        final List<Long> values = new ArrayList<>();
        final Contact contact;
        int claims;

        private final UUID id = UUID.randomUUID();
        private Duration delay;

        SlowStore(Duration delay) {
            this.delay = delay;
            this.contact = Contact.of("127.0.0.1", nextPort);
            OobServer.Builder server = OobServer.create().port(nextPort++);
            network.newLink()
                    .attach(FeedReceiver.of(NUMBERS, this).attach(server))
                    .bindNow();
        }

        @Override
        public Mono<FeedClaim> claim(FeedId feed) {
            return Mono.just(new FeedClaim(id, ++claims, values.size()));
        }

        @Override
        public Mono<Boolean> store(FeedBatch<Long> batch) {
            return Mono.delay(delay, network.clock).map(tick -> values.addAll(batch.values()));
        }

        @Override
        public Mono<Void> retire(FeedId feed) {
            return Mono.empty();
        }
    }

    private Feed.Builder<Long> to(Contact... receivers) {
        return Feed.of(NUMBERS, "gateway")
                .to(receivers)
                .client(network.newLink().attach(OobClient.create()))
                .scheduler(network.clock);
    }

    private void pass(long seconds) {
        network.clock.advanceTimeBy(Duration.ofSeconds(seconds));
    }

    @Test
    void aFeedMovesOnFromAStoreThatHangs() {
        SlowStore hanging = new SlowStore(Duration.ofDays(1));
        SlowStore sound = new SlowStore(Duration.ZERO);
        Feed feed = to(hanging.contact, sound.contact).start(Flux.just(1L, 2L));
        pass(59);
        assertThat(sound.claims).isZero();
        pass(2);
        assertThat(sound.values).containsExactly(1L, 2L);
        assertThat(feed.status().state()).isEqualTo(FeedStatus.State.ENDED);
    }

    @Test
    void aReplayThatWasCutIntoOtherBlocksMeanwhileIsNotTakenForAnotherSender() {
        SlowStore late = new SlowStore(Duration.ofSeconds(90));
        SlowStore ofAnEarlierRun = new SlowStore(Duration.ofDays(1));
        ofAnEarlierRun.values.addAll(FeedTestBase.list(0, 15));
        Feed feed = to(late.contact, ofAnEarlierRun.contact)
                .startFrom(position -> FeedTestBase.numbers(position, position == 0 ? 20 : 40));
        pass(300);
        assertThat(feed.status().problem()).isEmpty();
        assertThat(late.values).isEqualTo(FeedTestBase.list(0, 40));
    }

    @Test
    void withOneReceiverItSaysWhyAndWaits() {
        SlowStore slow = new SlowStore(Duration.ofSeconds(100));
        Feed feed = to(slow.contact).start(Flux.just(1L).concatWith(Flux.never()));
        pass(61);
        assertThat(feed.status().problem().orElseThrow()).hasMessageContaining("has confirmed nothing for 60 s");
        pass(40);
        assertThat(feed.status().problem()).isEmpty();
        assertThat(slow.values).containsExactly(1L);
        assertThat(slow.claims).isOne();
    }

    @Test
    void neitherAnIdleFeedNorOneThatIsAlwaysBehindIsTakenForStalled() {
        SlowStore slow = new SlowStore(Duration.ofSeconds(50));
        SlowStore spare = new SlowStore(Duration.ZERO);
        Flux<Long> values = Flux.interval(Duration.ofSeconds(10), network.clock).take(30);
        Feed feed = to(slow.contact, spare.contact).start(values.concatWith(Flux.never()));
        pass(600);
        assertThat(feed.status().confirmed()).isEqualTo(30);
        assertThat(spare.claims).isZero();
    }

    @Test
    void withOneReceiverItGetsPastACallThatHangs() {
        SlowStore store = new SlowStore(Duration.ofDays(1));
        Feed feed = to(store.contact).start(Flux.just(1L));
        pass(181);
        assertThat(store.claims).isEqualTo(2);
        store.delay = Duration.ZERO;
        pass(238);
        assertThat(store.claims).isEqualTo(2);
        pass(2);
        assertThat(store.values).containsExactly(1L);
        assertThat(feed.status().state()).isEqualTo(FeedStatus.State.ENDED);
    }

    @Test
    void anIdleFeedIsClaimedAgainEachHourWhereItIs() {
        SlowStore store = new SlowStore(Duration.ZERO);
        SlowStore spare = new SlowStore(Duration.ZERO);
        Feed feed = to(store.contact, spare.contact).start(Flux.just(1L).concatWith(Flux.never()));
        pass(2 * 3600 + 1);
        assertThat(List.of(store.claims, spare.claims)).containsExactly(3, 0);
        assertThat(feed.status().problem()).isEmpty();
        assertThat(store.values).containsExactly(1L);
    }
}
