package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.transport.registry.model.Subscription.Action.DELETE_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Subscription.Action.STARTS_AFTER_TRIG;
import static org.dssflux.transport.registry.model.Trigger.Action.INCLUDE_TRIG_CNTRS;
import static org.dssflux.transport.registry.model.Trigger.Action.ROUTE_DATA_THRU_ME;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.registry.model.AddressMode;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Dump;
import org.dssflux.transport.registry.model.RegistryException;
import org.dssflux.transport.registry.model.RegistryLimits;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.model.Trigger;
import org.dssflux.transport.registry.wire.Calls;
import org.dssflux.transport.registry.wire.Parts;
import org.dssflux.transport.registry.wire.Requests;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;

/** Any bytes are requests or a {@link DssFormatException}, however they are cut, and the engine answers or refuses each. */
@Tag("fuzz")
class RequestsFuzzTest {
    private static final FrameOptions BARE = FrameOptions.defaults().withFraming(Framing.NONE);

    private static final int QUOTA_BYTES = 20_000;
    private static final KeyValue TOO_LARGE = KeyValue.of("k", Bytes.copyOf(new byte[QUOTA_BYTES]));
    private static final ProcessName CALLER = new ProcessName(1, 0);
    private static final Selector HOST = Selector.of("h", "a", "b");
    private static final List<Command> FILL = List.of(
            Command.put(HOST, KeyValue.of("n", 4), KeyValue.of("m", 3), KeyValue.of("s", "a")),
            Command.put(Selector.of("h", "a", "c"), KeyValue.of("r", 0.5), KeyValue.of("b", Bytes.fromHex("00"))),
            Command.put(Selector.of("orte-job-1", "0.1.0").with(AddressMode.EPHEMERAL), KeyValue.of("n", 1L)));

    private final List<Throwable> failures = new CopyOnWriteArrayList<>();

    static Stream<byte[]> seeds() {
        Subscription named = Subscription.of(HOST).withName("s").withActions(STARTS_AFTER_TRIG, DELETE_AFTER_TRIG);
        Trigger level = Trigger.atLevel(HOST, KeyValue.of("n", 5)).with(ROUTE_DATA_THRU_ME, INCLUDE_TRIG_CNTRS);
        Stream<List<Command>> requests = Stream.of(
                List.of(Command.subscribe(Subscription.of(HOST).withAfter(1)), FILL.get(0), Command.unsubscribe(0)),
                List.of(
                        Command.require(HOST.withKeys("n"), 1),
                        Command.delete(HOST.withKeys("n")),
                        Command.delete(HOST)),
                List.of(Command.subscribe(named, level), Command.increment(HOST.withKeys("n")), Command.progress()),
                List.of(
                        Command.subscribe(
                                named,
                                Trigger.whenEqual(HOST.withKeys("n", "m")).withName("t")),
                        Command.decrement(HOST.withKeys("n")),
                        Command.cancelTrigger(0)),
                List.of(
                        Command.subscribe(named, Trigger.atLevel(Selector.of("j", "x"), KeyValue.of("n", 1))),
                        Command.cleanupProcess(CALLER)));
        return Stream.concat(
                requests.map(commands -> packed(Calls.EXECUTE.request(), commands)),
                Stream.of(
                        packed(Calls.GET.request(), new Requests.Get(HOST, List.of(KeyValue.of("n", 4)))),
                        packed(Calls.AWAIT.request(), HOST),
                        packed(Calls.JOIN.request(), Barrier.of("start", 2, "a").withData(KeyValue.of("k", true))),
                        packed(Calls.INDEX.request(), Optional.of("h")),
                        packed(
                                Calls.DUMP.request(),
                                Dump.of(Dump.Subject.SEGMENTS).withName("h")),
                        packed(
                                Calls.DUMP.request(),
                                Dump.of(Dump.Subject.TRIGGERS).withNumber(1))));
    }

    @MethodSource("seeds")
    @FuzzTest
    void request(byte[] bytes) {
        if (bytes == null) {
            return;
        }
        List<Consumer<LocalRegistry>> requests = Stream.of(
                        read(Calls.EXECUTE, bytes, (session, steps) -> session.execute(steps.toArray(Command[]::new))),
                        read(Calls.SUBSCRIBE, bytes, LocalRegistry::subscribeParts),
                        read(Calls.GET, bytes, (session, get) -> session.getParts(get.selector(), get.conditions())),
                        read(
                                Calls.AWAIT,
                                bytes,
                                (session, selector) -> session.await(selector).flatMapMany(Parts::of)),
                        read(Calls.JOIN, bytes, Registry::join),
                        read(
                                Calls.INDEX,
                                bytes,
                                (session, segment) ->
                                        segment.map(session::index).orElseGet(session::index)),
                        read(Calls.DUMP, bytes, Registry::dump))
                .flatMap(List::stream)
                .toList();
        if (requests.isEmpty()) {
            return;
        }
        RegistryStore store = RegistryStore.create(RegistryLimits.defaults().withMaxStoredBytes(QUOTA_BYTES));
        try (LocalRegistry session = store.open(CALLER, Pace.INLINE)) {
            session.execute(FILL.toArray(Command[]::new)).block();
            serve(Calls.NOTIFICATIONS, session.notificationParts());
            requests.forEach(request -> request.accept(session));
            session.dump(Dump.of(Dump.Subject.ALL)).blockLast();
        }
        everyByteComesBack(store.open());
        assertThat(failures).isEmpty();
    }

    private static void everyByteComesBack(Registry observer) {
        observer.index().concatMap(name -> observer.delete(Selector.of(name))).blockLast();
        assertThatThrownBy(observer.put(HOST, TOO_LARGE)::block).hasMessageContaining("it has 0,");
    }

    private <Q, R> List<Consumer<LocalRegistry>> read(
            CallTopic<Q, R> call, byte[] bytes, BiFunction<LocalRegistry, Q, Publisher<R>> handler) {
        List<Optional<Q>> requests =
                decoded(call.request(), bytes, Integer.MAX_VALUE).collectList().block();
        assertThat(decoded(call.request(), bytes, 7).collectList().block()).isEqualTo(requests);
        return requests.stream()
                .flatMap(Optional::stream)
                .<Consumer<LocalRegistry>>map(request -> session -> serve(call, handler.apply(session, request)))
                .toList();
    }

    /** Leaves a stream open until the session ends, and packs its replies as a server would. */
    private <R> void serve(CallTopic<?, R> call, Publisher<R> replies) {
        Flux.from(replies)
                .onErrorComplete(RegistryException.class)
                .transform(DssFlux.encode(call.reply(), BARE))
                .subscribe(ByteBuf::release, failures::add);
    }

    /** A fault is an empty element at the end. */
    private static <T> Flux<Optional<T>> decoded(Topic<T> topic, byte[] bytes, int piece) {
        return Flux.range(0, (int) ((bytes.length + (long) piece - 1) / piece))
                .map(index ->
                        Unpooled.wrappedBuffer(bytes, index * piece, Math.min(piece, bytes.length - index * piece)))
                .transform(DssFlux.decode(topic, BARE))
                .map(Optional::of)
                .onErrorReturn(DssFormatException.class, Optional.empty());
    }

    private static <T> byte[] packed(Topic<T> topic, T request) {
        return Flux.just(request)
                .transform(DssFlux.encode(topic, BARE))
                .map(chunk -> {
                    byte[] bytes = ByteBufUtil.getBytes(chunk);
                    chunk.release();
                    return bytes;
                })
                .blockLast();
    }
}
