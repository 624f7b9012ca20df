/* What a back end offers the sanitizer. It names, counts and delivers nothing: that is for check/check.h. */
#ifndef GANTRY_BACKEND_CHECKS_H
#define GANTRY_BACKEND_CHECKS_H

#include "base/buffer.h"
#include "base/pages.h"
#include "plan/plan.h"

#include "model/findings.h"

struct gantry_module_image;

/* What a driver knows of a pointer, whoever allocated it. */
typedef struct gantry_pointer_facts {
    bool reachable;        /* by this device's kernels */
    uint64_t start, bytes; /* of the memory that it points into; zeros if unknown */
} gantry_pointer_facts;

/* For a pointer that is in none of a driver's allocations. */
static inline gantry_pointer_facts gantry_pointer_facts_of_host(const void *pointer, bool reaches_host_memory) {
    return (gantry_pointer_facts){.reachable = reaches_host_memory && gantry_pages_is_mapped(pointer)};
}

/* An allocation. An access is good if it lies within `bytes` of `start`. */
typedef struct gantry_span {
    uint64_t start, bytes;
    uint64_t zone_start, zone_end; /* the same with its red zones, in which no other access is good */
    uint64_t freed_bytes;          /* once it is freed, the size that it had; `bytes` is then 0 */
} gantry_span;

/* What one launch is checked against. `spans` and `log` last until the launch is complete. */
typedef struct gantry_launch_check {
    uint64_t launch; /* for its findings */
    /* All that the device has allocated or lately freed, and the memory of others that the arguments point into. They
     * are in order, and their zones don't overlap. They are in ordinary host memory, so a GPU works from a copy, which
     * serves until the queue's next launch with another `generation`. */
    const gantry_span *spans;
    uint64_t span_count, generation;
    bool unbounded;      /* an argument reaches memory of unknown size, so an access outside every zone may be good */
    gantry_finding *log; /* the queue's */
} gantry_launch_check;

/* Checking every access. On a device that is opened for it, each compile request has GANTRY_CHECK_FULL, and the first
 * two of these stand in for the functions of the same names, with the same contracts. No stream is being captured. */
typedef struct gantry_check_functions {
    /* Loads code that checks each global and scratch access, and lets no bad one reach memory. The facts and probes of
     * its functions are those of that code. Fails with "unsupported", and why, where it can't, as without PTX. */
    gantry_status (*module_load)(void *device, const struct gantry_module_image *image, void **module);
    /* Scratch has the plan's size, and no red zones. Findings are in the log by the time the launch is complete. */
    gantry_status (*queue_launch)(void *queue, void *function, const gantry_launch_plan *plan, const gantry_arg *args,
                                  const gantry_launch_check *check);
    /* Appends "file:line" for a finding's site, or nothing if that is unknown. It may be slow. */
    void (*describe_site)(void *function, uint64_t site, gantry_buffer *place);
    uint32_t argument_bytes; /* that the checks take of what a kernel's arguments may have */
} gantry_check_functions;

#endif
