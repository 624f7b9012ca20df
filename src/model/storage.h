/* OpenCL has no variables that the host can reach, so there a portable program's static variables lie in one block of
 * the device's memory, its module's storage. An artifact holds the first content: this header; the offset of each
 * pointer in the block, as 64 bits; and the block's bytes, after the last of which all are zero. A pointer's own bytes
 * give the offset that it points to. */
#ifndef GANTRY_MODEL_STORAGE_H
#define GANTRY_MODEL_STORAGE_H

#include <stdint.h>

enum { GANTRY_STORAGE_ALIGNMENT = 128, GANTRY_MAX_STORAGE_BYTES = 1 << 30 };

typedef struct gantry_storage_header {
    uint64_t bytes, pointer_count;
} gantry_storage_header;

#endif
