package org.dssflux.cli.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Resources;
import org.dssflux.transport.Contact;
import org.dssflux.transport.oob.OobServer;
import org.dssflux.transport.registry.RegistryClient;
import org.dssflux.transport.registry.model.Selector;
import org.dssflux.transport.registry.wire.Calls;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import reactor.core.publisher.Flux;

class RegistryCommandsTest {
    private Path uri;
    private DssRun server;
    private long start;

    @BeforeEach
    void serve(@TempDir Path folder) {
        uri = folder.resolve("reg.uri");
        server = dss("serve", "--uri-file", uri, "--max-bytes", 20_000).awaitErr("listening");
        try (RegistryClient client = RegistryClient.connect(Contact.of(uri)).block()) {
            start = client.get(Selector.of("nodes")).block().revision();
        }
    }

    /** Returns the revision of this run's nth change. */
    private String revision(int nth) {
        return Long.toString(start + nth);
    }

    @AfterEach
    void stop() {
        server.stop().succeeds();
    }

    /** Runs {@code dss registry COMMAND URI REST...}, splitting at spaces. */
    private DssRun registry(String line) {
        List<Object> words = new ArrayList<>(Stream.of(line.split(" ", -1)).toList());
        words.add(1, uri);
        words.add(0, "registry");
        return dss(words.toArray());
    }

    private List<String> lines(String line) {
        return registry(line).succeeds().lines();
    }

    @Test
    void putsGetsAndDeletes() {
        assertThat(lines("put nodes -t n1 -t rack1 state=up note=a=b")).containsExactly(revision(2));
        lines("put nodes -t n2 -t rack1 state=up");
        lines("put nodes -t rack1 -t n2 state=down");
        lines("put nodes -t rack1 --type int32 power=-5");

        assertThat(lines("get nodes -t rack1 state"))
                .containsExactly(
                        revision(1) + "\tnodes\tn1,rack1\tstate\tup", revision(4) + "\tnodes\tn2,rack1\tstate\tdown");
        assertThat(lines("get nodes --where state=up note"))
                .containsExactly(revision(2) + "\tnodes\tn1,rack1\tnote\ta=b");
        assertThat(registry("get nodes -t n1 -t n2 --match or --not --json")
                        .succeeds()
                        .jsonLines())
                .containsExactly(Resources.parse("""
                        {"revision": %s, "segment": "nodes", "tokens": ["rack1"], "key": "power", "type": "int32",
                         "value": -5, "ephemeral": false}""".formatted(revision(5))));
        assertThat(lines("get")).hasSize(4);

        lines("delete nodes state");
        assertThat(registry("get nodes state").fails(1)).contains("has the key state");
        lines("delete nodes -t n1");
        assertThat(lines("size nodes")).containsExactly("Size of segment nodes: 26 bytes");
        lines("delete nodes --all");
        assertThat(lines("size")).containsExactly("Total registry size: 0 bytes");
        assertThat(registry("delete nodes --all").fails(1)).contains("there is no segment \"nodes\"");
    }

    @Test
    void putCanBeConditional() {
        lines("put locks -t l --if-revision 0 owner=a");
        assertThat(registry("put locks -t l --if-revision 0 owner=b").fails(1))
                .contains("expected no entry, but found an entry of revision " + revision(1));
        lines("put locks -t l --if-revision " + revision(1) + " owner=c");
        lines("put locks -t l --if-present skip owner=d");
        lines("put locks -t l --if-present add owner=e");
        assertThat(lines("get locks"))
                .containsExactly(revision(2) + "\tlocks\tl\towner\tc", revision(3) + "\tlocks\tl\towner\te");
    }

    @Test
    void aWatchSeesAnEphemeralEntryComeAndGo() {
        lines("put nodes -t n1 state=up");
        try (DssRun watch = registry("watch nodes --count 3").awaitOut("existing");
                DssRun waiter = registry("get nodes alive --wait 100");
                DssRun owner = registry("put nodes -t n2 --ephemeral alive=yes")) {
            assertThat(waiter.succeeds().lines()).containsExactly(revision(2) + "\tnodes\tn2\talive\tyes");
            owner.awaitOut(revision(2)).stop().succeeds();
            assertThat(watch.succeeds().lines())
                    .containsExactly(
                            "existing\t" + revision(1) + "\tnodes\tn1\tstate\tup",
                            "added\t" + revision(2) + "\tnodes\tn2\talive\tyes",
                            "deleted\t" + revision(3) + "\tnodes\tn2\talive\tyes");
        }
        assertThat(lines("watch nodes --after " + revision(2) + " --count 1 --json")
                        .get(0))
                .startsWith("{\"kind\":\"deleted\",\"revision\":" + revision(3) + ",");
        assertThat(registry("get nodes alive --wait 0.01").fails(1)).contains("within 10 ms");
    }

