package org.dssflux.transport.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.session.Raw.CLOSE;
import static org.dssflux.transport.session.Raw.CREDIT;
import static org.dssflux.transport.session.Raw.END;
import static org.dssflux.transport.session.Raw.GOODBYE;
import static org.dssflux.transport.session.Raw.OPEN;
import static org.dssflux.transport.session.Raw.PING;
import static org.dssflux.transport.session.Raw.PONG;
import static org.dssflux.transport.session.Raw.RESUME;
import static org.dssflux.transport.session.Raw.RESUMED;
import static org.dssflux.transport.session.Raw.STATUS;
import static org.dssflux.transport.session.Raw.WELCOME;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.testkit.RawNetwork;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import reactor.core.publisher.Mono;

/** The server against another implementation of {@code docs/protocol.md}. */
class ProtocolTest extends StreamTestBase {
    final Raw raw = new Raw(ByteOrder.LITTLE_ENDIAN, 5);
    final Receiver<Long> receiver = Receiver.eager();
    final RawNetwork network = closing(new RawNetwork(server().onStream(NUMBERS, receiver)));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void takesAStreamWithNamesInEitherOrder(boolean bigEndian) {
        Raw ours = new Raw(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN, 5);
        MockPeer mock = MockPeer.dial(network, ours).greet();
        byte[] bytes = ours.frame(200, Raw.items(7L, 8L));

        mock.write(ours.open(1, 200, "int64"), ours.slice(1, 200, bytes), ours.signal(END, 1, 88L, 0, 0L));

        mock.skipTo(CREDIT, 1, 88L, 32_768, 2L, 0L, false);
        assertThat(mock.skipTo(END).payload).isEqualTo(Raw.payload(END, 1, 0L, 0, 88L));
        assertThat(receiver.values).containsExactly(7L, 8L);
        assertThat(network.server.peers().get(0).name()).isEqualTo(CLIENT);
    }

    @Test
    void sendsAStreamWithinItsCredit() {
        MockPeer mock = MockPeer.dial(network, raw).greet();
        var sent = network.server
                .peers()
                .get(0)
                .send(BLOBS, Mono.just(blob(40_000)))
                .toFuture();
        long length = 64 + 8 + 40_000;

        assertThat(mock.next().payload).isEqualTo(Raw.payload(OPEN, 2, 202, false, "byte_object", 0, 0L));
        byte[] first = Raw.join(mock.next().payload, mock.next().payload);
        assertThat(first).hasSize(32_768);
        assertThat(mock.next().payload).isEqualTo(Raw.payload(STATUS, 2, 0L, true));

        mock.write(raw.signal(CREDIT, 2, 32_768L, 32_768, 0L, 0L, false));
        MockPeer.Received rest = mock.next();
        assertThat(rest.header.order(raw.order()).getInt(20)).isEqualTo(2);
        assertThat(Raw.join(first, rest.payload)).hasSize((int) length).endsWith(Raw.items((Object)
                blob(40_000).toArray()));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(END, 2, length, 0, 0L));

