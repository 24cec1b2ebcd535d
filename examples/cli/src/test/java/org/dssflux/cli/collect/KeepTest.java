package org.dssflux.cli.collect;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.transport.stats.Reports;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeepTest {
    @TempDir
    Path directory;

    @Test
    void theOldestReportsGoAndTheRestCanBeRead() {
        Path uri = directory.resolve("collector.uri");
        Path recording = directory.resolve("reports");
        try (DssRun collector = dss(
                "collect",
                "--quiet",
                "--uri-file",
                uri,
                "--record",
                recording + "/",
                "--keep=24KiB",
                "--keep=2 days")) {
            collector.awaitErr("listening");
            dss("agent", uri, "--pid", ProcessHandle.current().pid(), "--count", 100, "--interval", "0.001")
                    .succeeds();
        }

        assertThat(Stream.of(recording.toFile().listFiles())
                        .mapToLong(File::length)
                        .sum())
                .isLessThan(48 * 1024);
        assertThat(Reports.read(recording).count().block()).isBetween(1L, 99L);
    }

    @Test
    void whatIsUnclearIsRefusedBeforeAnyFileIsMade() {
        String recording = directory.resolve("reports") + "/";
        for (String limit : List.of("30", "1,5G", "-1d", "0G", "7 moons", "30m", "")) {
            assertThat(dss("collect", "--record", recording, "--keep=" + limit).fails(2))
                    .contains("--keep " + limit);
        }
        assertThat(dss("collect", "--record", directory.resolve("one.dss"), "--keep", "1G")
                        .fails(2))
                .contains("directory");
        assertThat(directory).isEmptyDirectory();
    }
}
