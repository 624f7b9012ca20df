#include <gantry/kernel.h>

#ifndef T
#define T float
#endif

/* Replaces each value with the greatest so far in its group's row. The scan follows the type of its argument, so any
 * number will do for T. A narrow one is widened for the scan, and narrowed again by the store. */
GANTRY_KERNEL void running_max(gantry_group_item item, T *values) {
    values[item.id[0]] = gantry_group_scan_max(item, values[item.id[0]]);
}
