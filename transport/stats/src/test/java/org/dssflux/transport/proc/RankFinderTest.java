package org.dssflux.transport.proc;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The variables and command lines are those of Slurm 22.05, MPICH 4.0 and Open MPI 4.1, and of torchrun's manual. */
class RankFinderTest {
    private static final String PMIX = "PMIX_NAMESPACE=77 PMIX_RANK=2 OMPI_COMM_WORLD_SIZE=4";
    private static final String HYDRA = "PMI_RANK=1 PMI_SIZE=2 PMI_FD=9 MPI_LOCALRANKID=1";
    private static final String PROXY = "hydra_pmi_proxy --control-port login:43081 --pgid 0";
    private static final String TORCH = "RANK=5 LOCAL_RANK=1 WORLD_SIZE=8 LOCAL_WORLD_SIZE=4 MASTER_ADDR=node1"
            + " MASTER_PORT=29500 TORCHELASTIC_RESTART_COUNT=0 TORCHELASTIC_RUN_ID=";

    private FakeProc proc;
    private RankWatch watch;

    @BeforeEach
    void start(@TempDir Path directory) {
        proc = new FakeProc(directory);
        watch = proc.ranks();
    }

    @AfterEach
    void stop() {
        watch.close();
    }

    @Test
    void srunIsTheLauncherWithAnyMpiPlugin() {
        proc.start(10, 1, "slurmstepd: [9.3]", "");
        proc.start(11, 10, "plain", task(11, 0));
        proc.start(12, 10, "pmi2", task(12, 1) + " PMI_RANK=1 PMI_SIZE=4 PMI_JOBID=9.3");
        proc.start(13, 10, "pmix", task(13, 2) + " PMIX_NAMESPACE=slurm.pmix.9.3 PMIX_RANK=2");
        proc.start(14, 10, "calledByARank", task(14, 3) + " " + PMIX);

        assertThat(ranks())
                .containsExactly("SLURM 9.3 0/4 11", "SLURM 9.3 1/4 12", "SLURM 9.3 2/4 13", "SLURM 9.3 3/4 14");
    }

    @Test
    void theInnermostLauncherWinsAndItsDaemonsAndWrappersAreNoRanks() {
        proc.start(10, 1, "slurmstepd: [9.3]", "");
        proc.start(11, 10, "orted", task(11, 0));
        proc.start(12, 11, "solver", task(11, 0) + " " + PMIX);
        proc.start(21, 10, PROXY, task(21, 1));
        proc.start(22, 21, "solver", task(21, 1) + " " + HYDRA);
        proc.start(31, 10, "run.sh", task(31, 2));
        proc.start(32, 31, "python3 -m torch.distributed.run", task(31, 2)).ticks(900, 0);
        proc.start(33, 31, "tee", task(31, 2));
        proc.start(34, 32, "python3 train.py", task(31, 2) + " " + TORCH + "none");

        assertThat(ranks())
                .containsExactly("PMIX 77 2/4 12", "HYDRA login:43081 1/2 22", "TORCHRUN node1:29500.0 5/8 34");
        assertThat(watch.exactReport().ranks()).allMatch(rank -> rank.step().isNamed("9"));
    }

    @Test
    void anOuterLaunchersVariablesDoNotWinByTheirKind() {
        proc.start(11, 1, "driver", TORCH + "run7").ticks(500, 0);
        proc.start(12, 11, "prterun", TORCH + "run7");
        proc.start(13, 12, "solver", TORCH + "run7 PMIX_NAMESPACE=prterun-node7-12@1 PMIX_RANK=0");

        assertThat(ranks()).containsExactly("PMIX prterun-node7-12@1 0/0 13", "TORCHRUN run7.0 5/8 11");
    }

    @Test
    void aJobsShellIsNoRankEvenIfARankSubmittedIt() {
        proc.start(10, 1, "slurmstepd: [9.batch]", "");
        proc.start(11, 10, "slurm_script", task(11, 0) + " " + PMIX);
        proc.start(12, 11, "gzip", task(11, 0) + " " + PMIX);
        proc.start(21, 1, "bash", "SLURM_JOB_ID=9 SLURM_STEP_ID=4294967290 SLURM_PROCID=0");
        proc.start(22, 1, "bash", "SLURM_JOB_ID=9 SLURM_PROCID=0");

        assertThat(ranks()).isEmpty();
    }

    @Test
    void variablesThatAScriptCopiesAndASingletonsDaemonLeaveARankAsItIs() {
        proc.start(11, 1, "run.sh", task(11, 0));
        proc.start(12, 11, "solver", task(11, 0) + " PMI_RANK=0 RANK=0 LOCAL_RANK=0");
        proc.start(13, 12, "orted --hnp --singleton-died-pipe 7", task(11, 0));

        assertThat(ranks()).containsExactly("SLURM 9.3 0/4 11");
    }

