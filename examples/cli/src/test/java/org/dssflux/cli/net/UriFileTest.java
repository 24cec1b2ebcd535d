package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UriFileTest {
    private static final String STALE = "131072.0;tcp://127.0.0.1:1";

    @TempDir
    Path directory;

    @ParameterizedTest
    @ValueSource(strings = {"my notes\n", "todo:1\n", STALE + "\nis the old server; ask Ann\n", "\0\0\0\0"})
    void anyOtherFileIsRefusedAndUntouched(String content) throws IOException {
        Path notes = Files.writeString(directory.resolve("notes.txt"), content);

        assertThat(dss("serve", "--uri-file", notes).fails(1)).hasLineCount(1).contains("is not a URI file");
        assertThat(notes).content().isEqualTo(content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", STALE + "\n", "\uFEFF" + STALE + "\r\n\r\n"})
    void anEmptyFileOrAUriIsReplacedByAPrivateFile(String content) throws IOException {
        Path file = Files.writeString(directory.resolve("uri"), content);
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);

        try (DssRun server = dss("serve", "--uri-file", link).awaitErr("listening at")) {
            assertThat("listening at " + Files.readString(file)).isEqualTo(server.err());
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @Test
    void aRedirectedStdoutIsWrittenToAndNotReplaced() throws IOException {
        Path log = directory.resolve("log");
        List<String> command = Child.javaCommand(
                List.of("-XX:TieredStopAtLevel=1"), Dss.class, "listen", "--count=1", "--uri-file=/dev/stdout");
        try (Child listener = Child.start(new ProcessBuilder(command).redirectOutput(log.toFile()))) {
            listener.awaitErr("listening at");
            dssReading("{\"tag\": 200, \"payload\": \"cafe\"}", "send", log).succeeds();
            listener.awaitSuccess();
        }

        assertThat(Files.readString(log)).hasLineCount(2).contains(";tcp://", "cafe");
    }
}
