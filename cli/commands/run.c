#include "argument_list.h"
#include "command.h"
#include "failure.h"
#include "report.h"

static bool launch_and_time(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch,
                            int64_t *nanoseconds) {
    gantry_event *start = NULL, *end = NULL;
    bool ok = succeeded(gantry_queue_record_event(queue, &start)) && succeeded(gantry_launch(queue, kernel, launch)) &&
              succeeded(gantry_queue_record_event(queue, &end)) && succeeded(gantry_queue_wait(queue)) &&
              succeeded(gantry_event_elapsed(start, end, nanoseconds));
    gantry_event_release(start);
    gantry_event_release(end);
    return ok;
}

static void show_result(const launch_target *target, const gantry_plan *plan, const argument_list *list,
                        int64_t nanoseconds, json_writer *json) {
    if (json) {
        report_plan_json(json, target, plan);
        json_number(json, "device_nanoseconds", nanoseconds > 0 ? (uint64_t)nanoseconds : 0);
        return;
    }
    report_plan(target, plan);
    report_row("device time", "%.3f ms", (double)nanoseconds / 1e6);
    for (uint32_t i = 0; i < list->count; i++)
        if (list->arguments[i].output_path) report_row("wrote", "%s", list->arguments[i].output_path);
}

static bool run_on_target(const command_options *options, const launch_target *target, argument_list *list,
                          json_writer *json) {
    gantry_launch_desc launch = target_describe_launch(options);
    launch.args = list->args;
    launch.arg_count = list->count;

    /* Planning comes first, so that a refusal doesn't wait for large files to be read. */
    gantry_queue *queue = NULL;
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    int64_t nanoseconds = 0;
    bool ok = succeeded(gantry_queue_create(target->device, &queue)) &&
              succeeded(gantry_plan_launch(queue, target->kernel, &launch, &plan)) &&
              argument_list_prepare_outputs(list) && argument_list_load(list) &&
              argument_list_upload(list, target->device, queue) &&
              launch_and_time(queue, target->kernel, &launch, &nanoseconds) && argument_list_save(list, queue);
    gantry_queue_release(queue);
    if (ok) show_result(target, &plan, list, nanoseconds, json);
    return ok;
}

static bool run_kernel(const command_options *options, json_writer *json) {
    if (options->operands.count < 2) return FAIL_USAGE("run needs a FILE and a KERNEL");
    if (!options_have_extent(options)) return FAIL_USAGE("run needs --range or --groups");
    argument_list list;
    launch_target target = {0};
    bool ok = argument_list_parse(options->operands.words + 2, options->operands.count - 2, &list) &&
              target_open(options, &target) && run_on_target(options, &target, &list, json);
    argument_list_free(&list);
    target_close(&target);
    return ok;
}

const command run_command = {
    .name = "run",
    .summary = "Launch a kernel on NumPy files, and show its plan and its time on the device",
    .usage = "  gantry run FILE KERNEL [OPTION]... ARGUMENT...\n\n"
             "Arguments, one for each of the kernel's parameters:\n"
             "  f32=2.5                     a number: " SCALAR_TYPE_NAMES "\n"
             "  in=x.npy                    an array to read\n"
             "  out=y.npy:u32:1000          an array to write, zeros at first; its shape may be 32x8\n"
             "  inout=old.npy:new.npy       an array to read, and where to write it afterwards\n"
             "  local=BYTES                 a native kernel's pointer to local memory\n",
    .examples = "  gantry run saxpy.c saxpy --range 1e6 f32=2.5 in=x.npy inout=y.npy:result.npy\n"
                "  gantry run sum.c sum --range 64K --scratch-per-item 8 in=values.npy out=total.npy:u64:1\n"
                "  gantry run blur.cu blur --groups 60x135 --group-size 32x8 in=a.npy out=b.npy:f32:1080x1920\n",
    .option_sets = OPTIONS_DEVICE | OPTIONS_SOURCE | OPTIONS_BUILD | OPTIONS_LAUNCH,
    .max_operands = UINT32_MAX,
    .run = run_kernel,
};
