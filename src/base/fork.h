/* Telling a forked child from its parent. A child has none of the parent's threads, and its drivers don't work. */
#ifndef GANTRY_BASE_FORK_H
#define GANTRY_BASE_FORK_H

#include <stdint.h>

/* Rises in the child at each fork after gantry_fork_watch. Only the child writes it, while it has one thread. */
extern uint32_t gantry_fork_generation;

/* Starts counting forks, and returns the current generation. */
uint32_t gantry_fork_watch(void);

#endif