        mock.write(raw.signal(END, 2, 0L, 0, length));
        assertThat(sent).isCompleted();
        assertThat(mock.next().payload).isEqualTo(HexFormat.of().parseHex("000000010a0000000100000002"));
    }

    @Test
    void resumesInsideAValueAndRepeatsAResultUntilItIsClosed() {
        byte[] bytes = raw.frame(200, Raw.items(7L, 8L));
        MockPeer first = MockPeer.dial(network, raw).greet();
        first.write(raw.open(1, 200, "int64"));
        first.slices(1, 200, bytes, 0, 80);

        MockPeer second = resume(2, 80);
        second.slices(1, 200, bytes, 80, 88);
        second.write(raw.signal(END, 1, 88L, 0, 0L));
        second.skipTo(END, 1, 0L, 0, 88L);

        MockPeer third = resume(3, 88);
        third.skipTo(END, 1, 0L, 0, 88L);
        third.write(raw.signal(CLOSE, 1));

        assertThat(receiver.values).containsExactly(7L, 8L);
        assertThat(receiver.runs).hasValue(1);
        network.server.shutdown(Duration.ofDays(1)).subscribe();
        third.skipTo(GOODBYE, 0);
    }

    private MockPeer resume(long attempt, long received) {
        MockPeer mock = MockPeer.dial(network, raw);
        mock.write(raw.ident("dssflux/1"), raw.hello(1, attempt, true), raw.signal(RESUME, 1, 0L), raw.signal(RESUMED));
        mock.skipTo(WELCOME, 1);
        assertThat(mock.next().payload).isEqualTo(Raw.payload(RESUME, 1, received));
        assertThat(mock.next().payload).isEqualTo(Raw.payload(RESUMED));
        return mock;
    }

    @Test
    void aLateHelloDoesNotDisplaceANewerConnection() {
        MockPeer current = MockPeer.dial(network, raw).greet();
        MockPeer late = MockPeer.dial(network, raw);

        late.write(raw.ident("dssflux/1"), raw.hello(1, 1, true));
        late.next();
        assertThat(late.next()).isNull();

        current.write(raw.signal(PING, true));
        current.skipTo(PONG);
    }

    @Test
    void answersALaterVersionWithItsOwnAndIgnoresWhatThatAdds() {
        MockPeer mock = MockPeer.dial(network, raw);

        mock.write(raw.ident("dssflux/1"), raw.hello(2, 1, false), raw.signal(RESUMED));
        mock.write(raw.signal(99, "new"), raw.signal(PING, true, "a further field"));

        mock.skipTo(WELCOME, 1);
        mock.skipTo(PONG);
    }

    @Test
    void refusesAnUnknownTopicWithItsNumber() {
        MockPeer mock = MockPeer.dial(network, raw).greet();

        mock.write(raw.open(1, 999, "int64"), raw.slice(1, 999, new byte[100]));

        mock.skipTo(END, 1, 0L, 1, 2, 0);
    }

    @Test
    void understandsARecordedSession() throws IOException {
        List<String> heard = new ArrayList<>();
        RawNetwork recorded = closing(new RawNetwork(Recording.server(server(), heard)));

        try (MockPeer first = MockPeer.dial(recorded, raw)) {
            first.write(Resources.bytes("golden/streams-v1/first.bin"));
        }
        MockPeer second = MockPeer.dial(recorded, raw);
        replay(second, "golden/streams-v1/second.bin");

        assertThat(heard).containsExactly("0", "1", "2", "complete", "doubling 21", "up", "error 7", "closed");
        second.skipTo(END, 1, 0L, 0, 100L);
        second.skipTo(END, 3, 76L, 0, 76L);
    }

    @Test
    void understandsARecordedSessionWithEveryFeature() throws IOException {
        List<String> heard = new ArrayList<>();
        RawNetwork recorded = closing(new RawNetwork(Recording.serverWithFeatures(server(), heard)));
        MockPeer mock = MockPeer.dial(recorded, raw);
        replay(mock, "golden/streams-features/client.bin");

        List<String> expected = new ArrayList<>(List.of("doubling 21", "doubling 4", "adding 5é"));
        IntStream.range(0, 1200).forEach(x -> expected.add(x + "label" + x % 3));
        expected.addAll(List.of("{token=abc}", "blob true"));
        assertThat(heard).isEqualTo(expected);
        mock.skipTo(Raw.REPLIES, 5, 1, true, true);
        mock.skipTo(Raw.REWOUND, 9);
        mock.skipTo(END, 9, 20_072L, 0);
        mock.skipTo(Raw.WANTED, 11);
        assertThat(recorded.server.peers()).isEmpty();
    }

    @Test
    void playsItsPartOfTheTranscriptOfRecords() throws IOException {
        List<String> heard = new ArrayList<>();
        MockPeer mock = MockPeer.dial(closing(new RawNetwork(Recording.serverWithFeatures(server(), heard))), raw);
        mock.write(raw.ident("dssflux/1"), raw.helloWith(1 + 32), raw.signal(Raw.RESUMED));
        mock.skipTo(Raw.RESUMED);

        Transcript.play(mock, "golden/streams-features/records.txt");

        assertThat(heard)
                .containsExactly(
                        "adding 5hi", "adding -1é", "1" + "x".repeat(4096), "3ab", "2ab", "66null", "0cd", "{}");
    }

    /** Frame by frame, since the client wrote most of them in answer to the server's. */
    private static void replay(MockPeer mock, String resource) throws IOException {
        byte[] bytes = Resources.bytes(resource);
        for (int at = 0, end; at < bytes.length; at = end) {
            end = at + 64 + ByteBuffer.wrap(bytes).getInt(at + 24);
            mock.write(Arrays.copyOfRange(bytes, at, end));
        }
    }
}
