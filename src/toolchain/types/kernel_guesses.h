/* A guess at the kernels of CUDA or HIP source, before it is compiled. */
#ifndef GANTRY_TOOLCHAIN_TYPES_KERNEL_GUESSES_H
#define GANTRY_TOOLCHAIN_TYPES_KERNEL_GUESSES_H

#include "toolchain/compiler.h"

/* Appends a line with the qualified name, such as "blas::scale", of each function that seems to return void and to be
 * neither a template nor a __device__ one. It knows the user's macros and headers but not the compiler's, so it may
 * miss some, and list others that don't exist. */
gantry_status gantry_kernels_guess(const gantry_compile_request *request, gantry_buffer *names);

#endif
