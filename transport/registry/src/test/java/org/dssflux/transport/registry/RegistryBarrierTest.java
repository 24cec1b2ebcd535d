package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.model.Dump.Subject.ALL;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Arrival;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.junit.jupiter.api.Test;

class RegistryBarrierTest extends RegistryTestBase {
    private static Barrier member(String name, int size) {
        return Barrier.of("start", size, name).withData(KeyValue.of("address", name + ":1"));
    }

    /** Returns once the member is at the barrier. */
    private static Tap<Arrival> arrive(Registry registry, Barrier member) {
        Tap<Arrival> arrivals = new Tap<>(registry.join(member));
        arrivals.until(arrival -> arrival.member().equals(member.member()));
        return arrivals;
    }

    @Test
    void membersExchangeDataAndTheNameServesAgain() {
        Registry a = open();
        Registry b = open();
        for (int round = 0; round < 2; round++) {
            Tap<Arrival> first = arrive(a, member("a", 2));
            assertThat(dump(b, ALL).block()).contains("Barrier start: 1 of 2 have arrived", "Member: a @ ");

            assertThat(b.barrier(member("b", 2)).block())
                    .containsExactly(
                            Map.entry("a", member("a", 2).data()),
                            Map.entry("b", member("b", 2).data()));
            assertThat(first.next()).isEqualTo(new Arrival("b", member("b", 2).data(), 2));
            first.completes();
        }
        assertThat(dump(b, ALL).block()).doesNotContain("Barrier");
    }

    @Test
    void oneDeadlineFailsAllAndSaysWhoHadArrived() {
        Tap<Arrival> patient = arrive(open(), member("a", 3));
        RegistryException hasty =
                refused(open().barrier(member("b", 3).withTimeout(Duration.ofMillis(20))), Reason.TIMEOUT);
        patient.next();
        assertThat(List.of(hasty, patient.failure()))
                .allSatisfy(
                        failure -> assertThat(failure)
                                .hasMessage(
                                        "barrier \"start\" failed: member \"b\" waited for 20 ms; 2 of 3 had arrived: \"a\", \"b\""));
    }

    @Test
    void aMemberWhoDiesOrCancelsBreaksItForAll() {
        Registry survivor = open();
        Registry doomed = open();
        arrive(doomed, member("a", 3));
        Tap<Arrival> waiting = arrive(survivor, member("b", 3));
        doomed.close();
        assertThat(waiting.failure())
                .hasMessageContaining("member \"a\"")
                .returns(Reason.BROKEN, RegistryException::reason);

        Tap<Arrival> fickle = arrive(open(), member("c", 3));
        waiting = arrive(survivor, member("b", 3));
        fickle.cancel();
        assertThat(waiting.failure()).hasMessageContaining("member \"c\" left");
    }

    @Test
    void aCallerWhoDoesNotFitIsRefusedAlone() {
        limit(RegistryLimits.defaults().withMaxWaiters(2).withMaxStoredBytes(5000));
        Registry registry = open();
        Tap<Arrival> first = arrive(registry, member("a", 2));
        refused(registry.barrier(member("a", 2)), Reason.BAD_PARAM);
        refused(registry.barrier(member("b", 3)), Reason.BAD_PARAM);
        refused(registry.barrier(Barrier.of("larger than the quota", 3, "b")), Reason.QUOTA);
        refused(registry.barrier(member("b", 2).withData(KeyValue.of("big", "x".repeat(5000)))), Reason.QUOTA);

        assertThat(registry.barrier(member("b", 2)).block()).containsOnlyKeys("a", "b");
        first.next();
        first.completes();
        assertThat(registry.barrier(member("alone", 1)).repeat(50).count().block())
                .as("rounds give back what they took")
                .isEqualTo(51);
    }
}
