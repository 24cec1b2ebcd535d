package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.junit.jupiter.api.Test;

/** What a client has kept from one run of a registry means nothing to the next. */
class RegistryRestartTest extends RegistryTestBase {
    private Registry restart() {
        deployment().close();
        limit(RegistryLimits.defaults());
        return open();
    }

    @Test
    void aCompareAndSetWithAnEarlierRunsRevisionFails() {
        long before = open().put(NODE, KeyValue.of("owner", "old")).block();
        Registry registry = restart();
        registry.put(NODE, KeyValue.of("owner", "new")).block();

        assertThat(registry.compareAndSet(NODE, before, KeyValue.of("owner", "stale"))
                        .block())
                .isFalse();
        assertThat(refused(registry.execute(Command.require(NODE, before)), Reason.CONFLICT))
                .hasMessageContaining("restart");
        assertThat(registry.entry(NODE, "owner").block().value(String.class)).isEqualTo("new");
    }

    @Test
    void aWatchAfterAnEarlierRunsRevisionIsTooOldWhicheverRunHasComeFurther() {
        Registry first = open();
        long empty = first.get(NODE).block().revision();
        long early = first.put(NODE, KeyValue.of("n", 1)).block();
        long late = first.put(NODE, KeyValue.of("n", 1)).repeat(20).blockLast();
        Registry registry = restart();
        registry.put(NODE, KeyValue.of("n", 2)).repeat(5).blockLast();

        for (long revision : List.of(empty, early, late)) {
            assertThat(refused(registry.watch(NODE, revision).next(), Reason.TOO_OLD))
                    .hasMessageContaining("restart");
        }
    }

    @Test
    void anEarlierRunsIdsNameNobodyElsesSubscriptionsOrTriggers() {
        Command both = Command.subscribe(
                Subscription.of(NODE).withId(7),
                Trigger.atLevel(NODE, KeyValue.of("n", 1)).withId(7));
        open().execute(both).block();
        Registry returning = restart();
        open().execute(both).block();

        refused(returning.execute(Command.unsubscribe(7)), Reason.NOT_FOUND);
        refused(returning.execute(Command.cancelTrigger(7)), Reason.NOT_FOUND);
    }

    @Test
    void storesMadeAtOnceShareNoRevisionAndStayExactInJson() {
        List<Long> starts = Stream.generate(
                        () -> RegistryStore.create().open().get(NODE).block().revision())
                .limit(1000)
                .toList();

        assertThat(starts)
                .doesNotHaveDuplicates()
                .allSatisfy(start -> assertThat(start).isBetween(1L << 40, 1L << 52));
    }
}
