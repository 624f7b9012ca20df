/* Building the driver's programs. */
#ifndef GANTRY_BACKEND_OPENCL_PROGRAM_H
#define GANTRY_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/inventory.h"

typedef enum gantry_opencl_form { GANTRY_OPENCL_SOURCE, GANTRY_OPENCL_BINARY, GANTRY_OPENCL_SPIRV } gantry_opencl_form;

typedef struct gantry_opencl_input {
    const gantry_opencl_entry *entry;
    cl_context context;
    const char *path; /* for messages */
    const char *options;
    const char *headers; /* copies, as in a compile request */
    gantry_opencl_form form;
    const char *data;
    size_t size;
} gantry_opencl_input;

/* Fails with "invalid_program" and the log as its message. `log`, unless it is NULL, gets the log either way. */
gantry_status gantry_opencl_program_build(const gantry_opencl_input *input, gantry_buffer *log, cl_program *program);

/* What the compiler gives the cache, and so the loader, is the build's options, a NUL, the copies of headers that it
 * needs, and the program in this form. Asked for a binary, PoCL first compiles every entry point, which takes many
 * times as long as the build. It has a cache of its own, and compiles only what is launched. */
static inline gantry_opencl_form gantry_opencl_kept_form(const gantry_opencl_entry *entry) {
    return entry->family == GANTRY_OPENCL_POCL_CPU ? GANTRY_OPENCL_SOURCE : GANTRY_OPENCL_BINARY;
}

#endif
