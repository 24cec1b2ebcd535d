package org.dssflux.cli.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.cli.DssRun.dss;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.dssflux.cli.Dss;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RunTest {
    @TempDir
    Path directory;

    private static List<String> run(Object... arguments) {
        List<String> command = Child.javaCommand(List.of("-Xmx128m", "-XX:TieredStopAtLevel=1"), Dss.class, "run");
        List.of(arguments).forEach(argument -> command.add(argument.toString()));
        return command;
    }

    /** Starts it in a process group of its own, with no signal ignored, and outside any allocation that the tests run in. */
    private static Child start(List<String> command) {
        ProcessBuilder builder = new ProcessBuilder(new ArrayList<>(command));
        builder.command().addAll(0, List.of(OpenMpi.require("setsid"), "env", "--default-signal"));
        builder.environment().keySet().removeIf(name -> name.startsWith("SLURM_"));
        return Child.start(builder);
    }

    private static void signal(String name, String target) {
        try (Child kill = Child.start("sh", "-c", "kill -s " + name + " -- " + target)) {
            kill.awaitSuccess();
        }
    }

    @Test
    void theJobKeepsItsInputOutputAndStatusThoughItCannotBeRecorded() throws IOException {
        Path notes = Files.writeString(directory.resolve("notes"), "not a recording, but somebody's notes\n");
        String script = "read line; echo \"$line $0 $1\"; grep SigBlk /proc/self/status; echo oops >&2; exit 7";
        try (Child run = start(run("--record", notes, "sh", "-c", script, "--help", "--interval"))) {
            run.tell("hello");

            assertThat(run.awaitExit()).isEqualTo(7);
            assertThat(run.out()).containsExactly("hello --help --interval", "SigBlk:\t0000000000000000");
            assertThat(String.join("\n", run.err()))
                    .containsSubsequence("the job is not recorded", "covering only this host", "oops", "status 7");
            assertThat(notes).hasContent("not a recording, but somebody's notes");
        }
    }

    @Test
    @Tag("long")
    void eachSignalReachesTheJobOnceAndACommandWithoutRanksIsReportedItself() {
        String script =
                "for s in INT PIPE USR1 USR2 HUP; do trap \"echo $s\" $s; done; echo ready; while :; do sleep 0.05; done";
        Path recording = directory.resolve("run.dss");
        try (Child run = start(run("--record", recording, "--", "sh", "-c", script))) {
            String pid = Long.toString(run.process().pid());
            run.awaitOut("ready");
            signal("INT", "-" + pid);
            run.awaitOut("INT");
            signal("USR1", pid);
            run.awaitOut("USR1");
            signal("PIPE", "-" + pid);
            run.awaitOut("PIPE");
            for (String name : List.of("USR1", "INT", "USR2", "HUP")) {
                signal(name, pid);
                run.awaitOut(name);
            }
            signal("TERM", pid);

            assertThat(run.awaitExit()).isEqualTo(128 + 15);
            assertThat(run.out()).containsExactly("ready", "INT", "USR1", "PIPE", "USR1", "INT", "USR2", "HUP");
            assertThat(run.err()).anyMatch(line -> line.matches("Job \\S+:\\d+ of .*: sh, 1 process on 1 host"));
        }
        assertThat(rows(recording))
                .singleElement()
                .matches(row -> row.get("ended").booleanValue());
    }

    @Test
    @Tag("long")
    void aScriptsOwnWorkBeforeItsRanksIsAJobBesideThem() {
        Path recording = directory.resolve("run.dss");
        // dd holds its block for as long as the pipe does not take it.
        String script = "dd if=/dev/zero bs=150M count=1 | sleep 2; PMIX_NAMESPACE=77 PMIX_RANK=0 sleep 1; true";
        try (Child run = start(run("--record", recording, "--interval", 0.1, "--", "sh", "-c", script))) {
            run.awaitSuccess();
        }

        assertThat(rows(recording))
                .map(row -> row.get("rank") + " " + (row.get("peak_rss_bytes").longValue() > 150 << 20))
                .containsExactly("-1 true", "0 false");
    }

    @Test
    @Tag("long")
    void aPipeToRecordToDoesNotKeepTheJobFromStarting() {
        Path pipe = directory.resolve("pipe");
        try (Child mkfifo = Child.start("mkfifo", pipe.toString())) {
            mkfifo.awaitSuccess();
        }
        try (Child run = start(run("--record", pipe, "--", "echo", "ran"))) {
            assertThat(run.awaitSuccess()).containsExactly("ran");
            assertThat(run.err()).anyMatch(line -> line.contains("not recorded: --record needs a file"));
        }
    }

    @Test
    @Tag("long")
    void aCommandThatIsMissingHasAShellsStatus() {
        try (Child run = start(run("--", directory.resolve("absent")))) {
            assertThat(run.awaitExit()).isEqualTo(127);
            assertThat(run.err()).last().asString().contains("cannot run", "absent");
        }
    }

    @Test
    @Tag("long")
    void namesTheIdleTheLeakingAndTheSpikingRankUnderOpenMpi() {
        Path recording = directory.resolve("run.dss");
        ProcessBuilder mpirun = OpenMpi.mpirun(directory, "-n", "4", unevenJob().toString(), "9");
        mpirun.command().addAll(0, run("--record", recording, "--"));
        try (Child run = Child.start(mpirun)) {
            Map<Integer, Double> used = run.awaitSuccess().stream()
                    .map(line -> line.split(" ", -1))
                    .collect(Collectors.toMap(words -> Integer.valueOf(words[0]), words -> Double.valueOf(words[1])));
            List<JsonNode> rows = rows(recording);

            assertThat(run.err())
                    .filteredOn(line -> line.startsWith("- ") && !line.startsWith("- No reports"))
                    .satisfiesExactly(
                            line -> assertThat(line).matches("- Rank 1 on \\S+ was idle.*"),
                            line -> assertThat(line).matches("- Rank 2 on \\S+ kept growing in memory.*"),
                            line -> assertThat(line)
                                    .matches("- Rank 3 on \\S+ had a spike in memory: it held 4[0-3]. MiB.*"));
            assertThat(rows).map(row -> row.get("rank").intValue()).containsExactly(0, 1, 2, 3);
            for (JsonNode row : rows) {
                assertThat(used.get(row.get("rank").intValue())
                                - row.get("cpu_seconds").doubleValue())
                        .as("CPU time that the report lacks of %s", row)
                        .isBetween(-0.02, 1.0);
            }
        }
    }

    @Test
    @Tag("long")
    void reportsEachRankOfAnEvenJobOnTwoSlurmNodesOnce() {
        OpenMpi.require("srun");
        Path recording = directory.resolve("run.dss");
        List<String> command = new ArrayList<>(List.of(
                Resources.projectFile("examples/cli/src/test/resources/mini-slurm")
                        .toString(),
                "salloc",
                "-N2",
                "--ntasks-per-node=2"));
        command.addAll(run("--record", recording, "--interval", 1, "--", "srun", unevenJob(), "7", "even"));
        try (Child run = Child.start(new ProcessBuilder(command))) {
            assertThat(run.awaitSuccess()).hasSize(4);
            assertThat(run.err())
                    .anyMatch(line -> line.matches("Job 1 of root: uneven, 4 ranks on 2 hosts"))
                    .contains("Nothing stands out.")
                    .noneMatch(line -> line.startsWith("dss run:"));
        }
        assertThat(rows(recording))
                .map(row -> row.get("rank") + " " + row.get("host").textValue() + " " + row.get("ended"))
                .containsExactly("0 cn1 true", "1 cn1 true", "2 cn2 true", "3 cn2 true");
    }

    private Path unevenJob() {
        return OpenMpi.compile(Resources.projectFile("examples/cli/src/test/resources/uneven.c"), directory);
    }

    private static List<JsonNode> rows(Path recording) {
        return dss("report", recording, "--json").succeeds().jsonLines();
    }
}
