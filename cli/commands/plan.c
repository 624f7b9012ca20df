#include "command.h"
#include "failure.h"
#include "report.h"
#include "sweep.h"

typedef gantry_status limit_query(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch,
                                  uint32_t dimensions, gantry_extent_limit *limit);

/* A limit is zeros where no such launch exists: nothing fits, or the group has more dimensions than are asked about. */
static bool query_limits(limit_query *query, gantry_kernel *kernel, const gantry_launch_desc *launch,
                         gantry_extent_limit limits[3]) {
    for (uint32_t i = 0; i < 3; i++) {
        limits[i] = (gantry_extent_limit){.struct_size = sizeof *limits, .dimensions = i + 1};
        gantry_status status = query(NULL, kernel, launch, i + 1, &limits[i]);
        bool no_such_launch =
            status == GANTRY_ERROR_REFUSED || status == GANTRY_ERROR_USAGE || status == GANTRY_ERROR_UNSUPPORTED;
        if (!no_such_launch && !succeeded(status)) return false;
    }
    return true;
}

static bool show_limits(gantry_kernel *kernel, const gantry_launch_desc *launch, const gantry_plan *plan,
                        json_writer *json) {
    gantry_extent_limit groups[3], range[3];
    if (!query_limits(gantry_kernel_max_groups, kernel, launch, groups) ||
        !query_limits(gantry_kernel_max_range, kernel, launch, range))
        return false;
    if (json) {
        report_limits_json(json, "max_groups", groups);
        json_number(json, "max_total_groups", groups[2].total);
        report_limits_json(json, "max_range", range);
        json_number(json, "max_total_items", range[2].total);
    } else {
        report_limit("most groups", &groups[plan->dimensions - 1]);
        report_limit("largest range", &range[plan->dimensions - 1]);
    }
    return true;
}

static bool show_plan(const command_options *options, const launch_target *target, json_writer *json) {
    gantry_launch_desc launch = target_describe_launch(options);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    if (!succeeded(gantry_plan_launch(NULL, target->kernel, &launch, &plan))) return false;
    if (json)
        report_plan_json(json, target, &plan);
    else
        report_plan(target, &plan);
    if (options->operands.count > 0 && !show_limits(target->kernel, &launch, &plan, json)) return false;
    if (!json) report_residency_chart(&plan);
    return true;
}

static bool show_sweep(const command_options *options, const launch_target *target, json_writer *json) {
    residency_sweep sweep;
    if (!sweep_make(target, target_describe_launch(options), &sweep)) return false;
    if (options->svg && !sweep_save_svg(&sweep, options->svg)) return false;
    if (json)
        sweep_write_json(&sweep, json);
    else
        sweep_print(&sweep);
    return true;
}

static bool plan_launch(const command_options *options, json_writer *json) {
    bool is_model = options->sets_given & OPTIONS_MODEL;
    if (is_model && options->operands.count > 0)
        return FAIL_USAGE("--registers, --static-bytes, --barriers and --sub-group stand for a kernel, so they can't "
                          "go with '%s'",
                          options->operands.words[0]);
    if (!is_model && options->operands.count < 2)
        return FAIL_USAGE("plan needs a FILE and a KERNEL, or --registers, --static-bytes and --barriers");
    bool is_sweep = options->sets_given & OPTIONS_SWEEP;
    if (is_sweep && options_have_extent(options))
        return FAIL_USAGE("a sweep shows residency alone, so it takes neither --range nor --groups");
    launch_target target;
    bool ok = target_open(options, &target) && (is_sweep ? show_sweep : show_plan)(options, &target, json);
    target_close(&target);
    return ok;
}

const command plan_command = {
    .name = "plan",
    .summary = "Show what a launch would do and what limits it, or why it would be refused",
    .usage = "  gantry plan FILE KERNEL [OPTION]...\n"
             "  gantry plan --registers N --static-bytes N --barriers N [OPTION]...\n\n"
             "With neither --range nor --groups it shows only how many groups can be resident.\n",
    .examples = "  gantry plan saxpy.c saxpy --range 1e9 --device cpu:h100\n"
                "  gantry plan waves.c step --cooperative --groups max --group-size 256\n"
                "  gantry plan kernels.cubin step --sweep --svg step.svg --device cpu:h100\n"
                "  gantry plan --registers 64 --static-bytes 0 --barriers 1 --scratch 48K --device cpu:h100\n",
    .option_sets = OPTIONS_DEVICE | OPTIONS_SOURCE | OPTIONS_BUILD | OPTIONS_LAUNCH | OPTIONS_MODEL | OPTIONS_SWEEP,
    .max_operands = 2,
    .run = plan_launch,
};
