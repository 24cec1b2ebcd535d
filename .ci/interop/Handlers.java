import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobBuilder;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.core.scheduler.Schedulers;

/** What both processes serve. Handlers leave notes, which the caller reads in order, so a run too many shows. */
final class Handlers {
    static final Topic<Integer> NUMBERS = Topic.of(400, INT32);
    static final Topic<Integer> REFUSED_NUMBERS = Topic.of(401, INT32);
    static final Topic<String> NOTE = Topic.of(402, STRING);
    static final CallTopic<String, String> NEXT_NOTE = CallTopic.of(403, STRING, STRING);
    static final CallTopic<String, String> ASK = CallTopic.of(404, STRING, STRING);
    static final CallTopic<Bytes, Bytes> ECHO = CallTopic.of(405, BYTE_OBJECT, BYTE_OBJECT);
    static final CallTopic<Integer, Integer> COUNT = CallTopic.of(406, INT32, INT32);
    static final CallTopic<Integer, Integer> COUNT_AND_FAIL = CallTopic.of(407, INT32, INT32);
    static final CallTopic<Integer, Integer> NEGATE = CallTopic.of(408, INT32, INT32);

    /** Has the client's relay cut the connection after so many more bytes. */
    static final CallTopic<Integer, Integer> CUT_AFTER = CallTopic.of(409, INT32, INT32);

    /** Has the server make its own calls, or shut down. */
    static final CallTopic<String, String> ORDER = CallTopic.of(410, STRING, STRING);

    static final int BATCH = 100;
    static final int CODE = 42;

    private final BlockingQueue<String> notes = new LinkedBlockingQueue<>(10_000);
    private final Sinks.One<String> release = Sinks.one();

    <B extends OobBuilder<B>> B addTo(B builder) {
        return builder.onStream(NUMBERS, (peer, values) -> store(values))
                .onStream(REFUSED_NUMBERS, (peer, values) -> values.next().then(Mono.error(refusal())))
                .onMessage(NOTE, (peer, text) -> Mono.fromRunnable(() -> notes.add(text)))
                .onRequest(NEXT_NOTE, (peer, none) -> Mono.fromCallable(notes::take).subscribeOn(Schedulers.boundedElastic()))
                .onRequest(ASK, (peer, question) -> answer(question))
                .onRequest(ECHO, (peer, bytes) -> Mono.just(bytes).doOnNext(echo -> notes.add("echoed " + echo.size())))
                .onRequestStream(COUNT, (peer, count) -> Flux.range(0, count)
                        .doOnSubscribe(begun -> notes.add("counting to " + count))
                        .doOnCancel(() -> notes.add("cancelled")))
                .onRequestStream(COUNT_AND_FAIL, (peer, count) -> Flux.range(0, count).concatWith(Mono.error(refusal())))
                .onExchange(NEGATE, (peer, values) -> values.map(value -> -value));
    }

    static StreamException refusal() {
        return StreamException.application(CODE, "not today");
    }

    private Mono<Void> store(Inbound<Integer> values) {
        AtomicInteger stored = new AtomicInteger();
        return values.doOnNext(value -> {
                    Calls.expect(stored.getAndIncrement(), value);
                    if (stored.get() % BATCH == 0) {
                        values.confirm(BATCH);
                    }
                })
                .doOnComplete(() -> notes.add("stored " + stored))
                .doOnError(StreamException.class, error -> notes.add("stored " + stored + ", then " + error.reason()))
                .then();
    }

    private Mono<String> answer(String question) {
        notes.add("asked " + question);
        return switch (question) {
            case "refuse" -> Mono.error(refusal());
            case "throw" -> throw new IllegalStateException("broken");
            case "hang" -> Mono.<String>never().doOnCancel(() -> notes.add("cancelled"));
            case "hold" -> release.asMono();
            case "release" -> Mono.just("released").doOnNext(release::tryEmitValue);
            default -> Mono.just(question + "!");
        };
    }
}