    @Test
    void aBarrierExchangesDataOrSaysWhoHadCome() {
        try (DssRun first = registry("barrier start 2 --member a port=1").awaitErr("1 of 2 arrived: a")) {
            assertThat(lines("dump barriers")).contains("Barrier start: 1 of 2 have arrived");
            assertThat(lines("barrier start 2 --member b port=2 host=h"))
                    .containsExactly("a\tport=1", "b\tport=2\thost=h")
                    .isEqualTo(first.succeeds().lines());
        }
        assertThat(registry("barrier start 2 --member c --timeout 0.01").fails(1))
                .contains("1 of 2 had arrived: \"c\"");

        try (DssRun leaver = registry("barrier start 3 --member d").awaitErr("1 of 3");
                DssRun stayer = registry("barrier start 3 --member e").awaitErr("2 of 3")) {
            leaver.stop().fails(1);
            assertThat(stayer.fails(1)).contains("failed: member \"d\"");
        }
    }

    @Test
    void listingsAndDumpsShowNeitherHiddenValuesNorControlCharacters() {
        lines("put jobs -t j1 --hidden env=TOKEN=secret");
        lines("put jobs -t j\n1 note=\u001b[2J\tx");
        for (String command : List.of("get jobs", "get jobs --json", "watch jobs --count 2", "dump")) {
            assertThat(registry(command).succeeds().out())
                    .contains("env", "[2J")
                    .containsPattern("\\b12\\b")
                    .doesNotContain("secret", "\u001b", "j\n1", "J\tx");
        }
        assertThat(registry("dump segments jobs").succeeds().out())
                .startsWith("\nDUMP OF GPR SEGMENT jobs\n\tNumber of containers: 2\n\n\tInfo for container 0");
    }

    @Test
    void aMissingKeyIsNamedBesideThoseThatAreFound() {
        lines("put s -t t x=1");
        DssRun get = registry("get s x nosuch").succeeds();

        assertThat(get.lines()).hasSize(1);
        assertThat(get.err()).endsWith("has the key nosuch\n");
        assertThat(registry("get s x").succeeds().err()).isEmpty();
    }

    @Test
    void aHiddenValueStaysHiddenUntilItIsDeleted() {
        lines("put jobs -t j1 --hidden token=secret");
        lines("put jobs -t j1 token=renewed");
        assertThat(valueOf("jobs")).isEqualTo("(7 bytes, hidden)");

        lines("put jobs -t j1 --if-present add token=another");
        assertThat(lines("get jobs")).hasSize(2).allMatch(line -> line.endsWith("hidden)"));

        lines("delete jobs token");
        lines("put jobs -t j1 token=public");
        assertThat(valueOf("jobs")).isEqualTo("public");
    }

    @Test
    void mistakesAreNamed() {
        assertThat(registry("put nodes n1 state=up").fails(2)).contains("a token needs -t");
        assertThat(registry("put nodes state=up").fails(2)).contains("-t TOKEN");
        assertThat(registry("put nodes -t n1 --type uint8 n=256").fails(2)).contains("'256'", "uint8", "from 0 to 255");
        assertThat(registry("put nodes -t n1 --type byte_object n=abc").fails(2))
                .contains("two for each byte");
        assertThat(registry("delete nodes").fails(2)).contains("--all");
        assertThat(registry("dump trigger").fails(2)).contains("NAME or --slot");
        assertThat(registry("dump trigger --slot 3").fails(1)).contains("no trigger in slot 3");
        assertThat(registry("put nodes -t n1 big=" + "x".repeat(20_000)).fails(1))
                .contains("allows 20000 stored bytes");
        assertThat(dss("serve", "--max-waiters", -1).fails(2)).contains("waiters must be at least 0");
    }

    private String valueOf(String arguments) {
        List<String> found = lines("get " + arguments);
        assertThat(found).hasSize(1);
        return found.get(0).split("\t", -1)[4];
    }

    private JsonNode jsonOf(String arguments) {
        return registry("get " + arguments + " --json").succeeds().jsonLines().get(0);
    }

    @Test
    void aHiddenValueShowsToWhoeverNamesItsKeyOrAsksToRevealIt() {
        lines("put jobs -t j1 --hidden token=secret");

        assertThat(valueOf("jobs token")).isEqualTo("secret");
        assertThat(valueOf("jobs token --wait 100")).isEqualTo("secret");
        assertThat(valueOf("jobs --reveal")).isEqualTo("secret");
        assertThat(jsonOf("jobs token").path("value").asText()).isEqualTo("secret");
        assertThat(jsonOf("jobs token").path("hidden").asBoolean()).isTrue();
        assertThat(lines("watch jobs token --count 1").get(0)).endsWith("\tsecret");
        assertThat(lines("watch jobs --reveal --count 1").get(0)).endsWith("\tsecret");
        assertThat(valueOf("jobs --wait 100")).isEqualTo("(6 bytes, hidden)");
    }

