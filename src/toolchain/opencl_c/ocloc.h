/* Intel's compiler of OpenCL C, which comes with its driver and needs no device. Each function fails with
 * "compiler_not_found" if it isn't installed. */
#ifndef GANTRY_TOOLCHAIN_OPENCL_C_OCLOC_H
#define GANTRY_TOOLCHAIN_OPENCL_C_OCLOC_H

#include "base/buffer.h"

/* The file that changes with its version. */
gantry_status gantry_ocloc_find(const char **path);

/* Appends the SPIR-V of `text` for a device, such as "0x0bd5", and the compiler's log. Fails with "invalid_program" and
 * the log, where `path` names the text. */
gantry_status gantry_ocloc_compile(const char *path, const gantry_buffer *text, const char *device, const char *options,
                                   const char *headers, gantry_buffer *spirv, gantry_buffer *log);

#endif
