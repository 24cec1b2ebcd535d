package org.dssflux.cli.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.IOException;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.Contact;
import org.dssflux.transport.StreamException;
import org.dssflux.transport.oob.OobClient;
import org.dssflux.transport.oob.Peer;
import org.dssflux.transport.proc.PstatReport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;

class RecordingTest {
    /** Two reports, as the first release recorded them. */
    private static final Path GOLDEN = Resources.projectFile("examples/cli/src/test/resources/golden/recording.dss");

    @TempDir
    Path directory;

    private Path recording;
    private byte[] first;
    private byte[] second;

    @BeforeEach
    void splitTheGoldenRecording() throws IOException {
        recording = directory.resolve("run.dss");
        byte[] both = Files.readAllBytes(GOLDEN);
        int boundary = 64 + ByteBuffer.wrap(both).getInt(24);
        first = Arrays.copyOf(both, boundary);
        second = Arrays.copyOfRange(both, boundary, both.length);
    }

    @Test
    void aRecordingOfTheFirstReleaseIsAppendedTo() throws IOException {
        Files.copy(GOLDEN, recording);

        assertThat(recordOne("new")).doesNotContain("moved");
        assertThat(Files.readAllBytes(recording)).startsWith(Files.readAllBytes(GOLDEN));
        assertThat(recordedHosts()).containsExactly("node0", "node0", "new");
        assertThat(dss("decode", recording).succeeds().out()).doesNotContain("payload");
    }

    @Test
    void halfAFrameIsMovedAsideAndAnEarlierTailIsKept() throws IOException {
        byte[] half = Arrays.copyOf(second, second.length / 2);
        Files.write(recording, join(first, half));
        Files.writeString(directory.resolve("run.dss.tail-1"), "earlier");

        assertThat(recordOne("new")).contains("moved the " + half.length + " bytes", "run.dss.tail-2");
        assertThat(recordedHosts()).containsExactly("node0", "new");
        assertThat(directory.resolve("run.dss.tail-1")).hasContent("earlier");
        assertThat(directory.resolve("run.dss.tail-2")).hasBinaryContent(half);
        assertThat(modeOf(directory.resolve("run.dss.tail-2"))).isEqualTo("rw-------");
    }

    @Test
    void aDirectoryTakesSegments() {
        recording = directory.resolve("run");
        assertThat(recording.toFile().mkdir()).isTrue();
        recordOne("n1");
        recordOne("n2");

        assertThat(recordedHosts()).containsExactly("n1", "n2");
    }

    @Test
    void aRecordingIsReadFromAPipeToo() throws IOException {
        Files.copy(GOLDEN, recording);
        recordOne("new");

        assertThat(dssReading(Files.readAllBytes(recording), "decode")
                        .succeeds()
                        .lines())
                .hasSize(3)
                .isEqualTo(dss("decode", recording).succeeds().lines());
    }

    @Test
    void whatIsNoRecordingIsRefusedAndUntouched() throws IOException {
        List<byte[]> others = new ArrayList<>();
        others.add(new byte[] {'h', 'i', '\n'});
        others.add(Files.readAllBytes(Resources.projectFile("README.md")));
        others.add(new byte[4096]);
        others.add(new byte[] {0, 's', 'e', 'c', 'r', 'e', 't'});
        others.add(Files.readAllBytes(GOLDEN.resolveSibling("frames.dss")));
        others.add(dssReading("{\"tag\": 300, \"payload\": \"cafe\"}", "encode")
                .succeeds()
                .bytes());
        for (byte[] content : others) {
            Files.write(recording, content);

            assertThat(dss("collect", "--record", recording, "--uri-file", uriFile())
                            .fails(1))
                    .contains("is not a", "is left as it is", "give --record another name");
            assertThat(recording).hasBinaryContent(content);
            assertThat(directory.toFile().list()).containsExactly("run.dss");
        }
    }

    @Test
    void aNewRecordingIsTheOwnersAlone() throws IOException {
        assertThat(recordOne("n1")).doesNotContain("other users");

        assertThat(modeOf(recording)).isEqualTo("rw-------");
    }

    @Test
    void aRecordingThatOthersCanReadIsPointedOut() throws IOException {
        Files.setPosixFilePermissions(Files.copy(GOLDEN, recording), PosixFilePermissions.fromString("rw-r-----"));

        assertThat(recordOne("n1")).contains("other users can read " + recording, "chmod 600");
        assertThat(modeOf(recording)).isEqualTo("rw-r-----");
    }

