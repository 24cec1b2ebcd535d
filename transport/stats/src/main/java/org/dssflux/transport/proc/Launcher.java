package org.dssflux.transport.proc;

/** What started a rank, and so what its {@link JobStep} is named after. */
public enum Launcher {
    /** None: the process was picked by its pid or its command line. */
    NONE,
    /** Open MPI's {@code mpirun}, or another PMIx server. The job is the namespace. */
    PMIX,
    /** Slurm's {@code srun}, with any {@code --mpi}. The job and the step are Slurm's. */
    SLURM,
    /** Hydra, the {@code mpiexec} of MPICH and its relatives. The job is the {@code host:port} where it listens. */
    HYDRA,
    /** PyTorch's {@code torchrun}. The job is the run's id, and the step counts its restarts. */
    TORCHRUN
}
