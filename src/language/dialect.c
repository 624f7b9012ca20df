#include "language/dialect.h"

#include "language/names.h"

extern const char gantry_embedded_cpu_prelude[], gantry_embedded_cpu_primitives[], gantry_embedded_cpu_entry[],
    gantry_embedded_cuda_prelude[], gantry_embedded_cuda_primitives[], gantry_embedded_cuda_opening[],
    gantry_embedded_hip_prelude[], gantry_embedded_hip_primitives[], gantry_embedded_hip_opening[],
    gantry_embedded_cuda_cxx_entry[], gantry_embedded_opencl_c_prelude[], gantry_embedded_opencl_c_primitives[],
    gantry_embedded_opencl_c_entry[];

static void open_cuda(gantry_buffer *unit) {
    gantry_buffer_append_text(unit, gantry_embedded_cuda_opening);
}

static void open_hip(gantry_buffer *unit) {
    gantry_buffer_append_text(unit, gantry_embedded_hip_opening);
}

#define TEXTS(name) gantry_embedded_##name##_prelude, gantry_embedded_##name##_primitives
#define CUDA_CXX_ENDING gantry_embedded_cuda_cxx_entry, "} /* namespace gantry_user */\n", false
#define OPENCL_C TEXTS(opencl_c), gantry_names_write_opencl_c, gantry_embedded_opencl_c_entry, "", true

const gantry_dialect gantry_cpu_dialect = {"GANTRY_TARGET_CPU",       TEXTS(cpu), gantry_names_write_cpu,
                                           gantry_embedded_cpu_entry, "",         false};
const gantry_dialect gantry_cuda_dialect = {"GANTRY_TARGET_CUDA", TEXTS(cuda), open_cuda, CUDA_CXX_ENDING};
const gantry_dialect gantry_hip_dialect = {"GANTRY_TARGET_HIP", TEXTS(hip), open_hip, CUDA_CXX_ENDING};
const gantry_dialect gantry_level_zero_dialect = {"GANTRY_TARGET_LEVEL_ZERO", OPENCL_C};
const gantry_dialect gantry_opencl_dialect = {"GANTRY_TARGET_OPENCL", OPENCL_C};
