package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.dssflux.transport.session.Raw.CLOSE;
import static org.dssflux.transport.session.Raw.CREDIT;
import static org.dssflux.transport.session.Raw.END;
import static org.dssflux.transport.session.Raw.GOODBYE;
import static org.dssflux.transport.session.Raw.PING;
import static org.dssflux.transport.session.Raw.RESUME;
import static org.dssflux.transport.session.Raw.RESUMED;
import static org.dssflux.transport.session.Raw.SIGNAL_TAG;
import static org.dssflux.transport.session.Raw.USER;
import static org.dssflux.transport.session.Raw.join;
import static org.junit.jupiter.api.Named.named;

import java.io.IOException;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.transport.Limits;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import reactor.core.publisher.Mono;
import reactor.core.publisher.Sinks;

/** A peer that breaks the protocol harms only its own connection. */
class BadPeerTest extends StreamTestBase {
    static final Raw RAW = new Raw(ByteOrder.LITTLE_ENDIAN, 66);

    static Stream<Named<byte[]>> offences() {
        byte[] full = RAW.slice(1, 200, new byte[Raw.SLICE_BYTES]);
        return Stream.of(
                named("garbage", blob(500).toArray()),
                named("a length of 2 GiB", RAW.header(USER, 200, 1, Integer.MAX_VALUE, "")),
                named("a negative length", RAW.header(USER, SIGNAL_TAG, 0, -1, "")),
                named("a slice that is too long", RAW.header(USER, 200, 1, Raw.SLICE_BYTES + 1, "")),
                named("one byte more than its credit", join(full, full, RAW.slice(1, 200, new byte[1]))),
                named("a second IDENT", RAW.ident("dssflux/1")),
                named("a second HELLO", RAW.hello(1, 2, true)),
                named("an empty signal", RAW.frame(SIGNAL_TAG, new byte[0])),
                named("a signal without its fields", RAW.signal(CREDIT, 1)),
                named("a slice of no stream", RAW.slice(3, 200, new byte[1])),
                named("a slice after END", join(RAW.signal(END, 1, 0L, 0, 0L), RAW.slice(1, 200, new byte[1]))),
                named("an END at the wrong length", RAW.signal(END, 1, 5L, 0, 0L)),
                named("a second OPEN", RAW.open(1, 200, "int64")),
                named("an OPEN with our number", RAW.open(4, 200, "int64")),
                named("a stream too many", join(RAW.open(3, 999, "*"), RAW.open(5, 999, "*"))),
                named("a CLOSE of our stream", RAW.signal(CLOSE, 2)),
                named("credit for bytes never sent", RAW.signal(CREDIT, 2, 9999L, 32_768, 0L, 0L, false)),
                named("a window that shrinks", RAW.signal(CREDIT, 2, 0L, 100, 0L, 0L, false)),
                named("more confirmed than delivered", RAW.signal(CREDIT, 2, 0L, 32_768, 1L, 2L, false)),
                named("a negative count", RAW.signal(CREDIT, 2, 0L, 32_768, -1L, -1L, false)),
                named("a RESUME out of place", RAW.signal(RESUME, 1, 0L)));
    }

    @ParameterizedTest
    @MethodSource("offences")
    void anOffenceEndsItsSessionAndNoOther(byte[] offence) throws IOException {
        Receiver<Long> victim = Receiver.stalled();
        Receiver<String> bystander = Receiver.eager();
        OobServer server = listening(server().limits(Limits.defaults().withMaxStreams(2))
                .onStream(NUMBERS, victim)
                .onStream(WORDS, bystander));
        MockPeer mock = closing(MockPeer.dial(server, RAW)).greet();
        Peer offender = server.events().blockFirst(PATIENCE).peer();
        var toOffender = offender.send(NUMBERS, numbers(3)).toFuture();
        mock.skipTo(END, 2);
        Sinks.One<String> word = Sinks.one();
        var innocent = connected(client(), server).send(WORDS, word.asMono()).toFuture();
        await(bystander.started);

        mock.write(RAW.open(1, 200, "int64"), offence);

        mock.skipTo(GOODBYE, 1);
        assertThat(mock.next()).isNull();
        assertThat(causeOf(awaitFailure(toOffender))).isEqualTo(PeerException.Reason.PROTOCOL);
        assertThat(offender.metrics().bytesHeld()).isLessThanOrEqualTo(Limits.INITIAL_WINDOW_BYTES + 100);
        word.tryEmitValue("still here");
        await(innocent);
        assertThat(bystander.values).containsExactly("still here");
    }

    @Test
    void halfAHeaderOrHalfAHandshakeIsDroppedAtTheDeadline() {
        RawNetwork network = closing(new RawNetwork(server()));
        MockPeer half = MockPeer.dial(network, RAW);
        MockPeer noHello = MockPeer.dial(network, RAW);
        half.write(Arrays.copyOf(RAW.ident(""), 32));
        noHello.write(RAW.ident("dssflux/1"));
        noHello.next();

        MockPeer.dial(network, new Raw(ByteOrder.LITTLE_ENDIAN, 1)).greet();
        network.clock.advanceTimeBy(Limits.defaults().handshakeTimeout());

        assertThat(half.next()).isNull();
        assertThat(noHello.next()).isNull();
        assertThat(network.server.peers()).hasSize(1);
    }

    @Test
    void halfAHeaderInASessionIsSilence() {
        Receiver<Long> receiver = Receiver.eager();
        RawNetwork network = closing(new RawNetwork(server().onStream(NUMBERS, receiver)));
        MockPeer mock = MockPeer.dial(network, RAW).greet();

        mock.write(RAW.open(1, 200, "int64"), new byte[32]);
        network.clock.advanceTimeBy(Duration.ofSeconds(50));

        assertThat(causeOf(failureOf(receiver.ended))).isEqualTo(PeerException.Reason.SILENT);
        assertThat(network.server.peers()).isEmpty();
    }

