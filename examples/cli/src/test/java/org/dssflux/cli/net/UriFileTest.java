package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import org.dssflux.cli.Dss;
import org.dssflux.cli.DssRun;
import org.dssflux.codec.value.ProcessName;
import org.dssflux.fixtures.Child;
import org.dssflux.transport.oob.OobServer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class UriFileTest {
    private static final String STALE = "131072.0;tcp://127.0.0.1:PORT";

    @TempDir
    Path directory;

    /** Refuses connections, and keeps its port from others. */
    @AutoClose
    private final Socket dead = new Socket();

    private String withDeadPort(String template) throws IOException {
        dead.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
        return template.replace("PORT", Integer.toString(dead.getLocalPort()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"my notes\n", "todo:1\n", STALE + "\nis the old server; ask Ann\n", "\0\0\0\0"})
    void anyOtherFileIsRefusedAndUntouched(String template) throws IOException {
        String content = withDeadPort(template);
        Path notes = Files.writeString(directory.resolve("notes.txt"), content);

        assertThat(dss("serve", "--uri-file", notes).fails(1)).hasLineCount(1).contains("is not a URI file");
        assertThat(notes).content().isEqualTo(content);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", STALE + "\n", "\uFEFF" + STALE + "\r\n\r\n"})
    void anEmptyFileOrAUriIsReplacedByAPrivateFile(String template) throws IOException {
        Path file = Files.writeString(directory.resolve("uri"), withDeadPort(template));
        Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rw-r--r--"));
        Path link = Files.createSymbolicLink(directory.resolve("link"), file);

        try (DssRun server = dss("serve", "--uri-file", link).awaitErr("listening at")) {
            assertThat("listening at " + Files.readString(file)).isEqualTo(server.err());
            assertThat(Files.getPosixFilePermissions(file)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theFileOfALiveServerIsRefusedAndUntouched(boolean withKey) throws IOException {
        Path file = directory.resolve("uri");
        Path key = directory.resolve("key");
        List<String> serve = new ArrayList<>(List.of("serve", "--uri-file=" + file));
        if (withKey) {
            dss("keygen", key).succeeds();
            serve.add("--key=" + key);
        }
        try (DssRun first = dss(serve.toArray()).awaitErr("listening at");
                DssRun second = dss(serve.toArray())) {
            second.awaitErr("still running");

            assertThat(second.fails(1)).hasLineCount(1).contains(file.toString());
            assertThat(first.err()).contains(Files.readString(file));
        }
    }

    @Test
    void aFileWhosePortAnotherProcessHasTakenIsStale() throws IOException {
        try (OobServer other =
                OobServer.create().name(new ProcessName(3 << 16, 0)).bindNow()) {
            Path file = Files.writeString(
                    directory.resolve("uri"),
                    STALE.replace("PORT", "" + other.address().getPort()));

            try (DssRun server = dss("serve", "--uri-file", file).awaitErr("listening at")) {
                assertThat(server.err()).contains(Files.readString(file));
            }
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
