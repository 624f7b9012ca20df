/* What no driver tells of an Intel GPU's unit, which is a sub-slice. It is from the source of Intel's driver. */
#ifndef GANTRY_MODEL_INTEL_H
#define GANTRY_MODEL_INTEL_H

#include "model/limits.h"

/* A unit has at least the local memory that one group may have. */
static inline void gantry_intel_complete_unit(gantry_limits *limits) {
    static const uint8_t kibibytes[2][11] = {{1, 2, 4, 8, 16, 32, 64}, {1, 2, 4, 8, 16, 24, 32, 48, 64, 96, 128}};
    limits->unit.barriers = 32;
    limits->unit.local_bytes = (uint32_t)limits->max_local_bytes;
    for (int i = 0; i < 11; i++) limits->unit.local_sizes[i] = kibibytes[limits->max_local_bytes > 65536][i] * 1024U;
}

#endif
