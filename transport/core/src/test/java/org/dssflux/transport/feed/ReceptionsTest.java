package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.log.Format;
import org.dssflux.transport.log.ValueBlock;
import org.junit.jupiter.api.Test;
import reactor.test.scheduler.VirtualTimeScheduler;

class ReceptionsTest {
    private static final int HUGE = 9 << 20;

    private final VirtualTimeScheduler clock = VirtualTimeScheduler.create();
    private final Receptions all = new Receptions(clock);
    private final List<String> granted = new ArrayList<>();

    private Receptions.Share reserving(String name, int bytes) {
        Receptions.Share share = all.new Share(() -> granted.add(name));
        share.reserve(bytes);
        return share;
    }

    @Test
    void aHugeBlockThatHangsInTheStoreHoldsUpOnlyItsOwnContact() {
        ValueBlock block = new ValueBlock(Format.ofFrames(1), 0, 1, 0, Bytes.copyOf(new byte[HUGE]));
        Receptions.Share hung = reserving("hung", HUGE);
        hung.hold(block);
        hung.reserve(HUGE);
        reserving("other", 40_000);
        assertThat(granted).containsExactly("hung", "other");

        hung.release(List.of(block));
        assertThat(granted).containsExactly("hung", "other", "hung");
    }

    @Test
    void blocksThatAreAnnouncedAndDoNotComeLoseTheirRoom() {
        reserving("silent", Integer.MAX_VALUE);
        reserving("slow", HUGE);
        reserving("other", 40_000);
        clock.advanceTimeBy(Duration.ofSeconds(29));
        assertThat(granted).containsExactly("silent", "slow");
        clock.advanceTimeBy(Duration.ofSeconds(1));
        assertThat(granted).endsWith("other");
    }
}
