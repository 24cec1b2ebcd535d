package org.dssflux.transport.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.buffer.DssTypes.BYTE_OBJECT;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import org.dssflux.codec.buffer.DssCodec;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Batching;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.simulation.Plan.Kind;
import org.dssflux.transport.simulation.Plan.Trouble;
import org.reactivestreams.Publisher;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** Both ends of one planned call, and what must be true of it. */
final class SimulatedCall {
    /** All requests share a handler, so that what one has taught the server about replies applies to the next. */
    static final CallTopic<Bytes, Bytes> REQUESTS = CallTopic.of(100, BYTE_OBJECT, BYTE_OBJECT);

    private static final Duration FOREVER = Duration.ofDays(1);

    final Plan plan;
    private final List<String> faults;
    private final CallTopic<Bytes, Bytes> served;
    private final CallTopic<Bytes, Bytes> callTopic;
    private final Topic<Bytes> topic;

    /** The handler's subscriber, and the caller's. */
    private final Tap input;

    private final Tap output;

    /** Lets a pushed source, or a handler that works value by value, go on. */
    private final Sinks.Many<Integer> sourcePermits = Sinks.many().replay().all();

    private final Deque<Sinks.Empty<Void>> waitingWork = new ArrayDeque<>();
    private final List<Integer> handled = new ArrayList<>();
    private final Map<Integer, Throwable> failedTells = new TreeMap<>();
    private boolean isUnleashed;
    private int runs;
    private Progress progress = Progress.NONE;
    private Peer peer;
    private boolean cancelled;

    SimulatedCall(Plan plan, Random random, List<String> faults) {
        this.plan = plan;
        this.faults = faults;
        this.callTopic = topicOf(plan.wrapping() == Parcels.Wrapping.NONE ? BYTE_OBJECT : Parcels.FIRST);
        this.served = plan.wrapping() == Parcels.Wrapping.TWO_VERSIONS ? topicOf(Parcels.LATER) : callTopic;
        this.topic = callTopic.request();
        List<Long> demands = List.of(0L, 1L, 20L, Long.MAX_VALUE);
        this.input = new Tap(plan, demands.get(random.nextInt(4)), faults);
        this.output = new Tap(plan, demands.get(random.nextInt(4)), faults);
        this.isUnleashed = random.nextBoolean();
    }

    private CallTopic<Bytes, Bytes> topicOf(DssCodec<Bytes> codec) {
        return CallTopic.of("call " + plan.id(), codec, codec).withTag(200 + plan.id());
    }

    OobServer.Builder addHandler(OobServer.Builder server) {
        return switch (plan.kind()) {
            case SEND ->
                server.onStream(served.request(), (from, values) -> {
                    runs++;
                    failingIfPlanned(values, Trouble.HANDLER_FAILS).subscribe(input);
                    return input.result.asMono().doOnCancel(input::cancel);
                });
            case BATCHES ->
                server.onBatch(served.request(), Batching.of(7, Duration.ofMillis(100)), (from, batch) -> work(batch));
            case TELLS -> server.onMessage(served.request(), (from, message) -> work(List.of(message)));
            case REQUEST -> server;
            case REQUEST_STREAM ->
                server.onRequestStream(served, (from, request) -> {
                    runs++;
                    return failingIfPlanned(source(), Trouble.HANDLER_FAILS);
                });
            case EXCHANGE ->
                server.onExchange(served, (from, requests) -> {
                    runs++;
                    return failingIfPlanned(requests, Trouble.HANDLER_FAILS);
                });
        };
    }

    Mono<Bytes> answer(Bytes request) {
        runs++;
        return work(List.of(plan.value(0))).then(Mono.fromSupplier(() -> plan.value(0)));
    }

    private Mono<Void> work(List<Bytes> values) {
        for (Bytes value : values) {
            int index = Plan.indexOf(value);
            int next = handled.isEmpty() ? 0 : handled.get(handled.size() - 1) + 1;
            // A message that was refused or has expired leaves a gap, which its sender is told of.
            if (!value.equals(plan.value(index)) || (plan.kind() == Kind.TELLS ? index < next : index != next)) {
                faults.add(plan + " handled value " + index + " after " + handled);
            }
            handled.add(index);
        }
        if (plan.trouble() == Trouble.HANDLER_FAILS
                && values.contains(plan.value(plan.sizes().size() / 2))) {
            return Mono.error(StreamException.application(plan.id(), "as planned"));
        }
        if (isUnleashed) {
            return Mono.empty();
        }
        waitingWork.add(Sinks.empty());
        return waitingWork.getLast().asMono();
    }

    private Flux<Bytes> source() {
        int count = plan.sizes().size();
        Flux<Integer> indexes = plan.isPushed()
                ? sourcePermits
                        .asFlux()
                        .concatMap(permits -> Flux.range(0, permits), 0)
                        .take(count)
                        .index()
                        .map(pair -> pair.getT1().intValue())
                : Flux.range(0, count);
        return failingIfPlanned(indexes.map(plan::value), Trouble.SOURCE_FAILS);
    }

    private Flux<Bytes> failingIfPlanned(Flux<Bytes> values, Trouble trouble) {
        return plan.trouble() != trouble
                ? values
                : values.take(plan.sizes().size() / 2)
                        .concatWith(Mono.error(StreamException.application(plan.id(), "as planned")));
    }

