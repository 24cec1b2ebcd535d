package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.registry.RegistryTestBase.NODE;
import static org.dssflux.transport.registry.RegistryTestBase.refused;

import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Container;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.Notification;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryException.Reason;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.dssflux.transport.registry.wire.Part;
import org.dssflux.transport.registry.wire.Parts;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Schedulers;

/** The indexes and the bookkeeping, on seeded random requests, and what holds only in-process. */
class RegistryStoreTest {
    private static final List<AddressMode> RULES =
            List.of(AddressMode.TOKENS_AND, AddressMode.TOKENS_OR, AddressMode.TOKENS_XAND, AddressMode.TOKENS_XOR);

    private final Random random = new Random(7);

    private List<String> some(String alphabet, int least) {
        List<String> names = new ArrayList<>(List.of(alphabet.split("")));
        Collections.shuffle(names, random);
        return names.subList(0, least + random.nextInt(4 - least));
    }

    private <T> T any(T[] choices) {
        return choices[random.nextInt(choices.length)];
    }

    private Selector anySelector() {
        AddressMode rule = RULES.get(random.nextInt(4));
        Set<AddressMode> modes = random.nextInt(4) == 0 ? Set.of(rule, AddressMode.TOKENS_NOT) : Set.of(rule);
        return new Selector("s", some("abcde", 0), some("uvwxyz", 0), modes);
    }

    /** The token test by its definition. */
    private static boolean matches(Selector selector, List<String> has) {
        List<String> asked = selector.tokens();
        Set<AddressMode> modes = selector.modes();
        boolean holds = modes.contains(AddressMode.TOKENS_OR)
                ? !Collections.disjoint(has, asked)
                : (modes.contains(AddressMode.TOKENS_XOR) || has.containsAll(asked))
                        && (modes.contains(AddressMode.TOKENS_AND) || asked.containsAll(has));
        return asked.isEmpty() || holds != modes.contains(AddressMode.TOKENS_NOT);
    }

    @Test
    void theIndexesFindWhatAScanFinds() {
        Registry registry = RegistryStore.create().open();
        Tap<Notification> messages = new Tap<>(registry.notifications());
        Map<Integer, Selector> watched = new LinkedHashMap<>();
        for (int i = 0; i < 500; i++) {
            int id = random.nextInt(60);
            if (watched.remove(id) == null) {
                watched.put(id, anySelector());
                registry.execute(Command.subscribe(
                                Subscription.of(watched.get(id)).withId(id)))
                        .block();
            } else {
                registry.execute(Command.unsubscribe(id)).block();
            }

            List<String> tokens = some("abcde", 1);
            String key = some("uvwxyz", 1).get(0);
            Selector container = Selector.container("s", tokens.toArray(String[]::new));
            registry.execute(Command.put(container, KeyValue.of(key, i)), Command.progress())
                    .block();
            assertThat(idsTold(messages))
                    .containsExactlyInAnyOrderElementsOf(watched.keySet().stream()
                            .filter(each -> matches(watched.get(each), tokens))
                            .filter(each -> watched.get(each).keys().isEmpty()
                                    || watched.get(each).keys().contains(key))
                            .toList());

            Selector query = anySelector().withKeys();
            assertThat(registry.get(query).block().containers().stream().map(Container::tokens))
                    .containsExactlyElementsOf(registry.get(Selector.of("s")).block().containers().stream()
                            .map(Container::tokens)
                            .filter(has -> matches(query, has))
                            .toList());
            if (random.nextInt(3) == 0) {
                registry.execute(Command.delete(container), Command.progress()).block();
                idsTold(messages);
            }
        }
    }

    private static List<Integer> idsTold(Tap<Notification> messages) {
        return messages.until(message -> message.kind() == Notification.Kind.PROGRESS).stream()
                .flatMap(message -> message.blocks().stream())
                .map(Notification.Block::id)
                .toList();
    }

