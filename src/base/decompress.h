/* Decompressing, through the system's own libraries. Each is opened when it is first needed. */
#ifndef GANTRY_BASE_DECOMPRESS_H
#define GANTRY_BASE_DECOMPRESS_H

#include "base/buffer.h"

typedef enum gantry_compression {
    GANTRY_COMPRESSION_ZSTD,
    GANTRY_COMPRESSION_LZ4, /* one block, with no frame */
    GANTRY_COMPRESSION_ZLIB
} gantry_compression;

typedef struct gantry_compressed {
    const char *path; /* of the file that holds it, for messages */
    gantry_compression method;
    const char *data;
    size_t size;
    uint64_t expanded_size; /* as that file states it */
} gantry_compressed;

/* Appends exactly `expanded_size` bytes. Fails with "unsupported", naming the library, if that is missing; and with
 * "invalid_program" if the data is damaged or the size is past `max_bytes`, which is less than 2 GiB. */
gantry_status gantry_decompress(const gantry_compressed *compressed, size_t max_bytes, gantry_buffer *expanded);

#endif
