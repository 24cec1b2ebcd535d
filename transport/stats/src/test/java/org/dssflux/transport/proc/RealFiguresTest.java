package org.dssflux.transport.proc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import org.dssflux.fixtures.Child;
import org.dssflux.fixtures.OpenMpi;
import org.dssflux.fixtures.Resources;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The real kernel's figures for a C program, against what it has done and what {@code getrusage} tells it. */
@Tag("long")
@EnabledOnOs(OS.LINUX)
class RealFiguresTest {
    private static final long MIB = 1 << 20;

    /** Each of the four times in a {@code stat} is cut to a tick. */
    private static final long TICKS_MILLIS = 50;

    private static Path program;

    private Child child;
    private RankWatch watch;
    private long cpuMillis;
    private long peakBytes;

    @BeforeAll
    static void compile(@TempDir Path directory) {
        program = OpenMpi.compile(Resources.projectFile("transport/stats/src/test/c/figures.c"), directory, "-pthread");
    }

    @BeforeEach
    void start() {
        child = Child.start("env", "PMIX_NAMESPACE=figures", "PMIX_RANK=3", program.toString());
        child.awaitOut("done");
        watch = RankWatch.ofDescendants((int) child.process().pid(), (pid, arguments) -> false);
    }

    @AfterEach
    void stop() {
        watch.close();
        child.close();
    }

    @Test
    void cpuTimeAgreesWithGetrusageAndKeepsChildrenThatNobodyWaitedFor() {
        assertThat(after("burn 300").cpuTime().toMillis()).isCloseTo(cpuMillis, within(TICKS_MILLIS));
        assertThat(after("child 300").cpuTime().toMillis()).isCloseTo(cpuMillis + 300, within(TICKS_MILLIS));
        assertThat(after("wait 0").cpuTime().toMillis()).isCloseTo(cpuMillis, within(TICKS_MILLIS));
        after("child 400");
        assertThat(after("drop 0").cpuTime().toMillis()).isCloseTo(cpuMillis + 400, within(2 * TICKS_MILLIS));
        assertThat(cpuMillis).as("what the kernel has kept").isBetween(600L, 900L);
    }

    @Test
    void aPeakBetweenTwoSamplesIsSeen() {
        after("burn 0");
        RankSample.Memory memory = after("spike 400").memory();

        assertThat(memory.rssBytes()).isLessThan(40 * MIB);
        assertThat(memory.peakRssBytes()).isGreaterThan(390 * MIB).isCloseTo(peakBytes, within(8 * MIB));
    }

    @Test
    void pagesSharedWithAChildCountTwiceInRssAndOnceInPss() {
        RankSample.Memory before = after("hold 100").memory();
        RankSample.Memory forked = after("child 0").memory();

        assertThat(forked.rssBytes() - before.rssBytes()).isCloseTo(100 * MIB, within(20 * MIB));
        assertThat(forked.pssBytes()).isCloseTo(before.pssBytes(), within(20 * MIB));
    }

    @Test
    void sharedMemoryBytesAndCpusAreWhatItUses() {
        RankSample before = after("burn 0");

        assertThat(after("share 64").memory().rssBytes() - before.memory().rssBytes())
                .isCloseTo(64 * MIB, within(8 * MIB));
        assertThat(watch.exactReport().node().memory().sharedBytes()).isGreaterThan(56 * MIB);
        RankSample copied = after("copy 10");
        assertThat(copied.readBytes() - before.readBytes()).isCloseTo(10 * MIB, within(100L));
        assertThat(copied.writtenBytes() - before.writtenBytes()).isCloseTo(5 * MIB, within(100L));
        int last = before.cpus().toBitSet().length() - 1;
        assertThat(after("bind " + last).cpus().list()).isEqualTo("" + last);
        assertThat(before.started())
                .isEqualTo(child.process().info().startInstant().orElseThrow());
    }

    @Test
    void aRankIsFollowedThroughANewTitleAndTheEndOfItsFirstThread() {
        after("hold 50");
        assertThat(after("title 0").command()).isEqualTo("retitled");
        after("leave 0");

        RankSample rank = after("burn 200");

        assertThat(rank.rank()).isEqualTo(3);
        assertThat(rank.state()).isIn('R', 'S');
        assertThat(rank.memory().rssBytes()).isGreaterThan(45 * MIB);
        assertThat(rank.memory().pssBytes()).isGreaterThan(45 * MIB);
        assertThat(rank.cpuTime().toMillis()).isCloseTo(cpuMillis, within(TICKS_MILLIS));
    }

    private RankSample after(String line) {
        child.tell(line);
        String[] usage = child.awaitOut("done").split(" ", -1);
        cpuMillis = Long.parseLong(usage[1]);
        peakBytes = 1024 * Long.parseLong(usage[2]);
        HostReport report = watch.exactReport();
        assertThat(report.ranks()).hasSize(1);
        return report.ranks().get(0);
    }
}
