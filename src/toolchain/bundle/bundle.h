/* A bundle: one program's artifacts for several targets. It is users' data, so docs/bundles.md fixes its layout. */
#ifndef GANTRY_TOOLCHAIN_BUNDLE_BUNDLE_H
#define GANTRY_TOOLCHAIN_BUNDLE_BUNDLE_H

#include "model/artifact.h"
#include "toolchain/compiler.h"

enum { GANTRY_MAX_BUNDLE_TARGETS = 64, GANTRY_MAX_BUNDLE_ARTIFACTS = 1024 };

/* Points into the file's bytes. */
typedef struct gantry_bundle {
    gantry_format format; /* of the source that it was built from */
    const char *targets;  /* "cpu,sm_90" */
    gantry_source artifacts;
} gantry_bundle;

/* Artifacts are encoded between these two. */
void gantry_bundle_begin(gantry_format format, const char *targets, gantry_buffer *file);
gantry_status gantry_bundle_finish(gantry_buffer *file);

/* Fails with "invalid_program" if it is damaged, and with "unsupported" if a later release wrote it. */
gantry_status gantry_bundle_open(const gantry_source *file, gantry_bundle *bundle);

typedef struct gantry_bundle_device {
    const char *name;         /* for messages */
    const char *target_macro; /* of its back end */
    const char *architecture;
    uint32_t formats; /* 1 << each gantry_format that it takes */
    uint32_t sub_group_size, max_group_items;
    gantry_check check;
} gantry_bundle_device;

/* Gives the best artifact that the device can run, or with no device the one that tells most. Fails with "unsupported"
 * and what the bundle has. The caller frees `artifact` either way. */
gantry_status gantry_bundle_choose(const gantry_bundle *bundle, const gantry_bundle_device *device,
                                   gantry_artifact *artifact);

/* Compiles for `targets`, as "cpu,sm_90". The request is for source, and names no architecture. Code for its check is
 * added to the plain code. Each compiler's warnings are appended to `log`. */
gantry_status gantry_bundle_make(const gantry_compile_request *request, const char *targets, gantry_buffer *file,
                                 gantry_buffer *log);

#endif
