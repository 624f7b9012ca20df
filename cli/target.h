/* Turns options into the library's objects: the kernel that a command works on, and its launch. */
#ifndef CLI_TARGET_H
#define CLI_TARGET_H

#include <gantry.h>

#include "options.h"

typedef struct launch_target {
    gantry_device *device;
    gantry_kernel *kernel;
    gantry_device_info device_info;
    gantry_kernel_info kernel_info;
} launch_target;

/* Loads the file that the first operand names; with a NULL device, only reads it. Warnings go to standard error. */
bool target_load_program(gantry_device *device, const command_options *options, gantry_program **program);

/* Opens the device, and on it the kernel that the first two operands name or the model options describe. Close the
 * target whether or not this succeeds. */
bool target_open(const command_options *options, launch_target *target);
void target_close(launch_target *target);

gantry_program_options target_program_options(const command_options *options);

/* The launch, without arguments. */
gantry_launch_desc target_describe_launch(const command_options *options);

#endif
