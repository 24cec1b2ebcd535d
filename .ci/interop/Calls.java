import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntConsumer;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.Peer;
import org.reactivestreams.Publisher;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Every kind of call to a peer that has the {@link Handlers}, first on a sound connection and then across cuts. */
record Calls(Peer peer, IntConsumer cutAfterBytes) {
    static final Duration PATIENCE = Duration.ofSeconds(60);
    static final int MANY = 300_000;

    /** Well inside {@link #MANY} values, and no multiple of a frame's size. */
    static final int MIDWAY = 500_009;

    private static final int MESSAGES = 500;

    void makeAll() {
        List<Runnable> bulky = List.of(this::send, this::requestStream, this::exchange, this::largeRequest);
        bulky.forEach(Runnable::run);
        tell();
        request();
        failures();
        cancels();

        bulky.forEach(call -> acrossACut(MIDWAY, call));
        acrossACut(1_009, this::tell);
        acrossACut(1, this::request);
        cutWhileAHandlerRuns();

        peer.tell(Handlers.NOTE, "the last note").block(PATIENCE);
        expectNote("the last note");
    }

    private void send() {
        Progress last = peer.sendWithProgress(Handlers.NUMBERS, Flux.range(0, MANY)).blockLast(PATIENCE);
        expect(new Progress(MANY, MANY, MANY, 0), last);
        expectNote("stored " + MANY);
    }

    private void tell() {
        Flux.range(0, MESSAGES).flatMap(i -> peer.tell(Handlers.NOTE, "message " + i)).blockLast(PATIENCE);
        for (int i = 0; i < MESSAGES; i++) {
            expectNote("message " + i);
        }
    }

    private void request() {
        expect("grüß!", ask("grüß").block());
        expectNote("asked grüß");
    }

    private void largeRequest() {
        byte[] random = new byte[5_000_000];
        new Random(1).nextBytes(random);
        Bytes large = Bytes.copyOf(random);
        expect(true, large.equals(peer.request(Handlers.ECHO, large, PATIENCE).block()));
        expectNote("echoed " + random.length);
    }

    private void requestStream() {
        expectCount(MANY, peer.requestStream(Handlers.COUNT, MANY)).block(PATIENCE);
        expectNote("counting to " + MANY);
    }

    private void exchange() {
        expectCount(MANY, peer.exchange(Handlers.NEGATE, Flux.range(0, MANY)).map(value -> -value)).block(PATIENCE);
    }

    private void failures() {
        StreamException refusal = expectFailure(Reason.APPLICATION, ask("refuse"));
        expect(Handlers.CODE, refusal.code());
        expect(true, refusal.getMessage().contains("not today"));
        expectNote("asked refuse");
        expectFailure(Reason.FAILED, ask("throw"));
        expectNote("asked throw");
        expectFailure(Reason.APPLICATION, peer.send(Handlers.REFUSED_NUMBERS, Flux.range(0, MANY)));

        Flux<Integer> failing = peer.requestStream(Handlers.COUNT_AND_FAIL, 1000);
        expectCount(1000, failing.onErrorComplete()).block(PATIENCE);
        expectFailure(Reason.APPLICATION, failing);
        expectFailure(Reason.APPLICATION, peer.send(Handlers.NUMBERS, Flux.range(0, 1000).concatWith(Mono.error(Handlers.refusal()))));
        expectNote("stored 1000, then APPLICATION");

        CallTopic<String, String> unknown = CallTopic.of(499, DssTypes.STRING, DssTypes.STRING);
        expect(false, expectFailure(Reason.UNKNOWN_TOPIC, peer.request(unknown, "", PATIENCE)).mayHaveRun());
        CallTopic<Integer, Integer> mistyped = CallTopic.of(Handlers.ASK.request().tag(), DssTypes.INT32, DssTypes.INT32);
        expect(false, expectFailure(Reason.TOPIC_MISMATCH, peer.request(mistyped, 0, PATIENCE)).mayHaveRun());
    }

    private void cancels() {
        Disposable hanging = ask("hang").subscribe();
        expectNote("asked hang");
        hanging.dispose();
        expectNote("cancelled");

        expectFailure(Reason.DEADLINE, peer.request(Handlers.ASK, "hang", Duration.ofSeconds(2)));
        expectNote("asked hang");
        expectNote("cancelled");

        expectCount(10, peer.requestStream(Handlers.COUNT, Integer.MAX_VALUE).take(10)).block(PATIENCE);
        expectNote("counting to " + Integer.MAX_VALUE);
        expectNote("cancelled");

        peer.sendWithProgress(Handlers.NUMBERS, Flux.range(0, Handlers.BATCH).concatWith(Mono.never()))
                .filter(progress -> progress.confirmed() == Handlers.BATCH)
                .blockFirst(PATIENCE);
        expectNote("stored " + Handlers.BATCH + ", then CANCELLED");
    }

    private void cutWhileAHandlerRuns() {
        CompletableFuture<String> held = ask("hold").toFuture();
        expectNote("asked hold");
        acrossACut(1, () -> expect("released", ask("release").block()));
        expect("released", held.join());
        expectNote("asked release");
    }

    void acrossACut(int afterBytes, Runnable call) {
        long before = peer.metrics().reconnects();
        cutAfterBytes.accept(afterBytes);
        call.run();
        expect(before + 1, peer.metrics().reconnects());
    }

    private Mono<String> ask(String question) {
        return peer.request(Handlers.ASK, question, PATIENCE);
    }

    private void expectNote(String note) {
        expect(note, peer.request(Handlers.NEXT_NOTE, "", PATIENCE).block());
    }

    /** Completes if the values are 0, 1, 2 and so on, and as many as that. */
    static Mono<Integer> expectCount(int count, Flux<Integer> values) {
        return values.reduce(0, (next, value) -> {
                    expect(next, value);
                    return next + 1;
                })
                .doOnNext(found -> expect(count, found));
    }

    private static StreamException expectFailure(Reason reason, Publisher<?> call) {
        Throwable error = Flux.from(call).then().materialize().block(PATIENCE).getThrowable();
        if (error instanceof StreamException failure && failure.reason() == reason) {
            return failure;
        }
        throw new AssertionError("expected " + reason + ", found " + error, error);
    }

    static void expect(Object expected, Object found) {
        if (!Objects.equals(expected, found)) {
            throw new AssertionError("expected " + expected + ", found " + found);
        }
    }
}
