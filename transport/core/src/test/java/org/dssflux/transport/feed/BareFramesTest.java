package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.FrameHeader;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.log.Disk;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Files from before they became logs, which have no checksums to tell where they were torn. */
class BareFramesTest extends FeedTestBase {
    private static final Path FILE = Path.of("/recordings/run.dss");

    private byte[] first;
    private byte[] second;

    @BeforeEach
    void splitARecordingOfTheFirstRelease() throws IOException {
        byte[] both = Files.readAllBytes(Resources.projectFile("examples/cli/src/test/resources/golden/recording.dss"));
        int boundary = FrameHeader.BYTES + ByteBuffer.wrap(both).getInt(24);
        first = Arrays.copyOf(both, boundary);
        second = Arrays.copyOfRange(both, boundary, both.length);
    }

    @Test
    void aFrameTornAtAnyByteIsFoundWhateverWasAppendedBehindIt() {
        for (byte[] before : List.of(new byte[0], first)) {
            for (byte[] behind : List.of(new byte[0], join(first, second))) {
                for (int kept = 1; kept < second.length; kept++) {
                    byte[] content = join(before, Arrays.copyOf(second, kept), behind);
                    // Before its tag, a header has only names. Any bytes could be those, but zeros are a power cut's.
                    boolean isFrames = content.length >= 20 || Arrays.equals(content, new byte[content.length]);

                    assertThat(openingSays(content))
                            .as("%d bytes of a frame, between %d and %d", kept, before.length, behind.length)
                            .contains(isFrames ? "moved the " + (kept + behind.length) + " bytes" : "not a log");
                }
            }
        }
    }

    @Test
    void aFrameThatHoldsOthersIsWhole() {
        byte[] inner = join(first, second);
        byte[] header = first.clone();
        ByteBuffer.wrap(header).putInt(24, inner.length);

        assertThat(openingSays(join(Arrays.copyOf(header, FrameHeader.BYTES), inner, Arrays.copyOf(first, 100))))
                .contains("moved the 100 bytes");
    }

    @Test
    void theLastFrameOfACaptureMayBeAShortSignal() throws IOException {
        Frame signal = Frame.of(Topic.RESERVED_TAG, Bytes.fromHex("0000000107"));
        Files.write(
                at("capture"),
                join(
                        signal.header().toBytes(ByteOrder.LITTLE_ENDIAN),
                        signal.payload().toArray()));

        assertThat(Log.read(at("capture"), Topic.frames()).collectList().block(PATIENCE))
                .containsExactly(signal);
    }

    @Test
    void aFileThatWasJoinedToALogIsNotTakenForATornEnd() throws IOException {
        try (Log log = Log.openFile(at("log"), LogOptions.defaults())) {
            log.append(NUMBERS, list(0, 3)).block(PATIENCE);
        }
        byte[] log = Files.readAllBytes(at("log"));
        for (byte[] joined : List.of(join(log, log), join(log, first), join(first, log))) {
            Files.write(at("joined"), joined);

            assertThatThrownBy(() -> Log.read(at("joined"), Topic.frames()).blockLast(PATIENCE))
                    .hasMessageContaining("another file has been joined");
        }
    }

    private static String openingSays(byte[] content) {
        SimulatedDisk disk = new SimulatedDisk(new Random(1), () -> 0);
        disk.put(FILE, content);
        Disk view = disk.mount(Runnable::run);
        List<String> said = new ArrayList<>();
        try {
            Log.openFile(FILE, LogOptions.defaults().withDisk(view).withWarnings(said::add))
                    .dispose();
        } catch (DssException refusal) {
            said.add(refusal.getMessage());
        }
        return String.join("\n", said);
    }

    private static byte[] join(byte[]... parts) {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        Stream.of(parts).forEach(all::writeBytes);
        return all.toByteArray();
    }
}
