/* The files that the host's C++ compiler is given for CUDA source. */
#ifndef GANTRY_TOOLCHAIN_HOST_CUDA_UNIT_H
#define GANTRY_TOOLCHAIN_HOST_CUDA_UNIT_H

#include "toolchain/compiler.h"
#include "toolchain/host/cuda/declarators.h"

/* Headers that stand in for the toolkit's. Some are in this one folder below the rest. The list ends with zeros. */
#define GANTRY_CPU_CUDA_HEADER_FOLDER "cooperative_groups"
typedef struct gantry_cpu_cuda_header {
    const char *name, *text;
} gantry_cpu_cuda_header;
extern const gantry_cpu_cuda_header gantry_cpu_cuda_headers[];

/* The text to preprocess: the user's own, between an include of Gantry's and a use of the instance, if any. */
gantry_status gantry_cpu_cuda_unit_make(const gantry_compile_request *request, gantry_buffer *unit);

/* Reads the compiled object's facts and instance into the artifact, and gives assembly to link after that object. */
gantry_status gantry_cpu_cuda_unit_finish(const gantry_buffer *object, const gantry_cpu_cuda_names *variables,
                                          gantry_artifact *artifact, gantry_buffer *ending);

#endif
