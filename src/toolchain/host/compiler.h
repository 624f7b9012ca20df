/* Compiling portable programs with the host's C compiler, and CUDA source with its C++ compiler. */
#ifndef GANTRY_TOOLCHAIN_HOST_COMPILER_H
#define GANTRY_TOOLCHAIN_HOST_COMPILER_H

#include "toolchain/compiler.h"

/* The most stack that one item's own code may take. */
enum { GANTRY_CPU_MAX_FRAME_BYTES = 4 << 20 };

/* A binary is a shared object, followed by this. */
typedef struct gantry_cpu_trailer {
    uint64_t frame_bytes; /* the most stack that an item of any kernel takes, short of recursion and library calls */
} gantry_cpu_trailer;

extern const gantry_compiler gantry_cpu_compiler;

#endif
