/* Choosing among a bundle's artifacts. */
#ifndef GANTRY_TOOLCHAIN_BUNDLE_CHOOSE_H
#define GANTRY_TOOLCHAIN_BUNDLE_CHOOSE_H

#include "toolchain/bundle/file.h"

typedef struct gantry_bundle_device {
    const char *name;         /* for messages */
    const char *target_macro; /* of its back end */
    const char *architecture;
    uint32_t formats; /* 1 << each gantry_format that it takes */
    uint32_t sub_group_size, max_group_items;
    gantry_check check;
} gantry_bundle_device;

/* Gives the best that the device can run, or with no device the one that tells most. Fails with "unsupported" and what
 * the bundle has. The caller frees `artifact` either way. */
gantry_status gantry_bundle_choose(const gantry_bundle *bundle, const gantry_bundle_device *device,
                                   gantry_artifact *artifact);

#endif
