/* A bundle: one program's artifacts for several targets. It is users' data, so docs/bundles.md fixes its layout. */
#ifndef GANTRY_TOOLCHAIN_BUNDLE_FILE_H
#define GANTRY_TOOLCHAIN_BUNDLE_FILE_H

#include "model/artifact.h"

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

#endif
