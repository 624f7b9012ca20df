#ifndef GANTRY_CORE_QUEUE_H
#define GANTRY_CORE_QUEUE_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>

#include "core/logs.h"

enum { GANTRY_NAMED_SUSPECTS = 4, GANTRY_SUSPECT_BYTES = 160 };

/* Stands for a graph, where a kernel's id is asked for. */
#define GANTRY_SUSPECT_GRAPH UINT64_MAX

/* The kernels that a queue has launched since its last wait. A GPU's driver reports a fault late, and names none. */
typedef struct gantry_suspects {
    _Atomic uint32_t count; /* one more than are named, if there were others */
    _Atomic uint64_t ids[GANTRY_NAMED_SUSPECTS];
    pthread_mutex_t lock; /* guards the names, and changes to the rest */
    char names[GANTRY_NAMED_SUSPECTS][GANTRY_SUSPECT_BYTES];
} gantry_suspects;

void gantry_suspects_add_new(gantry_suspects *suspects, uint64_t id, const char *name);

/* Appends them to the thread's last error, if that is a kernel's fault. */
void gantry_suspects_name(gantry_suspects *suspects);

/* It takes no lock for a kernel that is already listed. */
static inline void gantry_suspects_add(gantry_suspects *suspects, uint64_t id, const char *name) {
    uint32_t count = atomic_load_explicit(&suspects->count, memory_order_relaxed);
    if (count > GANTRY_NAMED_SUSPECTS) return;
    for (uint32_t i = 0; i < count; i++)
        if (atomic_load_explicit(&suspects->ids[i], memory_order_relaxed) == id) return;
    gantry_suspects_add_new(suspects, id, name);
}

struct gantry_queue {
    gantry_object object;
    gantry_device *device;
    void *backend_queue;
    uint32_t compute_units;
    uint64_t share; /* 0 if it has the whole device, else unique: queues with equal shares get equal plans */
    struct gantry_pool_lists *freed_blocks; /* the pool's, which guards it */
    _Atomic(gantry_event *) awaited;        /* by a wait that timed out, or NULL */
    gantry_suspects suspects;
    gantry_log_interest interest;
};

/* Gives `status`, that of a call on the queue. If it is a fault that names no kernel, its message gains the suspects.
 */
static inline gantry_status gantry_queue_name_suspects(gantry_queue *queue, gantry_status status) {
    if (status == GANTRY_ERROR_DEVICE && !queue->device->facts.names_faults) gantry_suspects_name(&queue->suspects);
    return status;
}

gantry_status gantry_command_queue(const gantry_queue *on, const gantry_command *command);

#endif
