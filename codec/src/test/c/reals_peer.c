/* Unpacks a file of one DOUBLE item and one FLOAT item with Open MPI's DSS, and writes their memory to another. */
#include "opal_config.h"
#include "opal/constants.h"
#include "opal/dss/dss.h"
#include "opal/runtime/opal.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_VALUES = 1 << 17, MAX_BYTES = 64 << 20 };

static double doubles[MAX_VALUES];
static float floats[MAX_VALUES];

int main(int argc, char **argv)
{
    if (argc != 3 || opal_init_util(&argc, &argv) != OPAL_SUCCESS) {
        return 2;
    }
    FILE *in = fopen(argv[1], "rb"), *out = fopen(argv[2], "wb");
    void *bytes = malloc(MAX_BYTES);
    if (in == NULL || out == NULL || bytes == NULL) {
        return 2;
    }
    opal_buffer_t *buffer = OBJ_NEW(opal_buffer_t);
    int32_t double_count = MAX_VALUES, float_count = MAX_VALUES;
    opal_dss.load(buffer, bytes, fread(bytes, 1, MAX_BYTES, in));
    if (opal_dss.unpack(buffer, doubles, &double_count, OPAL_DOUBLE) != OPAL_SUCCESS
        || opal_dss.unpack(buffer, floats, &float_count, OPAL_FLOAT) != OPAL_SUCCESS) {
        return 1;
    }
    fwrite(doubles, sizeof(double), double_count, out);
    fwrite(floats, sizeof(float), float_count, out);
    return fclose(out) != 0;
}
