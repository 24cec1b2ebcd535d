/* Does what each line of stdin says, and answers with its own and its children's getrusage: CPU milliseconds and peak KiB. */
#define _GNU_SOURCE
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#define MIB (1024 * 1024)

extern char **environ;

static long cpu_millis(int who) {
    struct rusage usage;
    getrusage(who, &usage);
    return (usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) * 1000
           + (usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1000;
}

static void burn(long millis) {
    long end = cpu_millis(RUSAGE_SELF) + millis;
    while (cpu_millis(RUSAGE_SELF) < end) {
    }
}

static char *touch(long mib, int sharing) {
    char *memory = mmap(NULL, mib * MIB, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0);
    return memset(memory, 1, mib * MIB);
}

/* Returns once the child has burnt its time. It then waits to be killed. */
static pid_t start_child(long millis) {
    int burnt[2];
    char byte = 0;
    if (pipe(burnt) != 0) exit(1);
    pid_t child = fork();
    if (child == 0) {
        burn(millis);
        if (write(burnt[1], &byte, 1) == 1) pause();
        _exit(1);
    }
    if (read(burnt[0], &byte, 1) != 1) exit(1);
    return child;
}

static void copy(long mib) {
    static char buffer[MIB];
    int in = open("/dev/zero", O_RDONLY), out = open("/dev/null", O_WRONLY);
    for (long i = 0; i < mib; i++) {
        if (read(in, buffer, MIB) != MIB || write(out, buffer, MIB / 2) != MIB / 2) exit(1);
    }
}

static void *serve(void *first_thread) {
    char word[16];
    long n;
    pid_t child = 0;
    if (first_thread) pthread_join(*(pthread_t *) first_thread, NULL);
    for (;;) {
        struct rusage usage;
        getrusage(RUSAGE_SELF, &usage);
        printf("done %ld %ld\n", cpu_millis(RUSAGE_SELF) + cpu_millis(RUSAGE_CHILDREN), usage.ru_maxrss);
        fflush(stdout);
        if (scanf("%15s %ld", word, &n) != 2) exit(0);
        if (!strcmp(word, "burn")) {
            burn(n);
        } else if (!strcmp(word, "child")) {
            child = start_child(n);
        } else if (!strcmp(word, "wait") || !strcmp(word, "drop")) {
            signal(SIGCHLD, word[0] == 'd' ? SIG_IGN : SIG_DFL);
            if (child > 0) kill(child, SIGKILL);
            child = 0;
            wait(NULL);
        } else if (!strcmp(word, "spike")) {
            munmap(touch(n, MAP_PRIVATE), n * MIB);
        } else if (!strcmp(word, "hold")) {
            touch(n, MAP_PRIVATE);
        } else if (!strcmp(word, "share")) {
            touch(n, MAP_SHARED);
        } else if (!strcmp(word, "copy")) {
            copy(n);
        } else if (!strcmp(word, "bind")) {
            cpu_set_t one;
            CPU_ZERO(&one);
            CPU_SET(n, &one);
            sched_setaffinity(0, sizeof one, &one);
        } else if (!strcmp(word, "title")) {
            for (char **entry = environ; *entry; entry++) memset(*entry, 0, strlen(*entry));
            prctl(PR_SET_NAME, "retitled");
        } else if (!strcmp(word, "leave")) {
            static pthread_t self, next;
            self = pthread_self();
            pthread_create(&next, NULL, serve, &self);
            pthread_exit(NULL);
        }
    }
}

int main(void) {
    serve(NULL);
}
