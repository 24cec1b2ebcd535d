package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.model.Dump.Subject.SUBSCRIPTIONS;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ValueType;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Change;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Entry;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.junit.jupiter.api.Test;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.test.StepVerifier;

/** A failure reaches its caller and nobody else, whatever the caller's own operators do. */
class RegistryFailuresTest extends RegistryTestBase {
    private static final Duration PATIENCE = Duration.ofSeconds(20);
    private static final Command WITH_SNAPSHOT =
            Command.subscribe(Subscription.of(NODE).withActions(Subscription.Action.PRE_EXISTING));

    private static final List<Function<Registry, Publisher<?>>> CALLS = List.of(
            registry -> registry.execute(Command.progress()),
            registry -> registry.put(NODE, KeyValue.of("b", 1)),
            registry -> registry.delete(NODE.withKeys("b")),
            registry -> registry.compareAndSet(NODE, 0, KeyValue.of("a", 2)),
            registry -> registry.get(NODE),
            registry -> registry.entry(NODE, "a"),
            registry -> registry.await(NODE),
            registry -> registry.watch(NODE),
            registry -> registry.watch(NODE, 0),
            registry -> registry.subscribe(WITH_SNAPSHOT),
            Registry::notifications,
            registry -> registry.barrier(Barrier.of("b", 1, "me")),
            registry -> registry.join(Barrier.of("j", 1, "me")),
            Registry::index,
            registry -> registry.index("nodes"),
            registry -> registry.dump(Dump.of(Dump.Subject.ALL)));

    @Test
    void aFatalErrorInASubscriberEndsThatCallAlone() {
        Registry registry = open();
        Registry other = open();
        registry.put(NODE, KeyValue.of("a", 1)).block();

        for (Function<Registry, Publisher<?>> call : CALLS) {
            StepVerifier.create(Flux.from(call.apply(registry)).hide().doOnNext(value -> {
                        throw new NoClassDefFoundError("com/example/Missing");
                    }))
                    .expectError(NoClassDefFoundError.class)
                    .verify(PATIENCE);
        }

        awaitDump(other, SUBSCRIPTIONS, "Number of subscriptions: 0");
        Tap<Change> changes = new Tap<>(registry.watch(NODE));
        changes.next();
        other.put(NODE, KeyValue.of("c", 3)).block();
        assertThat(describe(changes.next(1))).containsExactly("ADDED c=3");
    }

    @Test
    void onErrorContinueHidesNoRefusalAndItsTextArrives() {
        Registry registry = open();
        assertThat(refused(registry.dump(new Dump(Dump.Subject.SEGMENTS, "absent", 0, false)), Reason.BAD_PARAM))
                .hasMessageContaining("there is no segment \"absent\"");
        registry.close();

        for (Function<Registry, Publisher<?>> call : CALLS) {
            refused(Flux.from(call.apply(registry)).onErrorContinue((failure, value) -> {}), Reason.CLOSED);
        }
    }

    @Test
    void aCountThatDoesNotFitOrHasNoCounterIsRefused() {
        Registry registry = open();
        KeyValue[] counters = {
            KeyValue.of("int32", Integer.MAX_VALUE),
            KeyValue.of("int64", Long.MAX_VALUE),
            new KeyValue("uint64", ValueType.UINT64, -1L),
            new KeyValue("byte", ValueType.BYTE, (byte) 0xFF),
            new KeyValue("uint8", ValueType.UINT8, 0),
            new KeyValue("size", ValueType.SIZE, 0L),
            new KeyValue("int16", ValueType.INT16, Short.MIN_VALUE)
        };
        registry.put(NODE, counters).block();

        for (String key : List.of("int32", "int64", "uint64", "byte")) {
            assertThat(refused(registry.execute(Command.increment(NODE.withKeys(key))), Reason.UNSUPPORTED))
                    .hasMessageContaining(key);
        }
        for (String key : List.of("uint8", "size", "int16")) {
            refused(registry.execute(Command.decrement(NODE.withKeys(key))), Reason.UNSUPPORTED);
        }
        refused(registry.execute(Command.increment(NODE.withKeys("uint8", "absent"))), Reason.NOT_FOUND);
        refused(registry.execute(Command.increment(NODE)), Reason.BAD_PARAM);
        assertThat(registry.get(NODE).block().entries())
                .extracting(Entry::keyValue)
                .containsExactly(counters);
    }

    @Test
    void anUnsignedCounterPassesTheSignBitOfItsJavaType() {
        Registry registry = open();
        registry.put(
                        NODE,
                        new KeyValue("a", ValueType.UINT64, Long.MAX_VALUE),
                        new KeyValue("b", ValueType.BYTE, Byte.MAX_VALUE))
                .block();
        registry.execute(Command.increment(NODE.withKeys("a", "b"))).block();

        assertThat(registry.get(NODE).block().entries())
                .extracting(entry -> entry.keyValue().value())
                .containsExactly(Long.MIN_VALUE, Byte.MIN_VALUE);
    }

    @Test
    void aLoggedCommandShowsNoHiddenValue() {
        Selector hidden = NODE.with(AddressMode.HIDDEN);

        assertThat(Command.put(hidden, KeyValue.of("token", "secret")).toString())
                .contains("token")
                .doesNotContain("secret");
    }
}
