/* What a launch gives the test driver. */
#include <pthread.h>
#include <stdlib.h>

#include "../cuda/support/seams.h"
#include "language/guarded.h"
#include "plan/plan.h"
#include "support/driver_test.h"

#define EXPECT_THREE(actual, ...) EXPECT(memcmp(actual, (uint32_t[3]){__VA_ARGS__}, 3 * sizeof(uint32_t)) == 0)
#define VALUE(launch, index, Type) (*(Type *)memcpy((Type[1]){0}, (launch)->arguments[index].value, sizeof(Type)))

static const test_launch *launch_on(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch) {
    const test_launch *first = &test_driver.launches[test_driver.launch_count];
    EXPECT_OK(gantry_launch(queue, kernel, launch));
    return first;
}

DRIVER_TEST(a_portable_kernel_gets_its_header_and_arguments) {
    fixture_open();
    float *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4), *none = NULL;
    gantry_kernel *kernel = portable_kernel("scale");
    const test_launch *seen = launch_on(
        fixture.queue, kernel, LAUNCH(GANTRY_RANGE(1000), GANTRY_ARGS(2.5F, data), .offset = {7}, .group_size = {64}));
    gantry_launch_header header;
    memcpy(&header, seen->arguments[0].value, sizeof header);
    EXPECT(header.size[0] == 1000 && header.offset[0] == 7);
    EXPECT(VALUE(seen, 1, float) == 2.5F && VALUE(seen, 2, float *) == data && !seen->cooperative);
    EXPECT_THREE(seen->group_size, 64, 1, 1);
    EXPECT_THREE(seen->offset, 0, 0, 0);
    EXPECT(!launch_on(fixture.queue, kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(1.0F, none)))->arguments[2].has_value);
}

DRIVER_TEST(no_kernel_gets_a_global_size_that_would_wrap) {
    fixture_open();
    float *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_RANGE(1ULL << 32), GANTRY_ARGS(data), .group_size = {256}, .scratch_bytes = 1024);
    EXPECT_ERROR(gantry_launch(fixture.queue, native_kernel("k"), &launch), "too_many_groups", "16777215");
    launch_on(fixture.queue, portable_kernel("scale"),
              LAUNCH(GANTRY_RANGE(1ULL << 36), GANTRY_ARGS(1.0F, data), .group_size = {256}));
    EXPECT(test_driver.launch_count > 1);
}

DRIVER_TEST(too_many_groups_run_in_passes) {
    test_driver.max_groups = 100;
    fixture_open();
    float *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    launch_on(fixture.queue, portable_kernel("scale"),
              LAUNCH(GANTRY_RANGE(64, 250), GANTRY_ARGS(1.0F, data), .group_size = {64}));
    EXPECT_EQUAL(test_driver.launch_count, 3);
    for (unsigned pass = 0; pass < 3; pass++) {
        const test_launch *seen = &test_driver.launches[pass];
        gantry_launch_header header;
        memcpy(&header, seen->arguments[0].value, sizeof header);
        EXPECT_TEXT(seen->kernel, "gantry_folded_scale");
        EXPECT_EQUAL(header.first_group, 100 * pass);
        EXPECT_THREE(seen->groups, pass < 2 ? 100 : 50, 1, 1);
    }
}

DRIVER_TEST(a_launch_keeps_nothing_from_the_launch_or_query_before) {
    fixture_open();
    float *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_kernel *kernel = native_kernel("k");
    const test_launch *seen = launch_on(
        fixture.queue, kernel,
        LAUNCH(GANTRY_RANGE(64, 4), GANTRY_ARGS(data), .group_size = {16, 2}, .offset = {5, 6}, .scratch_bytes = 9000));
    EXPECT_THREE(seen->offset, 5, 6, 0);
    EXPECT_THREE(seen->groups, 4, 2, 1);
    EXPECT_EQUAL(seen->arguments[1].size, 9000);
    EXPECT_EQUAL(count_resident(kernel, LAUNCH(.group_size = {256}, .scratch_bytes = 128 << 10)), 20);

    seen = launch_on(fixture.queue, kernel, LAUNCH(GANTRY_RANGE(224 << 10), GANTRY_ARGS(data), .scratch_bytes = 16));
    EXPECT_THREE(seen->offset, 0, 0, 0);
    EXPECT_THREE(seen->group_size, 128, 1, 1); /* the driver's suggestion */
    EXPECT_EQUAL(seen->arguments[1].size, 16);
}

