/*
 * The other side of OpenMpiInteropTest: external32 through a real MPI.
 *
 *   external32_peer THEIRS OURS
 *
 * Both files hold an array of structs followed by a box out of a 3-D array. The program unpacks
 * THEIRS and compares it with the values below, then packs those values into OURS.
 */
#include <mpi.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { PARTICLES = 1000, X = 12, Y = 10, Z = 14, CAPACITY = 1 << 16 };

typedef struct {
    int id;
    double position[3];
    char label;
    short charge;
    float mass;
} Particle;

static const int box[] = {5, 4, 7}, corner[] = {2, 5, 3};
static Particle particles[PARTICLES], received_particles[PARTICLES];
static double cube[X][Y][Z], received_cube[X][Y][Z];
static unsigned char packed[CAPACITY];

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "failed: %s\n", what);
        exit(EXIT_FAILURE);
    }
}

/* Padding and the cells outside the box stay zero, so whole arrays can be compared. */
static void fill(void)
{
    for (int i = 0; i < PARTICLES; i++) {
        particles[i].id = i * 100003 - 7;
        for (int axis = 0; axis < 3; axis++)
            particles[i].position[axis] = i / 7.0 - axis;
        particles[i].label = (char)('a' + i % 26);
        particles[i].charge = (short)(300 - i);
        particles[i].mass = (float)i / 3.0f;
    }
    for (int x = corner[0]; x < corner[0] + box[0]; x++)
        for (int y = corner[1]; y < corner[1] + box[1]; y++)
            for (int z = corner[2]; z < corner[2] + box[2]; z++)
                cube[x][y][z] = (x * 10000 + y * 100 + z) / 9.0;
}

int main(int argc, char **argv)
{
    require(argc == 3, "usage: external32_peer THEIRS OURS");
    MPI_Init(&argc, &argv);
    fill();

    MPI_Datatype particle, interior;
    MPI_Type_create_struct(5, (int[]){1, 3, 1, 1, 1},
                           (MPI_Aint[]){offsetof(Particle, id), offsetof(Particle, position),
                                        offsetof(Particle, label), offsetof(Particle, charge),
                                        offsetof(Particle, mass)},
                           (MPI_Datatype[]){MPI_INT, MPI_DOUBLE, MPI_CHAR, MPI_SHORT, MPI_FLOAT}, &particle);
    MPI_Type_create_subarray(3, (int[]){X, Y, Z}, box, corner, MPI_ORDER_C, MPI_DOUBLE, &interior);
    MPI_Type_commit(&particle);
    MPI_Type_commit(&interior);

    FILE *in = fopen(argv[1], "rb");
    require(in != NULL, "open THEIRS");
    MPI_Aint length = (MPI_Aint)fread(packed, 1, CAPACITY, in), position = 0;
    fclose(in);
    MPI_Unpack_external("external32", packed, length, &position, received_particles, PARTICLES, particle);
    MPI_Unpack_external("external32", packed, length, &position, received_cube, 1, interior);
    require(position == length, "the stream's length");
    require(memcmp(received_particles, particles, sizeof particles) == 0, "the particles");
    require(memcmp(received_cube, cube, sizeof cube) == 0, "the box");
    printf("verified %ld bytes, struct of %zu\n", (long)length, sizeof(Particle));

    memset(packed, 0, CAPACITY);
    position = 0;
    MPI_Pack_external("external32", particles, PARTICLES, particle, packed, CAPACITY, &position);
    MPI_Pack_external("external32", cube, 1, interior, packed, CAPACITY, &position);
    FILE *out = fopen(argv[2], "wb");
    require(out != NULL && fwrite(packed, 1, (size_t)position, out) == (size_t)position && fclose(out) == 0,
            "write OURS");

    MPI_Type_free(&particle);
    MPI_Type_free(&interior);
    MPI_Finalize();
    return 0;
}
