package org.dssflux.codec.flux;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.codec.Streams.BARE;
import static org.dssflux.codec.Streams.LENGTH;
import static org.dssflux.codec.Streams.OOB;
import static org.dssflux.codec.Streams.TAG;
import static org.dssflux.codec.Streams.hex;
import static org.dssflux.codec.buffer.DssTypes.INT32;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.dssflux.codec.buffer.DssFormatException;
import org.dssflux.codec.frame.FrameOptions;
import org.dssflux.codec.frame.Topic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;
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

    @Test
    void theFileKeepsTheValuesBeforeAnError() {
        Path file = directory.resolve("partial");
        Flux<Integer> failing = Flux.just(7).concatWith(Flux.error(new IllegalStateException("broken")));

        StepVerifier.create(DssFiles.write(file, NUMBERS, failing, LENGTH)).verifyErrorMessage("broken");

        assertThat(file).hasBinaryContent(hex("00000008 00000001 00000007"));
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
}
