package org.dssflux.cli.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;
import static org.dssflux.cli.relay.Lines.line;
import static org.dssflux.cli.relay.Lines.numbered;

import java.io.IOException;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code dss send --spool} and {@code dss listen --record}. */
class SpoolRecordTest {
    @TempDir
    Path directory;

    private Path uri;
    private Path spool;
    private Path log;

    @BeforeEach
    void nameTheFiles() {
        uri = directory.resolve("uri");
        spool = directory.resolve("spool");
        log = directory.resolve("log");
    }

    @Test
    void theInputIsSpooledWhileTheReceiverIsAwayAndDeliveredWhenItComes() throws IOException {
        try (DssRun sender = dssReading(numbered(3000, number -> 200 + number % 3), "send", "--spool", spool, uri)) {
            sender.awaitErr("spooled 3000\n");
            assertThat(numbersIn(spool)).isEqualTo(upTo(3000));

            try (DssRun listener = listen("--record", log + "/")) {
                assertThat(sender.succeeds().out()).isEmpty();
                assertThat(numbersIn(log)).isEqualTo(upTo(3000));
                assertThat(listener.stop().succeeds().out()).isEmpty();
            }
        }
        for (Path folder : List.of(spool, log)) {
            assertThat(modeOf(folder)).isEqualTo("rwx------");
            try (Stream<Path> files = Files.list(folder)) {
                assertThat(files).isNotEmpty().allMatch(file -> modeOf(file).equals("rw-------"));
            }
        }
    }

    @Test
    void aLaterRunDeliversWhatAnEarlierOneLeftAndNothingTwice() {
        DssRun stopped = dssReading(lines(0, 2), "send", "--spool", spool, uri);
        assertThat(stopped.awaitErr("spooled 2\n").stop().fails(1)).contains("keeps 2 messages for the next run");

        for (String input : List.of(lines(2, 3), "", lines(3, 5))) {
            try (DssRun listener = listen("--record", log)) {
                assertThat(dssReading(input, "send", "--spool", spool, uri)
                                .succeeds()
                                .err())
                        .isEqualTo("spooled " + input.lines().count() + "\n");
                listener.stop().succeeds();
            }
        }
        assertThat(log).isRegularFile();
        assertThat(numbersIn(log)).isEqualTo(upTo(5));
    }

    @Test
    void theFirstRecordingWithChecksumsIsReadAndAppendedTo() throws IOException {
        Files.copy(Resources.projectFile("examples/cli/src/test/resources/golden/received.dss"), log);
        try (DssRun listener = listen("--record", log)) {
            dssReading(lines(4, 5), "send", uri).succeeds();
            assertThat(listener.stop().succeeds().err()).doesNotContain("moved");
        }
        assertThat(numbersIn(log)).isEqualTo(upTo(5));
    }

    @Test
    void aBadLineEndsTheInputAndThoseBeforeItAreKept() {
        String input = lines(0, 2) + "{\"tag\": 200, \"items\": 7}\n" + lines(2, 4);

        assertThat(dssReading(input, "send", "--spool", spool, uri).fails(1))
                .contains("stdin, line 3", "took 2 messages of this input", "keeps 2 messages")
                .doesNotContain("spooled 2");
        try (DssRun listener = listen("--record", log)) {
            dssReading(lines(2, 4), "send", "--spool", spool, uri).succeeds();
            listener.stop().succeeds();
        }
        assertThat(numbersIn(log)).isEqualTo(upTo(4));
    }

    @Test
    void aRefusalFailsOnlyOnceAllTheInputIsSpooled() throws IOException {
        try (DssRun registry = dss("serve", "--uri-file", uri).awaitErr("listening")) {
            assertThat(dssReading(numbered(50_000, number -> 200), "send", "--spool", spool, uri)
                            .fails(1))
                    .contains("spooled 50000\n", "has no receiver", "dss listen", "keeps 50000 messages");
            registry.stop().succeeds();
        }
    }

    @Test
    void aTypedLineIsDeliveredAtOnceAndCanBeFollowed() throws IOException {
        try (DssRun listener = listen("--record", log + "/");
                DssRun follower = dss("decode", "--follow", "--types", "int32", log)) {
            DssRun sender;
            try (PipedOutputStream keyboard = new PipedOutputStream()) {
                sender = dssReading(new PipedInputStream(keyboard), "send", "--spool", spool, uri);
                for (int number = 0; number < 2; number++) {
                    keyboard.write(line(200, number).getBytes(UTF_8));
                    keyboard.flush();
                    follower.awaitOut("[" + number + "]");
                }
                assertThat(sender.err()).isEmpty();
                assertThat(dss("send", "--spool", spool, uri).fails(1)).contains("another writer");
            }
            assertThat(sender.succeeds().err()).isEqualTo("spooled 2\n");
            assertThat(follower.stop().succeeds().lines()).hasSize(2);
            listener.stop().succeeds();
        }
    }

    @Test
    void aListenerThatPrintsTakesSpoolsToo() {
        try (DssRun listener = listen("--types", "int32", "--count", 3)) {
            dssReading(lines(0, 1), "send", "--spool", spool, uri).succeeds();
            dssReading(lines(1, 3), "send", "--spool", spool, uri).succeeds();

            assertThat(listener.succeeds().lines()).map(Lines::numberIn).isEqualTo(upTo(3));
        }
    }

    @Test
    void aStreamIsRecordedUpToTheCount() {
        try (DssRun listener = listen("--record", log, "--count", 5000)) {
            dssReading(lines(0, 4000), "send", uri).succeeds();
            assertThat(numbersIn(log)).isEqualTo(upTo(4000));

            assertThat(dssReading(lines(4000, 6000), "send", uri).fails(1)).contains("--count 5000");
            listener.succeeds();
        }
        assertThat(numbersIn(log)).isEqualTo(upTo(5000));
    }

    @Test
    void whatCannotBeARecordingOrASpoolIsRefused() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes"), "mine\n");
        dssReading(lines(0, 1), "send", "--spool", spool, uri)
                .awaitErr("spooled")
                .close();
        try (DssRun listener = listen("--record", log + "/")) {
            dssReading(lines(0, 1), "send", uri).succeeds();
            assertThat(dss("listen", "--record", log).fails(1)).contains("another writer");
            listener.stop().succeeds();
        }

        assertThat(dss("listen", "--record", notes).fails(1)).contains("not a log");
        assertThat(dss("listen", "--record", spool).fails(1)).contains("is a spool");
        assertThat(dss("listen", "--record", "/dev/null").fails(2)).contains("cannot be synced");
        assertThat(dss("listen", "--record", log, "--types", "int32").fails(2)).contains("dss decode");
        assertThat(dss("send", "--spool", notes, uri).fails(1)).contains("not a directory");
        assertThat(dss("send", "--spool", log, uri).fails(1)).contains("not a spool");
        assertThat(notes).hasContent("mine\n");
    }

    private DssRun listen(Object... options) {
        return dss(Stream.concat(Stream.of("listen", "--uri-file", uri), Stream.of(options))
                        .toArray())
                .awaitErr("listening");
    }

    private static String lines(int from, int to) {
        return String.join(
                "",
                IntStream.range(from, to).mapToObj(number -> line(200, number)).toList());
    }

    private static List<Integer> upTo(int end) {
        return IntStream.range(0, end).boxed().toList();
    }

    private static List<Integer> numbersIn(Path path) {
        return dss("decode", "--types", "int32", path).succeeds().lines().stream()
                .map(Lines::numberIn)
                .toList();
    }

    private static String modeOf(Path file) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
