#ifndef GANTRY_CORE_QUEUE_H
#define GANTRY_CORE_QUEUE_H

#include "core/device.h"
#include "core/suspects.h"

struct gantry_queue {
    gantry_object object;
    gantry_device *device;
    void *backend_queue;
    uint32_t compute_units;
    uint64_t share; /* 0 if it has the whole device, else unique: queues with equal shares get equal plans */
    struct gantry_pool_lists *freed_blocks; /* the pool's, which guards it */
    _Atomic(gantry_event *) awaited;        /* by a wait that timed out, or NULL */
    gantry_suspects suspects;
};

/* Gives `status`, that of a call on the queue. If it is a fault that names no kernel, its message gains the suspects.
 */
static inline gantry_status gantry_queue_name_suspects(gantry_queue *queue, gantry_status status) {
    if (status == GANTRY_ERROR_DEVICE && !queue->device->facts.names_faults) gantry_suspects_name(&queue->suspects);
    return status;
}

gantry_status gantry_command_queue(const gantry_queue *on, const gantry_command *command);

#endif
