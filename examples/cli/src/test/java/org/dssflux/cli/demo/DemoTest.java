package org.dssflux.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.dssflux.cli.DssRun;
import org.junit.jupiter.api.Test;

class DemoTest {
    private static final Pattern COUNTS =
            Pattern.compile("sent ([0-9,]+), received ([0-9,]+), and the checksums agree");

    @Test
    void theSenderStandsStillWithTheReceiverAndTheCountsAgree() {
        List<ProcessHandle> childrenBefore = ProcessHandle.current().children().toList();
        DssRun demo = dss("demo", "--phase", "0.5").succeeds();

        List<String[]> stopped = demo.lines().stream()
                .filter(line -> line.contains("STOPPED"))
                .map(line -> line.strip().split(" +"))
                .toList();
        String[] lastStopped = stopped.get(stopped.size() - 1);
        long inFlight = number(lastStopped[5]);
        Matcher counts = COUNTS.matcher(demo.out());

        assertThat(inFlight).as("a window of 1 MiB at most").isBetween(1L, 20_000L);
        assertThat(counts.find()).as(demo.out()).isTrue();
        assertThat(number(counts.group(2))).isEqualTo(number(counts.group(1))).isGreaterThan(number(lastStopped[3]));
        assertThat(demo.out())
                .containsPattern("with SIGKILL: [0-9,]+ confirmed, [1-9][0-9,]* under way")
                .containsPattern("sent ([0-9,]{7,}), stored \\1, and the checksums agree");
        assertThat(demo.out()).contains("repeated", "Rate:").doesNotContain("\033", "\r");
        assertThat(demo.lines()).allSatisfy(line -> assertThat(line).hasSizeLessThanOrEqualTo(100));
        assertThat(demo.err()).isEmpty();
        assertThat(ProcessHandle.current().children()).isSubsetOf(childrenBefore);
    }

    private static long number(String grouped) {
        return Long.parseLong(grouped.replace(",", ""));
    }
}
