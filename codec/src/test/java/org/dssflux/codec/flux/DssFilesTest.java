package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import reactor.core.Disposable;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Sinks;
import reactor.test.StepVerifier;

class DssFilesTest {
    private static final Topic<Integer> NUMBERS = Topic.of(TAG, INT32);

    @TempDir
    Path directory;

    @Test
    void manyValuesComeBackInEveryFraming() {
        Path file = directory.resolve("numbers");
        List<Integer> numbers = IntStream.range(0, 30_000).boxed().toList();

        for (FrameOptions options : List.of(OOB, LENGTH, BARE)) {
            DssFiles.write(file, NUMBERS, Flux.fromIterable(numbers), options).block();
            assertThat(DssFiles.read(file, NUMBERS, options)
                            .limitRate(1000)
                            .collectList()
                            .block())
                    .isEqualTo(numbers);
        }
        assertThat(file).hasSize(8 * 30_000);
    }

    private List<Path> files() throws IOException {
        try (Stream<Path> files = Files.list(directory)) {
            return files.toList();
        }
    }

    @Test
    void aFailedWriteLeavesThingsAsTheyWere() throws IOException {
        Path good = Files.writeString(directory.resolve("good"), "good");
        Flux<Integer> failing = Flux.range(0, 30_000).concatWith(Flux.error(new IllegalStateException("broken")));

        StepVerifier.create(DssFiles.write(good, NUMBERS, failing)).verifyErrorMessage("broken");
        StepVerifier.create(DssFiles.write(directory.resolve("new"), NUMBERS, failing))
                .verifyErrorMessage("broken");

        assertThat(good).hasContent("good");
        assertThat(files()).containsExactly(good);
    }

    @Test
    void aCancelledWriteLeavesThingsAsTheyWere() throws IOException {
        Path good = Files.writeString(directory.resolve("good"), "good");
        Sinks.Empty<Void> started = Sinks.empty();
        Flux<Integer> stalling =
                Flux.range(0, 30_000).doOnComplete(started::tryEmitEmpty).concatWith(Flux.never());

        Disposable writing = DssFiles.write(good, NUMBERS, stalling).subscribe();
        started.asMono().block();
        writing.dispose();

        assertThat(good).hasContent("good");
        assertThat(files()).containsExactly(good);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void onErrorContinueCannotHideAFailedWrite() throws IOException, InterruptedException {
        Path pipe = directory.resolve("pipe");
        assertThat(new ProcessBuilder("mkfifo", pipe.toString()).start().waitFor())
                .isZero();

        StepVerifier writing = StepVerifier.create(DssFiles.write(pipe, NUMBERS, Flux.range(0, 300_000), BARE)
                        .onErrorContinue((error, value) -> {}))
                .expectError(IOException.class)
                .verifyLater();
        try (InputStream reader = Files.newInputStream(pipe)) {
            assertThat(reader.readNBytes(8)).isEqualTo(hex("00000001 00000000"));
        }

        writing.verify();
        assertThat(Files.isRegularFile(pipe)).isFalse();
    }

    @Test
    void aFileCanBeRewrittenFromItself() {
        Path file = directory.resolve("numbers");
        DssFiles.write(file, NUMBERS, Flux.just(1, 2)).block();

        DssFiles.write(file, NUMBERS, DssFiles.read(file, NUMBERS).map(n -> -n)).block();

        assertThat(DssFiles.read(file, NUMBERS).toIterable()).containsExactly(-1, -2);
    }

    @Test
    @DisabledOnOs(OS.WINDOWS)
    void aNewFileIsPrivateAndAReplacedOneKeepsItsLinkAndPermissions() throws IOException {
        Path file = directory.resolve("file");
        Path link = Files.createSymbolicLink(directory.resolve("link"), Path.of("file"));

        DssFiles.write(link, NUMBERS, Flux.just(1), BARE).block();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");

        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r-----"));
        DssFiles.write(link, NUMBERS, Flux.just(2), BARE).block();
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-r-----");
        assertThat(link).isSymbolicLink();
        assertThat(file).hasBinaryContent(hex("00000001 00000002"));
        assertThat(files()).containsExactlyInAnyOrder(file, link);
    }

    @Test
    void aTruncatedFileGivesItsWholeValuesAndThenFails() throws IOException {
        Path file = Files.write(directory.resolve("cut"), hex("00000010 00000001 00000007 00000001 00"));

        StepVerifier.create(DssFiles.read(file, NUMBERS, LENGTH)).expectNext(7).verifyError(DssFormatException.class);
    }

    @Test
    void aMissingFileOrDirectoryIsAnError() {
        Path absent = directory.resolve("absent/file");

        StepVerifier.create(DssFiles.read(absent, NUMBERS)).verifyError(NoSuchFileException.class);
        StepVerifier.create(DssFiles.write(absent, NUMBERS, Flux.just(1))).verifyError(NoSuchFileException.class);
        StepVerifier.create(DssFiles.read(directory, NUMBERS)).verifyError(IOException.class);
    }

    /** Writes a 7 to the path that it is given, between two words on stdout. */
    static final class Seven {
        public static void main(String[] arguments) {
            System.out.print("before");
            DssFiles.write(Path.of(arguments[0]), NUMBERS, Flux.just(7), BARE).block();
            System.out.print("after");
        }
    }

    @ParameterizedTest
    @EnabledOnOs(OS.LINUX)
    @CsvSource({"/dev/stdout, >$0", "/dev/stderr, >$0 2>&1", "/dev/fd/3, 3>>$0 | cat >/dev/null"})
    void aFileThatTheShellHasOpenedIsWrittenToAndNotReplaced(String path, String redirection) throws IOException {
        Path file = Files.writeString(directory.resolve("out"), "earlier");
        List<String> command = new ArrayList<>(List.of("sh", "-c", "\"$@\" " + redirection, file.toString()));
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Seven.class, path));
        try (Child shell = Child.start(new ProcessBuilder(command))) {
            shell.awaitSuccess();
        }

        String seven = "\0\0\0\1\0\0\0\7";
        assertThat(Files.readString(file))
                .contains(path.endsWith("3") ? List.of("earlier" + seven) : List.of("before", seven + "after"));
    }
}
