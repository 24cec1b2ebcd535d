package org.dssflux.transport.report;

import static org.assertj.core.api.Assertions.assertThat;
import static org.dssflux.transport.report.ScriptedJob.MIB;

import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.dssflux.transport.proc.JobStep;
import org.dssflux.transport.proc.Launcher;
import org.dssflux.transport.proc.RankSample;
import org.dssflux.transport.report.ScriptedJob.Moment;
import org.junit.jupiter.api.Test;

class FindingsTest {
    private static List<String> findings(Consumer<Moment> script) {
        return texts(new ScriptedJob(script).report());
    }

    private static List<String> texts(JobReport report) {
        return report.findings().stream().map(Finding::text).toList();
    }

    @Test
    void namesTheIdleTheLeakingAndTheSpikingRankOfAShortJobAndOfALongOne() {
        for (int seconds : new int[] {6, 10, 600, 20_000}) {
            ScriptedJob job = new ScriptedJob(now -> {
                now.busy = now.rank == 1 ? 0.002 : 1;
                now.mib += now.rank == 2 ? 300.0 * now.second / seconds : 0;
                now.unseenMib = now.rank == 3 && now.second == seconds / 2 ? 600 : 0;
            });
            job.seconds = seconds;
            job.interval = 1;

            assertThat(job.report().findings())
                    .as("after %d s", seconds)
                    .map(finding -> finding.kind() + " "
                            + finding.ranks().stream().map(RankUsage::rank).toList())
                    .containsExactly("IDLE [1]", "MEMORY_GROWTH [2]", "MEMORY_SPIKE [3]");
        }
    }

