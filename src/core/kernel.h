#ifndef GANTRY_CORE_KERNEL_H
#define GANTRY_CORE_KERNEL_H

#include "core/device.h"

enum { GANTRY_REMEMBERED_PROBES = 32 };

typedef struct gantry_remembered_probe {
    uint64_t share; /* the queue's */
    gantry_probe probe;
    gantry_probe_answer answer;
} gantry_remembered_probe;

struct gantry_kernel {
    gantry_object object;
    uint64_t id;             /* unique, unlike its address */
    gantry_device *device;   /* NULL if its program was only read */
    gantry_program *program; /* NULL for a model */
    void *function;          /* the back end's; NULL unless it has both */
    gantry_kernel_facts facts;

    pthread_mutex_t lock; /* guards the driver's latest answers */
    uint64_t probe_count;
    gantry_remembered_probe probes[GANTRY_REMEMBERED_PROBES];
};

#endif