    @Test
    void anOrphanStaysInTheRankOfItsProcessGroup() {
        proc.start(10, 1, PROXY, "");
        proc.start(11, 10, "solver", HYDRA);
        proc.start(12, 1, "logger", HYDRA).family(1, 11);

        assertThat(ranks()).containsExactly("HYDRA login:43081 1/2 11");
        assertThat(watch.exactReport().ranks().get(0).threads()).isEqualTo(2);
    }

    @Test
    void aRankIsFoundWhenItsProgramStartsAndKeptWhenItLosesItsEnvironment() {
        proc.start(10, 1, "slurmstepd: [9.3]", "");
        FakeProc.Entry task = proc.start(11, 10, "slurmstepd: [9.3]", "");
        for (int round = 0; round < 50; round++) {
            assertThat(ranks()).isEmpty();
        }
        task.exec("solver", task(11, 0));
        assertThat(ranks()).containsExactly("SLURM 9.3 0/4 11");

        task.title("worker", "");
        assertThat(ranks()).containsExactly("SLURM 9.3 0/4 11");
        task.exec("other", "");
        assertThat(ranks()).containsExactly("SLURM 9.3 0/4 11");

        task.startedAt(9000);
        ranks();
        assertThat(ranks()).as("another process with its pid").isEmpty();
    }

    @Test
    void aWatchThatSlurmStartedKeepsToItsNode() {
        proc.start(FakeProc.SELF, 1, "monitor", task(FakeProc.SELF, 0) + " SLURMD_NODENAME=cn1");
        proc.start(11, 1, "solver", task(11, 1) + " SLURMD_NODENAME=cn1");
        proc.start(12, 1, "solver", task(12, 2) + " SLURMD_NODENAME=cn2");
        proc.start(13, 1, "cameBySsh", HYDRA + " SLURM_TASK_PID=999 SLURMD_NODENAME=cn2");

        assertThat(ranks()).containsExactly("SLURM 9.3 1/4 11", "HYDRA node7:1 1/2 13");
        assertThat(watch.exactReport().host()).isEqualTo("cn1");
    }

    @Test
    void onlyAHostOfNamespacesIsAnotherHost() {
        namespaces(FakeProc.SELF, "a", "a", "a");
        namespaces(11, "a", "a", "a");
        namespaces(12, "b", "b", "b");
        namespaces(13, "c", "c", "a");
        for (int pid = 11; pid <= 13; pid++) {
            proc.start(pid, 1, "solver", "PMIX_HOSTNAME=node7-ib PMIX_NAMESPACE=77 PMIX_RANK=" + pid);
        }

        assertThat(ranks()).containsExactly("PMIX 77 11/0 11", "PMIX 77 12/0 12");
    }

    @Test
    void aCommandStandsForItselfUnlessItOnlyStartsRanks() {
        watch = proc.watch(ProcWatch.Scope.ranks((pid, arguments) -> false, 11));
        proc.start(5, 1, "unrelated", HYDRA);
        proc.start(11, 1, "job.sh", "");
        FakeProc.Entry child = proc.start(12, 11, "prepare", "");
        assertThat(ranks()).containsExactly("NONE node7:11 -1/0 11");

        child.exec("mpirun", "");
        proc.start(13, 12, "solver", PMIX);
        assertThat(ranks()).containsExactly("PMIX 77 2/4 13");
    }

    @Test
    void aChosenProcessIsKeptWhenItChangesItsTitle() {
        watch = proc.watch(ProcWatch.Scope.processes((pid, arguments) -> arguments.contains("server")));
        FakeProc.Entry server = proc.start(11, 1, "server", "");
        proc.start(12, 11, "child", "");
        assertThat(ranks()).containsExactly("NONE  -1/0 11");

        server.title("idle", "");
        assertThat(ranks()).containsExactly("NONE  -1/0 11");
    }

    private void namespaces(int pid, String uts, String net, String pids) {
        proc.link(pid + "/ns/uts", uts);
        proc.link(pid + "/ns/net", net);
        proc.link(pid + "/ns/pid", pids);
    }

    private static String task(int pid, int rank) {
        return "SLURM_JOB_ID=9 SLURM_STEP_ID=3 SLURM_STEP_NUM_TASKS=4 SLURM_PROCID=" + rank + " SLURM_TASK_PID=" + pid;
    }

    private List<String> ranks() {
        return watch.exactReport().ranks().stream()
                .map(rank -> rank.step().launcher() + " " + rank.step().name() + " " + rank.rank() + "/"
                        + rank.step().size() + " " + rank.pid())
                .toList();
    }
}
