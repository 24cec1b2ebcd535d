package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.codec.buffer.DssTypes.INT32;
import static org.dssflux.codec.buffer.DssTypes.STRING;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.Field;
import org.dssflux.codec.buffer.MessageCodec;
import org.dssflux.codec.buffer.Schema;
import org.dssflux.codec.frame.Topic;
import org.dssflux.transport.CallTopic;
import org.dssflux.transport.PeerMetrics;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.StreamException.Reason;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.Direction;
import org.dssflux.transport.testkit.PeerPair;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

/** Topics that meet by name, and records whose versions do. */
class NamedTopicsTest extends StreamTestBase {
    record Question(String text, int limit) {}

    record LaterQuestion(long limit, Optional<String> language, String text) {}

    record StrictQuestion(String text, int limit, String account) {}

    record Answer(String text) {}

    record LaterAnswer(double score, String text) {}

    private static final CallTopic<Question, Answer> ASK = CallTopic.of("ask", Question.class, Answer.class);
    private static final Question QUESTION = new Question("why", 3);

    private final AtomicInteger runs = new AtomicInteger();

    private <Q, R> PeerPair serving(CallTopic<Q, R> topic, Function<Q, R> answer) {
        return inMemory(server().onRequest(topic, (peer, question) -> {
            runs.incrementAndGet();
            return Mono.just(answer.apply(question));
        }));
    }

    private static <Q, R> CompletableFuture<R> ask(PeerPair pair, CallTopic<Q, R> topic, Q question) {
        return pair.toServer().request(topic, question, PATIENCE).toFuture();
    }

    /** Returns two topics whose names differ and whose tags do not. */
    private static List<Topic<String>> colliding() {
        Map<Integer, Topic<String>> seen = new HashMap<>();
        Random random = new Random(1);
        while (true) {
            Topic<String> topic = Topic.of(Long.toHexString(random.nextLong()), STRING);
            Topic<String> earlier = seen.put(topic.tag(), topic);
            if (earlier != null) {
                return List.of(earlier, topic);
            }
        }
    }

    @Test
    void twoNamesWithOneTagAreNeverTakenForEachOther() {
        List<Topic<String>> both = colliding();
        String first = both.get(0).name().orElseThrow();
        String second = both.get(1).name().orElseThrow();
        List<String> heard = new ArrayList<>();
        OobServer.Builder server =
                server().onMessage(both.get(0), (peer, word) -> Mono.fromRunnable(() -> heard.add(word)));
        assertThatThrownBy(() -> inMemory(server.onStream(both.get(1), Receiver.eager())))
                .hasMessageContainingAll(first, second, "withTag");

        PeerPair pair = inMemory(server);
        pair.link().stall();
        var told = List.of(0, 0, 1, 0).stream()
                .map(which ->
                        pair.toServer().tell(both.get(which), "to " + which).toFuture())
                .toList();
        pair.link().restore();

        assertThat(heard).containsExactly("to 0", "to 0", "to 0");
        assertThat(failureOf(told.get(2)).reason()).isEqualTo(Reason.UNKNOWN_TOPIC);
        assertThat(failureOf(told.get(2)).topic()).contains(second);
        assertThat(failureOf(told.get(2))).hasMessageContaining("topic \"" + second + '"');
        PeerMetrics metrics = pair.toServer().metrics();
        assertThat(List.of(
                        metrics.topic(first),
                        metrics.topic(second),
                        metrics.topic(both.get(0).tag())))
                .extracting(PeerMetrics.TopicMetrics::valuesSent)
                .containsExactly(3L, 1L, 4L);
    }

    @Test
    void namesDecideIfBothEndsHaveOneAndOtherwiseTagsThatWereGiven() {
        PeerPair tagged = serving(ASK.withTag(300), question -> new Answer(question.text()));
        for (var topic : List.of(ASK, ASK.withTag(301), CallTopic.of(300, Question.class, Answer.class))) {
            assertThat(ask(tagged, topic, QUESTION)).isCompletedWithValue(new Answer("why"));
        }
        var otherName = CallTopic.of("other", Question.class, Answer.class).withTag(300);
        assertThat(failureOf(ask(tagged, otherName, QUESTION)).reason()).isEqualTo(Reason.UNKNOWN_TOPIC);

        PeerPair nameOnly = serving(ASK, question -> new Answer(""));
        var byHash = CallTopic.of(ASK.request().tag(), Question.class, Answer.class);
        assertThat(failureOf(ask(nameOnly, byHash, QUESTION)).reason()).isEqualTo(Reason.UNKNOWN_TOPIC);
    }

