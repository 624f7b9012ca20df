/* Finding a program's kernel by name. */
#ifndef GANTRY_CORE_LOOKUP_H
#define GANTRY_CORE_LOOKUP_H

#include "core/program.h"

/* Gives the kernel's facts, completed by the driver, and the back end's function, which is NULL without a device. Both
 * live as long as the program. */
gantry_status gantry_lookup_kernel(gantry_program *program, const char *name, const gantry_kernel_facts **facts,
                                   void **function);

#endif
