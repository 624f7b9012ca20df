#include <alloca.h>
#include <string.h>

#include "core/planning.h"
#include "plan/arguments.h"

/* All of a description that the planner reads lies before the arguments, but for their local memory. */
enum { PLANNED_BYTES = offsetof(gantry_launch_desc, args), RECENT_PLANS = 16 };

/* The planner is a pure function, so each thread keeps its latest results and takes no lock to reuse one. */
typedef struct recent_plan {
    uint64_t kernel_id, share;
    unsigned char launch[PLANNED_BYTES];
    gantry_local_arguments locals;
    gantry_launch_plan plan;
} recent_plan;

static _Thread_local recent_plan recent_plans[RECENT_PLANS];

static gantry_status carry_out(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch,
                               const gantry_launch_plan *plan) {
    if (plan->shape.passes == 0) return GANTRY_OK;
    const gantry_arg *args = launch->args;
    if (kernel->facts.scratch_parameter) {
        /* The planner has bounded the arguments' size, and so their number. */
        gantry_arg *bound = alloca(gantry_kernel_facts_all_parameters(&kernel->facts) * sizeof *bound);
        gantry_arguments_bind(&kernel->facts, plan, args, launch->arg_count, bound);
        args = bound;
    }
    return queue->device->backend->queue_launch(queue->backend_queue, kernel->function, plan, args);
}

static gantry_local_arguments measure_locals(const gantry_kernel *kernel, const gantry_launch_desc *launch) {
    if (!kernel->facts.takes_local_pointers) return (gantry_local_arguments){0};
    return gantry_arguments_measure(&kernel->device->facts.limits, &kernel->facts, launch->args, launch->arg_count);
}

static __attribute__((noinline)) gantry_status plan_and_launch(gantry_queue *queue, gantry_kernel *kernel,
                                                               const gantry_launch_desc *launch, recent_plan *recent) {
    gantry_planning planning;
    GANTRY_TRY(gantry_planning_begin(queue, kernel, launch, &planning));
    if (!kernel->function) return GANTRY_FAIL(UNSUPPORTED, "a model kernel has no code to launch");
    recent->kernel_id = 0;
    GANTRY_TRY(gantry_plan_make(&planning.context, &planning.launch, GANTRY_GOAL_LAUNCH, &recent->plan));
    GANTRY_TRY(gantry_arguments_check(&kernel->facts, planning.launch.args, planning.launch.arg_count));
    recent->locals = measure_locals(kernel, &planning.launch);
    recent->kernel_id = kernel->id;
    recent->share = queue->share;
    memcpy(recent->launch, &planning.launch, PLANNED_BYTES);
    return carry_out(queue, kernel, &planning.launch, &recent->plan);
}

gantry_status gantry_launch(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch) {
    GANTRY_REQUIRE_HANDLE(queue);
    GANTRY_REQUIRE_HANDLE(kernel);
    GANTRY_REQUIRE(launch);
    recent_plan *recent = &recent_plans[kernel->id % RECENT_PLANS];
    bool repeated = recent->kernel_id == kernel->id && recent->share == queue->share &&
                    queue->device == kernel->device && launch->struct_size == sizeof *launch && launch->reserved == 0 &&
                    memcmp(recent->launch, launch, PLANNED_BYTES) == 0;
    if (repeated) {
        GANTRY_TRY(gantry_arguments_check(&kernel->facts, launch->args, launch->arg_count));
        gantry_local_arguments locals = measure_locals(kernel, launch);
        repeated = memcmp(&locals, &recent->locals, sizeof locals) == 0;
    }
    return repeated ? carry_out(queue, kernel, launch, &recent->plan) : plan_and_launch(queue, kernel, launch, recent);
}
