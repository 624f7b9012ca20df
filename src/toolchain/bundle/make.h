/* Compiling a program for a list of targets. */
#ifndef GANTRY_TOOLCHAIN_BUNDLE_MAKE_H
#define GANTRY_TOOLCHAIN_BUNDLE_MAKE_H

#include "toolchain/compiler.h"

/* `targets` is as "cpu,sm_90". The request is for source, and names no architecture. Code for its check is added to the
 * plain code. Each compiler's warnings are appended to `log`. */
gantry_status gantry_bundle_make(const gantry_compile_request *request, const char *targets, gantry_buffer *file,
                                 gantry_buffer *log);

#endif
