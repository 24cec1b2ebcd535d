/*
 * Runs external32_peer_bench.c's operations one round at a time, so that MPI and Java can take turns.
 * Each input line names a workload ("cube_face.pack"); the answer is nanoseconds per call and the packed bytes' CRC.
 */
#define main standalone_main
#include "external32_peer_bench.c"
#undef main

static const double ROUND_SECONDS = 0.025;

static Workload describe(const char *name)
{
    const int cube[] = {128, 128, 128};
    Workload w = {name, MPI_DOUBLE, 1, 0, 8};
    if (strcmp(name, "contiguous_double") == 0) {
        w.count = 1048576;
    } else if (strcmp(name, "contiguous_int") == 0) {
        w = (Workload){name, MPI_INT, 65536, 0, 4};
    } else {
        if (strcmp(name, "matrix_column") == 0) {
            MPI_Type_vector(1024, 1, 1024, MPI_DOUBLE, &w.type);
        } else if (strcmp(name, "vector_16_int") == 0) {
            MPI_Type_vector(16384, 16, 32, MPI_INT, &w.type);
            w.first_width = 4;
        } else if (strcmp(name, "cube_face") == 0) {
            MPI_Type_create_subarray(3, cube, (int[]){128, 128, 1}, (int[]){0, 0, 0}, MPI_ORDER_C, MPI_DOUBLE, &w.type);
        } else if (strcmp(name, "cube_interior") == 0) {
            MPI_Type_create_subarray(3, cube, (int[]){64, 64, 64}, (int[]){32, 32, 32}, MPI_ORDER_C, MPI_DOUBLE, &w.type);
        } else {
            MPI_Type_create_struct(3, (int[]){1, 3, 1}, (MPI_Aint[]){0, 8, 32},
                                   (MPI_Datatype[]){MPI_INT, MPI_DOUBLE, MPI_CHAR}, &w.type);
            w.count = 100000;
            w.first_width = 4;
        }
        MPI_Type_commit(&w.type);
    }
    w.bytes = pack_into(&w, source, packed);
    return w;
}

static unsigned crc32_of_packed(MPI_Aint length)
{
    unsigned crc = ~0u;
    for (MPI_Aint i = 0; i < length; i++) {
        crc ^= packed[i];
        for (int bit = 0; bit < 8; bit++) crc = (crc >> 1) ^ (0xedb88320u & -(crc & 1));
    }
    return ~crc;
}

int main(int argc, char **argv)
{
    char line[128];
    MPI_Init(&argc, &argv);
    source = new_buffer();
    packed = new_buffer();
    target = new_buffer();
    repacked = new_buffer();
    for (size_t i = 0; i < BUFFER_BYTES; i++) source[i] = (unsigned char)(i * 131 + i / 256);
    Workload w = describe(argv[1]);
    if (!verify(&w)) {
        fprintf(stderr, "%s does not survive a round trip\n", w.name);
        return 1;
    }
    unsigned crc = crc32_of_packed(w.bytes);
    while (scanf("%127s", line) == 1) {
        void (*operation)(const Workload *) = strstr(line, ".unpack") ? unpack : pack;
        double seconds = 0;
        long done = 0;
        operation(&w); /* The other contender has had the caches. */
        for (long calls = 1; seconds < ROUND_SECONDS; calls += calls / 2 + 1) {
            seconds += time_batch(operation, &w, calls);
            done += calls;
        }
        printf("%f %u\n", seconds * 1e9 / (double)done, crc);
        fflush(stdout);
    }
    if (w.type != MPI_DOUBLE && w.type != MPI_INT) MPI_Type_free(&w.type);
    MPI_Finalize();
    return 0;
}
