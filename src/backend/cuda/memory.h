/* What the back end's other files need of its memory. The device's context must be current. */
#ifndef GANTRY_BACKEND_CUDA_MEMORY_H
#define GANTRY_BACKEND_CUDA_MEMORY_H

#include "backend/cuda/objects.h"

/* Waits for the work queued on the device, and leaves captures whole. */
CUresult gantry_cuda_wait_for_device(void);

#endif
