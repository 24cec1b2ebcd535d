package org.dssflux.cli.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;
import static org.dssflux.cli.DssRun.dssWriting;
import static org.dssflux.cli.relay.Lines.line;
import static org.dssflux.cli.relay.Lines.numbered;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.buffer.DssTypes;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.transport.Contact;
import org.dssflux.transport.ContactUri;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.oob.Peer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class SendListenTest {
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    @TempDir
    Path directory;

    private Path uri() {
        return directory.resolve("listener.uri");
    }

    private DssRun listen(Object... options) {
        Stream<Object> fixed = Stream.of("listen", "--uri-file", uri(), "--types", "int32");
        return dss(Stream.concat(fixed, Stream.of(options)).toArray()).awaitErr("listening at");
    }

    private static int[] numbers(DssRun listener) {
        return listener.succeeds().out().lines().mapToInt(Lines::numberIn).toArray();
    }

    @Test
    void userLinesArriveUnderTheConnectionsNames() {
        try (DssRun listener = listen("--count", 2, "--name", "65536.3")) {
            String lines = "{\"tag\": 0, \"type\": \"probe\", \"items\": []}" + line(1, 7) + line(1, 8);
            assertThat(dssReading(lines, "send", uri(), "--mode", "described")
                            .succeeds()
                            .err())
                    .contains("skipped");
            assertThat(numbers(listener)).containsExactly(7, 8);
            assertThat(listener.out()).contains("\"destination\":{\"jobid\":65536,\"vpid\":3}", "\"described\"");
        }
    }

    @ParameterizedTest
    @CsvSource({"7, 30000", "1030, 2100"})
    void interleavedTagsEachKeepTheirOrder(int tags, int count) {
        try (DssRun listener = listen("--count", count)) {
            dssReading(numbered(count, number -> 200 + number % tags), "send", uri())
                    .succeeds();
            List<Integer> arrived = IntStream.of(numbers(listener)).boxed().toList();
            assertThat(arrived).hasSize(count).doesNotHaveDuplicates();
            assertThat(arrived.stream()
                            .collect(Collectors.groupingBy(number -> number % tags))
                            .values())
                    .allSatisfy(ofOneTag -> assertThat(ofOneTag).isSorted());
        }
    }

    @Test
    void aPingIsRefusedRatherThanDropped() {
        try (DssRun listener = listen()) {
            assertThat(dssReading("{\"tag\": 200, \"type\": \"ping\", \"payload\": \"00\"}", "send", uri())
                            .fails(1))
                    .contains("line 1, type: a ping cannot be sent");
            assertThat(numbers(listener.stop())).isEmpty();
        }
    }

    @Test
    void aPlainPeersPingIsPrinted() throws IOException {
        String lines = """
                {"tag": 0, "type": "ident", "origin": {"jobid": 65536, "vpid": 7}, "payload": "0001342e302e3000"}
                {"tag": 200, "type": "ping", "origin": {"jobid": 65536, "vpid": 7}, "payload": "0000000100000005"}
                """ + line(200, 6);
        try (DssRun listener = listen()) {
            int port = ContactUri.parse(Files.readString(uri()).strip())
                    .addresses()
                    .get(0)
                    .getPort();
            try (Socket peer = new Socket(InetAddress.getLoopbackAddress(), port)) {
                peer.getOutputStream()
                        .write(dssReading(lines, "encode").succeeds().bytes());
                listener.awaitOut("[6]");
            }
            assertThat(numbers(listener.stop())).containsExactly(5, 6);
        }
    }

    @Test
    void aTypedLineIsSentAtOnce() throws IOException {
        try (DssRun listener = listen();
                PipedOutputStream keyboard = new PipedOutputStream()) {
            DssRun sender = dssReading(new PipedInputStream(keyboard), "send", uri());
            keyboard.write(line(200, 41).getBytes(UTF_8));
            keyboard.flush();
            listener.awaitOut("[41]");
            assertThat(sender.stop().fails(1)).contains("stopped before all was sent");
            listener.awaitErr("a stream ended early");
        }
    }

    @Test
    void theLinesBeforeAMistakeArriveAndTheListenerHearsOfIt() {
        try (DssRun listener = listen()) {
            assertThat(dssReading(line(200, 1) + line(201, 2) + "{\"tga\": 1}", "send", uri())
                            .fails(1))
                    .hasLineCount(1)
                    .contains("stdin, line 3, tga: unknown field");
            listener.awaitErr("a stream ended early");
            assertThat(numbers(listener.stop())).containsExactlyInAnyOrder(1, 2);
            assertThat(listener.err()).contains("a mistake in its input").doesNotContain("tga");
        }
    }

    @Test
    void aMessageBeyondTheCountFailsItsSender() {
        try (DssRun listener = listen("--count", 2)) {
            assertThat(dssReading(numbered(3, number -> 200), "send", uri()).fails(1))
                    .contains("tag 200", "--count 2");
            assertThat(numbers(listener)).containsExactly(0, 1);
        }
    }

    @Test
    void listenConfirmsWhatItHasFlushedOnAnOpenStream() {
        try (DssRun listener = listen()) {
            Peer peer = OobClient.connect(Contact.of(uri())).block(PATIENCE);
            Topic<Integer> numbers = Topic.of(200, DssTypes.INT32).withOneValuePerFrame();
            peer.sendWithProgress(numbers, Flux.range(0, 3).concatWith(Mono.never()))
                    .filter(progress -> progress.confirmed() == 3)
                    .blockFirst(PATIENCE);
            assertThat(listener.lines()).hasSize(3);
            peer.shutdown().block(PATIENCE);
        }
    }

    @Test
    void listenHearsAPlainPeer() {
        try (DssRun listener = listen("--count", 1)) {
            Peer peer = OobClient.create().plain().connect(Contact.of(uri())).block(PATIENCE);
            peer.tell(Topic.frames(200), Frame.of(200, Bytes.fromHex("0000000100000005")))
                    .then(peer.shutdown())
                    .block(PATIENCE);
            assertThat(numbers(listener)).containsExactly(5);
        }
    }

    @Test
    void aPlainPeerGetsAllTagsInOrderAndTheDangerousOnesOnlyByForce() {
        List<Integer> tags = new CopyOnWriteArrayList<>();
        try (OobServer server = OobServer.create()
                .plain()
                .onStream(
                        Topic.frames(),
                        (peer, frames) ->
                                frames.doOnNext(frame -> tags.add(frame.tag())).then())
                .bindNow()) {
            for (int tag : List.of(1, 2, 15)) {
                assertThat(dssReading(line(tag, 0), "send", server.uri()).fails(1))
                        .contains("--force");
            }
            dssReading(line(200, 0) + line(15, 0) + line(200, 0), "send", server.uri(), "--force")
                    .succeeds();
            assertThat(tags).containsExactly(200, 15, 200);
        }
    }

    @Test
    void survivesCuts() throws IOException {
        sendThroughCuts(10_000, 8);
    }

    @Test
    @Tag("long")
    @Timeout(600)
    void aMillionMessagesSurviveAHundredCuts() throws IOException {
        sendThroughCuts(1_000_000, 100);
    }

    private void sendThroughCuts(int count, int cuts) throws IOException {
        int frameBytes = 72;
        Pipe stdout = Pipe.open();
        try (OutputStream sink = Channels.newOutputStream(stdout.sink());
                DssRun listener = dssWriting(sink, "listen", "--uri-file", uri(), "--types", "int32");
                BufferedReader lines = new BufferedReader(Channels.newReader(stdout.source(), UTF_8))) {
            listener.awaitErr("listening at");
            ContactUri direct = ContactUri.parse(Files.readString(uri()).strip());
            int port = direct.addresses().get(0).getPort();
            try (CuttingProxy proxy = new CuttingProxy(port, cuts, count / cuts * frameBytes, 1)) {
                String proxied = direct.name() + ";tcp://127.0.0.1:" + proxy.port();
                DssRun sender = dssReading(numbered(count, number -> 200), "send", proxied);
                for (int number = 0; number < count; number++) {
                    assertEquals(number, Lines.numberIn(lines.readLine()));
                }
                sender.succeeds();
                assertThat(proxy.cuts()).isEqualTo(cuts);
            }
            listener.stop().succeeds();
            stdout.sink().close();
            assertThat(lines.readLine()).isNull();
        }
    }
}
