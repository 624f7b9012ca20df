/* The device memory in which portable kernels' grid barriers, grid reductions and range kernels' sums work.
 *
 * No two launches that can run together may share it. A queue's launches run in order, so they share one, which the
 * queue borrows from its device. The device frees none until it closes, as a free would wait for all of its queues. */
#ifndef GANTRY_BACKEND_COMMON_GRID_STATE_H
#define GANTRY_BACKEND_COMMON_GRID_STATE_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/backend.h"

typedef struct gantry_grid_state {
    struct gantry_grid_state *next;
    void *memory;
    bool is_clear;
    atomic_bool is_lent;
    atomic_uint owners; /* the device, and perhaps a graph of the driver's, which can outlive it */
} gantry_grid_state;

typedef struct gantry_grid_states {
    const gantry_backend *backend;
    void *device;
    uint64_t bytes;
    pthread_mutex_t lock; /* guards the list, and what borrowers hold */
    gantry_grid_state *all;
} gantry_grid_states;

void gantry_grid_states_begin(gantry_grid_states *states, const gantry_backend *backend, void *device,
                              const gantry_limits *limits);
void gantry_grid_states_end(gantry_grid_states *states, void (*free_memory)(void *device, void *memory));

/* Lends a state to `*held`, unless that has one. A new one is cleared in the queue's order, or at once if `queue` is
 * NULL. */
gantry_status gantry_grid_state_borrow(gantry_grid_states *states, void *queue, gantry_grid_state **held);

/* For a borrower whose launches are done. Ignores NULL. */
static inline void gantry_grid_state_give_back(gantry_grid_state *state) {
    if (state) state->is_lent = false;
}

/* Ends one ownership, on any thread. Nobody is lent a state that has two. */
void gantry_grid_state_disown(void *state);

#endif
