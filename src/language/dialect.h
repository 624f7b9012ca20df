/* What one kind of compiler needs round a portable program's text. */
#ifndef GANTRY_LANGUAGE_DIALECT_H
#define GANTRY_LANGUAGE_DIALECT_H

#include "base/buffer.h"

/* A translation unit is, in this order: <gantry/kernel.h>, model/launch_header.h, `prelude`, the functions that it
 * needs of `primitives` and the library, what `open` appends, the user's expanded text, `entry` once for each kernel,
 * and `epilogue`. unit.h lists the macros that they are given. */
typedef struct gantry_dialect {
    const char *target_macro; /* defined for the user's text */
    const char *prelude, *primitives;
    void (*open)(gantry_buffer *unit);
    const char *entry, *epilogue;
    bool has_address_spaces; /* no pointer can reach both global memory and scratch */
} gantry_dialect;

extern const gantry_dialect gantry_cpu_dialect, gantry_cuda_dialect, gantry_hip_dialect, gantry_level_zero_dialect,
    gantry_opencl_dialect;

#endif
