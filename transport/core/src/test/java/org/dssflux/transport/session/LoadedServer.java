package org.dssflux.transport.session;

import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import io.netty.buffer.ByteBufAllocator;
import io.netty.buffer.ByteBufAllocatorMetricProvider;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** The server of {@link LoadTest}, with every limit at its default. It prints its URI, and then obeys lines on stdin. */
final class LoadedServer {
    /** Each answers with as many new bytes as it is asked for: at once, or after a moment. */
    static final CallTopic<Integer, Bytes> FETCH = CallTopic.of(300, INT32, BYTE_OBJECT);

    static final CallTopic<Integer, Bytes> FETCH_LATER = CallTopic.of(301, INT32, BYTE_OBJECT);
    static final CallTopic<Bytes, Integer> MEASURE = CallTopic.of(302, BYTE_OBJECT, INT32);
    static final CallTopic<List<String>, Integer> COUNT = CallTopic.of(303, STRING.list(), INT32);

    /** Each takes nothing until the line "go": the one from the start, and the other after its first value. */
    static final Topic<Bytes> STALLED = Topic.of(304, BYTE_OBJECT);

    static final Topic<Bytes> STALLING = Topic.of(305, BYTE_OBJECT);
    static final Topic<Bytes> TAKEN = Topic.of(306, BYTE_OBJECT);

    private LoadedServer() {}

    public static void main(String[] arguments) throws IOException {
        Sinks.Empty<Void> go = Sinks.empty();
        AtomicLong streams = new AtomicLong();
        OobServer.Builder builder = OobServer.create()
                .onRequest(FETCH, (peer, size) -> Mono.just(Bytes.copyOf(new byte[size])))
                .onRequest(
                        FETCH_LATER,
                        (peer, size) -> Mono.delay(Duration.ofMillis(20)).map(tick -> Bytes.copyOf(new byte[size])))
                .onRequest(MEASURE, (peer, bytes) -> Mono.just(bytes.size()))
                .onRequest(COUNT, (peer, words) -> Mono.just(words.size()))
                .onStream(STALLED, (peer, values) -> {
                    streams.incrementAndGet();
                    return go.asMono().thenMany(values).then();
                })
                .onStream(STALLING, (peer, values) -> {
                    streams.incrementAndGet();
                    return values.concatMap(value -> go.asMono()).then();
                })
                .onStream(TAKEN, (peer, values) -> values.then());
        OobServer server =
                (arguments.length > 0 ? builder.handlerScheduler(Schedulers.boundedElastic()) : builder).bindNow();
        System.out.println("uri " + server.uri());
        BufferedReader stdin = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line = stdin.readLine(); line != null; line = stdin.readLine()) {
            long answer = switch (line) {
                case "streams" -> streams.get();
                case "held" -> server.bytesHeld();
                case "live" -> liveBytes();
                case "tell" -> tellUntilRefused(server);
                default -> go.tryEmitEmpty().isSuccess() ? 1 : 0;
            };
            System.out.println(line + " " + answer);
        }
    }

    /** Counts what the JVM holds, whatever the budget believes. */
    private static long liveBytes() {
        System.gc();
        long direct = ((ByteBufAllocatorMetricProvider) ByteBufAllocator.DEFAULT)
                .metric()
                .usedDirectMemory();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory() + direct;
    }

    /** Tells each peer 16 MiB, and returns how many peers got a refusal that names a limit. */
    private static long tellUntilRefused(OobServer server) {
        Set<Peer> refused = ConcurrentHashMap.newKeySet();
        for (int message = 0; message < 256; message++) {
            for (Peer peer : server.peers()) {
                peer.tell(STALLED, Bytes.copyOf(new byte[64 * 1024])).subscribe(null, error -> {
                    if (error.getMessage().contains("see Limits.with")) {
                        refused.add(peer);
                    }
                });
            }
        }
        return refused.size();
    }
}
