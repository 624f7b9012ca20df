/* CUDA's operations on a warp. Each names the lanes that take part, so a warp can be at several at once. */
#ifndef GANTRY_BACKEND_CPU_WARP_H
#define GANTRY_BACKEND_CPU_WARP_H

#include "backend/cpu/group.h"

/* Readies the lanes that can go on, each with its result, and gives their number. The value of a lane that waits for
 * its sub-group is the address of its call. */
uint32_t gantry_cpu_warp_settle(gantry_cpu_fiber *lanes, uint32_t lane_count);

#endif
