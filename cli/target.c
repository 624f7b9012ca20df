#include "target.h"

#include <stdio.h>
#include <string.h>

#include "failure.h"

gantry_program_options target_program_options(const command_options *options) {
    gantry_program_options build = GANTRY_INIT(gantry_program_options);
    if (options->fast_math) build.flags |= GANTRY_PROGRAM_FAST_MATH;
    if (options->no_fma) build.flags |= GANTRY_PROGRAM_NO_FMA;
    build.defines = options->defines.words;
    build.include_directories = options->include_directories.words;
    return build;
}

bool target_load_program(gantry_device *device, const command_options *options, gantry_program **program) {
    gantry_program_options build = target_program_options(options);
    if (!succeeded(gantry_program_load(device, options->operands.words[0], &build, program))) return false;

    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    if (gantry_program_get_info(*program, &info) == GANTRY_OK) fputs(info.log, stderr);
    return true;
}

static bool load_kernel(const command_options *options, launch_target *target) {
    gantry_program *program;
    if (!target_load_program(target->device, options, &program)) return false;
    bool ok = succeeded(gantry_program_get_kernel(program, options->operands.words[1], &target->kernel));
    gantry_program_release(program);
    return ok;
}

static bool create_model(const command_options *options, launch_target *target) {
    gantry_kernel_info facts = GANTRY_INIT(gantry_kernel_info);
    facts.registers = options->registers;
    facts.static_local_bytes = options->static_bytes;
    facts.barriers = options->barriers;
    facts.sub_group_size = options->sub_group;
    return succeeded(gantry_kernel_create_model(target->device, &facts, &target->kernel));
}

static bool declare_facts(const command_options *options, launch_target *target) {
    if (options->uses_scratch == GANTRY_FACT_UNKNOWN && options->uses_grid_barrier == GANTRY_FACT_UNKNOWN) return true;
    gantry_kernel_declaration declaration = GANTRY_INIT(gantry_kernel_declaration);
    declaration.uses_scratch = options->uses_scratch;
    declaration.uses_grid_barrier = options->uses_grid_barrier;
    gantry_kernel *declared;
    if (!succeeded(gantry_kernel_declare(target->kernel, &declaration, &declared))) return false;
    gantry_kernel_release(target->kernel);
    target->kernel = declared;
    return true;
}

bool target_open(const command_options *options, launch_target *target) {
    *target =
        (launch_target){.device_info = GANTRY_INIT(gantry_device_info), .kernel_info = GANTRY_INIT(gantry_kernel_info)};
    gantry_device_options device_options = {sizeof device_options, options->check};
    return succeeded(gantry_device_open_with(options->device, &device_options, &target->device)) &&
           succeeded(gantry_device_get_info(target->device, &target->device_info)) &&
           (options->sets_given & OPTIONS_MODEL ? create_model(options, target) : load_kernel(options, target)) &&
           declare_facts(options, target) && succeeded(gantry_kernel_get_info(target->kernel, &target->kernel_info));
}

void target_close(launch_target *target) {
    gantry_kernel_release(target->kernel);
    gantry_device_release(target->device);
}

static gantry_extent describe_extent(const command_options *options) {
    if (options->groups.is_max) return (gantry_extent){.kind = GANTRY_EXTENT_MAX_GROUPS};
    if (!options_have_extent(options)) return (gantry_extent){.kind = GANTRY_EXTENT_NONE};

    bool counts_groups = options->groups.count > 0;
    const dimension_list *given = counts_groups ? &options->groups : &options->range;
    gantry_extent extent = {counts_groups ? GANTRY_EXTENT_GROUPS : GANTRY_EXTENT_RANGE, given->count, {1, 1, 1}};
    memcpy(extent.size, given->size, given->count * sizeof *given->size);

    /* "4 groups of 32x8" is clear, where "100 items in groups of 32x8" is a slip, which the library refuses. */
    if (counts_groups && extent.dimensions < options->group_size.count) extent.dimensions = options->group_size.count;
    if (counts_groups && extent.dimensions < options->cluster.count) extent.dimensions = options->cluster.count;
    return extent;
}

gantry_launch_desc target_describe_launch(const command_options *options) {
    gantry_launch_desc launch = GANTRY_LAUNCH(.extent = describe_extent(options), .scratch_bytes = options->scratch,
                                              .scratch_bytes_per_item = options->scratch_per_item);
    if (options->cooperative) launch.flags |= GANTRY_LAUNCH_COOPERATIVE;
    if (options->checks_bounds) launch.flags |= GANTRY_LAUNCH_CHECKS_BOUNDS;
    for (int i = 0; i < 3; i++) {
        launch.offset[i] = options->offset.size[i];
        launch.group_size[i] = (uint32_t)options->group_size.size[i];
        launch.cluster_size[i] = (uint32_t)options->cluster.size[i];
    }
    return launch;
}
