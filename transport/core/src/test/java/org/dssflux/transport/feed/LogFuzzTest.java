package org.dssflux.transport.feed;

import static org.assertj.core.api.Assertions.assertThat;

import com.code_intelligence.jazzer.junit.FuzzTest;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import java.util.zip.CRC32C;
import org.dssflux.codec.DssException;
import org.dssflux.codec.frame.Topic;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.log.DamageException;
import org.dssflux.transport.log.Disk;
import org.dssflux.transport.log.LogCursor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Any file is read to its end or to a clear error. If it can be opened for writing, that keeps every batch that could be read,
 * and what is appended comes after them. Only a bare frame, which has no checksum, may prove torn then, and is moved aside.
 */
@Tag("fuzz")
class LogFuzzTest {
    private static final Path FILE = Path.of("/log/fuzzed.dss");

    static Stream<byte[]> seeds() throws IOException {
        List<byte[]> seeds = new ArrayList<>();
        try (Stream<Path> files = Files.walk(Resources.projectFile(LogGoldenTest.GOLDEN))) {
            for (Path file :
                    files.filter(each -> each.toString().endsWith(".dss")).toList()) {
                seeds.add(Files.readAllBytes(file));
            }
        }
        return seeds.stream();
    }

    @MethodSource("seeds")
    @FuzzTest
    void segment(byte[] bytes) throws IOException {
        if (bytes != null) {
            check(bytes);
            check(withRightChecksums(bytes.clone()));
        }
    }

    /** Without this no mutation would get past the checksums to the parsers. */
    private static byte[] withRightChecksums(byte[] bytes) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        for (int at = 0; at + 93 <= bytes.length; ) {
            long end = at + 64L + Integer.toUnsignedLong(file.getInt(at + 24));
            if (end > bytes.length) {
                break;
            }
            if (end >= at + 93) {
                file.putLong(at + 76, at);
                CRC32C crc = new CRC32C();
                crc.update(bytes, at, 72);
                crc.update(bytes, at + 76, (int) end - at - 76);
                file.putInt(at + 72, (int) crc.getValue());
            }
            at = (int) end;
        }
        return bytes;
    }

    private static void check(byte[] bytes) throws IOException {
        SimulatedDisk simulated = new SimulatedDisk(new Random(0), () -> 0);
        simulated.put(FILE, bytes);
        Disk disk = simulated.mount(Runnable::run);
        List<Long> synced = new ArrayList<>();
        List<Long> before = new ArrayList<>();
        read(disk, true, synced);
        read(disk, false, before);
        assertThat(before.subList(0, Math.min(before.size(), synced.size()))).isEqualTo(synced);

        try (Log log = Log.openFile(FILE, LogOptions.defaults().withDisk(disk).withWarnings(text -> {}))) {
            log.append(FeedTestBase.NUMBERS, List.of(1L)).block();
        } catch (DssException refused) {
            assertThat(refused).hasMessageContaining(FILE.toString());
            return;
        }
        List<Long> after = new ArrayList<>();
        assertThat(read(disk, true, after)).isTrue();
        int kept = after.size() - 1;
        assertThat(kept).isBetween(0, before.size());
        assertThat(after.subList(0, kept)).isEqualTo(before.subList(0, kept));
        if (kept < before.size()) {
            checkMovedAside(disk, bytes, before.subList(kept, before.size()));
        }
    }

    private static void checkMovedAside(Disk disk, byte[] bytes, List<Long> places) throws IOException {
        assertThat(places).noneMatch(place -> isEntry(bytes, place.intValue()));
        try (Disk.Handle aside = disk.read(Path.of(FILE + ".tail-1"))) {
            ByteBuffer moved = ByteBuffer.allocate((int) aside.size());
            aside.read(moved, 0);
            assertThat(moved.array())
                    .isEqualTo(Arrays.copyOfRange(bytes, places.get(0).intValue(), bytes.length));
        }
    }

    private static boolean isEntry(byte[] bytes, int at) {
        ByteBuffer file = ByteBuffer.wrap(bytes);
        return at + 93 <= bytes.length
                && file.getInt(at + 16) == Topic.RESERVED_TAG
                && file.getLong(at + 64) == 0x00000001_41_6C6F67L;
    }

    /** Collects where the batches are, and returns whether it came to the end. */
    private static boolean read(Disk disk, boolean onlySynced, List<Long> places) throws IOException {
        try (LogCursor cursor = new LogCursor(disk, FILE, Log.EARLIEST, onlySynced)) {
            for (LogCursor.Found found = cursor.next(); found != null; found = cursor.next()) {
                places.add(found.place());
                decode(new LogBatch(found));
            }
            return true;
        } catch (DamageException damage) {
            assertThat(damage).hasMessageContaining(FILE + " is damaged at offset ");
            return false;
        }
    }

    private static void decode(LogBatch batch) {
        for (Topic<?> topic : List.of(Topic.frames(), FeedTestBase.NUMBERS, LogGoldenTest.READINGS)) {
            try {
                assertThat(batch.feed()).isNotNull();
                assertThat(batch.values(topic)).isNotNull();
            } catch (DssException unreadable) {
                assertThat(unreadable).hasMessageContaining(FILE.toString());
            }
        }
    }
}
