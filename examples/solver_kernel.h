#ifndef EXAMPLES_SOLVER_KERNEL_H
#define EXAMPLES_SOLVER_KERNEL_H

#include <gantry.h>

#include <stdio.h>

/* Builds the solver's kernel for a matrix. Groups start small, to spread over the compute units, and grow until one on
 * each covers the rows. */
static inline gantry_status solver_kernel_load(gantry_device *device, const char *path, uint32_t rows,
                                               gantry_kernel **kernel) {
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    gantry_status status = gantry_device_get_info(device, &info);
    if (status != GANTRY_OK) return status;
    uint32_t size = 2 * info.sub_group_size;
    while (size < rows / info.compute_units && 2 * size <= info.max_group_items) size *= 2;

    char define[32];
    snprintf(define, sizeof define, "GROUP_SIZE=%u", (unsigned)size);
    gantry_program_options options = GANTRY_INIT(gantry_program_options);
    options.defines = (const char *const[]){define, NULL};
    gantry_program *program;
    status = gantry_program_load(device, path, &options, &program);
    if (status == GANTRY_OK) status = gantry_program_get_kernel(program, "conjugate_gradient", kernel);
    gantry_program_release(program);
    return status;
}

#endif