    @Test
    void aRefusalChangesNothingAndEveryByteComesBack() {
        RegistryStore store = RegistryStore.create(RegistryLimits.defaults().withMaxStoredBytes(30_000));
        Registry observer = store.open();
        for (int round = 0; round < 6; round++) {
            try (Registry session = store.open()) {
                session.notifications().subscribe(message -> {}, ended -> {});
                for (int i = 0; i < 100; i++) {
                    String before =
                            RegistryTestBase.dump(observer, Dump.Subject.ALL).block();
                    Command command = anyCommand();
                    try {
                        session.execute(command).block();
                    } catch (RegistryException refusal) {
                        if (refusal.reason() != Reason.OVERFLOW) {
                            assertThat(RegistryTestBase.dump(observer, Dump.Subject.ALL)
                                            .block())
                                    .as("after %s: %s", command, refusal)
                                    .isEqualTo(before);
                        }
                    }
                }
            }
        }
        observer.index().concatMap(name -> observer.delete(Selector.of(name))).blockLast();
        assertThat(refused(observer.put(NODE, KeyValue.of("k", "x".repeat(30_000))), Reason.QUOTA))
                .hasMessageContaining("it has 0,");
    }

    private Command anyCommand() {
        Selector selector = anySelector();
        KeyValue[] entries = some("uvwxyz", 1).stream()
                .map(key -> random.nextInt(9) == 0 ? KeyValue.of(key, "text") : KeyValue.of(key, random.nextInt(2)))
                .toArray(KeyValue[]::new);
        AddressMode writing = List.of(AddressMode.OVERWRITE, AddressMode.NO_DUPLICATE, AddressMode.EPHEMERAL)
                .get(random.nextInt(3));
        int id = random.nextInt(3);
        Subscription.Action action = any(Subscription.Action.values());
        return switch (random.nextInt(9)) {
            case 0, 1, 2 -> Command.put(selector.with(writing), entries);
            case 3 -> Command.delete(selector);
            case 4 -> Command.increment(selector);
            case 5 -> Command.decrement(selector);
            case 6 ->
                Command.subscribe(
                        Subscription.of(selector).withId(id).withActions(action).withName("s" + random.nextInt(9)),
                        Trigger.atLevel(anySelector(), entries).withId(id).withName("t" + random.nextInt(9)),
                        Trigger.atLevel(anySelector(), entries[0]).with(any(Trigger.Action.values())));
            case 7 -> Command.unsubscribe(id);
            default -> Command.cancelTrigger(id);
        };
    }

    @Test
    void aRequestNeverWaitsSoAThreadThatMustNotBlockMayMakeOne() {
        Registry registry = RegistryStore.create().open();

        Mono<Long> put =
                Mono.fromSupplier(() -> registry.put(NODE, KeyValue.of("n", 1)).block());
        assertThat(put.subscribeOn(Schedulers.parallel()).block()).isPositive();
    }

    @Test
    void aSubscriberThatBlocksHoldsUpNoWriter() {
        Registry registry = RegistryStore.create().open();
        CompletableFuture<Void> blocked = new CompletableFuture<>();
        CompletableFuture<Void> release = new CompletableFuture<>();
        registry.watch(NODE).subscribe(change -> {
            blocked.complete(null);
            release.join();
        });
        long first = registry.put(NODE, KeyValue.of("n", 1)).block();
        blocked.join();
        assertThat(registry.put(NODE, KeyValue.of("n", 2)).block()).isEqualTo(first + 1);
        release.complete(null);
    }

    @Test
    void manyStalledSubscribersShareABound() {
        RegistryStore store = RegistryStore.create(
                RegistryLimits.defaults().withMaxStoredBytes(400_000).withMaxHistoryBytes(0));
        for (int i = 0; i < 50; i++) {
            store.open().execute(Command.subscribe(Subscription.of(NODE))).block();
        }
        Registry writer = store.open();
        Mono<Long> put = writer.put(NODE, KeyValue.of("text", "x".repeat(1000)));
        put.repeat(199).blockLast();
        assertThat(RegistryTestBase.dump(writer, Dump.Subject.SUBSCRIPTIONS).block())
                .as("all are behind by the same 200 kB")
                .contains("Number of subscriptions: 50");
        put.repeat(999).blockLast();
        assertThat(RegistryTestBase.dump(writer, Dump.Subject.SUBSCRIPTIONS).block())
                .as("each is 1.2 MB behind, far below its own limit")
                .contains("Number of subscriptions: 0");
    }

