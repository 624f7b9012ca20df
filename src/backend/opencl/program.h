/* Building the driver's programs. */
#ifndef GANTRY_BACKEND_OPENCL_PROGRAM_H
#define GANTRY_BACKEND_OPENCL_PROGRAM_H

#include "backend/opencl/inventory.h"

typedef struct gantry_opencl_input {
    const gantry_opencl_entry *entry;
    cl_context context;
    const char *path; /* for messages */
    const char *options;
    const char *headers; /* copies, as in a compile request */
    gantry_code_kind code;
    const char *data;
    size_t size;
} gantry_opencl_input;

/* Fails with "invalid_program" and the log as its message. `log`, unless it is NULL, gets the log either way. */
gantry_status gantry_opencl_program_build(const gantry_opencl_input *input, gantry_buffer *log, cl_program *program);

/* Reads the facts of OpenCL C's kernels. `program` was built from `source` with -cl-kernel-arg-info. */
gantry_status gantry_opencl_signatures_read(const gantry_opencl_input *source, cl_program program,
                                            gantry_artifact *artifact);

/* NVIDIA's compiler ignores #line in its messages, and begins them "<kernel>:75:". This turns each such place in
 * `text`, or in one of the copies of its headers, into the file and line that it stands for. If memory runs out, the
 * log stays as it was. */
void gantry_opencl_log_restore_lines(const char *text, const char *copies, gantry_buffer *log);

#endif
