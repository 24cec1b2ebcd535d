package org.dssflux.cli.relay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.PrimitiveIterator;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.Crashes;
import org.dssflux.transport.feed.Log;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code dss send --spool} and {@code dss listen --record} as processes that get SIGKILL. */
@Tag("long")
class KilledRelayTest {
    @TempDir
    Path directory;

    @Test
    @Timeout(value = 15, unit = TimeUnit.MINUTES)
    void everyMessageIsRecordedOnceAndInOrder() throws Exception {
        Path spool = Files.createDirectory(directory.resolve("spool"));
        Path log = Files.createDirectory(directory.resolve("log"));
        String uri = directory.resolve("uri").toString();
        new Crashes() {
            private long written;

            @Override
            protected Child startSender() throws IOException {
                // A killed sender loses the input that it has not spooled. What the spool no longer has is in the log.
                written = Math.max(endOf(spool), endOf(log));
                return Child.java(QUICK_START, Dss.class, "send", "--spool", spool.toString(), uri);
            }

            @Override
            protected Child startReceiver(int index) {
                return Child.java(QUICK_START, Dss.class, "listen", "--record", log.toString(), "--uri-file", uri);
            }

            @Override
            protected void offer(Child sender, long end) throws IOException {
                for (; written < end; written++) {
                    sender.process()
                            .getOutputStream()
                            .write(Lines.line(200, (int) written).getBytes(UTF_8));
                }
                sender.process().getOutputStream().flush();
            }

            @Override
            protected long stored() throws IOException {
                return endOf(log);
            }
        }.run(1);

        Path printed = directory.resolve("lines");
        try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(printed))) {
            DssRun.dssWriting(out, "decode", "--types", "int32", log).succeeds();
        }
        int count = 0;
        try (Stream<String> lines = Files.lines(printed)) {
            for (PrimitiveIterator.OfInt numbers =
                            lines.mapToInt(Lines::numberIn).iterator();
                    numbers.hasNext(); ) {
                assertThat(numbers.nextInt()).isEqualTo(count++);
            }
        }
        assertThat(count).isEqualTo(Crashes.VALUES);
    }

    private static long endOf(Path log) throws IOException {
        try (Stream<Path> files = Files.list(log)) {
            if (files.noneMatch(file -> file.toString().endsWith(".dss"))) {
                return 0;
            }
        }
        return Log.readBatches(log, Log.EARLIEST)
                .map(batch -> batch.offset() + batch.count())
                .last(0L)
                .block();
    }
}
