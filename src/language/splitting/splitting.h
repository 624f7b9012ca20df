/* Describing group kernels to flow/, which compiles their barriers away for the CPU. */
#ifndef GANTRY_LANGUAGE_SPLITTING_SPLITTING_H
#define GANTRY_LANGUAGE_SPLITTING_SPLITTING_H

#include "language/output/writer.h"
#include "language/portable.h"

/* Gives each kernel its `cpu_method` and `fiber_cause`, and appends the gantry_split_ function of each that is split. A
 * failure is left in the writer's reader. */
void gantry_splitting_write(gantry_writer *writer, const gantry_portable_request *request, gantry_program_facts *facts,
                            gantry_buffer *text);

#endif
