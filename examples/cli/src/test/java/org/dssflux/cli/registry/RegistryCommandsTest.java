package org.dssflux.cli.registry;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.dssflux.cli.DssRun;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RegistryCommandsTest {
    private Path uri;
    private DssRun server;

    @BeforeEach
    void serve(@TempDir Path folder) {
        uri = folder.resolve("reg.uri");
        server = dss("serve", "--uri-file", uri, "--max-bytes", 20_000).awaitErr("listening");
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
        assertThat(lines("put nodes -t n1 -t rack1 state=up note=a=b")).containsExactly("2");
        lines("put nodes -t n2 -t rack1 state=up");
        lines("put nodes -t rack1 -t n2 state=down");
        lines("put nodes -t rack1 --type int32 power=-5");

        assertThat(lines("get nodes -t rack1 state"))
                .containsExactly("1\tnodes\tn1,rack1\tstate\tup", "4\tnodes\tn2,rack1\tstate\tdown");
        assertThat(lines("get nodes --where state=up note")).containsExactly("2\tnodes\tn1,rack1\tnote\ta=b");
        assertThat(registry("get nodes -t n1 -t n2 --match or --not --json")
                        .succeeds()
                        .jsonLines())
                .containsExactly(Resources.parse("""
                        {"revision": 5, "segment": "nodes", "tokens": ["rack1"], "key": "power", "type": "int32",
                         "value": -5, "ephemeral": false}"""));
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
                .contains("expected no entry, but found an entry of revision 1");
        lines("put locks -t l --if-revision 1 owner=c");
        lines("put locks -t l --if-present skip owner=d");
        lines("put locks -t l --if-present add owner=e");
        assertThat(lines("get locks")).containsExactly("2\tlocks\tl\towner\tc", "3\tlocks\tl\towner\te");
    }

    @Test
    void aWatchSeesAnEphemeralEntryComeAndGo() {
        lines("put nodes -t n1 state=up");
        try (DssRun watch = registry("watch nodes --count 3").awaitOut("existing");
                DssRun waiter = registry("get nodes alive --wait 100");
                DssRun owner = registry("put nodes -t n2 --ephemeral alive=yes")) {
            assertThat(waiter.succeeds().lines()).containsExactly("2\tnodes\tn2\talive\tyes");
            owner.awaitOut("2").stop().succeeds();
            assertThat(watch.succeeds().lines())
                    .containsExactly(
                            "existing\t1\tnodes\tn1\tstate\tup",
                            "added\t2\tnodes\tn2\talive\tyes",
                            "deleted\t3\tnodes\tn2\talive\tyes");
        }
        assertThat(lines("watch nodes --after 2 --count 1 --json").get(0))
                .startsWith("{\"kind\":\"deleted\",\"revision\":3,");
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
                    .contains("env", "12", "[2J")
                    .doesNotContain("secret", "\u001b", "j\n1", "J\tx");
        }
        assertThat(registry("dump segments jobs").succeeds().out())
                .startsWith("\nDUMP OF GPR SEGMENT jobs\n\tNumber of containers: 2\n\n\tInfo for container 0");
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
}
