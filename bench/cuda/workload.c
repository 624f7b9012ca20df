#include "cuda/workload.h"

#include <stdio.h>

#include "support/report.h"
#include "support/settings.h"

enum { TOOL_GROUP_SIZE = 256 };

static const uint32_t element_bytes[] = {
    [ELEMENT_BYTE] = 1, [ELEMENT_WORD] = 4, [ELEMENT_FLOAT] = 4, [ELEMENT_DOUBLE] = 8, [ELEMENT_BFLOAT] = 2};

static uint32_t divide_up(uint32_t count, uint32_t step) {
    return (count + step - 1) / step;
}

static uint64_t array_bytes(const operand *array) {
    return (uint64_t)array->count * element_bytes[array->type];
}

static const char *format_sizes(const uint32_t size[3], uint32_t dimensions) {
    if (dimensions == 1) return label("%u", size[0]);
    return dimensions == 2 ? label("%ux%u", size[0], size[1]) : label("%ux%ux%u", size[0], size[1], size[2]);
}

static void run_tool(const char *name, uint32_t count, void **arguments) {
    gpu_launch(gpu_config(divide_up(count, TOOL_GROUP_SIZE), TOOL_GROUP_SIZE), gpu_baseline("tools", name), arguments);
}

static void randomize(operand *array, uint32_t seed) {
    run_tool("randomize", array->count, (void *[]){&array->value.array, &array->type, &array->count, &seed});
}

static void prepare_range(problem *self) {
    uint32_t *range = self->work.range;
    self->dimensions = range[2] ? 3 : range[1] ? 2 : 1;
    self->launch.extent = (gantry_extent){GANTRY_EXTENT_RANGE, self->dimensions, {0}};
    for (uint32_t i = 0; i < 3; i++) {
        if (settings.quick) range[i] /= 8;
        if (!range[i]) range[i] = 1;
        self->launch.extent.size[i] = range[i];
    }
    snprintf(self->name, sizeof self->name, "%s %s", self->work.kernel, format_sizes(range, self->dimensions));
}

void problem_prepare(problem *self, const char *file, const workload *work) {
    problem_prepare_in(self, gpu.space, file, work);
}

void problem_prepare_in(problem *self, workspace *space, const char *file, const workload *work) {
    *self = (problem){.work = *work, .space = space, .launch = GANTRY_LAUNCH(.args = self->args)};
    self->function = gpu_baseline(file, work->kernel);
    prepare_range(self);

    uint32_t *range = self->work.range, count = 0;
    for (; count < MAX_OPERANDS && work->operands[count].role != ROLE_NONE; count++) {
        operand *next = self->result = &self->work.operands[count];
        uint32_t size = next->role == ROLE_SCALAR ? element_bytes[next->type] : sizeof(void *);
        self->args[count] = (gantry_arg){&next->value, size, GANTRY_TYPE_UNKNOWN};
        self->arguments[count] = &next->value;
        if (next->role == ROLE_SCALAR) continue;
        if (!next->count) next->count = range[0] * range[1] * range[2] * (next->per_item ? next->per_item : 1);
        next->value.array = workspace_allocate(space, NULL, array_bytes(next));
        CHECK(gantry_queue_wait(space->queue));
        if (next->role == ROLE_INPUT) randomize(next, count + 1);
    }
    if (!self->result) FAIL("%s has no operands", self->name);
    self->launch.arg_count = count;
    for (uint32_t i = 0; i < self->dimensions; i++) self->arguments[count + i] = &range[i];
    self->expected = workspace_allocate(gpu.space, NULL, array_bytes(self->result));
    self->differences = workspace_allocate(gpu.space, &(uint32_t){0}, sizeof *self->differences);
}

static void launch(const variant *self) {
    problem *target = self->problem;
    if (self->kernel) {
        CHECK(gantry_launch(target->space->queue, self->kernel, &target->launch));
        return;
    }
    const uint32_t *range = target->work.range, *block = self->block;
    uint32_t span = block[0] * (self->items_per_thread ? self->items_per_thread : 1);
    CUlaunchConfig config = gpu_config(divide_up(range[0], span), block[0]);
    config.gridDimY = divide_up(range[1], block[1]), config.blockDimY = block[1];
    config.gridDimZ = divide_up(range[2], block[2]), config.blockDimZ = block[2];
    gpu_launch(config, target->function, target->arguments);
}

static void launch_afresh(const variant *self, uint8_t poison) {
    operand *result = self->problem->result;
    if (result->role == ROLE_UPDATED)
        randomize(result, MAX_OPERANDS + 1);
    else
        CHECK(gantry_queue_fill(gpu.space->queue, result->value.array, &poison, 1, array_bytes(result)));
    CHECK(gantry_queue_wait(gpu.space->queue));
    launch(self);
    CHECK(gantry_queue_wait(self->problem->space->queue));
}

void variant_set_expected(const variant *self) {
    /* With another poison than that of a check, an element that neither variant writes is a difference too. */
    const operand *result = self->problem->result;
    launch_afresh(self, 0xfe);
    workspace_copy(gpu.space, self->problem->expected, result->value.array, array_bytes(result));
}

void variant_check(const variant *self) {
    problem *target = self->problem;
    operand *result = target->result;
    launch_afresh(self, 0xff);
    run_tool("count_differences", result->count,
             (void *[]){&target->expected, &result->value.array, &result->type, &result->count, &result->tolerance,
                        &target->differences});
    uint32_t differences;
    workspace_copy(gpu.space, &differences, target->differences, sizeof differences);
    if (differences)
        FAIL("%s: %u of %u results are wrong in %s, shape %s", target->name, differences, result->count,
             self->kernel ? "Gantry" : "CUDA", variant_shape(self));
}

double variant_sample(void *state) {
    const variant *self = state;
    gantry_event *start = gpu_start_timer(self->batch);
    for (uint32_t i = 0; i < self->batch; i++) launch(self);
    return workspace_stop_timer(gpu.space, start) / self->batch;
}

const char *variant_shape(const variant *self) {
    uint32_t dimensions = self->problem->dimensions;
    if (!self->kernel) return format_sizes(self->block, dimensions);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    CHECK(gantry_plan_launch(self->problem->space->queue, self->kernel, &self->problem->launch, &plan));
    const char *group = format_sizes(plan.group_size, dimensions);
    const uint32_t *items = plan.items_per_thread;
    return items[0] * items[1] * items[2] > 1 ? label("%s *%s", group, format_sizes(items, dimensions)) : group;
}
