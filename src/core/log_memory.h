/* The memory of one log, as model/log.h describes it, and reading what kernels have put there. They may still be
 * running. Each function's caller keeps other threads from the log. */
#ifndef GANTRY_CORE_LOG_MEMORY_H
#define GANTRY_CORE_LOG_MEMORY_H

#include "core/device.h"
#include "model/log.h"

typedef struct gantry_log_memory {
    gantry_device *device;
    void *queue; /* the bare back end's, for copies */
    gantry_log_counters *counters;
    gantry_log *log;
    gantry_log *view; /* the log itself, or the host's copy where there is no pinned memory */
    uint64_t dropped; /* records that have been owned up to */
} gantry_log_memory;

/* Blocks. The caller closes it either way. */
gantry_status gantry_log_memory_open(gantry_device *device, gantry_log_memory *memory);
void gantry_log_memory_close(gantry_log_memory *memory);

/* Gives the format of a kernel's site, or NULL if there is none such. */
typedef const char *gantry_format_finder(void *context, uint32_t kernel, uint32_t site);

/* Prints the finished records on standard output, and on standard error how many were dropped. If an item has failed
 * since the last call, it fills `failure`, and else zeroes that. */
gantry_status gantry_log_memory_drain(gantry_log_memory *memory, gantry_format_finder *find, void *context,
                                      gantry_log *failure);

#endif
