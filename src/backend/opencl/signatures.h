/* The facts of OpenCL C's kernels, which only the driver's compiler knows. */
#ifndef GANTRY_BACKEND_OPENCL_SIGNATURES_H
#define GANTRY_BACKEND_OPENCL_SIGNATURES_H

#include "backend/opencl/program.h"

/* `program` was built from `source` with -cl-kernel-arg-info. */
gantry_status gantry_opencl_signatures_read(const gantry_opencl_input *source, cl_program program,
                                            gantry_artifact *artifact);

#endif
