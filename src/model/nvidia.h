/* What PTX and cubins have to do with each other, and with devices. */
#ifndef GANTRY_MODEL_NVIDIA_H
#define GANTRY_MODEL_NVIDIA_H

#include "model/facts.h"

static inline bool gantry_cuda_is_tegra(uint32_t architecture) {
    return architecture == 72 || architecture == 87 || architecture == 88 || architecture == 101 || architecture == 110;
}

/* PTX runs on all later architectures, and a cubin on those of its own major version. Tegra's chips, as in a Jetson,
 * share cubins with no other. */
static inline bool gantry_cuda_runs_on(uint32_t architecture, bool is_cubin, uint32_t device) {
    if (is_cubin && (gantry_cuda_is_tegra(architecture) || gantry_cuda_is_tegra(device))) return architecture == device;
    return architecture <= device && (!is_cubin || architecture / 10 == device / 10);
}

/* 90 for "sm_90", and 0 for NULL. */
uint32_t gantry_cuda_architecture(const char *name);

/* PTX shows what each kernel uses, and the cubin that was assembled from it what each takes. `complete` tells whether
 * the two have just the same kernels, with the same parameters and bounds. */
gantry_status gantry_cuda_facts_add_resources(gantry_program_facts *ptx, const gantry_program_facts *cubin,
                                              bool *complete);

#endif
