/* What one kind of compiler needs round a portable program's text. */
#ifndef GANTRY_LANGUAGE_DIALECT_H
#define GANTRY_LANGUAGE_DIALECT_H

/* A translation unit is, in this order: <gantry/kernel.h>, model/launch_header.h, `prelude`, the user's expanded text,
 * `entry` once for each kernel, and `epilogue`. unit.h lists the macros that `prelude` and `entry` are given. */
typedef struct gantry_dialect {
    const char *target_macro; /* defined for the user's text */
    const char *prelude, *entry, *epilogue;
} gantry_dialect;

extern const gantry_dialect gantry_cpu_dialect, gantry_cuda_dialect, gantry_hip_dialect, gantry_level_zero_dialect,
    gantry_opencl_dialect;

#endif
