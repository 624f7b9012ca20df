#ifndef GANTRY_BACKEND_OPENCL_LOG_H
#define GANTRY_BACKEND_OPENCL_LOG_H

#include "base/buffer.h"

/* NVIDIA's compiler ignores #line in its messages, and begins them "<kernel>:75:". This turns each such place in
 * `text`, or in one of the copies of its headers, into the file and line that it stands for. If memory runs out, the
 * log stays as it was. */
void gantry_opencl_log_restore_lines(const char *text, const char *copies, gantry_buffer *log);

#endif
