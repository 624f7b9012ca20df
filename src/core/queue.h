#ifndef GANTRY_CORE_QUEUE_H
#define GANTRY_CORE_QUEUE_H

#include "core/device.h"

struct gantry_queue {
    gantry_object object;
    gantry_device *device;
    void *backend_queue;
    uint32_t compute_units;
    uint64_t share; /* 0 if it has the whole device, else unique: queues with equal shares get equal plans */
    struct gantry_pool_lists *freed_blocks; /* the pool's, which guards it */
};

#endif
