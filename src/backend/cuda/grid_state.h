/* The device memory in which portable kernels' grid barriers and reductions work.
 *
 * No two launches that can run together may share it. A queue's launches run in order, so they share one. A graph may
 * run on any stream, so each graph, Gantry's or a caller's capture, owns another. */
#ifndef GANTRY_BACKEND_CUDA_GRID_STATE_H
#define GANTRY_BACKEND_CUDA_GRID_STATE_H

#include "backend/cuda/objects.h"

/* The state for the queue's next launch. */
gantry_status gantry_cuda_grid_state_find(gantry_cuda_queue *queue, uint64_t *address);

/* A state that `graph` owns, and with it every executable made from it. The context must be current. */
CUresult gantry_cuda_grid_state_take(gantry_cuda_device *device, CUgraph graph, CUdeviceptr *address);

/* Waits for the queue's launches, if it has a state, and lets another use it. */
void gantry_cuda_grid_state_give_back(gantry_cuda_queue *queue);

void gantry_cuda_grid_states_free(gantry_cuda_device *device);

#endif
