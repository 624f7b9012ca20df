/* The device memory in which portable kernels' grid barriers and reductions work.
 *
 * No two launches that can run together may share it. A queue's launches run in order, so they share one. A captured
 * launch may later run on any stream, so each capture gets another, which its graph owns. */
#ifndef GANTRY_BACKEND_CUDA_GRID_STATE_H
#define GANTRY_BACKEND_CUDA_GRID_STATE_H

#include "backend/cuda/objects.h"

/* The state for the queue's next launch. */
gantry_status gantry_cuda_grid_state_find(gantry_cuda_queue *queue, uint64_t *address);

/* Waits for the queue's launches, if it has a state, and lets another use it. */
void gantry_cuda_grid_state_give_back(gantry_cuda_queue *queue);

void gantry_cuda_grid_states_free(gantry_cuda_device *device);

#endif
