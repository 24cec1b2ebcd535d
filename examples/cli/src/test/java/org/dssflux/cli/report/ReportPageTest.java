package org.dssflux.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Loads the page in Chromium, which logs its console, and any refused request, to stderr. */
@Tag("long")
class ReportPageTest {
    @TempDir
    Path directory;

    @Test
    void showsFourRanksWithTheirNamesAsText() throws IOException {
        String name = "</script><img src=x><!-- /*{page.js}*/ $1";
        Browsed page = browse(pageOf(InventedJob.ofFourRanks("4711", "ann", name)));

        assertThat(page.console()).isEmpty();
        assertThat(page.dom())
                .contains(
                        "<h1 id=\"title\">Job 4711 of ann: &lt;/script&gt;&lt;img src=x&gt;&lt;!-- /*{page.js}*/ $1, 4 ranks")
                .contains("<li class=\"idle\">Rank 1 on cn0", "<li class=\"gap\">No reports from cn1")
                .doesNotContain("<img");
        assertThat(page.dom().split("<canvas ", -1)).hasSize(1 + 4);
    }

    @Test
    void staysSmallForTenThousandRanksAndNamesTheOddOnes() throws IOException {
        Path file = pageOf(new InventedJob("4711", "ann", "solver", 100, 100, 30));
        Browsed page = browse(file);

        assertThat(page.console()).isEmpty();
        assertThat(page.dom()).contains("<td class=\"\">rank 2500</td>", "A row stands for 50 ranks");
        assertThat(page.dom().split("<canvas ", -1)).hasSize(1 + 4);
        assertThat(Files.size(file)).isLessThan(2 << 20);
    }

    @Test
    void anErrorWouldShowInTheConsole() throws IOException {
        Path file = pageOf(new InventedJob("4711", "ann", "solver", 1, 1, 1));
        Files.writeString(file, Files.readString(file).replace("</body>", "<script>missing();</script></body>"));

        assertThat(browse(file).console()).singleElement().asString().contains("missing is not defined");
    }

    private Path pageOf(InventedJob job) {
        Path file = directory.resolve("job.html");
        dss("report", job.appendTo(directory.resolve("job.dss")), "--html", file)
                .succeeds();
        return file;
    }

    private Browsed browse(Path file) {
        List<String> command = new ArrayList<>(List.of(OpenMpi.require("chromium", "chromium-browser")));
        command.addAll(List.of("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"));
        command.addAll(List.of("--disable-background-networking", "--disable-component-update"));
        command.addAll(
                List.of("--host-resolver-rules=MAP * ~NOTFOUND", "--user-data-dir=" + directory.resolve("profile")));
        if (System.getProperty("user.name").equals("root")) {
            command.add("--no-sandbox");
        }
        command.addAll(
                List.of("--enable-logging=stderr", "--dump-dom", file.toUri().toString()));
        try (Child browser = Child.start(new ProcessBuilder(command))) {
            String dom = String.join("\n", browser.awaitSuccess());
            return new Browsed(
                    dom,
                    browser.err().stream()
                            .filter(line -> line.contains(":CONSOLE"))
                            .toList());
        }
    }

    private record Browsed(String dom, List<String> console) {}
}
