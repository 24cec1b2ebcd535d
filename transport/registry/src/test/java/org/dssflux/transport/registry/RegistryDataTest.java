package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.EnvVar;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.codec.value.Timeval;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

class RegistryDataTest extends RegistryTestBase {
    @Test
    void everyChangeHasARevisionOfItsOwn() {
        Registry registry = open();
        long start = registry.get(NODE).block().revision();
        assertThat(registry.put(NODE, KeyValue.of("a", 1), KeyValue.of("b", 2)).block())
                .isEqualTo(start + 2);
        assertThat(registry.execute(Command.increment(NODE.withKeys("a"))).block())
                .isEqualTo(start + 3);
        assertThat(registry.delete(NODE.withKeys("absent")).block()).isEqualTo(start + 3);

        var snapshot = registry.get(NODE).block();
        assertThat(snapshot.revision()).isEqualTo(start + 3);
        assertThat(snapshot.entries()).extracting(Entry::revision).containsExactly(start + 3, start + 2);
        assertThat(registry.entry(NODE, "a").block().value(Integer.class)).isEqualTo(2);
        assertThat(registry.entry(NODE, "absent").block()).isNull();
    }

    @Test
    void valuesOfEveryTypeComeBackUnchanged() {
        List<KeyValue> values = Stream.of(ValueType.values())
                .map(type -> new KeyValue(type.name(), type, sample(type)))
                .toList();
        Registry registry = open();
        registry.put(NODE, values.toArray(KeyValue[]::new)).block();
        assertThat(registry.get(NODE).block().entries())
                .extracting(Entry::keyValue)
                .isEqualTo(values);
        assertThat(dump(registry, Dump.Subject.SEGMENTS).block())
                .contains("ORTE_UINT64\tValue: 18446744073709551615", "ORTE_PROCESS_NAME\tData Value: [0,7,8]")
                .contains("OPAL_DOUBLE\tValue: 1.0E-9", "\tData field is NULL");
    }

    private static Object sample(ValueType type) {
        return switch (type) {
            case BYTE, INT8 -> (byte) -3;
            case BOOL -> true;
            case STRING -> null;
            case INT16 -> (short) -300;
            case PID, INT, INT32, STATUS -> -13;
            case UINT8, UINT16, PERSIST, SCOPE, DATA_RANGE, PROC_STATE -> 200;
            case UINT, UINT32, INFO_DIRECTIVES -> 4_000_000_000L;
            case SIZE, INT64, UINT64 -> -1L;
            case FLOAT -> 1e-20f;
            case DOUBLE -> 1e-9;
            case TIMEVAL -> new Timeval(1, 2);
            case BYTE_OBJECT -> Bytes.fromHex("00ff");
            case PTR -> Entry.undefined("").value();
            case NAME -> new ProcessName(7, 8);
            case ENVAR -> new EnvVar("PATH", "/bin", ':');
        };
    }

    @Test
    void compareAndSetGoesByRevision() {
        Registry registry = open();
        assertThat(registry.compareAndSet(NODE, 0, KeyValue.of("leader", "a")).block())
                .isTrue();
        assertThat(registry.compareAndSet(NODE, 0, KeyValue.of("leader", "b")).block())
                .isFalse();
        long seen = registry.entry(NODE, "leader").block().revision();
        registry.put(NODE, KeyValue.of("leader", "a")).block();
        assertThat(registry.compareAndSet(NODE, seen, KeyValue.of("leader", "c"))
                        .block())
                .as("the same value, written again")
                .isFalse();
        assertThat(registry.compareAndSet(NODE, seen + 1, KeyValue.of("leader", "c"))
                        .block())
                .isTrue();
        assertThat(registry.get(NODE).block().entries())
                .extracting(Entry::keyValue)
                .containsExactly(KeyValue.of("leader", "c"));
    }

    @Test
    void concurrentIncrementsAndCompareAndSetsLoseNoUpdate() {
        List<Registry> clients = Stream.generate(this::open).limit(8).toList();
        clients.get(0)
                .put(NODE, KeyValue.of("counted", 0), KeyValue.of("swapped", 0))
                .block();
        Flux.fromIterable(clients)
                .flatMap(client -> client.execute(Command.increment(NODE.withKeys("counted")))
                        .then(addOneBySwapping(client, NODE, "swapped"))
                        .repeat(24)
                        .subscribeOn(Schedulers.boundedElastic()))
                .blockLast();
        assertThat(clients.get(0).get(NODE).block().entries())
                .extracting(Entry::keyValue)
                .containsExactly(KeyValue.of("counted", 200), KeyValue.of("swapped", 200));
    }