DRIVER_TEST(a_driver_without_offsets_or_cooperative_queues_is_refused_them) {
    test_driver.has_extensions = test_driver.takes_cooperative = false;
    fixture_open();
    float *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_kernel *kernel = native_kernel("k");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(data), .scratch_bytes = 256);
    EXPECT_OK(gantry_launch(fixture.queue, kernel, &launch));
    launch.offset[0] = 1;
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "unsupported", "offset");
    launch.offset[0] = 0;
    launch.flags = GANTRY_LAUNCH_COOPERATIVE;
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "unsupported", "cooperative");
}

/* The driver fails its audit if the second can run while the first is pending. */
DRIVER_TEST(cooperative_launches_on_two_queues_take_turns_and_have_their_own_state) {
    fixture_open();
    gantry_queue *other = create_queue();
    uint32_t *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_kernel *kernel = portable_kernel("meet");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(data), COOPERATIVE, .group_size = {256},
                                              .scratch_bytes = 33 << 10);
    const test_launch *first = launch_on(fixture.queue, kernel, &launch), *second = launch_on(other, kernel, &launch);
    EXPECT_OK(gantry_queue_wait(other));
    EXPECT(first->done && second->cooperative && second->arguments[1].size == 33 << 10);
    EXPECT_THREE(second->groups, 40, 1, 1);
    const char *state = VALUE(second, 2, char *);
    EXPECT(state != VALUE(first, 2, char *) && state == VALUE(launch_on(other, kernel, &launch), 2, char *));
    for (size_t i = 0; i < GANTRY_GRID_STATE_FIXED_BYTES; i++) EXPECT_EQUAL(state[i], 0);
}

DRIVER_TEST(a_repeated_launch_allocates_nothing_and_outlives_its_program) {
    fixture_open();
    uint32_t *data = allocate_memory(GANTRY_MEMORY_DEVICE, 4);
    gantry_kernel *kernel = portable_kernel("meet");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(2), GANTRY_ARGS(data), COOPERATIVE, .scratch_bytes = 4096);
    const test_launch *seen = launch_on(fixture.queue, kernel, &launch);
    unsigned long allocations = seams.allocations;
    for (int i = 0; i < 200; i++) EXPECT_OK(gantry_launch(fixture.queue, kernel, &launch));
    EXPECT_EQUAL(seams.allocations, allocations);
    EXPECT(!seen->done);
    fixture_close();
    EXPECT(seen->done);
}

typedef struct worker {
    gantry_queue *queue;
    gantry_kernel *kernel;
    void *data;
    uint32_t items;
    gantry_status status;
} worker;

static void *launch_often(void *argument) {
    worker *self = argument;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(self->data), .group_size = {self->items},
                                              .scratch_bytes = self->items);
    for (int i = 0; i < TEST_MAX_LAUNCHES / 4 && !self->status; i++) {
        launch.flags = i % 2 ? GANTRY_LAUNCH_COOPERATIVE : 0;
        self->status = gantry_launch(self->queue, self->kernel, &launch);
        if (!self->status && i % 5 == 0) self->status = gantry_queue_wait(self->queue);
    }
    return NULL;
}

DRIVER_TEST(threads_share_a_kernel_and_queues) {
    fixture_open();
    gantry_queue *queues[] = {fixture.queue, create_queue()};
    worker workers[4] = {{.kernel = native_kernel("k"), .data = allocate_memory(GANTRY_MEMORY_DEVICE, 4)}};
    pthread_t threads[4];
    for (uint32_t i = 0; i < 4; i++)
        workers[i] = (worker){queues[i % 2], workers[0].kernel, workers[0].data, 32U << i, GANTRY_OK};
    for (int i = 0; i < 4; i++) EXPECT(pthread_create(&threads[i], NULL, launch_often, &workers[i]) == 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    EXPECT_EQUAL(test_driver.launch_count, TEST_MAX_LAUNCHES);
    for (unsigned i = 0; i < TEST_MAX_LAUNCHES; i++)
        EXPECT_EQUAL(test_driver.launches[i].arguments[1].size, test_driver.launches[i].group_size[0]);
}

DRIVER_TEST(the_caller_gets_a_kernel_handle_of_its_own) {
    void *first, *second;
    fixture_open();
    gantry_kernel *kernel = native_kernel("k");
    EXPECT_OK(gantry_kernel_get_native(kernel, &first));
    EXPECT_OK(gantry_kernel_get_native(kernel, &second));
    EXPECT(first && first == second && count_calls("zeKernelCreate") == 2);
}

/* The test driver runs no kernel, so no red zone is ever damaged. */
DRIVER_TEST(guards_widen_scratch_and_take_foreign_memory_but_not_the_hosts) {
    gantry_device *unchecked;
    void *foreign;
    float host[1], *plain = host;
    EXPECT_OK(gantry_device_open("level-zero:0", &unchecked));
    EXPECT_OK(gantry_memory_allocate(unchecked, GANTRY_MEMORY_DEVICE, 64, &foreign));
    setenv("GANTRY_CHECK", "guards", 1);
    fixture_open();
    unsetenv("GANTRY_CHECK");

    const test_launch *seen =
        launch_on(fixture.queue, portable_kernel("meet"),
                  LAUNCH(GANTRY_GROUPS(1), .scratch_bytes = 128, COOPERATIVE, GANTRY_ARGS(foreign)));
    EXPECT_EQUAL(VALUE(seen, 0, gantry_launch_header).scratch_bytes, 128 + GANTRY_GUARDED_LOCAL_BYTES);
    EXPECT_CONTAINS(seen[1].kernel, "inspect_zones");
    EXPECT_ERROR(
        gantry_launch(fixture.queue, portable_kernel("scale"), LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(1.0F, plain))),
        "unreachable_pointer", "argument 1", "level-zero:0");
    EXPECT_OK(gantry_memory_free(unchecked, foreign));
    gantry_device_release(unchecked);
}

