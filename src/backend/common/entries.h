/* Opening a kernel's entry points (model/entry.h), for a back end's function_open. */
#ifndef GANTRY_BACKEND_COMMON_ENTRIES_H
#define GANTRY_BACKEND_COMMON_ENTRIES_H

#include "plan/plan.h"

/* Opens one entry point. `found` starts as the kernel's facts, and takes the resources that the driver tells of. */
typedef gantry_status gantry_entry_opener(void *function, gantry_entry entry, const char *symbol,
                                          gantry_kernel_facts *found);

/* Opens each until one fails, and gives `facts` the resources that the planner counts for them together. */
gantry_status gantry_entries_open(gantry_kernel_facts *facts, gantry_entry_opener *open, void *function);

#endif