    void start(Peer to) {
        peer = to;
        Duration deadline = plan.deadline();
        Publisher<?> call = switch (plan.kind()) {
            case SEND, BATCHES ->
                deadline != null
                        ? to.send(topic, source(), deadline)
                        : to.sendWithProgress(topic, source())
                                .doOnNext(counts -> progress = counts)
                                .then();
            case TELLS -> Flux.range(0, plan.sizes().size()).flatMap(index -> tell(to, index));
            case REQUEST -> to.request(REQUESTS, plan.value(0), deadline != null ? deadline : FOREVER);
            case REQUEST_STREAM ->
                deadline != null
                        ? to.requestStream(callTopic, plan.value(0), deadline)
                        : to.requestStream(callTopic, plan.value(0));
            case EXCHANGE ->
                deadline != null ? to.exchange(callTopic, source(), deadline) : to.exchange(callTopic, source());
        };
        Flux.from(call).cast(Bytes.class).subscribe(output);
    }

    private Mono<Void> tell(Peer to, int index) {
        Bytes message = plan.value(index);
        return (plan.deadline() == null ? to.tell(topic, message) : to.tell(topic, message, plan.deadline()))
                .doOnError(error -> failedTells.put(index, error))
                .onErrorComplete();
    }

    boolean isStarted() {
        return peer != null;
    }

    /** Lets one of its parts go on a little. */
    void nudge(Random random) {
        int count = 1 + random.nextInt(30);
        switch (random.nextInt(4)) {
            case 0 -> input.allow(count);
            case 1 -> output.allow(count);
            case 2 -> sourcePermits.tryEmitNext(count);
            default -> Optional.ofNullable(waitingWork.poll()).ifPresent(Sinks.Empty::tryEmitEmpty);
        }
    }

    void cancel() {
        cancelled |= output.endings == 0;
        output.cancel();
    }

    /** Takes away every reason of the test's own for it not to finish. */
    void unleash() {
        isUnleashed = true;
        input.allow(Long.MAX_VALUE);
        output.allow(Long.MAX_VALUE);
        sourcePermits.tryEmitNext(plan.sizes().size());
        waitingWork.forEach(Sinks.Empty::tryEmitEmpty);
    }

    void checkSoFar() {
        assertThat(runs).as("runs of %s", plan).isLessThanOrEqualTo(1);
        assertThat(progress.confirmed()).as("confirmed of %s", plan).isLessThanOrEqualTo(handled.size());
    }

    /** {@code mayBeCutOff} says whether a shutdown or a long outage has excused failures between its two ends. */
    void checkOutcome(boolean mayBeCutOff) {
        if (!isStarted() || cancelled) {
            return;
        }
        assertThat(output.endings).as("endings of %s", plan).isOne();
        if (plan.kind() == Kind.TELLS) {
            for (int index = 0; index < plan.sizes().size(); index++) {
                boolean isMeantToFail = plan.trouble() == Trouble.HANDLER_FAILS
                        && index == plan.sizes().size() / 2;
                checkResult(
                        failedTells.get(index),
                        isMeantToFail,
                        handled.contains(index),
                        handled.contains(index),
                        mayBeCutOff);
            }
            return;
        }
        int arrived = switch (plan.kind()) {
            case SEND -> input.received;
            case BATCHES -> handled.size();
            default -> output.received;
        };
        boolean isMeantToFail = switch (plan.trouble()) {
            case NONE -> false;
            case SOURCE_FAILS -> plan.kind() != Kind.REQUEST;
            case HANDLER_FAILS -> plan.kind() != Kind.BATCHES || !plan.sizes().isEmpty();
        };
        checkResult(
                output.error,
                isMeantToFail,
                arrived == plan.sizes().size(),
                runs > 0 || !handled.isEmpty(),
                mayBeCutOff);
    }

    private void checkResult(
            Throwable error, boolean isMeantToFail, boolean isWhole, boolean hasRun, boolean mayBeCutOff) {
        if (error == null) {
            assertThat(isMeantToFail)
                    .as("%s succeeded, and was meant to fail", plan)
                    .isFalse();
            // To a plain peer success only means written.
            assertThat(isWhole || (peer.isPlain() && mayBeCutOff))
                    .as("%s succeeded, so all of it arrived", plan)
                    .isTrue();
            return;
        }
        assertThat(error).as("the error of %s", plan).isInstanceOf(StreamException.class);
        StreamException failure = (StreamException) error;
        assertThat(failure.mayHaveRun() || !hasRun)
                .as("%s ran, but says %s", plan, failure)
                .isTrue();
        boolean isExcused = switch (failure.reason()) {
            case APPLICATION -> isMeantToFail && failure.code() == plan.id();
            case DEADLINE -> plan.deadline() != null;
            case BUSY -> failure.getMessage().contains("Limits.with");
            case CLOSED, PEER_LOST ->
                mayBeCutOff && !String.valueOf(failure.getCause()).matches("(?s).*(PROTOCOL|transport failed).*");
            default -> false;
        };
        assertThat(isExcused).as("%s failed with %s", plan, failure).isTrue();
    }
}