static const char counts_in_c[] =
    "#include <gantry/kernel.h>\n"
    "GANTRY_KERNEL void count(gantry_item item, GANTRY_GLOBAL uint32_t *out, GANTRY_GLOBAL uint32_t *total) {\n"
    "    out[item.id[0]] = gantry_atomic_add_u32(total, 1);\n"
    "}\n";
static const char counts_in_opencl[] =
    "__attribute__((noinline)) uint bump(global uint *word) { return atomic_inc(word + 1); }\n"
    "kernel void count(global uint *out, global uint *total) {\n"
    "    local uint own;\n"
    "    global uint *place = total + get_group_id(0);\n"
    "    out[get_global_id(0)] = bump(place) + atomic_inc(&own);\n"
    "}\n";

static void expect_pinned_total_refused(const char *name, const char *text, const char *option) {
    gantry_program_options options = {.struct_size = sizeof options,
                                      .compiler_options = (const char *[]){option, NULL}};
    gantry_program *program;
    gantry_kernel *kernel;
    gantry_graph *graph;
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    uint32_t node, *pinned = allocate_memory(GANTRY_MEMORY_PINNED, 64),
                   *shared = allocate_memory(GANTRY_MEMORY_SHARED, 64);
    const gantry_launch_desc *good = LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(pinned, shared));
    const gantry_launch_desc *bad = LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(shared, pinned));
    EXPECT_OK(gantry_program_create(fixture.device, name, text, strlen(text), &options, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "count", &kernel));
    EXPECT_OK(gantry_launch(fixture.queue, kernel, good));
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, bad), "unsupported", "argument 1", "pinned", "shared or device");
    EXPECT_ERROR(gantry_plan_launch(fixture.queue, kernel, bad, &plan), "unsupported", "argument 1", "pinned");
    EXPECT_OK(gantry_graph_create(fixture.queue, &graph));
    EXPECT_ERROR(gantry_graph_add_launch(graph, kernel, bad, &node), "unsupported", "argument 1", "pinned");
    EXPECT_OK(gantry_graph_add_launch(graph, kernel, good, &node));
    EXPECT_ERROR(gantry_graph_set_arg(graph, node, 1, &bad->args[1]), "unsupported", "argument 1", "pinned");
    gantry_graph_release(graph);
    gantry_kernel_release(kernel);
    gantry_program_release(program);
}

DRIVER_TEST(atomics_on_pinned_memory_are_refused_where_the_driver_has_none) {
    test_driver.has_pinned_atomics = false;
    fixture_open();
    expect_pinned_total_refused("k.c", counts_in_c, NULL);
    expect_pinned_total_refused("k.cl", counts_in_opencl, NULL);
    expect_pinned_total_refused("k.cl", counts_in_opencl, "-cl-opt-disable");
}

/* The guards' own kernel keeps its log with atomics. */
DRIVER_TEST(guards_use_pinned_memory_only_where_it_takes_atomics) {
    unsigned pinned_allocations[2];
    for (int has = 0; has < 2; has++) {
        test_driver.has_pinned_atomics = has;
        test_driver.call_count = 0;
        setenv("GANTRY_CHECK", "guards", 1);
        fixture_open();
        unsetenv("GANTRY_CHECK");
        pinned_allocations[has] = count_calls("zeMemAllocHost") - count_calls("zeEventPoolCreate");
        fixture_close();
    }
    EXPECT(pinned_allocations[0] == 0 && pinned_allocations[1] > 0);
}