    @Test
    void aPlainPeerNeedsATag() {
        PeerPair pair = inMemory(server(), client().plain());
        StreamException failure =
                failureOf(pair.toServer().tell(ASK.request(), QUESTION).toFuture());
        assertThat(failure).hasMessageContainingAll("topic \"ask\"", "withTag");
        assertThat(failure.mayHaveRun()).isFalse();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3})
    void versionsMeetInBothDirectionsWhicheverEndAsksForDss(int dssAt) {
        var later = CallTopic.of("ask", LaterQuestion.class, LaterAnswer.class);
        PeerPair pair = serving(
                (dssAt & 1) != 0 ? later.withDssOnly() : later, question -> new LaterAnswer(0.5, question.toString()));
        for (int call = 0; call < 2; call++) {
            assertThat(ask(pair, (dssAt & 2) != 0 ? ASK.withDssOnly() : ASK, QUESTION))
                    .isCompletedWithValue(new Answer(new LaterQuestion(3, Optional.empty(), "why").toString()));
        }
    }

    @Test
    void messagesMeetByNameToo() {
        List<LaterQuestion> heard = new ArrayList<>();
        PeerPair pair = inMemory(server().onMessage(
                        Topic.of("ask", LaterQuestion.class),
                        (peer, question) -> Mono.fromRunnable(() -> heard.add(question))));
        assertThat(pair.toServer().tell(ASK.request(), QUESTION).toFuture()).isCompleted();
        assertThat(heard).containsExactly(new LaterQuestion(3, Optional.empty(), "why"));
    }

    @Test
    void aHandWrittenCodecOfTheSameShapeTalksToARecord() {
        var byHand = CallTopic.of(
                "ask",
                MessageCodec.of(Question::new, Field.item(STRING, Question::text), Field.item(INT32, Question::limit)),
                MessageCodec.of(Answer::new, Field.item(STRING, Answer::text)));
        assertThat(ask(serving(byHand, question -> new Answer(question.text())), ASK, QUESTION))
                .isCompletedWithValue(new Answer("why"));
        assertThat(ask(serving(ASK, question -> new Answer(question.text())), byHand, QUESTION))
                .isCompletedWithValue(new Answer("why"));
    }

    @Test
    void aMissingComponentIsNamedBeforeTheHandlerRunsInEitherDirection() {
        PeerPair strict = serving(CallTopic.of("ask", StrictQuestion.class, Answer.class), question -> new Answer(""));
        StreamException request = failureOf(ask(strict, ASK, QUESTION));
        PeerPair older = serving(ASK, question -> new Answer(""));
        StreamException reply = failureOf(ask(older, CallTopic.of("ask", Question.class, LaterAnswer.class), QUESTION));

        assertThat(request).hasMessageContainingAll("topic \"ask\"", "account");
        assertThat(reply).hasMessageContainingAll("topic \"ask\"", "score");
        assertThat(List.of(request, reply))
                .allMatch(failure -> failure.reason() == Reason.TOPIC_MISMATCH && !failure.mayHaveRun());
        assertThat(runs).hasValue(0);
        assertThat(older.server().bytesHeld()).isZero();
    }

    @Test
    void schemasAreSentOnceForAConnection() {
        PeerPair pair = serving(
                CallTopic.of("ask", LaterQuestion.class, LaterAnswer.class), question -> new LaterAnswer(1, ""));
        LongSupplier bytesOfACall = () -> {
            long before = pair.link().bytes(Direction.TO_SERVER) + pair.link().bytes(Direction.TO_CLIENT);
            assertThat(ask(pair, ASK, QUESTION)).isCompleted();
            return pair.link().bytes(Direction.TO_SERVER) + pair.link().bytes(Direction.TO_CLIENT) - before;
        };
        int texts = ASK.request().describe().toString().length()
                + ASK.reply().describe().toString().length();
        long first = bytesOfACall.getAsLong();
        long second = bytesOfACall.getAsLong();
        assertThat(second).isLessThan(first - texts - 3 * 64);

        pair.link().cut();
        pair.advance(Duration.ofSeconds(1));
        assertThat(bytesOfACall.getAsLong()).isGreaterThan(second + texts);
    }

    @Test
    void aPeerThatFillsTheRoomForSchemasLosesItsSessionAndGivesTheRoomBack() {
        PeerPair pair = inMemory(server().onStream(Topic.frames(), (peer, frames) -> frames.then()));
        List<CompletableFuture<Void>> open = new ArrayList<>();
        for (int i = 0; i < 100 && open.stream().noneMatch(CompletableFuture::isDone); i++) {
            open.add(pair.toServer().send(wide(i, 900), Flux.never()).toFuture());
        }
        assertThat(open).hasSizeBetween(10, 30);
        assertThat(failureOf(open.get(0))).hasMessageContaining("schemas");

        Peer next = pair.link().attach(client()).connect(pair.server().uri()).block(PATIENCE);
        closing(next::dispose);
        assertThat(next.send(wide(100, 900), Flux.empty()).toFuture()).isCompleted();
    }

    private static Topic<?> wide(int number, int components) {
        String fields = IntStream.range(0, components)
                .mapToObj(field -> "é".repeat(100) + field + ":int32")
                .collect(Collectors.joining(","));
        return Topic.of("any", Schema.parse("R" + number + "(" + fields + ")").codec());
    }

    @Test
    void moreAndLongerSchemasThanAConnectionKeepsAllArrive() {
        List<String> heard = new ArrayList<>();
        PeerPair pair = inMemory(server().onStream(Topic.frames(), (peer, frames) -> {
            heard.add(frames.description().orElseThrow().schema().toString());
            return frames.then();
        }));
        List<String> sent = new ArrayList<>();
        for (int i = 0; i < 1100; i++) {
            Topic<?> topic = wide(i, i > 1080 ? 200 : 1);
            sent.add(topic.describe().toString());
            assertThat(pair.toServer().send(topic, Flux.empty()).toFuture()).isCompleted();
        }
        assertThat(heard).isEqualTo(sent);
    }
}
