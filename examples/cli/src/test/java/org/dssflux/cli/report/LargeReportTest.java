package org.dssflux.cli.report;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import org.dssflux.cli.Dss;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** 1,000 hosts of 64 ranks. {@code -Dreport.samples=10000000} gives the full size. */
@Tag("long")
class LargeReportTest {
    @Test
    void aLargeJobFitsASmallHeapAndShowsProgress(@TempDir Path directory) {
        int rounds = Integer.getInteger("report.samples", 1_000_000) / 64_000 + 1;
        Path recording =
                new InventedJob("4711", "ann", "solver", 1000, 64, rounds).appendTo(directory.resolve("job.dss"));
        Path page = directory.resolve("job.html");

        try (Child report = Child.java(
                List.of("-Xmx256m", "-XX:TieredStopAtLevel=1"),
                OnAScreen.class,
                "report",
                recording.toString(),
                "--html",
                page.toString())) {
            assertThat(String.join("\n", report.awaitSuccess()))
                    .contains("64,000 ranks on 1,000 hosts")
                    .containsSubsequence("- Rank 16000 on cn250 was idle", "- Rank 32000 ", "- Rank 48000 ");
            assertThat(report.err()).anyMatch(line -> line.matches(".*[0-9,]+ samples read \\([1-9][0-9]*%\\)"));
            assertThat(page).isNotEmptyFile();
        }
    }

    /** The command, as if stderr were a terminal. */
    public static final class OnAScreen {
        public static void main(String[] arguments) {
            System.exit(Dss.run(
                    new Terminal(InputStream.nullInputStream(), System.out, System.err, false, true), arguments));
        }
    }
}