    @Test
    void findsNothingInEvenJobsWithNoise() {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            double duty = 0.2 + 0.8 * random.nextDouble();
            double size = 20 << random.nextInt(9);
            int seconds = 4 + 2 * random.nextInt(150);
            ScriptedJob job = new ScriptedJob(now -> {
                now.busy = duty * (0.85 + 0.15 * random.nextDouble());
                // It sets up, holds its memory, and frees it. Rank 0 writes the result while the others end.
                now.mib = size * Math.min(1, 0.05 + 8.0 * now.second / seconds) * (1 + 0.04 * random.nextDouble());
                now.goneIf(now.rank > 0 && now.second > seconds * 0.8);
            });
            job.seconds = seconds;

            assertThat(texts(job.report())).as("seed %d", seed).isEmpty();
        }
    }

    @Test
    void tellsARankThatNeverWorkedFromOneThatStopped() {
        assertThat(findings(now -> now.busy = now.rank == 1 || (now.rank == 3 && now.second > 400) ? 0 : 1))
                .containsExactly(
                        "Rank 1 on cn0 was idle: 0% of a CPU, while the others used 100%.",
                        "Rank 3 on cn1 went idle 6 min 40 s into the job, and stayed so for 3 min 20 s while the others worked.");
    }

    @Test
    void saysWhenAWholeJobHangs() {
        assertThat(findings(now -> now.busy = now.second > 300 ? 0 : 1))
                .singleElement()
                .asString()
                .startsWith("Ranks 0-3 on cn0 and cn1 were idle for the last 5 min, and no other was at work.");
    }

    @Test
    void findsImbalanceEitherWay() {
        assertThat(findings(now -> now.busy = now.rank == 0 ? 1 : 0.3))
                .containsExactly(
                        "Rank 0 on cn0 did more than an even share of the work: 100% of a CPU, against 30% for a typical rank.");
        assertThat(findings(now -> now.busy = now.rank == 2 ? 0.4 : 1))
                .containsExactly(
                        "Rank 2 on cn1 did less than an even share of the work: 40% of a CPU, against 100% for a typical rank.");
    }

    @Test
    void findsARankThatWorksOnLongAfterTheOthersUnlessTheyOnlyFellSilent() {
        assertThat(findings(now -> now.goneIf(now.rank != 2 && now.second > 60)))
                .containsExactly("Rank 2 on cn1 ran on after most had ended: for another 9 min, with 10 min of CPU time"
                        + " against 1 min for a typical rank.");
        assertThat(findings(now -> now.goneIf(now.rank != 2 && now.second > 2))).hasSize(1);

        ScriptedJob job = new ScriptedJob(now -> {});
        job.hosts = 3;
        job.isSilent = (host, second) -> host > 0 && second > 60;
        assertThat(texts(job.report())).isEmpty();
    }

    @Test
    void saysWhenAllRanksWaitForTheirCpusUnlessTheHostWasFilledOnPurpose() {
        Consumer<Moment> halved = now -> {
            now.state = 'R';
            now.busy = 0.5;
        };
        assertThat(findings(halved))
                .singleElement()
                .asString()
                .startsWith("Ranks 0-3 on cn0 and cn1 were ready to run, but got 50% of a CPU. Another job");

        ScriptedJob filled = new ScriptedJob(halved.andThen(now -> now.cpus = "0-63"));
        filled.ranksPerHost = 128;
        filled.seconds = 60;
        assertThat(texts(filled.report())).isEmpty();
    }

    @Test
    void blamesTheBindingForRanksThatShareACpu() {
        assertThat(findings(now -> {
                    if (now.rank < 2) {
                        now.cpus = "5";
                        now.busy = 0.5;
                    }
                }))
                .containsExactly("Ranks 0 and 1 on cn0 were crowded: 2 ranks were bound to CPU 5, and each got 50% of a"
                        + " CPU. Check the launcher's binding options.");
    }

    @Test
    void ranksThatShareACpuWithRoomToSpareAreNotCrowded() {
        assertThat(findings(now -> {
                    now.cpus = "0";
                    now.busy = 0.2;
                }))
                .isEmpty();
    }

    @Test
    void aRankThatWaitsForACpuIsNeitherIdleNorShortOfWork() {
        ScriptedJob job = new ScriptedJob(now -> {
            now.state = 'R';
            now.busy = now.rank == 3 ? 0.03 : 1;
        });
        assertThat(texts(job.report()))
                .singleElement()
                .asString()
                .startsWith("Rank 3 on cn1 was ready to run, but got 3%");

        job.seconds = 10;
        assertThat(texts(job.report())).isEmpty();
    }

    @Test
    void growthThatLevelsOffOrComesBackIsNoLeak() {
        assertThat(findings(now -> now.mib += Math.min(now.second, 350))).isEmpty();
        assertThat(findings(now -> now.mib += now.second > 500 ? 900 : 0)).isEmpty();
        assertThat(findings(now -> now.mib += 2 * (now.second % 40))).isEmpty();
    }

    @Test
    void aLeakShowsThroughASawtooth() {
        assertThat(findings(now -> now.mib += now.rank == 2 ? now.second + 2 * (now.second % 40) : 0))
                .singleElement()
                .asString()
                .startsWith("Rank 2 on cn1 kept growing in memory");
    }

    @Test
    void saysWhetherASampleSawASpike() {
        assertThat(findings(now -> now.unseenMib = now.rank == 3 && now.second == 90 ? 600 : 0))
                .containsExactly(
                        "Rank 3 on cn1 had a spike in memory: it held 600 MiB between two samples, 1 min 30 s into"
                                + " the job, against 200 MiB otherwise. A memory limit must allow for that.");
        assertThat(findings(now -> now.mib = now.rank == 3 && now.second == 90 ? 600 : 200))
                .singleElement()
                .asString()
                .contains("it held 600 MiB briefly, 1 min 30 s into");
    }

    @Test
    void findsARankThatEndedEarly() {
        assertThat(findings(now -> now.goneIf(now.rank == 2 && now.second > 120)))
                .containsExactly("Rank 2 on cn1 ended early, 2 min into the job. The others ran for another 8 min.");
    }

    @Test
    void aSlowerPaceLaterDoesNotHideAnEarlyEnd() {
        ScriptedJob job = new ScriptedJob(now -> now.goneIf(now.rank == 2 && now.second > 2));
        job.seconds = 10;
        ScriptedJob afterwards = new ScriptedJob(now -> now.goneIf(true));
        afterwards.offset = 20;
        afterwards.interval = 60;

        assertThat(texts(JobQuery.all()
                        .reports(job.reports().concatWith(afterwards.reports()))
                        .blockLast()))
                .singleElement()
                .asString()
                .startsWith("Rank 2 on cn1 ended early");
    }

    @Test
    void neitherASilentHostNorAWrongClockIsAnEarlyEnd() {
        ScriptedJob job = new ScriptedJob(now -> {});
        job.hosts = 3;
        job.skew = 200;
        assertThat(texts(job.report())).isEmpty();

        job.skew = 0;
        job.isSilent = (host, second) -> host == 1 && second > 100;
        assertThat(texts(job.report())).isEmpty();
    }

    @Test
    void warnsNearACgroupsLimitAndNearAHostsMemory() {
        assertThat(findings(
                        now -> now.cgroup = new RankSample.Cgroup(7, 1000 * MIB, (now.rank < 2 ? 950 : 800) * MIB, 3)))
                .containsExactly("Memory nearly ran out on cn0: 950 MiB were in use, 95% of the limit of 1000 MiB.");
        assertThat(findings(now -> now.mib = now.rank < 2 ? 200 : 32_000))
                .containsExactly("Memory nearly ran out on cn1: the ranks held 62.5 GiB of the host's 64.0 GiB.");
    }

    @Test
    void pagesThatACgroupDoesNotPayForAreNotNearItsLimitButASpikeIs() {
        assertThat(findings(now -> {
                    now.mib = 3000;
                    now.cgroup = new RankSample.Cgroup(7, 1000 * MIB, 400 * MIB, 0);
                }))
                .isEmpty();
        assertThat(findings(now -> {
                    now.unseenMib = now.rank == 0 && now.second == 90 ? 950 : 0;
                    now.cgroup = new RankSample.Cgroup(now.rank, 1000 * MIB, 200 * MIB, 0);
                }))
                .contains("Memory nearly ran out on cn0: 950 MiB were in use, 95% of the limit of 1000 MiB.");
    }

    @Test
    void namesTheRankThatWasKilledForLackOfMemory() {
        assertThat(findings(now -> {
                    long kills = now.rank >= 2 && now.second >= 300 ? 4 : 3;
                    now.cgroup = new RankSample.Cgroup(7, 1000 * MIB, 400 * MIB, kills);
                    now.state = now.rank == 3 && now.second == 300 ? RankSample.ENDED : now.state;
                    now.goneIf(now.rank == 3 && now.second > 300);
                }))
                .containsExactly(
                        "Rank 3 on cn1 ended as the kernel killed a process for lack of memory, 4 min 58 s into the"
                                + " job, under a limit of 1000 MiB. It had held 200 MiB when last sampled.");
    }

    @Test
    void aKillCountsOnlyUnderALimitOfTheJobs() {
        assertThat(findings(now -> now.cgroup = new RankSample.Cgroup(7, 0, 400 * MIB, now.second / 400)))
                .isEmpty();
        assertThat(findings(now -> now.cgroup = new RankSample.Cgroup(7, 1000 * MIB, 400 * MIB, now.second / 400)))
                .singleElement()
                .asString()
                .startsWith("The kernel killed a process for lack of memory on cn0 and cn1, 6 min 40 s into");
    }

    @Test
    void comparesRanksOnlyWithinTheirStep() {
        ScriptedJob setUp = new ScriptedJob(now -> now.busy = 0.2);
        setUp.seconds = 60;
        ScriptedJob solve = new ScriptedJob(now -> now.busy = now.rank == 0 ? 0 : 1);
        solve.step = new JobStep(Launcher.SLURM, "4711", "1", "4711", "ann", 0);
        solve.offset = 100;

        assertThat(texts(JobQuery.all()
                        .reports(setUp.reports().concatWith(solve.reports()))
                        .single()
                        .block()))
                .containsExactly("Rank 0 of step 4711.1 on cn0 was idle: 0% of a CPU, while the others used 100%.");
    }

    @Test
    void twoLaunchesOfOneNameAreNotCompared() {
        ScriptedJob trial = new ScriptedJob(now -> now.busy = 0.3);
        trial.seconds = 60;
        ScriptedJob inEarnest = new ScriptedJob(now -> {});
        inEarnest.offset = 100;

        assertThat(texts(JobQuery.all()
                        .reports(trial.reports().concatWith(inEarnest.reports()))
                        .single()
                        .block()))
                .isEmpty();
    }

    @Test
    void oneSentenceCoversManyRanks() {
        ScriptedJob job = new ScriptedJob(now -> now.busy = now.rank < 10 || now.rank % 10 == 5 ? 0 : 1);
        job.hosts = 20;
        job.ranksPerHost = 10;
        job.seconds = 20;

        assertThat(texts(job.report()))
                .singleElement()
                .asString()
                .startsWith("Ranks 0-9, 15, 25, 35, 45, 55, 65, 75 and 12 more on 20 hosts were idle");
    }
}
