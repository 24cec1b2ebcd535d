package org.dssflux.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.dssflux.cli.shell.Terminal;
import org.dssflux.fixtures.Child;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class DssTest {
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();

    @Test
    void everyCommandHasHelpWithAnExample() {
        CommandLine root = Dss.commandLine(writingTo(OutputStream.nullOutputStream()));
        assertThat(withDescendants(root)).hasSizeGreaterThan(1).allSatisfy(command -> {
            String name = command.getCommandSpec().qualifiedName();
            Object[] words = Stream.of((name + " --help").split(" ")).skip(1).toArray();
            String help = dss(words).succeeds().out();
            assertThat(help).contains("Usage: " + name, "Example:");
            assertThat(help.substring(help.indexOf("Example:"))).contains(name);
        });
    }

    @Test
    void printsItsVersion() {
        assertThat(dss("--version").succeeds().out()).startsWith("dss ");
    }

    @Test
    void wrongUsageIsTwoLinesAndStatusTwo() {
        assertThat(dss("completoin").fails(2)).hasLineCount(2).contains("Did you mean", "dss --help");
        assertThat(dss().fails(2)).hasLineCount(2).contains("name a command", "completion");
    }

    @Test
    void completionKnowsTheSubcommands() {
        assertThat(dss("completion").succeeds().out()).contains("_picocli_dss_completion", "--stack-trace");
    }

    @Test
    void endsQuietlyWhenTheOutputPipeCloses() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(Dss.run(writingTo(out), "completion")).isZero();
        }
        assertThat(err.toString(UTF_8)).isEmpty();
    }

    @Test
    void anyOtherFailureToWriteIsReported() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();
        assertThat(Dss.run(writingTo(closed), "completion")).isEqualTo(1);
        assertThat(err.toString(UTF_8)).hasLineCount(1).startsWith("dss completion: cannot write to stdout");
    }

    private Terminal writingTo(OutputStream out) {
        return new Terminal(InputStream.nullInputStream(), out, err, false, false);
    }

    private static Stream<CommandLine> withDescendants(CommandLine command) {
        return Stream.concat(
                Stream.of(command), command.getSubcommands().values().stream().flatMap(DssTest::withDescendants));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            listen --count 0                       | --count': '0' is not a whole number from 1 to
            agent uri --count 99999999999999999999 | is not a whole number from 1 to
            registry watch uri s --after -1        | --after': '-1' is not a whole number from 0 to
            collect --prometheus 65536             | from 0 to 65535
            top --attach uri --daemon-port 0       | from 1 to 65535
            agent uri --wait soon                  | or 'forever'
            registry get uri s --wait soon         | or 'forever'
            names lookup uri key --wait soon       | or 'forever'
            send uri --ompi-version=               | is not a version
            ps uri --ompi-version=                 | is not a version
            registry get uri --mode=described      | Unknown option
            registry dump uri size                 | dss registry size
            """)
    void allCommandsRefuseAValueInTheSameWords(String command, String words) {
        assertThat(dss((Object[]) command.split(" ")).fails(2)).hasLineCount(2).contains(words);
    }

    @Test
    void bashCompletesCommandsOptionsAndTheirWords(@TempDir Path directory) throws IOException {
        Path script = Files.write(
                directory.resolve("dss.bash"), dss("completion").succeeds().bytes());
        String tab = """
                source "$0"
                for COMP_LINE; do
                    COMP_WORDS=($COMP_LINE) COMP_POINT=${#COMP_LINE}
                    COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
                    _complete_dss
                    echo "${COMPREPLY[*]}"
                done
                """;

        try (Child bash = Child.start(
                "bash", "-c", tab, script.toString(), "dss reg", "dss registry put --eph", "dss decode --framing l")) {
            assertThat(bash.awaitSuccess()).containsExactly("registry", "--ephemeral", "length");
        }
    }

    @Test
    void anArgumentThatTheLocaleHasGarbledIsRefused() {
        assertThat(dss("registry", "put", "uri", "s", "-t", "t", "k=gr\uFFFD\uFFFDn")
                        .fails(2))
                .contains("LC_ALL=C.UTF-8");
    }

    @Test
    void aStackTraceCannotActOnATerminal() {
        DssRun run = dss("decode", "--stack-trace", "absent\033[2J");

        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("at org.dssflux.cli").doesNotContain("\033");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "names publish uri flag -host",
                "names publish uri flag -h",
                "names publish uri flag --help",
                "names publish uri -hh value",
                "names publish uri flag --stack",
                "registry put uri s -t t k=v -h",
                "registry delete uri s -tx key",
                "registry get uri s -h",
                "decode -hello.dss",
                "send uri -h",
                "-V serve"
            })
    void anArgumentThatLooksLikeAnOptionIsRefusedWithTheCure(String command) {
        DssRun run = dss((Object[]) command.split(" "));

        assertThat(run.fails(2)).hasLineCount(2).contains("put -- before");
        assertThat(run.out()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "serve --port 1 --help",
                "serve --port 1 -h",
                "collect --help --quiet",
                "decode --types int32 two.dss --help",
                "send uri --help",
                "datatype pack double --help"
            })
    void helpMayBeAddedWhereItCannotBeAValue(String command) {
        assertThat(dss((Object[]) command.split(" ")).succeeds().out())
                .contains("Usage: dss " + command.split(" ", 2)[0]);
    }

    @Test
    void anOptionIsNeitherAnothersValueNorOverwrittenNorSwitchedOffByAnEmptyValue() {
        assertThat(dss("registry", "get", "uri", "s", "-t", "--json").fails(2)).contains("--token=--json");
        assertThat(dss("registry", "get", "uri", "s", "--wait", 1, "--wait", 2).fails(2))
                .contains("only once");
        assertThat(dss("registry", "put", "uri", "s", "-t", "t", "--hidden=", "k=v")
                        .fails(2))
                .contains("--hidden");
    }

    @Test
    void helpThatCannotBeWrittenIsAFailure() throws IOException {
        OutputStream closed = OutputStream.nullOutputStream();
        closed.close();

        assertThat(Dss.run(writingTo(closed), "--help")).isEqualTo(1);
    }

    @Test
    void aClosedPipeHidesNoEarlierFailure() throws IOException {
        Pipe pipe = Pipe.open();
        pipe.source().close();
        InputStream lines = new ByteArrayInputStream("{\"tag\": 1, \"items\": []} {\"tag\": -1}".getBytes(UTF_8));

        try (OutputStream out = Channels.newOutputStream(pipe.sink())) {
            assertThat(Dss.run(new Terminal(lines, out, err, false, false), "encode"))
                    .isEqualTo(1);
        }
        assertThat(err.toString(UTF_8)).contains("tag");
    }
}
