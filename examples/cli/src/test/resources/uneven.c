/*
 * uneven SECONDS [even]: a rank that works for so long, and then prints "RANK CPU_SECONDS" from getrusage.
 * Unless the job is even, rank 1 sleeps, rank 2 leaks 20 MiB a second, and rank 3 holds 400 MiB for a moment.
 * It takes its rank from Open MPI's or Slurm's environment, and needs no MPI.
 */
#define _GNU_SOURCE
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec + time.tv_nsec / 1e9;
}

static void *hold(size_t mib) {
    void *memory = mmap(NULL, mib << 20, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_POPULATE, -1, 0);
    if (memory == MAP_FAILED) {
        perror("mmap");
        exit(1);
    }
    return memory;
}

int main(int argc, char **argv) {
    int rank = atoi(getenv("PMIX_RANK") ? getenv("PMIX_RANK") : getenv("SLURM_PROCID"));
    int role = argc > 2 ? 0 : rank;
    double seconds = atof(argv[1]), start = now();
    int leaked = 0, spiked = 0;

    hold(30);
    for (double age = 0; age < seconds; age = now() - start) {
        if (role == 1) {
            usleep(100000);
        } else if (role == 2 && leaked < 20 * age) {
            hold(1);
            leaked++;
        } else if (role == 3 && !spiked && age > seconds / 3) {
            munmap(hold(400), (size_t)400 << 20);
            spiked = 1;
        }
    }
    struct rusage used;
    getrusage(RUSAGE_SELF, &used);
    printf("%d %.3f\n", rank,
           used.ru_utime.tv_sec + used.ru_stime.tv_sec + (used.ru_utime.tv_usec + used.ru_stime.tv_usec) / 1e6);
    return 0;
}
