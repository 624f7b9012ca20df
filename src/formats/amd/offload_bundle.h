/* Clang's offload bundles, which hold a code object for each of several AMD GPUs, and the names of those GPUs.
 *
 * A target is a processor and any features that it fixes: "gfx90a:sramecc+:xnack-". */
#ifndef GANTRY_FORMATS_AMD_OFFLOAD_BUNDLE_H
#define GANTRY_FORMATS_AMD_OFFLOAD_BUNDLE_H

#include "base/buffer.h"
#include "model/facts.h"

/* 0 if code for `target` doesn't run on `device`; else higher the closer it fits. A feature that either leaves open
 * suits the other. */
int gantry_amd_target_fit(const char *target, const char *device);

/* Whether the target's processor is one of a list that spaces separate. */
bool gantry_amd_target_is_among(const char *target, const char *processors);

/* Appends the bundle's code object that best fits `device`, or its first if that is NULL. Appends nothing if the source
 * is no bundle. Fails with "unsupported" if none fits or it can't be decompressed here, or with "invalid_program". */
gantry_status gantry_offload_bundle_extract(const gantry_source *source, const char *device,
                                            gantry_buffer *code_object);

#endif
