/* Building source: its front end, then its compiler. */
#ifndef GANTRY_TOOLCHAIN_SOURCE_H
#define GANTRY_TOOLCHAIN_SOURCE_H

#include "toolchain/compiler.h"

/* The request has a snapshot, through which every header is read. `is_steady` tells whether the artifact is surely
 * that of the snapshot's files, so that it may be kept for them. Without a compiler, portable source is only read. */
gantry_status gantry_source_build(const gantry_compiler *compiler, const gantry_compile_request *request,
                                  gantry_artifact *artifact, bool *is_steady);

#endif
