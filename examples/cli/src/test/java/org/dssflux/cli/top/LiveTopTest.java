package org.dssflux.cli.top;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.dssflux.cli.Dss;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.IdleJob;
import org.dssflux.fixtures.OpenMpi;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs the live table on a pseudo-terminal that util-linux's script makes. */
@Tag("long")
class LiveTopTest {
    private static final String CTRL_C = "\003";
    private static final String BACK_TO_THE_NORMAL_SCREEN = "[?1049l";

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void ctrlCOrSigtermGivesTheScreenBackAndLeavesTheJobAlone(boolean bySignal, @TempDir Path directory)
            throws IOException {
        try (IdleJob job = IdleJob.start(directory, 2);
                Child script = onTerminal("top", "--attach", job.uri(), "--interval", "0.001")) {
            script.awaitOut("total");
            if (bySignal) {
                script.process()
                        .descendants()
                        .filter(process -> process.info().command().orElse("").endsWith("/java"))
                        .forEach(ProcessHandle::destroy);
            } else {
                script.tell(CTRL_C);
            }

            assertThat(String.join("\n", script.awaitSuccess())).contains("RSS MiB", BACK_TO_THE_NORMAL_SCREEN);
            assertThat(job.finish()).isEmpty();
        }
    }

    @Test
    void theCollectorsTableShowsTheUriThatItCovers() {
        try (Child script = onTerminal("collect")) {
            assertThat(script.awaitOut("waiting for agents")).contains("listening at", "tcp://127.0.0.1:");
            script.tell(CTRL_C);
            script.awaitSuccess();
        }
    }

    private static Child onTerminal(String... arguments) {
        String java = Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Dss.class, arguments).stream()
                .map(word -> "'" + word + "'")
                .collect(Collectors.joining(" "));
        // A screen has no line ends to wait for, so each escape becomes one.
        String pipeline = "set -o pipefail; $0 -qec \"$1\" /dev/null | stdbuf -o0 tr '\\033' '\\n'";
        String command = "stty rows 24 cols 80; exec " + java;
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", pipeline, OpenMpi.require("script"), command);
        builder.environment().put("TERM", "xterm");
        builder.environment().put("SHELL", "/bin/sh");
        return Child.start(builder);
    }
}
