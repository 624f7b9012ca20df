/* The layer that writes each launch, copy and fill to the file that GANTRY_TRACE names. docs/tracing.md describes it.
 */
#ifndef GANTRY_TRACE_TRACE_H
#define GANTRY_TRACE_TRACE_H

#include "backend/backend.h"

/* Changes a newly opened device and its table to the layer's own, if tracing is asked for. If it fails, they are still
 * the caller's to close. */
gantry_status gantry_trace_insert(const char *device_name, const gantry_backend **backend, void **device);

#endif
