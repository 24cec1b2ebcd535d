package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.INT64;
import static org.dssflux.codec.buffer.Field.item;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Mode;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Inbound;
import org.dssflux.transport.Progress;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

/** Completion, errors, cancels and confirmations, as each end sees them. */
class ResultsTest extends StreamTestBase {
    final Receiver<Long> receiver = Receiver.eager();

    @Test
    void eitherEndOpensAnyNumberOfStreamsOnATag() {
        List<List<Long>> received = new ArrayList<>();
        BiFunction<Peer, Inbound<Long>, Mono<Void>> collect =
                (peer, values) -> values.collectList().doOnNext(received::add).then();
        PeerPair pair = inMemory(server().onStream(NUMBERS, collect), client().onStream(NUMBERS, collect));

        StepVerifier.create(Flux.range(0, 40)
                        .flatMap(i -> (i % 2 == 0 ? pair.toServer() : pair.toClient()).send(NUMBERS, numbers(5000))))
                .verifyComplete();

        assertThat(received).hasSize(40).containsOnly(upTo(5000));
        assertThat(pair.link().connections()).isOne();
        assertThat(pair.toServer().metrics().bytesHeld()).isZero();
        assertThat(pair.toClient().metrics().bytesHeld()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 3})
    void sendCompletesOnlyWhenTheHandlerHas(int count) {
        Sinks.Empty<Void> stored = Sinks.empty();
        PeerPair pair = inMemory(server().onStream(NUMBERS, (peer, values) -> values.then(stored.asMono())));

        var sent = pair.toServer().send(NUMBERS, numbers(count)).toFuture();
        pair.advance(Duration.ofMinutes(5));
        assertThat(sent).isNotDone();

        stored.tryEmitEmpty();
        assertThat(sent).isCompleted();
    }

    @Test
    void sendFailsWithTheHandlersErrorAndCancelsItsSource() {
        AtomicBoolean cancelled = new AtomicBoolean();
        PeerPair pair = inMemory(server().onStream(
                        NUMBERS,
                        (peer, values) ->
                                values.take(3).then(Mono.error(StreamException.application(28, "disk full")))));

        StreamException failure = failureOf(pair.toServer()
                .send(NUMBERS, endless().doOnCancel(() -> cancelled.set(true)))
                .toFuture());

        assertThat(failure).hasMessage("disk full");
        assertThat(failure.code()).isEqualTo(28);
        assertThat(failure.progress().delivered()).isEqualTo(3);
        assertThat(cancelled).isTrue();
    }

