package org.dssflux.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.nio.file.Path;
import java.util.List;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SignalTest {
    private static final String MORE_THAN_A_PIPE_HOLDS = "x".repeat(256 << 10);

    @Test
    void aSignalEndsACommandWhoseOutputNobodyReads(@TempDir Path directory) throws Exception {
        String uri = directory.resolve("uri").toString();
        try (DssRun server = dss("serve", "--uri-file", uri)) {
            server.awaitErr("listening at");
            dss("registry", "put", uri, "nodes", "-t", "n1", "big=" + MORE_THAN_A_PIPE_HOLDS)
                    .succeeds();
            Process watch = new ProcessBuilder(Child.javaCommand(
                            List.of("-XX:TieredStopAtLevel=1"), Dss.class, "registry", "watch", uri, "nodes"))
                    .start();
            try {
                assertThat(watch.getInputStream().read()).isNotNegative();
                // Unlike Process.destroy, this leaves the pipes open.
                watch.toHandle().destroy();

                assertThat(watch.waitFor()).isEqualTo(1);
                assertThat(watch.getErrorStream()).hasContent("dss: stopped before the end: nothing reads stdout");
            } finally {
                watch.destroyForcibly();
            }
        }
    }
}