    @Test
    void aRecordingThatEndsBecauseStdoutsReaderLeftIsAFailure() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink());
                DssRun collector =
                        DssRun.dssWriting(out, "collect", "--json", "--record", recording, "--uri-file", uriFile())) {
            collector.awaitErr("listening");
            Peer agent = connect();
            send(agent, "n1").onErrorComplete().block();
            agent.dispose();

            assertThat(collector.fails(1)).contains("stopped recording to " + recording, "--quiet");
        }
    }

    @Test
    void aCollectorThatCannotStartChangesNothing() throws IOException {
        byte[] torn = join(first, Arrays.copyOf(second, 100));
        Files.write(recording, torn);
        try (ServerSocket taken = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            for (Path file : List.of(recording, directory.resolve("new.dss"))) {
                dss("collect", "--record", file, "--port", taken.getLocalPort()).fails(1);
                dss("collect", "--record", file, "--prometheus", taken.getLocalPort())
                        .fails(1);
                dss("collect", "--record", file, "--name", "bob").fails(2);
                dss("collect", "--record", file, "--uri-file", directory.resolve("no/uri"))
                        .fails(1);
            }
        }

        assertThat(recording).hasBinaryContent(torn);
        assertThat(directory.toFile().list()).containsExactly("run.dss");
    }

    @Test
    void theRecordingCannotBeTheUriFile() throws IOException {
        Path link = Files.createSymbolicLink(directory.resolve("link"), recording);

        assertThat(dss("collect", "--record", recording, "--uri-file", directory.resolve("./run.dss"))
                        .fails(2))
                .contains("the same file");
        assertThat(recording).doesNotExist();
        assertThat(dss("collect", "--record", link, "--uri-file", recording).fails(2))
                .contains("the same file");
    }

    @Test
    void aSecondCollectorIsRefusedByAnyPath() throws IOException {
        Files.write(recording, join(first, Arrays.copyOf(second, 100)));
        Path hard = Files.createLink(directory.resolve("hard"), recording);
        Path soft = Files.createSymbolicLink(directory.resolve("soft"), recording);
        try (Child writer = collectorUnder("exec \"$@\"", recording)) {
            writer.awaitErr("listening");
            for (Path path : List.of(recording, hard, soft)) {
                assertThat(dss("collect", "--record", path).fails(1)).contains("another writer");
            }
        }
    }

    @Test
    void aWriteThatFailsHalfWayIsRolledBackAndNotConfirmed() {
        String half = "h".repeat(1 << 20);
        // The limit counts KiB, and must leave room for the native library that Netty unpacks.
        try (Child collector = collectorUnder("ulimit -f 1536; exec \"$@\"", recording)) {
            collector.awaitErr("listening");
            Peer agent = connect();
            send(agent, half).block();

            assertThatThrownBy(() -> send(agent, half).block())
                    .isInstanceOfSatisfying(
                            StreamException.class,
                            failure ->
                                    assertThat(failure.progress().confirmed()).isZero())
                    .hasMessageContaining("could not keep the report");
            assertThat(collector.awaitExit()).isEqualTo(1);
            assertThat(collector.err()).anyMatch(line -> line.contains("cannot write to the log " + recording));
        }
        assertThat(recordedHosts()).map(String::length).containsExactly(half.length());
    }

    @Test
    void everyConfirmedReportOutlivesAKill() {
        Set<String> confirmed = ConcurrentHashMap.newKeySet();
        try (Child collector = collectorUnder("exec \"$@\"", recording)) {
            collector.awaitErr("listening");
            Peer agent = connect();
            Flux.range(0, 10_000)
                    .flatMap(number -> send(agent, "n" + number).thenReturn("n" + number), 32)
                    .doOnNext(confirmed::add)
                    .skip(200)
                    .doOnNext(host -> collector.process().destroyForcibly())
                    .blockFirst(Duration.ofSeconds(60));
            assertThat(collector.awaitExit()).isEqualTo(128 + 9);
            agent.dispose();
        }
        recordOne("later");

        assertThat(recordedHosts())
                .containsAll(confirmed)
                .doesNotHaveDuplicates()
                .endsWith("later");
    }

    @Test
    void stdoutTakesFramesButNothingBesideThem() {
        String toFile = "exec \"$@\" > " + recording;
        for (String script : List.of("\"$@\" | cat > " + recording, toFile)) {
            try (Child collector = collectorUnder(script, Path.of("/dev/stdout"))) {
                collector.awaitErr("listening");
                Peer agent = connect();
                send(agent, "n1").then(agent.shutdown()).block();
                Stream.concat(
                                Stream.of(collector.process().toHandle()),
                                collector.process().children())
                        .filter(process -> process.info().command().orElse("").endsWith("java"))
                        .forEach(ProcessHandle::destroy);
                collector.awaitSuccess();
            }
            assertThat(recordedHosts()).containsExactly("n1");
        }
        for (String script : List.of("exec \"$@\" --json > " + recording, toFile + " 2>&1")) {
            try (Child collector = collectorUnder(script, recording)) {
                assertThat(collector.awaitExit()).isEqualTo(2);
            }
        }
    }

    private Child collectorUnder(String script, Path file) {
        List<String> command = new ArrayList<>(List.of("bash", "-c", script, "bash"));
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Dss.class, "collect", "--quiet"));
        command.addAll(List.of("--record=" + file, "--uri-file=" + uriFile()));
        return Child.start(new ProcessBuilder(command));
    }

    /** Runs a collector for one report, and returns its stderr. */
    private String recordOne(String host) {
        try (DssRun collector = dss("collect", "--quiet", "--record", recording, "--uri-file", uriFile())) {
            collector.awaitErr("listening");
            Peer agent = connect();
            send(agent, host).then(agent.shutdown()).block();
            return collector.stop().succeeds().err();
        }
    }

    private Path uriFile() {
        return directory.resolve("collector.uri");
    }

    private Peer connect() {
        return OobClient.connect(Contact.of(uriFile())).block();
    }

    private static Mono<?> send(Peer agent, String host) {
        NodeStats node = new NodeStats(1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, new Timeval(1, 0), List.of(), List.of());
        return agent.send(PstatReport.TOPIC, Mono.just(new PstatReport(host, node, List.of())));
    }

    private List<String> recordedHosts() {
        return dss("decode", recording).succeeds().jsonLines().stream()
                .map(line -> line.at(line.has("items") ? "/items/0/values/0" : "/value/host")
                        .asText())
                .toList();
    }

    private static String modeOf(Path file) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
    }

    private static byte[] join(byte[]... parts) {
        ByteBuffer all = ByteBuffer.allocate(
                Stream.of(parts).mapToInt(part -> part.length).sum());
        Stream.of(parts).forEach(all::put);
        return all.array();
    }
}
