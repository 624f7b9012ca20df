/* Launches that may run at the same time must not share the memory that their grid barriers work in. */
#include "support/fixture.h"

static const gantry_arg no_data[] = {{&(void *){NULL}, sizeof(void *), GANTRY_TYPE_POINTER}};
static const gantry_launch_desc most_groups = GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .group_size = {32}, .args = no_data,
                                                            .arg_count = 1, .flags = GANTRY_LAUNCH_COOPERATIVE);

/* The launch's state, which must be cleared and have room for every group. */
static uint64_t state_of(const test_launch *launch) {
    uint64_t address = header_of(launch).grid_state;
    size_t bytes = GANTRY_GRID_STATE_FIXED_BYTES + (size_t)GANTRY_GRID_STATE_GROUP_BYTES * launch->grid[0];
    EXPECT(test_driver_bytes_at(address) >= bytes);
    for (size_t i = 0; i < bytes; i++) EXPECT_EQUAL(((const char *)address)[i], 0);
    return address;
}

static uint64_t state_on(gantry_queue *queue, gantry_kernel *kernel) {
    return state_of(launch_as_planned(queue, kernel, &most_groups));
}

/* Captures two launches in the strictest mode, as a caller might. */
static CUgraphExec capture(gantry_kernel *kernel) {
    CUgraph graph;
    CUgraphExec executable;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    for (int i = 0; i < 2; i++) EXPECT_OK(gantry_launch(fixture.queue, kernel, &most_groups));
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &graph));
    EXPECT_CUDA(cuCtxPushCurrent_v2(fixture.context));
    EXPECT_CUDA(cuGraphInstantiateWithFlags(&executable, graph, 0));
    EXPECT_CUDA(cuCtxPopCurrent_v2(&fixture.context));
    EXPECT_CUDA(cuGraphDestroy(graph));
    return executable;
}

static uint64_t state_in(CUgraphExec executable) {
    forget_calls();
    EXPECT_CUDA(cuGraphLaunch(executable, fixture.stream));
    EXPECT_EQUAL(test_driver.launch_count, 2);
    EXPECT(test_driver.launches[0].cooperative);
    EXPECT_EQUAL(state_of(&test_driver.launches[0]), state_of(&test_driver.launches[1]));
    return state_of(test_driver.launches);
}

DRIVER_TEST(each_queue_keeps_its_own) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("meet");
    uint64_t first = state_on(fixture.queue, kernel);
    EXPECT(state_on(create_queue(), kernel) != first);

    unsigned long allocations = seams.allocations;
    EXPECT_EQUAL(state_on(fixture.queue, kernel), first);
    EXPECT_EQUAL(count_calls("cuMemAlloc_v2"), 0);
    EXPECT_EQUAL(seams.allocations, allocations);
}

DRIVER_TEST(a_released_queues_state_is_reused_once_it_is_idle) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("meet");
    gantry_queue *queue;
    EXPECT_OK(gantry_queue_create(fixture.device, &queue));
    uint64_t first = state_on(queue, kernel);
    forget_calls();
    gantry_queue_release(queue);
    EXPECT(count_calls("cuStreamSynchronize") > 0);
    EXPECT_EQUAL(state_on(fixture.queue, kernel), first);
}

DRIVER_TEST(each_capture_has_its_own_until_its_graph_is_gone) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("meet");
    CUgraphExec first = capture(kernel), second = capture(kernel);
    uint64_t first_state = state_in(first), second_state = state_in(second), direct = state_on(fixture.queue, kernel);
    EXPECT(first_state != second_state && direct != first_state && direct != second_state);

    EXPECT_CUDA(cuGraphExecDestroy(first));
    CUgraphExec third = capture(kernel);
    EXPECT_EQUAL(state_in(third), first_state);
    EXPECT_CUDA(cuGraphExecDestroy(second));
    EXPECT_CUDA(cuGraphExecDestroy(third));
}

DRIVER_TEST(each_graph_has_its_own_and_keeps_it_when_an_argument_changes) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("meet");
    uint64_t states[2];
    for (int i = 0; i < 2; i++) {
        gantry_graph *graph = create_graph(fixture.queue);
        EXPECT_OK(gantry_graph_add_launch(graph, kernel, &most_groups, NULL));
        forget_calls();
        EXPECT_OK(gantry_graph_replay(fixture.queue, graph));
        EXPECT_OK(gantry_graph_set_arg(graph, 0, 0, no_data));
        EXPECT_OK(gantry_graph_replay(fixture.queue, graph));
        states[i] = state_of(&test_driver.launches[0]);
        EXPECT_EQUAL(state_of(&test_driver.launches[1]), states[i]);
    }
    uint64_t direct = state_on(fixture.queue, kernel);
    EXPECT(states[0] != states[1] && direct != states[0] && direct != states[1]);
}

DRIVER_TEST(releasing_a_queue_leaves_its_streams_capture_whole) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("meet");
    gantry_queue *queue;
    CUgraph graph;
    EXPECT_OK(gantry_queue_wrap(fixture.device, fixture.stream, &queue));
    uint64_t held = state_on(queue, kernel);
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT_OK(gantry_launch(queue, kernel, &most_groups));
    gantry_queue_release(queue);
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &graph));
    EXPECT(state_on(create_queue(), kernel) != held);

    fixture_close();
    EXPECT_CUDA(cuGraphDestroy(graph));
}
