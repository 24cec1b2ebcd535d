/*
 * Exchanges readings with SensorStation.java, using Open MPI's own DSS (3.0 to 4.1).
 *
 *   mpicc.openmpi sensor.c -o sensor -lopen-pal
 *   ./sensor write FILE    packs two readings into a file, as one bare buffer
 *   ./sensor read FILE     prints the readings of such a file
 *   ./sensor call PORT     sends a reading to an OobServer on 127.0.0.1 and prints the answer
 */
#include "opal_config.h"
#include "opal/constants.h"
#include "opal/dss/dss.h"
#include "opal/runtime/opal.h"

#include <arpa/inet.h>
#include <endian.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

enum { IDENT = 1, USER = 4, READINGS_TAG = 200, MAX_PAYLOAD = 64 << 20 };

/* Names are little-endian, as on x86-64; the tag and the length are big-endian. */
struct header {
    uint32_t origin[2], destination[2], tag, sequence, length;
    uint8_t type;
    char routing[35];
};

static void require(int ok, const char *what)
{
    if (!ok) {
        fprintf(stderr, "sensor: cannot %s\n", what);
        exit(1);
    }
}

static void pack_reading(opal_buffer_t *buffer, const char *sensor, double value, float error)
{
    require(opal_dss.pack(buffer, &sensor, 1, OPAL_STRING) == OPAL_SUCCESS
                && opal_dss.pack(buffer, &value, 1, OPAL_DOUBLE) == OPAL_SUCCESS
                && opal_dss.pack(buffer, &error, 1, OPAL_FLOAT) == OPAL_SUCCESS,
            "pack a reading");
}

/* Takes over the bytes. */
static void print_readings(void *bytes, int32_t length)
{
    opal_buffer_t *buffer = OBJ_NEW(opal_buffer_t);
    opal_dss.load(buffer, bytes, length);
    while (buffer->unpack_ptr < buffer->pack_ptr) {
        char *sensor;
        double value;
        float error;
        int32_t room[] = {1, 1, 1};
        require(opal_dss.unpack(buffer, &sensor, &room[0], OPAL_STRING) == OPAL_SUCCESS
                    && opal_dss.unpack(buffer, &value, &room[1], OPAL_DOUBLE) == OPAL_SUCCESS
                    && opal_dss.unpack(buffer, &error, &room[2], OPAL_FLOAT) == OPAL_SUCCESS,
                "unpack a reading");
        printf("%s %.17g %.9g\n", sensor, value, error);
        free(sensor);
    }
    OBJ_RELEASE(buffer);
}

static void write_file(const char *path)
{
    opal_buffer_t *buffer = OBJ_NEW(opal_buffer_t);
    void *bytes;
    int32_t length;
    pack_reading(buffer, "inlet", 21.5, 0.25f);
    pack_reading(buffer, "outlet", -3.125, 0.5f);
    opal_dss.unload(buffer, &bytes, &length);
    FILE *file = fopen(path, "wb");
    require(file && fwrite(bytes, length, 1, file) == 1 && fclose(file) == 0, "write the file");
    free(bytes);
    OBJ_RELEASE(buffer);
}

static void read_file(const char *path)
{
    FILE *file = fopen(path, "rb");
    require(file && fseek(file, 0, SEEK_END) == 0, "open the file");
    long length = ftell(file);
    require(length >= 0 && length <= MAX_PAYLOAD, "read a file over 64 MiB");
    rewind(file);
    void *bytes = malloc(length);
    require(fread(bytes, 1, length, file) == (size_t) length, "read the file");
    fclose(file);
    print_readings(bytes, length);
}

static void send_frame(int peer, struct header header, const void *payload, uint32_t length)
{
    header.length = htonl(length);
    require(send(peer, &header, sizeof header, MSG_MORE) == sizeof header && send(peer, payload, length, 0) == length,
            "send a frame");
}

static char *receive_frame(int peer, struct header *header, uint32_t *length)
{
    require(recv(peer, header, sizeof *header, MSG_WAITALL) == sizeof *header, "receive a header");
    *length = ntohl(header->length);
    require(*length > 0 && *length <= MAX_PAYLOAD, "take a frame that is empty or over 64 MiB");
    char *payload = malloc(*length);
    require(recv(peer, payload, *length, MSG_WAITALL) == *length, "receive a payload");
    return payload;
}

static void call(int port)
{
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int peer = socket(AF_INET, SOCK_STREAM, 0);
    require(connect(peer, (struct sockaddr *) &address, sizeof address) == 0, "connect");

    /* The handshake: a 16-bit 1 for "accept", then the version string. */
    static const char hello[] = "\0\1" "4.0.0";
    struct header ours = {.origin = {htole32(0x70000), 0}, .type = IDENT}, theirs;
    uint32_t length;
    send_frame(peer, ours, hello, sizeof hello);
    char *payload = receive_frame(peer, &theirs, &length);
    require(theirs.type == IDENT && length == sizeof hello && memcmp(payload, hello, length) == 0, "shake hands");
    free(payload);

    opal_buffer_t *buffer = OBJ_NEW(opal_buffer_t);
    pack_reading(buffer, "inlet", 21.5, 0.25f);
    memcpy(ours.destination, theirs.origin, sizeof ours.destination);
    ours.type = USER;
    ours.tag = htonl(READINGS_TAG);
    send_frame(peer, ours, buffer->base_ptr, buffer->bytes_used);
    OBJ_RELEASE(buffer);

    payload = receive_frame(peer, &theirs, &length);
    require(theirs.type == USER && theirs.tag == ours.tag, "use a frame on another tag");
    print_readings(payload, length);
}

int main(int argc, char **argv)
{
    const char *command = argc == 3 ? argv[1] : "";
    require(opal_init_util(&argc, &argv) == OPAL_SUCCESS, "start Open MPI's library");
    if (strcmp(command, "write") == 0) {
        write_file(argv[2]);
    } else if (strcmp(command, "read") == 0) {
        read_file(argv[2]);
    } else if (strcmp(command, "call") == 0) {
        call(atoi(argv[2]));
    } else {
        fprintf(stderr, "usage: sensor write FILE | read FILE | call PORT\n");
        return 2;
    }
    opal_finalize_util();
    return 0;
}
