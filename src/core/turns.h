/* Work that must not overlap, whatever its queues, but only while something demands so. */
#ifndef GANTRY_CORE_TURNS_H
#define GANTRY_CORE_TURNS_H

#include "core/device.h"

/* Starts zeroed, and then as gantry_turns_init leaves it. */
typedef struct gantry_turns {
    pthread_rwlock_t gate; /* guards `demands`, and is held for reading while work is queued */
    uint32_t demands;
    pthread_mutex_t lock; /* is held throughout a turn, and guards `latest` */
    void *latest;         /* the back end's event after the latest turn, or NULL */
} gantry_turns;

void gantry_turns_init(gantry_turns *turns);
void gantry_turns_destroy(gantry_turns *turns, const gantry_device *device);

/* Makes work take turns from now on, and undoes that. The first demand and the last withdrawal wait for the device.
 * A demand that fails needs no withdrawal. */
gantry_status gantry_turns_demand(gantry_turns *turns, const gantry_device *device);
void gantry_turns_withdraw(gantry_turns *turns, const gantry_device *device);

/* Calls `work`, which queues something on `queue`, as one turn of each of `all`. These are in order of address. What a
 * stream capture records takes no turn, as it can neither follow an event from outside nor give one. */
gantry_status gantry_turns_take(gantry_turns *const *all, size_t count, const gantry_queue *queue,
                                gantry_status (*work)(void *context), void *context);

/* Waits for the work on all queues. */
gantry_status gantry_wait_for_device(const gantry_device *device);

#endif
