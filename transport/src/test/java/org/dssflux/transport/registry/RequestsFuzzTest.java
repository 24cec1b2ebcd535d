package org.dssflux.transport.registry;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.flux.DssFlux;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Framing;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.KeyValue;
import org.dssflux.transport.registry.model.Barrier;
import org.dssflux.transport.registry.model.Command;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.model.Subscription;
import org.dssflux.transport.registry.wire.Calls;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Any bytes are requests or a {@link DssFormatException}, however they are cut, and the engine survives the commands. */
@Tag("fuzz")
class RequestsFuzzTest {
    private static final FrameOptions BARE = FrameOptions.defaults().withFraming(Framing.NONE);

    static Stream<byte[]> seeds() {
        Selector host = Selector.of("hosts", "a", "b");
        List<Command> commands = List.of(
                Command.subscribe(Subscription.of(host)),
                Command.put(host, KeyValue.of("slots", 4), KeyValue.of("name", "a")),
                Command.require(host.withKeys("slots"), 1),
                Command.delete(host));
        return Stream.of(
                packed(Calls.EXECUTE.request(), commands),
                packed(Calls.AWAIT.request(), host),
                packed(Calls.JOIN.request(), Barrier.of("start", 2, "a")));
    }

    @MethodSource("seeds")
    @FuzzTest
    void request(byte[] bytes) {
        if (bytes == null) {
            return;
        }
        for (var call : List.of(Calls.EXECUTE, Calls.GET, Calls.AWAIT, Calls.JOIN, Calls.DUMP)) {
            assertThat(decoded(call.request(), bytes, 7)
                            .map(Optional::isPresent)
                            .collectList()
                            .block())
                    .isEqualTo(decoded(call.request(), bytes, Integer.MAX_VALUE)
                            .map(Optional::isPresent)
                            .collectList()
                            .block());
        }
        try (Registry registry = RegistryStore.create().open()) {
            decoded(Calls.EXECUTE.request(), bytes, Integer.MAX_VALUE)
                    .concatMap(Mono::justOrEmpty)
                    .concatMap(commands ->
                            registry.execute(commands.toArray(Command[]::new)).onErrorComplete(DssException.class))
                    .blockLast();
        }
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