    @Test
    void aHiddenValueNeedBeNeitherInTheArgumentsNorInAnError() {
        DssRun.dssReading("token=se cret\r\n\nother=a=b", "registry", "put", uri, "jobs", "-t", "j1", "--hidden", "-")
                .succeeds();

        assertThat(valueOf("jobs token")).isEqualTo("se cret");
        assertThat(valueOf("jobs other")).isEqualTo("a=b");
        assertThat(registry("put jobs -t j1 -").fails(2)).contains("no KEY=VALUE");
        assertThat(registry("put jobs -t j1 --hidden --type int32 pin=secret").fails(2))
                .contains("pin")
                .doesNotContain("secret");
        assertThat(registry("put jobs -t j1 --hidden secret").fails(2)).doesNotContain("secret");
    }

    @Test
    void whatGetPrintsCanBePutBack() {
        List<String> plain = List.of("", " a b ", "C:\\new\\x", "\"quoted\"", "${HOME}", "gr\u00fcn");
        List<String> escaped = List.of("a\tb\n", "a\\x09b\\x0a", "\\\n", "\u200d\udb40\udc671", "\u001b[2J");
        for (String value : Stream.concat(plain.stream(), escaped.stream()).toList()) {
            dss("registry", "put", uri, "s", "-t", "t", "first=" + value).succeeds();
            String printed = valueOf("s first");
            dss("registry", "put", uri, "s", "-t", "t", "--escaped", "second=" + printed)
                    .succeeds();

            assertThat(printed.equals(value)).as(printed).isEqualTo(plain.contains(value));
            assertThat(jsonOf("s second").path("value").asText()).isEqualTo(value);
        }
    }

    @Test
    void realsArriveAsTheyWereGiven() {
        for (double real : new double[] {3e-9, Double.MIN_VALUE, Double.MAX_VALUE, 0.1 + 0.2}) {
            lines("put s -t t --type double first=" + real);
            lines("put s -t t --type double second=" + valueOf("s first"));

            assertThat(Double.parseDouble(valueOf("s second"))).isEqualTo(real);
        }
    }

    @Test
    void aRepeatedKeyDoesNotSilentlyWin() {
        assertThat(registry("put s -t t k=1 k=2").fails(2)).contains("--if-present add");
        lines("put s -t t --if-present add k=1 k=2");
        assertThat(lines("get s k")).hasSize(2);
    }

    @Test
    void aRevisionFromBeforeARestartIsRefused() {
        String before = lines("put locks -t l owner=a").get(0);
        server.stop().succeeds();
        server = dss("serve", "--uri-file", uri).awaitErr("listening");
        lines("put locks -t l owner=b");
        lines("put locks -t l note=n");

        assertThat(registry("put locks -t l --if-revision " + before + " owner=c")
                        .fails(1))
                .contains("restart");
        assertThat(registry("watch locks --count 1 --after " + before).fails(1)).contains("restart");
        assertThat(valueOf("locks owner")).isEqualTo("b");
    }

    @Test
    void argumentsAreTakenAsTyped(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("arguments"), "expanded");
        for (String value : List.of("-host", "-h", "--", "-5", "@" + file, "\"q\"", "${user.home}", "a\tb\n", "")) {
            dss("names", "publish", uri, "flag", "--", value).succeeds();
            assertThat(dss("names", "lookup", uri, "flag").succeeds().out()).isEqualTo(value + "\n");
        }
        for (String token : List.of("--json", "-h", "-x", "\"q\"", "@" + file, "a,b")) {
            lines("put s --token=" + token + " k=v");
            assertThat(jsonOf("s --token=" + token).path("tokens").get(0).asText())
                    .isEqualTo(token);
        }
    }

    @Test
    void aWaitOrWatchThatTheRegistryEndsHasNotSucceeded() {
        // The commands take random names, so a stand-in ends their calls as a cleanup of their process would.
        OobServer.Builder ending = OobServer.create()
                .onRequestStream(Calls.AWAIT, (peer, selector) -> Flux.empty())
                .onRequestStream(Calls.SUBSCRIBE, (peer, commands) -> Flux.empty());
        try (OobServer other = ending.bindNow()) {
            assertThat(dss("registry", "get", other.uri(), "s", "--wait", 100).fails(1))
                    .contains("has ended the wait");
            assertThat(dss("registry", "watch", other.uri(), "s", "--count", 1).fails(1))
                    .contains("has ended the watch");
        }
    }
}
