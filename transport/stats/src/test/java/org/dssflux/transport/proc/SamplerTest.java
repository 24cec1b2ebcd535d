package org.dssflux.transport.proc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import org.dssflux.codec.DssException;
import org.dssflux.codec.value.NodeStats;
import org.dssflux.codec.value.ProcessStats;
import org.dssflux.codec.value.Text;
import org.dssflux.codec.value.Timeval;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SamplerTest {
    private static final Path SAVED = Resources.projectFile("transport/stats/src/test/resources/proc");
    private static final Clock CLOCK = Clock.fixed(Instant.ofEpochSecond(1_700_000_000, 250_000_000), ZoneOffset.UTC);
    private static final Timeval NOW = new Timeval(1_700_000_000, 250_000);
    private static final int SELF = (int) ProcessHandle.current().pid();

    private static final int KERNEL_THREAD = 9;
    private static final int DAEMON = 100;
    private static final int PLAIN_RANK = 101;
    private static final int WRAPPER = 102;
    private static final int WRAPPED = 103;
    private static final int WITHOUT_ROLLUP = 104;
    private static final int UNDER_AN_ALIAS = 105;
    private static final int ODD_NAME_SAME_JOBID = 110;
    private static final int MONITORS_WRAPPER = 120;

    private final Sampler sampler = Sampler.of(SAVED, CLOCK);

    @Test
    void everyFieldOfAProcess() throws IOException {
        ProcessStats stats = new ProcessStats(
                "node7",
                0,
                101,
                "solver",
                'R',
                new Timeval(130, 230_000),
                25,
                (short) 4,
                96.5f,
                512.25f,
                128.75f,
                640f,
                (short) 13,
                NOW);
        String owner = Files.getOwner(SAVED.resolve("101")).getName();

        assertThat(sampler.process(PLAIN_RANK))
                .contains(new ProcessSample(stats, "1261109249", "4711", owner, "node7.cluster.example"));
        assertThat(rank(PLAIN_RANK)).isEqualTo(stats);
    }

    @Test
    void everyFieldOfTheNode() {
        List<NodeStats.Disk> disks = List.of(
                new NodeStats.Disk("vda", 41762, 10301, 2603466, 12434, 10881, 9492, 982992, 15268, 3, 12408, 29606),
                new NodeStats.Disk("sda", 1, 2, 0xFFFF_FFFF_FFFF_FFFFL, 4, 5, 6, 7, 8, 9, 10, 11));
        List<NodeStats.Interface> interfaces = List.of(
                new NodeStats.Interface("lo", 20382, 326, 0, 20382, 326, 0),
                new NodeStats.Interface("ib0", 65_243_141_000L, 3270, 5, 421771, 4236, 7));

        assertThat(sampler.node())
                .isEqualTo(new NodeStats(
                        1.27f, 0.69f, 0.33f, 24103, 20000, 3.25f, 476, 0.5f, 8192, 8190, 47, NOW, disks, interfaces));
    }

    @Test
    void ranksAreTheTopmostProcessesWhateverTheLauncherCallsTheHost() {
        assertThat(pids(sampler.ranks()))
                .containsExactly(PLAIN_RANK, ODD_NAME_SAME_JOBID, WRAPPER, UNDER_AN_ALIAS, MONITORS_WRAPPER);
    }

    /** The script's child, a grandchild with a cleared environment, an orphan, and children that have ended. */
    @Test
    void descendantsCountTowardsAWrapper() {
        assertThat(rank(WRAPPER))
                .isEqualTo(new ProcessStats(
                        "node7",
                        1,
                        102,
                        "run.sh",
                        'R',
                        new Timeval(7, 0),
                        20,
                        (short) 6,
                        53,
                        212,
                        66,
                        244,
                        (short) 2,
                        NOW));
    }

    @Test
    void oneProcessIsSampledWithoutItsDescendants() {
        ProcessStats alone = stats(WRAPPER);

        assertThat(alone.cpuTime()).isEqualTo(new Timeval(0, 30_000));
        assertThat(alone.rss()).isEqualTo(2);
        assertThat(alone.state()).isEqualTo('S');
    }

    @Test
    void aRankThatOnlyWrapsAMonitorIsLeftOut() {
        assertThat(pids(sampler.ranksExcept((pid, arguments) -> arguments.equals(List.of("monitor")))))
                .containsExactly(PLAIN_RANK, ODD_NAME_SAME_JOBID, WRAPPER, UNDER_AN_ALIAS);
        assertThat(pids(sampler.ranksExcept((pid, arguments) -> pid == PLAIN_RANK)))
                .containsExactly(ODD_NAME_SAME_JOBID, WRAPPER, UNDER_AN_ALIAS, MONITORS_WRAPPER);
    }

    @Test
    void aRankThatStartedAMonitorStaysWithoutItsFigures() {
        assertThat(sampler.ranksExcept((pid, arguments) -> pid == WITHOUT_ROLLUP))
                .map(ProcessSample::stats)
                .filteredOn(stats -> stats.pid() == WRAPPER)
                .extracting(ProcessStats::rss)
                .containsExactly(64f);
    }

    @Test
    void aCommandMayHoldAnyBytes() {
        ProcessStats odd = stats(ODD_NAME_SAME_JOBID);

        assertThat(Text.printable(odd.command())).isEqualTo("a) R (\\x1b[2J\\x0a\\xff");
        assertThat(odd.state()).isEqualTo('S');
        assertThat(odd.priority()).isEqualTo(-51);
    }

    @Test
    void whatCannotBeReadIsZeroAndLongNamesAreCut() {
        ProcessStats thread = stats(KERNEL_THREAD);

        assertThat(thread.command()).isEqualTo("kworker/u8:2-events_unbound_def");
        assertThat(thread.rank()).isEqualTo(ProcessSample.NO_RANK);
        assertThat(List.of(thread.pss(), thread.vsize(), thread.rss(), thread.peakVsize()))
                .containsOnly(0f);
        assertThat(stats(DAEMON).pss()).isZero();
        assertThat(stats(WITHOUT_ROLLUP).pss()).isEqualTo(1);
        assertThat(sampler.process(999)).isEmpty();
    }

    @Test
    void selectsByArguments() {
        assertThat(pids(sampler.processes((pid, arguments) -> arguments.contains("./solver"))))
                .containsExactly(PLAIN_RANK, WRAPPED, UNDER_AN_ALIAS);
        assertThat(pids(sampler.processes((pid, arguments) -> arguments.equals(List.of("odd", "")))))
                .containsExactly(ODD_NAME_SAME_JOBID);
    }

    @Test
    void aFilterMayUseItsSampler() {
        assertThat(pids(sampler.processes((pid, arguments) -> stats(pid).rss() > 100)))
                .containsExactly(PLAIN_RANK);
    }

    @Test
    void aRootThatIsNoProcIsNamed(@TempDir Path directory) throws IOException {
        Sampler wrong = Sampler.of(directory, CLOCK);
        assertThatThrownBy(wrong::ranks).isInstanceOf(DssException.class).hasMessageContaining("hostname");

        Files.writeString(directory.resolve("loadavg"), "high");
        Files.writeString(directory.resolve("meminfo"), "");
        assertThatThrownBy(wrong::node).isInstanceOf(DssException.class).hasMessageContaining("Linux's format");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void theRealProcAgreesWithTheJdk() {
        Sampler handles = new HandleSampler(CLOCK);
        ProcessSample before = handles.process(SELF).orElseThrow();
        ProcessSample real = Sampler.local().process(SELF).orElseThrow();
        ProcessSample after = handles.process(SELF).orElseThrow();

        assertThat(real.stats().cpuTime())
                .isGreaterThan(Timeval.ZERO)
                .isBetween(before.stats().cpuTime(), after.stats().cpuTime());
        assertThat(real.stats().command()).isEqualTo(before.stats().command()).isEqualTo("java");
        assertThat(real.user()).isEqualTo(before.user());
        assertThat(real.stats().pss()).isPositive();
        assertThat(Sampler.local().node().interfaces()).anyMatch(each -> "lo".equals(each.name()));
    }

    @Test
    void withoutProcThereAreProcessesButNoRanks() {
        Sampler handles = new HandleSampler(CLOCK);

        assertThat(handles.processes((pid, arguments) -> pid == SELF))
                .singleElement()
                .satisfies(self -> assertThat(self.stats().state()).isEqualTo('?'));
        assertThatThrownBy(handles::ranks).isInstanceOf(DssException.class).hasMessageContaining("/proc");
    }

    private ProcessStats stats(int pid) {
        return sampler.process(pid).orElseThrow().stats();
    }

    private ProcessStats rank(int pid) {
        return sampler.ranks().stream()
                .map(ProcessSample::stats)
                .filter(stats -> stats.pid() == pid)
                .findAny()
                .orElseThrow();
    }

    private static List<Integer> pids(List<ProcessSample> samples) {
        return samples.stream().map(sample -> sample.stats().pid()).toList();
    }

    /** The kernel escapes a newline in a command or a mapped file's name, but not a carriage return. */
    @ParameterizedTest
    @ValueSource(strings = {"x", "9999"})
    void aProcessCannotNameItselfAFigure(String figure, @TempDir Path root) throws IOException {
        String directory = WITHOUT_ROLLUP + "/";
        for (String file : List.of("sys/kernel/hostname", directory + "stat", directory + "environ")) {
            Files.createDirectories(root.resolve(file).getParent());
            Files.copy(SAVED.resolve(file), root.resolve(file));
        }
        Map<String, String> firstLines = Map.of(
                directory + "status", "Name:\t\rVmRSS:",
                directory + "smaps", "1000-2000 r--p 00000000 fe:00 7 /tmp/\rPss:");
        for (var file : firstLines.entrySet()) {
            String rest = Files.readString(SAVED.resolve(file.getKey()));
            Files.writeString(root.resolve(file.getKey()), file.getValue() + figure + "\n" + rest);
        }

        assertThat(Sampler.of(root, CLOCK).process(WITHOUT_ROLLUP).orElseThrow().stats())
                .isEqualTo(sampler.process(WITHOUT_ROLLUP).orElseThrow().stats());
    }
}