    static Mono<Boolean> addOneBySwapping(Registry client, Selector where, String key) {
        return client.entry(where, key)
                .flatMap(seen ->
                        client.compareAndSet(where, seen.revision(), KeyValue.of(key, seen.value(Integer.class) + 1)))
                .repeat()
                .takeUntil(swapped -> swapped)
                .last();
    }

    @Test
    void ephemeralEntriesGoWithTheirOwnerUnlessOverwritten() {
        Registry owner = open();
        Registry other = open();
        Selector lone = Selector.container("nodes", "n2").with(AddressMode.EPHEMERAL);
        owner.put(NODE.with(AddressMode.EPHEMERAL), KeyValue.of("alive", true), KeyValue.of("taken", 1))
                .block();
        owner.put(lone, KeyValue.of("lone", 1)).block();
        long revision = other.put(NODE, KeyValue.of("taken", 2)).block();
        assertThat(other.entry(NODE, "alive").block().ephemeral()).isTrue();

        owner.close();

        Tap<Change> changes = new Tap<>(other.watch(Selector.of("nodes"), revision));
        assertThat(describe(changes.next(2))).containsExactly("DELETED alive=true", "DELETED lone=1");
        assertThat(dump(other, Dump.Subject.SEGMENTS).block()).contains("Number of containers: 1", "Key: taken");
        refused(owner.get(NODE), Reason.CLOSED);
    }

    @Test
    void aHiddenValueShowsOnlyItsSize() {
        Registry registry = open();
        registry.put(NODE.with(AddressMode.HIDDEN), KeyValue.of("env", "TOKEN=secret"))
                .block();
        Entry entry = registry.entry(NODE, "env").block();
        assertThat(entry.value(String.class)).isEqualTo("TOKEN=secret");
        assertThat(List.of(
                        dump(registry, Dump.Subject.ALL).block(),
                        Dumps.ofEntry(entry).get(1),
                        entry.toString()))
                .allSatisfy(text -> assertThat(text).contains("12").doesNotContain("secret"));
    }

    @Test
    void anEscapedDumpHoldsNoControlCharacterOfAUser() {
        Registry registry = open();
        registry.put(Selector.of("s\n", "t\u001b"), KeyValue.of("k\r", "v\t")).block();
        assertThat(String.join(
                        "",
                        registry.dump(Dump.of(Dump.Subject.ALL).withEscapes()).toIterable()))
                .contains("SEGMENT s\\x0a", "Token: t\\x1b", "Key: k\\x0d", "Value: v\\x09");
    }

    @Test
    void aFullRegistryRefusesGrowthWholeButTakesOverwritesAndRecovers() {
        limit(RegistryLimits.defaults().withMaxStoredBytes(10_000));
        Registry registry = open();
        KeyValue large = KeyValue.of("large", "x".repeat(8000));
        registry.put(NODE, large).block();

        Selector elsewhere = Selector.of("other", "o");
        assertThat(refused(registry.put(elsewhere, KeyValue.of("small", 1), large), Reason.QUOTA))
                .hasMessageContaining("10000 stored bytes");
        assertThat(registry.index().collectList().block()).containsExactly("nodes");
        registry.put(NODE, large).block();
        registry.delete(NODE).block();
        registry.put(elsewhere, large).block();
    }

    @Test
    void entriesWithNoContentStillCountAgainstTheQuota() {
        limit(RegistryLimits.defaults().withMaxStoredBytes(10_000));
        KeyValue[] empty =
                Stream.generate(() -> Entry.undefined("")).limit(1000).toArray(KeyValue[]::new);
        refused(open().put(NODE, empty), Reason.QUOTA);
    }

    @Test
    void aSegmentForgetsNamesThatComeAndGo() {
        Registry registry = open();
        registry.put(NODE, KeyValue.of("kept", 1)).block();
        registry.execute(IntStream.range(0, 1000)
                        .mapToObj(i -> Selector.container("nodes", "job-" + i))
                        .flatMap(job -> Stream.of(Command.put(job, KeyValue.of("kept", 1)), Command.delete(job)))
                        .toArray(Command[]::new))
                .block();
        assertThat(registry.index("nodes").collectList().block())
                .startsWith("n1", "kept")
                .hasSizeLessThan(50);
    }

    @Test
    void textThatCannotTravelIsRefusedEverywhere() {
        assertThatIllegalArgumentException().isThrownBy(() -> Selector.of("s", "a\0b"));
        assertThatIllegalArgumentException().isThrownBy(() -> open().put(NODE, KeyValue.of("k", "\ud800")));
        assertThatIllegalArgumentException().isThrownBy(() -> open().put(NODE, new KeyValue(null, ValueType.INT, 1)));
    }
}
