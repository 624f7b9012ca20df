/* A graph may run on any stream, so each, Gantry's or a caller's capture, owns a grid state of its own. */
#ifndef GANTRY_BACKEND_CUDA_GRID_STATE_H
#define GANTRY_BACKEND_CUDA_GRID_STATE_H

#include "backend/cuda/objects.h"

/* The state for the queue's next launch. */
gantry_status gantry_cuda_grid_state_find(gantry_cuda_queue *queue, uint64_t *address);

/* A state that `graph` owns, and with it every executable made from it. */
gantry_status gantry_cuda_grid_state_take(gantry_cuda_device *device, CUgraph graph, uint64_t *address);

#endif
