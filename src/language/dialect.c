#include "language/dialect.h"

extern const char gantry_embedded_cpu_prelude[], gantry_embedded_cpu_entry[], gantry_embedded_cuda_prelude[],
    gantry_embedded_hip_prelude[], gantry_embedded_cuda_cxx_entry[], gantry_embedded_opencl_c_prelude[],
    gantry_embedded_opencl_c_entry[];

#define CUDA_CXX_ENDING gantry_embedded_cuda_cxx_entry, "} /* namespace gantry_user */\n"
#define OPENCL_C gantry_embedded_opencl_c_prelude, gantry_embedded_opencl_c_entry, ""

const gantry_dialect gantry_cpu_dialect = {"GANTRY_TARGET_CPU", gantry_embedded_cpu_prelude, gantry_embedded_cpu_entry,
                                           ""};
const gantry_dialect gantry_cuda_dialect = {"GANTRY_TARGET_CUDA", gantry_embedded_cuda_prelude, CUDA_CXX_ENDING};
const gantry_dialect gantry_hip_dialect = {"GANTRY_TARGET_HIP", gantry_embedded_hip_prelude, CUDA_CXX_ENDING};
const gantry_dialect gantry_level_zero_dialect = {"GANTRY_TARGET_LEVEL_ZERO", OPENCL_C};
const gantry_dialect gantry_opencl_dialect = {"GANTRY_TARGET_OPENCL", OPENCL_C};
