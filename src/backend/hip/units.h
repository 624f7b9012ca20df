/* What one compute unit of each AMD GPU holds. The runtime reports little of it, and some of that wrongly. */
#ifndef GANTRY_BACKEND_HIP_UNITS_H
#define GANTRY_BACKEND_HIP_UNITS_H

#include "model/limits.h"

/* False for a processor whose figures aren't known. On RDNA, the unit is a work-group processor. */
bool gantry_hip_find_unit(const char *target, gantry_unit_limits *unit);

#endif