    @Test
    void aStalledDumpOrIndexShowsTheMomentOfItsRequest() {
        Registry registry = RegistryStore.create().open();
        registry.notifications().subscribe(message -> {}, ended -> {});
        Map<StalledReader<String>, List<String>> stalled = new LinkedHashMap<>();
        for (int i = 0; i < 600; i++) {
            registry.execute(anyCommand())
                    .onErrorComplete(RegistryException.class)
                    .block();
            registry.join(Barrier.of("b" + random.nextInt(3), 4, "m" + i)).subscribe();
            Flux<String> read = random.nextInt(4) == 0
                    ? registry.index("s").onErrorComplete()
                    : registry.dump(Dump.of(Dump.Subject.ALL));
            stalled.put(StalledReader.of(read), read.collectList().block());
            if (stalled.size() > 20) {
                StalledReader<String> any = List.copyOf(stalled.keySet()).get(random.nextInt(stalled.size()));
                assertThat(any.finish()).isEqualTo(stalled.remove(any));
            }
        }
    }

    /** A selector for one container is answered under the lock, and one for many is read from a pinned version. */
    @Test
    void aLargeReadFindsWhatSmallOnesFindAtItsMoment() {
        RegistryStore store = RegistryStore.create();
        LocalRegistry registry = store.open(null, Pace.INLINE);
        List<AddressMode> keyRules = List.of(
                AddressMode.KEYS_AND,
                AddressMode.KEYS_OR,
                AddressMode.KEYS_XAND,
                AddressMode.KEYS_XOR,
                AddressMode.KEYS_NOT);
        // The lowest free slot, by its definition.
        List<List<String>> slots = new ArrayList<>();
        Map<StalledReader<Part>, List<Container>> stalled = new LinkedHashMap<>();
        for (int i = 0; i < 1000; i++) {
            List<String> tokens = new ArrayList<>(new TreeSet<>(some("abcde", 1)));
            tokens.add("n" + random.nextInt(8));
            Selector container = Selector.container("s", tokens.toArray(String[]::new));
            if (slots.contains(tokens) && random.nextBoolean()) {
                registry.delete(container).block();
                slots.set(slots.indexOf(tokens), null);
            } else {
                registry.put(container, KeyValue.of(some("uvw", 1).get(0), random.nextInt(2)))
                        .block();
                if (!slots.contains(tokens)) {
                    slots.add(null);
                    slots.set(slots.indexOf(null), tokens);
                }
            }
            if (i % 5 == 0) {
                AddressMode keyRule = keyRules.get(random.nextInt(keyRules.size()));
                String[] keys = some("uvw", 0).toArray(String[]::new);
                Selector query = anySelector().withKeys(keys).with(keyRule);
                KeyValue[] conditions = random.nextBoolean() ? new KeyValue[0] : new KeyValue[] {KeyValue.of("u", 1)};
                List<Container> expected = slots.stream()
                        .filter(has -> has != null && matches(query, has))
                        .map(has -> Selector.container("s", has.toArray(String[]::new))
                                .withKeys(keys)
                                .with(keyRule))
                        .flatMap(one -> registry.get(one, conditions).block().containers().stream())
                        .map(found -> new Container("s", found.tokens(), found.entries(), query.modes()))
                        .toList();
                assertThat(registry.get(query, conditions).block().containers()).isEqualTo(expected);
                stalled.put(StalledReader.of(registry.getParts(query, List.of(conditions))), expected);
            }
        }
        stalled.forEach((reader, expected) -> assertThat(Parts.toSnapshot(Flux.fromIterable(reader.finish()))
                        .block()
                        .containers())
                .isEqualTo(expected));
    }
}
