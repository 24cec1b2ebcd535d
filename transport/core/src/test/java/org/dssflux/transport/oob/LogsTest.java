package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.sql.SQLException;
import java.util.HexFormat;
import java.util.List;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.fixtures.Child;
import org.dssflux.transport.PeerException;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.link.Network;
import org.dssflux.transport.testkit.TestLink;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.util.Loggers;

/** Runs in a JVM of its own, since loggers are chosen once. */
class LogsTest extends DaemonTestBase {
    private static final String SECRET = "s3cr3t-payload";
    private static final String PASSWORD = "password=hunter2";
    private static final String TOKEN = "tokentokentoken!";

    @Test
    void logsSayWhatHappenedWithoutPayloadsOrTokens() {
        Child child = closing(Child.java(List.of("-XX:TieredStopAtLevel=1"), LogsTest.class));
        String log = String.join("\n", child.awaitSuccess()) + String.join("\n", child.err());

        assertThat(log)
                .contains(
                        "failed on a message",
                        "A handler's message",
                        "has no handler",
                        "Resuming the session",
                        "Refusing",
                        "the rule failed",
                        "The handler of tag 300",
                        "IllegalStateException: " + PASSWORD,
                        "at " + LogsTest.class.getName(),
                        "Dropping a connection",
                        "Closing the connection")
                .doesNotContain("onErrorDropped", "Bytes[", "\u001b", "\nforged");
        String told = child.out().stream()
                .filter(line -> line.startsWith("told: "))
                .findFirst()
                .orElseThrow();
        assertThat(told).doesNotContain(PASSWORD);
        String id = told.substring(told.lastIndexOf(' ') + 1);
        assertThat(String.join("\n", child.err()))
                .containsPattern("error id " + id + ".*" + PASSWORD)
                .contains("Caused by: java.sql.SQLException: the cause");
        for (String text : List.of(SECRET, TOKEN)) {
            String start = text.substring(0, 6);
            assertThat(log)
                    .doesNotContain(start)
                    .doesNotContainIgnoringCase(HexFormat.of().formatHex(bytes(start)));
        }
        assertThat(child.err()).filteredOn(line -> line.contains("without TLS")).hasSize(1);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.US_ASCII);
    }

    public static void main(String[] arguments) throws Exception {
        Loggers.useVerboseConsoleLoggers();
        LogsTest scenario = new LogsTest();
        scenario.misbehave();
        // The network in memory stands in for the host's: no port is opened.
        OobServer.Builder builder =
                TestLink.inMemory().attach(OobServer.create().host("0.0.0.0").advertise("localhost"));
        Network memory = builder.settings.network.apply(null);
        scenario.start(builder.network(real -> new Resolving(memory, () -> new InetSocketAddress(0))));
        scenario.closeResources();
    }

    private void misbehave() throws IOException {
        Topic<String> notes = Topic.of(350, DssTypes.STRING);
        Topic<String> unknown = Topic.of(351, DssTypes.STRING);
        Topic<Double> reals = Topic.of(352, DssTypes.DOUBLE);
        OobServer server = start(OobServer.create()
                .name(MIDDLE)
                .acceptIf(identity -> !identity.name().equals(HIGH) || Integer.parseInt("no number") > 0)
                .onRequest(
                        ECHO,
                        (peer, text) -> Mono.error(
                                new IllegalStateException(PASSWORD, new SQLException("the cause\u001b[2J\nforged"))))
                .onStream(reals, (peer, values) -> values.then())
                .onMessage(
                        notes, (peer, text) -> peer.tell(unknown, text).then(Mono.error(new IllegalStateException()))));
        TestLink link = closing(TestLink.overLoopback());
        Peer peer = connect(link.attach(OobClient.create()), server.uri());
        errorOf(StreamException.class, peer.tell(notes, SECRET));
        link.cut();
        System.out.println("told: "
                + errorOf(StreamException.class, peer.request(ECHO, SECRET, PATIENCE))
                        .getMessage());
        errorOf(StreamException.class, peer.tell(unknown, SECRET));
        peer.shutdown().block(PATIENCE);

        Peer plain = connect(OobClient.create().plain(), server.uri());
        plain.tell(notes, SECRET)
                .then(plain.tell(Topic.of(352, DssTypes.STRING), SECRET))
                .then(plain.onClose())
                .onErrorComplete()
                .block(PATIENCE);
        RawSocket stranger = closing(RawSocket.to(server.uri()));
        stranger.write(bytes(SECRET.repeat(10)));
        stranger.ends();

        Bytes token = Bytes.copyOf(bytes(TOKEN));
        TokenCaller.call(server, null, LOW, token, 1).block(PATIENCE).close();
        TokenCaller.call(server, null, LOW, token, 2).block(PATIENCE).close();
        errorOf(PeerException.class, TokenCaller.call(server, null, new ProcessName(1, 1), token, 3));
        errorOf(PeerException.class, TokenCaller.call(server, null, HIGH, token, 4));
    }
}