    @Test
    void aPeerThatTalksButNeverFinishesItsListIsDropped() {
        RawNetwork network = closing(new RawNetwork(server()));
        MockPeer mock = MockPeer.dial(network, RAW);
        mock.write(RAW.ident("dssflux/1"), RAW.hello(1, 1, false));
        var sent = network.server.peers().get(0).send(NUMBERS, numbers(1)).toFuture();

        for (int second = 0; second < 50; second++) {
            mock.write(RAW.signal(PING, false));
            network.clock.advanceTimeBy(Duration.ofSeconds(1));
        }

        assertThat(failureOf(sent).mayHaveRun()).isFalse();
    }

    @Test
    void resumingAtAnOffsetThatWasNeverSentEndsTheSession() {
        RawNetwork network = closing(new RawNetwork(server()));
        MockPeer.dial(network, RAW).greet();
        var sent = network.server.peers().get(0).send(NUMBERS, numbers(1)).toFuture();

        MockPeer again = MockPeer.dial(network, RAW);
        again.write(RAW.ident("dssflux/1"), RAW.hello(1, 2, true), RAW.signal(RESUME, 2, 77L), RAW.signal(RESUMED));

        again.skipTo(GOODBYE, 1);
        assertThat(causeOf(failureOf(sent))).isEqualTo(PeerException.Reason.PROTOCOL);
    }

    @Test
    void peersThatNeverCloseTheirRefusedStreamsAreDismissed() {
        RawNetwork network = closing(new RawNetwork(server()));
        for (int vpid = 0; vpid < 20; vpid++) {
            MockPeer mock = MockPeer.dial(network, new Raw(ByteOrder.LITTLE_ENDIAN, vpid))
                    .greet();
            mock.write(IntStream.range(0, 1024)
                    .mapToObj(n -> mock.raw.open(1 + 2 * n, 999, "*"))
                    .toArray(byte[][]::new));
        }

        assertThat(network.server.peers()).hasSizeBetween(10, 16);
    }

    @Test
    void releasedPeersWhoseStalledBytesFindNoRoomAreRefusedByName() {
        RawNetwork network =
                closing(new RawNetwork(server().limits(Limits.defaults().withMaxMemoryBytes(MIB))
                        .onStream(BLOBS, (peer, blobs) -> Mono.never())));
        MockPeer mock = MockPeer.dial(network, RAW).greet();
        IntStream.range(0, 100).forEach(n -> mock.write(RAW.open(1 + 2 * n, 202, "byte_object")));

        IntStream.range(0, 100).forEach(n -> mock.slices(1 + 2 * n, 202, new byte[32 * KIB], 0, 32 * KIB));

        assertThat(network.server.bytesHeld()).isLessThanOrEqualTo(MIB);
        assertThat(new String(mock.skipTo(END, 199, 0L, 1, 8).payload, StandardCharsets.ISO_8859_1))
                .contains("withMaxMemoryBytes");
    }

    @Test
    void aStreamThatEndsInsideAValueIsAnError() {
        Receiver<Long> receiver = Receiver.eager();
        MockPeer mock = MockPeer.dial(closing(new RawNetwork(server().onStream(NUMBERS, receiver))), RAW)
                .greet();

        mock.write(RAW.open(1, 200, "int64"));
        mock.slices(1, 200, RAW.frame(200, Raw.items(7L, 8L)), 0, 80);
        mock.write(RAW.signal(END, 1, 80L, 0, 0L));

        mock.skipTo(END, 1, 0L, 1, 4);
        assertThat(receiver.values).containsExactly(7L);
        assertThat(catchThrowable(receiver.ended::join)).hasCauseInstanceOf(DssFormatException.class);
    }

    @ParameterizedTest
    @CsvSource({"60000, 0", "1048576, 16"})
    void aSenderThatStopsInsideALargeMessageHoldsUpOnlyOneAsLargeAndNotForEver(int size, int seconds) {
        List<Bytes> received = new ArrayList<>();
        RawNetwork network = closing(new RawNetwork(server().limits(
                        Limits.defaults().withMaxMemoryBytes(MIB))
                .onStream(BLOBS, (peer, blobs) -> blobs.doOnNext(received::add).then())));
        byte[] huge = RAW.frame(202, Raw.items((Object) new byte[MIB]));
        MockPeer stopper = MockPeer.dial(network, RAW).greet();
        stopper.write(RAW.open(1, 202, "byte_object"));
        stopper.sendWithinCredit(1, 202, huge, 0, 512 * KIB);

        MockPeer honest =
                MockPeer.dial(network, new Raw(ByteOrder.LITTLE_ENDIAN, 1)).greet();
        ProcessName honestName = new ProcessName(CLIENT.jobid(), 1);
        byte[] message = honest.raw.frame(202, Raw.items((Object) blob(size).toArray()));
        honest.write(honest.raw.open(1, 202, "byte_object"));
        honest.slices(1, 202, message, 0, Limits.INITIAL_WINDOW_BYTES);
        for (int second = 0; second < seconds; second++) {
            assertThat(second >= 15
                            || network.server.peer(honestName).block().metrics().bytesHeld() > 0)
                    .as("still waits")
                    .isTrue();
            stopper.write(RAW.signal(PING, false));
            honest.write(honest.raw.signal(PING, false));
            network.clock.advanceTimeBy(Duration.ofSeconds(1));
        }

        honest.sendWithinCredit(1, 202, message, Limits.INITIAL_WINDOW_BYTES, message.length);
        assertThat(received).containsExactly(blob(size));
    }
}
