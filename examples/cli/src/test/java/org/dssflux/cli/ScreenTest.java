package org.dssflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dssReading;
import static org.dssflux.cli.DssRun.dssWatched;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.util.List;
import org.dssflux.cli.shell.Terminal;
import org.junit.jupiter.api.Test;

/** What only a terminal gets, and what it is spared. */
class ScreenTest {
    private static final String ERASE_LINE = "\r\033[K";
    private static final int MIB = 1 << 20;

    @Test
    void longWorkShowsItsProgressOnlyOnAScreenAndErasesIt() throws IOException {
        byte[] blanks = " ".repeat(MIB).getBytes(UTF_8);
        DssRun logged;
        DssRun encode;
        DssRun pack;
        try (PipedOutputStream toLogged = new PipedOutputStream();
                PipedOutputStream toEncode = new PipedOutputStream();
                PipedOutputStream toPack = new PipedOutputStream()) {
            logged = dssReading(new PipedInputStream(toLogged, MIB), "encode");
            encode = dssWatched(new PipedInputStream(toEncode, MIB), "encode");
            pack = dssWatched(new PipedInputStream(toPack, MIB), "datatype", "pack", "byte", "--count", 2 * MIB);
            for (OutputStream feed : List.of(toLogged, toEncode, toPack)) {
                feed.write(blanks);
                feed.flush();
            }
            encode.awaitErr(ERASE_LINE + "1 MiB read");
            pack.awaitErr(ERASE_LINE + "1 MiB written (50%)");
            toPack.write(blanks);
        }

        assertThat(encode.succeeds().err()).endsWith(ERASE_LINE);
        assertThat(pack.succeeds().err()).endsWith(ERASE_LINE);
        assertThat(logged.succeeds().err()).isEmpty();
    }

    @Test
    void framesAreNotWrittenToAScreen() {
        ByteArrayOutputStream shown = new ByteArrayOutputStream();
        InputStream line = new ByteArrayInputStream("{\"tag\": 1, \"payload\": \"1b5b324a\"}".getBytes(UTF_8));

        assertThat(Dss.run(new Terminal(line, shown, shown, true, true), "encode"))
                .isEqualTo(2);
        assertThat(shown.toString(UTF_8)).contains("output is binary").doesNotContain("\033");
    }
}
