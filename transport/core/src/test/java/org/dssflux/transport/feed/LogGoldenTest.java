package org.dssflux.transport.feed;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.dssflux.codec.flux.DssFiles;
import org.dssflux.codec.frame.Frame;
import org.dssflux.codec.frame.Topic;
import org.dssflux.codec.value.Bytes;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;

/** Logs of the first version, which every later one must open, and the bytes that docs/formats.md gives. */
class LogGoldenTest extends FeedTestBase {
    static final String GOLDEN = "transport/core/src/test/resources/golden/log-v1";
    static final Topic<Reading> READINGS = Topic.of("readings", Reading.class);

    record Reading(String sensor, long sequence, double value) {}

    private Path golden(String name) throws IOException {
        Files.createDirectory(at(name));
        try (Stream<Path> files = Files.list(Resources.projectFile(GOLDEN).resolve(name))) {
            for (Path file : files.toList()) {
                Files.copy(file, at(name).resolve(file.getFileName()));
            }
        }
        return at(name);
    }

    @Test
    void aStoreKeepsItsValuesAndPositions() throws IOException {
        Path store = golden("store");
        assertThat(stored("store")).isEqualTo(list(0, 5));
        assertThat(Log.read(store, READINGS).collectList().block())
                .containsExactly(
                        new Reading("attic", 0, 21.5), new Reading("attic", 1, 3e-9), new Reading("cellar", 2, -4));
        assertThat(log("store").positions().collectList().block())
                .extracting(position -> position.feed().name(), FeedPosition::position)
                .containsExactly(tuple("gateway", 3L));
    }

    @Test
    void aRecordingFromBeforeThereWereLogsIsASegment() throws IOException {
        Path recording = Resources.projectFile("examples/cli/src/test/resources/golden/recording.dss");
        List<Frame> reports =
                DssFiles.read(recording, Topic.frames()).collectList().block(PATIENCE);
        Path first = Files.createDirectory(at("log")).resolve("0000000000000000000.dss");
        Files.copy(recording, first);

        Frame later = Frame.of(8, Bytes.fromHex("0a"));
        log("log").append(Topic.frames(), List.of(later)).block(PATIENCE);
        assertThat(reports).hasSize(2);
        assertThat(Log.read(at("log"), Topic.frames()).collectList().block(PATIENCE))
                .containsExactly(reports.get(0), reports.get(1), later);
        assertThat(Files.readAllBytes(first)).startsWith(Files.readAllBytes(recording));
    }

    @Test
    void aSpoolDeliversWhatItHeldToTheStoreThatKnowsIt() throws IOException {
        golden("store");
        golden("spool");
        serve(log("store").store());
        deliver("spool", 7, 8);
        assertThat(stored("store")).containsExactly(0L, 1L, 2L, 3L, 4L, 5L, 6L, 7L);
    }

    @Test
    void aSegmentThatIsPutTogetherByTheManualOpens() throws IOException {
        String feed = "16" + HexFormat.of().formatHex("300/a/0000000000000001".getBytes(UTF_8));
        String schema = "0000000140 000000010000012c 000000010000000100 0000000100 0000000100000006696e74363400";
        ByteBuffer file = ByteBuffer.allocate(2000);
        entry(file, 0, "01 0000000000000001 0000000000000002 0000000000000000 0000000000000000 00000000");
        int synced = file.position();
        entry(file, synced, "04" + feed + "0000000000000007 0000000000000000 0000000000000000");
        entry(file, synced, "02 09 0000012c" + schema);
        entry(
                file,
                synced,
                "03" + feed + "09 0000000000000028 00000001 00000000000003e8 0000000c 00000001 0000000000000005");
        entry(file, file.position(), "07");
        Files.write(at("one.dss"), Arrays.copyOf(file.array(), file.position()));

        FeedId id = new FeedId(300, "a", 1);
        assertThat(Log.followBatches(at("one.dss"), 0).blockFirst(PATIENCE))
                .extracting(
                        batch -> batch.feed().orElseThrow(),
                        LogBatch::first,
                        LogBatch::time,
                        batch -> batch.values(NUMBERS))
                .containsExactly(id, 40L, Instant.ofEpochSecond(1), List.of(5L));
        assertThat(closing(Log.openFile(at("one.dss"), LogOptions.defaults()))
                        .store()
                        .claim(id)
                        .block(PATIENCE))
                .isEqualTo(new FeedClaim(new UUID(1, 2), 8, 41));
    }

    private static void entry(ByteBuffer file, long synced, String hex) {
        byte[] fields = HexFormat.of().parseHex(hex.replace(" ", ""));
        ByteBuffer frame = ByteBuffer.allocate(92 + fields.length);
        frame.putInt(16, 0x44535346).putInt(24, 28 + fields.length).put(28, (byte) 4);
        frame.position(64)
                .putLong(0x00000001416c6f67L)
                .putInt(0)
                .putLong(file.position())
                .putLong(synced)
                .put(fields);
        CRC32C crc = new CRC32C();
        crc.update(frame.array(), 0, 72);
        crc.update(frame.array(), 76, frame.capacity() - 76);
        file.put(frame.putInt(72, (int) crc.getValue()).array());
    }
}
