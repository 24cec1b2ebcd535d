package org.dssflux.cli.top;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.dssflux.cli.Dss;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Seven jobs of the real Open MPI, MPICH and Slurm run at once, in namespaces that hold no other process. */
@Tag("long")
class RealLaunchersTest {
    private static final Path TESTS = Resources.projectFile("examples/cli/src/test");

    /** The last number of the label, and the pid. */
    private static final Pattern READY = Pattern.compile("(\\d+)\\D*ready (\\d+)");

    @TempDir
    static Path directory;

    @BeforeAll
    @Timeout(300)
    static void launch() {
        OpenMpi.require("srun");
        try (Child probe = Child.start("unshare", "--net", "--pid", "--fork", "true")) {
            assumeTrue(probe.awaitExit() == 0, () -> "namespaces need root: " + probe.err());
        }
        String source = TESTS.resolve("c/waiting_rank.c").toString();
        run(List.of(OpenMpi.require("mpicc.openmpi"), "-o", "open_mpi_rank", source));
        run(List.of(OpenMpi.require("mpicc.mpich"), "-o", "mpich_rank", source));
        List<String> command = new ArrayList<>();
        Stream.of("mini-slurm", "launch-all").forEach(name -> command.add(TESTS + "/resources/" + name));
        command.addAll(Child.javaCommand(
                List.of("-Xmx64m", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData"),
                Dss.class,
                "top",
                "--once",
                "--json"));
        run(command);
    }

    @ParameterizedTest
    @CsvSource({
        "open-mpi, 2, \\d+",
        "mpich, 2, .+:\\d+",
        "srun, 4, \\d step 0",
        "pmi2, 2, \\d step 0",
        "pmix, 2, \\d step 0",
        "batch-mpich, 2, .+:\\d+",
        "batch-open-mpi, 2, \\d{5}\\d*"
    })
    void everyRankIsSeenWithItsNumberInAJobOfItsOwn(String job, int size, String name) throws IOException {
        Map<Integer, Integer> rankByPid = READY.matcher(Files.readString(directory.resolve(job + ".job")))
                .results()
                .collect(Collectors.toMap(
                        ready -> Integer.valueOf(ready.group(2)), ready -> Integer.valueOf(ready.group(1))));
        List<JsonNode> all = seenOn("host");
        String found = all.stream()
                .filter(line -> rankByPid.containsKey(line.get("pid").asInt()))
                .map(RealLaunchersTest::name)
                .findAny()
                .orElse("none of " + all);

        assertThat(found).matches(name);
        assertThat(all.stream()
                        .filter(line -> name(line).equals(found))
                        .collect(Collectors.toMap(
                                line -> line.get("pid").asInt(),
                                line -> line.get("rank").asInt())))
                .hasSize(size)
                .isEqualTo(rankByPid);
    }

    @Test
    void noShellOrDaemonIsTakenForARank() throws IOException {
        assertThat(seenOn("host")).hasSize(16);
    }

    @Test
    void eachOfSlurmsRanksIsSeenOnItsOwnNodeOnly() throws IOException {
        List<Integer> pids = new ArrayList<>();
        for (String node : List.of("cn1", "cn2")) {
            assertThat(seenOn(node)).allMatch(line -> line.get("node").asText().equals(node));
            seenOn(node).stream()
                    .filter(line -> line.has("step"))
                    .forEach(line -> pids.add(line.get("pid").asInt()));
        }

        assertThat(pids).hasSize(8).doesNotHaveDuplicates();
    }

    private static String name(JsonNode line) {
        return line.get("jobid").asText()
                + (line.has("step") ? " step " + line.get("step").asText() : "");
    }

    private static List<JsonNode> seenOn(String place) throws IOException {
        return Files.readAllLines(directory.resolve(place + ".top")).stream()
                .filter(line -> line.startsWith("{"))
                .map(Resources::parse)
                .toList();
    }

    private static void run(List<String> command) {
        try (Child child = Child.start(new ProcessBuilder(command).directory(directory.toFile()))) {
            child.awaitSuccess();
        }
    }
}
