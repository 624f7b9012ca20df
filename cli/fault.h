/* A kernel on the CPU runs in this process, and one that runs far past an array overwrites the library's own
 * memory before it faults. Only an exit from the signal's handler is then sure to be reached. */
#ifndef CLI_FAULT_H
#define CLI_FAULT_H

#include <stdbool.h>

#include "target.h"

/* Until fault_watch_end, a bad address on a CPU device is reported as "kernel_fault", and the command exits with 1.
 * With `as_json`, what kernels print meanwhile goes to standard error. */
void fault_watch_begin(const launch_target *target, bool as_json);
void fault_watch_end(void);

#endif
