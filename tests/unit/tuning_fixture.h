/* A cpu:h100 whose kernels really run, but whose events read a clock that only `cost` moves. So what the tuner decides
 * doesn't depend on this machine's speed or load. */
#ifndef TESTS_UNIT_TUNING_FIXTURE_H
#define TESTS_UNIT_TUNING_FIXTURE_H

#include <stdlib.h>

#include "base/heap.h"
#include "core/queue.h"
#include "unit/plan_fixture.h"

static struct stage {
    gantry_device *device;
    gantry_queue *queue;
    gantry_backend backend;
    const gantry_backend *real;
    uint64_t (*cost)(const gantry_plan *plan, const void *function);
    uint64_t clock;
    uint32_t launches, unrestored, since_copy; /* `unrestored` counts those that follow another with no copy between */
    bool device_is_full;
    void *memories[8];
    gantry_kernel *kernels[32];
    size_t memory_count, kernel_count;
} stage;

static inline gantry_status staged_launch(void *queue, void *function, const gantry_launch_plan *plan,
                                          const gantry_arg *args) {
    stage.clock += stage.cost ? stage.cost(&plan->shape, function) : 10000;
    stage.launches++;
    stage.unrestored += stage.since_copy++ > 0;
    return stage.real->queue_launch(queue, function, plan, args);
}

static inline gantry_status staged_copy(void *queue, void *destination, const void *source, uint64_t bytes) {
    stage.since_copy = 0;
    return stage.real->queue_copy(queue, destination, source, bytes);
}

static inline gantry_status staged_allocate(void *device, gantry_memory_kind kind, uint64_t bytes, void **pointer) {
    if (stage.device_is_full && kind == GANTRY_MEMORY_DEVICE) return GANTRY_FAIL(OUT_OF_MEMORY, "the device is full");
    return stage.real->memory_allocate(device, kind, bytes, pointer);
}

static inline gantry_status staged_record(void *queue, void **event) {
    (void)queue;
    uint64_t *time = *event = gantry_heap_allocate(1, sizeof *time);
    if (!time) return GANTRY_FAIL_MEMORY();
    *time = stage.clock;
    return GANTRY_OK;
}

static inline gantry_status staged_wait(void *event) {
    (void)event;
    return GANTRY_OK;
}

static inline gantry_status staged_elapsed(void *start, void *end, int64_t *nanoseconds) {
    *nanoseconds = (int64_t)(*(uint64_t *)end - *(uint64_t *)start);
    return GANTRY_OK;
}

static inline void stage_close(void) {
    while (stage.kernel_count) gantry_kernel_release(stage.kernels[--stage.kernel_count]);
    while (stage.memory_count) gantry_memory_free(stage.device, stage.memories[--stage.memory_count]);
    gantry_queue_release(stage.queue);
    gantry_device_release(stage.device);
    stage = (struct stage){0};
}

static inline void stage_open(uint64_t (*cost)(const gantry_plan *plan, const void *function)) {
    stage_close();
    EXPECT(setenv("GANTRY_TUNING_DIR", test_directory(), 1) == 0);
    EXPECT_OK(gantry_device_open("cpu:h100", &stage.device));
    stage.cost = cost;
    stage.real = stage.device->backend;
    stage.backend = *stage.real;
    stage.backend.queue_launch = staged_launch;
    stage.backend.queue_copy = staged_copy;
    stage.backend.memory_allocate = staged_allocate;
    stage.backend.event_record = staged_record;
    stage.backend.event_wait = staged_wait;
    stage.backend.event_elapsed = staged_elapsed;
    stage.backend.event_destroy = gantry_heap_free;
    stage.device->backend = &stage.backend;
    EXPECT_OK(gantry_queue_create(stage.device, &stage.queue));
}

/* These three last until the stage closes. The memory is zeroed, and the host may use it. */
static inline void *stage_memory(size_t bytes) {
    void **memory = &stage.memories[stage.memory_count++];
    EXPECT_OK(gantry_memory_allocate(stage.device, GANTRY_MEMORY_PINNED, bytes, memory));
    return memset(*memory, 0, bytes);
}

static inline gantry_kernel **stage_kernel_slot(void) {
    EXPECT(stage.kernel_count < GANTRY_COUNT_OF(stage.kernels));
    return &stage.kernels[stage.kernel_count++];
}

static inline gantry_kernel *stage_kernel(const char *source, const char *name, const char *const *defines) {
    gantry_program_options options = {.struct_size = sizeof options, .defines = defines};
    gantry_program *program;
    gantry_kernel **kernel = stage_kernel_slot();
    EXPECT_OK(gantry_program_create(stage.device, "staged.c", source, strlen(source), &options, &program));
    gantry_status status = gantry_program_get_kernel(program, name, kernel);
    gantry_program_release(program);
    EXPECT_OK(status);
    return *kernel;
}

/* Options with a budget that never runs out. */
#define OPTIONS(...) \
    (&(gantry_tune_options){.struct_size = sizeof(gantry_tune_options), .budget_nanoseconds = UINT64_MAX, __VA_ARGS__})

static inline gantry_kernel *stage_tune(gantry_kernel *kernel, const gantry_launch_desc *launch,
                                        const gantry_tune_options *options, gantry_tune_result *result) {
    gantry_kernel **tuned = stage_kernel_slot();
    *result = (gantry_tune_result)GANTRY_INIT(gantry_tune_result);
    EXPECT_OK(gantry_kernel_tune(stage.queue, kernel, launch, options, result, tuned));
    return *tuned;
}

#endif
