/* Says which rank MPI takes it for, and waits to be killed. */
#include <mpi.h>
#include <stdio.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    printf("%d: ready %d\n", rank, getpid());
    fflush(stdout);
    pause();
}
