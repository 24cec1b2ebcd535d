package org.dssflux.cli.net;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;
import static org.dssflux.cli.DssRun.dssReading;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.dssflux.cli.DssRun;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccessPolicyTest {
    private static final String LINE = "{\"tag\": 200, \"payload\": \"cafe\"}";

    @TempDir
    static Path keys;

    private static Path key;
    private static Path otherKey;

    @TempDir
    Path directory;

    @BeforeAll
    static void generateKeys() {
        key = keys.resolve("one.key");
        otherKey = keys.resolve("other.key");
        assertThat(dss("keygen", key).succeeds().out()).isEmpty();
        dss("keygen", otherKey).succeeds();
    }

    @Test
    void aKeyIsTheOwnersAloneAndIsNeverReplaced() throws IOException {
        String before = Files.readString(key);

        assertThat(Files.getPosixFilePermissions(key)).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(dss("keygen", key).fails(1)).contains("exists");
        assertThat(dss("serve", "--uri-file", key).fails(1)).doesNotContain("BEGIN");
        assertThat(key).hasContent(before);
    }

    @Test
    void everyClientReachesAServerThatHasItsKey() {
        Path uri = directory.resolve("uri");
        try (DssRun server = withKey("serve")) {
            dss("registry", "put", uri, "nodes", "-t", "n1", "up=yes", "--key", key)
                    .succeeds();
            dss("names", "publish", uri, "ocean", "here", "--key", key).succeeds();
            assertThat(dss("names", "lookup", uri, "ocean", "--key", key)
                            .succeeds()
                            .lines())
                    .containsExactly("here");
            assertThat(server.err()).doesNotContain("warning");
        }
        try (DssRun collector =
                dss("collect", "--json", "--key", key, "--uri-file", uri).awaitErr("listening at")) {
            dss("agent", uri, "--pid", ProcessHandle.current().pid(), "--count", 1, "--key", key)
                    .succeeds();
            collector.awaitOut("dss.reports");
        }
    }

    @Test
    void anotherKeyOrNoneIsRefusedWithTheCause() {
        Path uri = directory.resolve("uri");
        try (DssRun listener = withKey("listen")) {
            assertThat(dssReading(LINE, "send", uri, "--key", otherKey).fails(1))
                    .contains("same key");
            assertThat(dssReading(LINE, "send", uri).fails(1)).contains("TLS");
            assertThat(dss("names", "lookup", uri, "ocean", "--key", otherKey).fails(1))
                    .contains("same key");
            assertThat(dss("names", "lookup", uri, "ocean").fails(1)).contains("--key");
            dssReading(LINE, "send", uri, "--key", key).succeeds();
            assertThat(listener.lines()).hasSize(1);
        }
    }

    @Test
    void mistakesWithKeysAreNamed() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes.txt"), "notes");

        assertThat(dss("listen", "--key", notes).fails(1)).hasLineCount(1).contains("notes.txt");
        assertThat(dss("listen", "--key", key, "--tls-ca", key).fails(2)).contains("one or the other");
        assertThat(dss("send", notes, "--key", key, "--tls-ca", key).fails(2)).contains("one or the other");
        assertThat(dss("keygen", directory.resolve("no/key")).fails(1)).contains("no such file");
        assertThat(dss("keygen", "-").fails(2)).contains("name a file");
    }

    /** The address is one for documentation, so that nothing listens even if the rule fails. */
    @ParameterizedTest
    @ValueSource(strings = {"serve", "collect", "listen"})
    void beyondLoopbackAServerNeedsToBeToldWhomToAdmit(String command) {
        assertThat(dss(command, "--host", "192.0.2.1", "--uri-file", directory.resolve("uri"))
                        .fails(2))
                .contains("--key", "--tls-", "--insecure");
        assertThat(directory).isEmptyDirectory();
    }

    private DssRun withKey(String command) {
        return dss(command, "--key", key, "--uri-file", directory.resolve("uri"))
                .awaitErr("listening at");
    }
}
