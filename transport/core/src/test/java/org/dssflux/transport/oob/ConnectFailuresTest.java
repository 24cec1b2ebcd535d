package org.dssflux.transport.oob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Why a dial failed is known in any language, though the system's messages are translated. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class ConnectFailuresTest {
    private static final String GERMAN = "de_DE.UTF-8";

    @TempDir
    static Path locales;

    @BeforeAll
    static void compileGerman() {
        assumeTrue(
                Files.exists(Path.of("/usr/share/i18n/locales/de_DE")) || "true".equals(System.getenv("CI")),
                "needs Debian's locales and libc-l10n");
        try (Child localedef = Child.start(
                "localedef",
                "-i",
                "de_DE",
                "-f",
                "UTF-8",
                locales.resolve(GERMAN).toString())) {
            localedef.awaitSuccess();
        }
    }

    @ParameterizedTest
    @CsvSource({
        "native, refused, NOT_LISTENING, Verbindungsaufbau abgelehnt",
        "nio,    refused, NOT_LISTENING, Verbindungsaufbau abgelehnt",
        "native, reset,   RESET,         Die Verbindung wurde vom Kommunikationspartner",
        // The JDK has no type and no number for a reset that comes before it has reported the connection.
        "nio,    reset,   UNREACHABLE,   Die Verbindung wurde vom Kommunikationspartner"
    })
    void inGerman(String transport, String fault, String reason, String systemsWords) {
        ProcessBuilder command = new ProcessBuilder(Child.javaCommand(
                List.of("-Dreactor.netty.native=" + transport.equals("native")), FailingDial.class, fault));
        command.environment().putAll(Map.of("LOCPATH", locales.toString(), "LC_ALL", GERMAN, "LANGUAGE", "de"));

        try (Child dial = Child.start(command)) {
            assertThat(dial.awaitOut("cause: ")).contains(systemsWords);
            assertThat(dial.awaitOut("reason: ")).isEqualTo("reason: " + reason);
        }
    }
}
