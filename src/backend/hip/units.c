/* The figures are those of LLVM's AMDGPU target. Where hardware has more slots for wavefronts than the runtime lets a
 * cooperative launch use, they are the runtime's. A unit has a barrier for every two wavefronts, and a group of one
 * wavefront takes none, so barriers never run out. */
#include "backend/hip/units.h"

#include <stddef.h>

#include "base/numbers.h"
#include "model/amd.h"

enum { KIB = 1024 };

#define GCN(file, step, local, local_step_bytes)                                                   \
    {                                                                                              \
        .threads = 32, .register_files = 4, .registers_per_file = (file), .register_step = (step), \
        .max_registers = (file), .scalar_registers_per_file = 800, .scalar_register_step = 16,     \
        .scalar_register_reserve = 16, .local_bytes = (local), .local_step = (local_step_bytes)    \
    }
#define RDNA(file, step)                                                                                       \
    {                                                                                                          \
        .threads = 64, .parts = 2, .register_files = 4, .registers_per_file = (file), .register_step = (step), \
        .max_registers = 256, .local_bytes = 128 * KIB, .local_step = KIB                                      \
    }

static const struct {
    const char *processors;
    gantry_unit_limits unit;
} known[] = {
    {"gfx900 gfx902 gfx904 gfx906 gfx908 gfx909 gfx90c", GCN(256, 4, 64 * KIB, 512)},
    {"gfx90a gfx940 gfx941 gfx942", GCN(512, 8, 64 * KIB, 512)},
    {"gfx950", GCN(512, 8, 160 * KIB, 1280)},
    {"gfx1010 gfx1011 gfx1012 gfx1013", RDNA(1024, 8)},
    {"gfx1030 gfx1031 gfx1032 gfx1033 gfx1034 gfx1035 gfx1036 gfx1102 gfx1103 gfx1150 gfx1152 gfx1153", RDNA(1024, 16)},
    {"gfx1100 gfx1101 gfx1151 gfx1200 gfx1201", RDNA(1536, 24)},
};

bool gantry_hip_find_unit(const char *target, gantry_unit_limits *unit) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(known); i++) {
        if (!gantry_amd_target_is_among(target, known[i].processors)) continue;
        *unit = known[i].unit;
        return true;
    }
    return false;
}