    @Test
    void aHandlerThatThrowsFailsOnlyItsStreamAndItsTextIsMadePrintable() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver).onStream(WORDS, (peer, words) -> {
            throw StreamException.application(1, "broken\u001b[2J" + "x".repeat(100_000));
        }));

        assertThat(failureOf(pair.toServer().send(WORDS, Mono.just("a")).toFuture()))
                .hasMessageContaining("broken")
                .hasMessageNotContaining("\u001b");
        assertThat(pair.toServer().send(NUMBERS, numbers(3)).toFuture()).isCompleted();
    }

    @ParameterizedTest
    @CsvSource({"0, false", "4, false", "5, true"})
    void sendSucceedsOnlyIfTheHandlerTookEveryValue(int taken, boolean succeeds) {
        PeerPair pair = inMemory(
                server().onStream(NUMBERS, (peer, values) -> values.take(taken).then()));

        var sent = pair.toServer().send(NUMBERS, Flux.fromIterable(upTo(5))).toFuture();

        if (succeeds) {
            assertThat(sent).isCompleted();
        } else {
            assertThat(failureOf(sent).reason()).isEqualTo(Reason.CANCELLED);
        }
    }

    @Test
    void aSourcesErrorFollowsItsValues() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        IllegalStateException broken = new IllegalStateException("the sensor broke");

        StepVerifier.create(pair.toServer().send(NUMBERS, numbers(10_000).concatWith(Mono.error(broken))))
                .verifyErrorSatisfies(error -> assertThat(error).isSameAs(broken));

        assertThat(receiver.values).isEqualTo(upTo(10_000));
        assertThat(failureOf(receiver.ended)).hasMessageContaining("error id").hasMessageNotContaining("sensor");
    }

    @Test
    void aCancelReachesBothTheSourceAndTheHandlerAsAnError() {
        Receiver<Long> slow = Receiver.taking(2);
        AtomicBoolean cancelled = new AtomicBoolean();
        PeerPair pair = inMemory(server().onStream(NUMBERS, slow));

        pair.toServer()
                .send(NUMBERS, endless().doOnCancel(() -> cancelled.set(true)))
                .subscribe()
                .dispose();

        assertThat(cancelled).isTrue();
        assertThat(failureOf(slow.ended).reason()).isEqualTo(Reason.CANCELLED);
        assertThat(pair.toServer().metrics().bytesHeld()).isZero();
        assertThat(pair.toClient().metrics().bytesHeld()).isZero();
    }

    static Stream<Arguments> strangers() {
        return Stream.of(
                Arguments.of(Topic.of(999, INT64), Reason.UNKNOWN_TOPIC, "plain int64", "has no handler"),
                Arguments.of(NUMBERS.withMode(Mode.DESCRIBED), Reason.TOPIC_MISMATCH, "described int64", "plain int64"),
                Arguments.of(Topic.of(WORDS.tag(), INT64), Reason.TOPIC_MISMATCH, "plain int64", "plain string"));
    }

    @ParameterizedTest
    @MethodSource("strangers")
    void aWrongTopicFailsOnlyItsOwnStreamAndNamesBothSides(
            Topic<Long> topic, Reason reason, String ours, String theirs) {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver).onStream(WORDS, Receiver.eager()));
        Sinks.Empty<Long> end = Sinks.empty();
        var bystander = pair.toServer()
                .send(NUMBERS, numbers(3).concatWith(end.asMono()))
                .toFuture();

        StreamException failure =
                failureOf(pair.toServer().send(topic, endless()).toFuture());

        assertThat(failure.reason()).isEqualTo(reason);
        assertThat(failure.mayHaveRun()).isFalse();
        assertThat(failure.getMessage()).containsSubsequence(CLIENT.toString(), ours, SERVER.toString(), theirs);
        end.tryEmitEmpty();
        assertThat(bystander).isCompleted();
    }

    @Test
    void aMismatchNamesBothSidesHoweverLongASchemaIs() {
        Topic<Long> wide = Topic.of(
                NUMBERS.tag(), MessageCodec.<Long>of(Collections.nCopies(400, item(INT64, n -> n)), fields -> 0L));
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));

        assertThat(failureOf(pair.toServer().send(wide, Mono.empty()).toFuture()))
                .hasMessageContaining(SERVER + " expects plain int64");
    }

    @Test
    void undecodableValuesFailOnlyTheirStream() {
        PeerPair pair = inMemory(server().onStream(NUMBERS, receiver));
        Flux<Frame> frames =
                Flux.just("000000010000000000000007", "0000000100").map(hex -> Frame.of(200, Bytes.fromHex(hex)));

        assertThat(failureOf(pair.toServer().send(Topic.frames(200), frames).toFuture())
                        .reason())
                .isEqualTo(Reason.BAD_DATA);
        assertThat(receiver.values).containsExactly(7L);
        assertThat(pair.toServer().isDisposed()).isFalse();
    }

    @Test
    void confirmationsRiseOnAnEndlessStreamApartFromCredit() {
        Receiver<Long> slow = Receiver.taking(100);
        PeerPair pair = inMemory(server().onStream(NUMBERS, slow));

        StepVerifier.create(pair.toServer()
                        .sendWithProgress(NUMBERS, endless())
                        .map(Progress::confirmed)
                        .distinctUntilChanged())
                .expectNext(0L)
                .then(() -> slow.started.join().confirm(60))
                .expectNext(60L)
                .then(() -> assertThatThrownBy(() -> slow.started.join().confirm(41))
                        .isInstanceOf(IllegalArgumentException.class))
                .then(() -> slow.started.join().confirm(40))
                .expectNext(100L)
                .thenCancel()
                .verify(PATIENCE);
    }

    @Test
    void cancellingAnExchangeCancelsTheHandlerAndTheRequests() {
        List<String> cancelled = new ArrayList<>();
        PeerPair pair = inMemory(
                server().onExchange(DOUBLING, (peer, asked) -> endless().doOnCancel(() -> cancelled.add("replies"))));

        StepVerifier.create(
                        pair.toServer().exchange(DOUBLING, endless().doOnCancel(() -> cancelled.add("requests"))), 2)
                .expectNext(0L, 1L)
                .thenCancel()
                .verify(PATIENCE);

        assertThat(cancelled).containsExactlyInAnyOrder("requests", "replies");
    }
}
