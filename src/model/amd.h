/* The names of AMD's GPUs. A target is a processor and any features that it fixes: "gfx90a:sramecc+:xnack-". */
#ifndef GANTRY_MODEL_AMD_H
#define GANTRY_MODEL_AMD_H

#include <stdbool.h>

/* 0 if code for `target` doesn't run on `device`; else higher the closer it fits. A feature that either leaves open
 * suits the other. */
int gantry_amd_target_fit(const char *target, const char *device);

/* Whether the target's processor is one of a list that spaces separate. */
bool gantry_amd_target_is_among(const char *target, const char *processors);

#endif
