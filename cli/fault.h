/* A kernel on the CPU runs in this process, where its fault would end the command without a word. */
#ifndef CLI_FAULT_H
#define CLI_FAULT_H

#include <stdbool.h>

#include "target.h"

/* Until fault_watch_end, a fault on a CPU device is reported as "kernel_fault", and the command exits with 1. */
void fault_watch_begin(const launch_target *target, bool as_json);
void fault_watch_end(void);

#endif
