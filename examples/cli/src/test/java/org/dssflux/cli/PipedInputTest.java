package org.dssflux.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each reader of stdin on a real pipe, which cannot seek and has no size. */
class PipedInputTest {
    private static final String LINE = "echo '{\"tag\": 200, \"payload\": \"cafe\"}'";

    @TempDir
    Path directory;

    @Test
    void putReadsItsEntriesAndItsUri() {
        Path uri = directory.resolve("uri");
        try (DssRun server = dss("serve", "--uri-file", uri)) {
            server.awaitErr("listening");
            shell("echo token=abc | dss registry put <(cat uri) jobs -t j1 --hidden -");

            assertThat(dss("registry", "get", uri, "jobs", "token").succeeds().out())
                    .endsWith("\tabc\n");
        }
    }

    @Test
    void encodeAndDecodeReadLinesFramesAndASchema() {
        assertThat(shell(LINE + " | dss encode | dss decode --schema <(echo '{}') /dev/stdin"))
                .singleElement()
                .asString()
                .contains("cafe");
    }

    @Test
    void sendReadsLines() {
        try (DssRun listener = dss("listen", "--count=1", "--uri-file", directory.resolve("uri"))) {
            listener.awaitErr("listening");
            shell(LINE + " | dss send uri");

            assertThat(listener.succeeds().out()).contains("cafe");
        }
    }

    @Test
    void packAndUnpackReadBytes() {
        assertThat(shell("printf abcdefgh | dss datatype pack int | dss datatype unpack int"))
                .containsExactly("abcdefgh");
    }

    private List<String> shell(String script) {
        String prelude = "set -o pipefail; java=(\"$@\"); dss() { \"${java[@]}\" \"$@\"; }; ";
        List<String> command = new ArrayList<>(List.of("bash", "-c", prelude + script, "bash"));
        command.addAll(Child.javaCommand(List.of("-XX:TieredStopAtLevel=1"), Dss.class));
        try (Child bash = Child.start(new ProcessBuilder(command).directory(directory.toFile()))) {
            return bash.awaitSuccess();
        }
    }
}
