#include <string.h>

#include "support/fixture.h"

static void *const no_data = NULL;

/* Calls and launches are counted from the start of the replay. */
static void replay(gantry_queue *queue, gantry_graph *graph) {
    forget_calls();
    EXPECT_OK(gantry_graph_replay(queue, graph));
}

static uint32_t add_store(gantry_graph *graph, gantry_kernel *store, uint64_t items, uint32_t value) {
    uint32_t node;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(items), GANTRY_ARGS(value, no_data), .group_size = {32});
    EXPECT_OK(gantry_graph_add_launch(graph, store, &launch, &node));
    return node;
}

static uint32_t value_stored_by(const test_launch *launch) {
    uint32_t value;
    memcpy(&value, launch->arguments + sizeof(gantry_launch_header), sizeof value);
    return value;
}

static void expect_same_launch(const test_launch *got, const test_launch *expected) {
    EXPECT_TEXT(got->symbol, expected->symbol);
    EXPECT(got->stream == expected->stream);
    for (int d = 0; d < 3; d++) {
        EXPECT_EQUAL(got->grid[d], expected->grid[d]);
        EXPECT_EQUAL(got->block[d], expected->block[d]);
        EXPECT_EQUAL(got->cluster[d], expected->cluster[d]);
    }
    EXPECT_EQUAL(got->scratch_bytes, expected->scratch_bytes);
    EXPECT_EQUAL(got->cooperative, expected->cooperative);
    EXPECT_EQUAL(got->programmatic, expected->programmatic);
    EXPECT(memcmp(got->arguments, expected->arguments, sizeof got->arguments) == 0);
}

DRIVER_TEST(properties_survive_recording_and_updates) {
    fixture_open();
    gantry_kernel *kernels[] = {native_kernel("tiled"), portable_kernel("use_scratch")};
    for (unsigned i = 0; i < 8; i++) {
        gantry_launch_desc launch = GANTRY_LAUNCH(
            GANTRY_GROUPS(8, 4, 2), GANTRY_ARGS((void *)&fixture), .group_size = {16, 4, 2}, .scratch_bytes = 100 << 10,
            .cluster_size = {i & 2 ? 4 : 0}, .flags = i & 1 ? GANTRY_LAUNCH_COOPERATIVE : 0);
        test_launch direct = *launch_as_planned(fixture.queue, kernels[i / 4], &launch);
        gantry_graph *graph = create_graph(fixture.queue);
        for (int j = 0; j < 2; j++) EXPECT_OK(gantry_graph_add_launch(graph, kernels[i / 4], &launch, NULL));
        for (int round = 0; round < 2; round++) {
            replay(fixture.queue, graph);
            EXPECT_EQUAL(count_calls("cuGraphLaunch"), 1);
            EXPECT_EQUAL(test_driver.launch_count, 2);
            EXPECT_EQUAL(count_calls("cuStreamBeginCapture_v2"), 0);
            expect_same_launch(&test_driver.launches[1], &direct);
            EXPECT_OK(gantry_graph_set_arg(graph, 1, 0, launch.args));
        }
    }
}

DRIVER_TEST(copies_and_fills_run_in_order_at_each_replay) {
    fixture_open();
    char *memory = allocate_memory(GANTRY_MEMORY_PINNED, 64);
    gantry_graph *graph = create_graph(fixture.queue);
    EXPECT_OK(gantry_graph_add_fill(graph, memory, "abcdefgh", 8, 16));
    EXPECT_OK(gantry_graph_add_fill(graph, memory + 12, "", 1, 1));
    EXPECT_OK(gantry_graph_add_copy(graph, memory + 32, memory, 16));
    for (int i = 0; i < 2; i++) {
        memset(memory, 0, 64);
        replay(fixture.queue, graph);
        EXPECT_TEXT(memory + 32, "abcdefghabcd");
    }
}

DRIVER_TEST(a_launch_overlaps_only_a_kernel) {
    fixture_open();
    gantry_kernel *store = portable_kernel("store");
    char *memory = allocate_memory(GANTRY_MEMORY_DEVICE, 16);
    gantry_graph *graph = create_graph(fixture.queue);
    add_store(graph, store, 1, 0);
    add_store(graph, store, 0, 0);
    add_store(graph, store, 1, 0);
    EXPECT_OK(gantry_graph_add_fill(graph, memory, "", 1, 8));
    add_store(graph, store, 1, 0);
    EXPECT_OK(gantry_graph_add_copy(graph, memory + 8, memory, 8));
    add_store(graph, store, 1, 0);
    add_store(graph, store, 1, 0);
    replay(fixture.queue, graph);
    EXPECT_EQUAL(test_driver.launch_count, 5);
    for (int i = 0; i < 5; i++) EXPECT_EQUAL(test_driver.launches[i].programmatic, i == 1 || i == 4);
}

DRIVER_TEST(long_fills_of_each_pattern_size) {
    enum { BYTES = (3 << 20) + 16 };
    static const char pattern[] = "0123456789abcdef";
    fixture_open();
    char *memory = allocate_memory(GANTRY_MEMORY_DEVICE, BYTES);
    for (uint32_t size = 1; size <= 16; size *= 2) {
        gantry_graph *graph = create_graph(fixture.queue);
        EXPECT_OK(gantry_graph_add_fill(graph, memory, pattern, size, BYTES));
        replay(fixture.queue, graph);
        EXPECT_EQUAL(count_calls("cuGraphLaunch"), 1);
        for (size_t at = 0; at < BYTES; at += size) EXPECT(memcmp(memory + at, pattern, size) == 0);
    }
}

/* The graph is built but never runs, so these addresses need no memory. */
DRIVER_TEST(a_copy_past_the_longest_row_takes_several_nodes) {
    fixture_open();
    gantry_graph *graph = create_graph(fixture.queue);
    EXPECT_OK(gantry_graph_add_copy(graph, (void *)(1ull << 60), (void *)(1ull << 61), (4ull << 30) + 1));
    inject("cuGraphLaunch", CUDA_ERROR_UNKNOWN);
    EXPECT_ERROR(gantry_graph_replay(fixture.queue, graph), "driver_error", "replay a graph");
    EXPECT_EQUAL(count_calls("cuGraphAddMemcpyNode"), 5);
}

DRIVER_TEST(what_a_graph_refuses_is_replayed_plainly) {
    fixture_open();
    char *memory = allocate_memory(GANTRY_MEMORY_SHARED, 8);
    gantry_graph *graph = create_graph(fixture.queue);
    add_store(graph, portable_kernel("store"), 1, 1);
    EXPECT_OK(gantry_graph_add_copy(graph, memory, "example", 8));
    inject("cuGraphAddMemcpyNode", CUDA_ERROR_INVALID_VALUE);
    replay(fixture.queue, graph);
    EXPECT_EQUAL(count_calls("cuLaunchKernelEx"), 1);
    EXPECT_TEXT(memory, "example");
    replay(fixture.queue, graph);
    EXPECT_EQUAL(count_calls("cuGraphCreate"), 0);
}

DRIVER_TEST(a_repeated_replay_is_one_launch_and_no_allocation) {
    fixture_open();
    gantry_graph *graph = create_graph(fixture.queue);
    gantry_kernel *store = portable_kernel("store");
    for (uint32_t i = 0; i < 10; i++) add_store(graph, store, 100, i);
    replay(fixture.queue, graph);
    gantry_queue *other = create_queue();

    unsigned long allocations = seams.allocations;
    replay(other, graph);
    EXPECT_EQUAL(seams.allocations, allocations);
    EXPECT_EQUAL(count_calls("cuGraphLaunch"), 1);
    EXPECT_EQUAL(count_calls("cuLaunchKernelEx"), 0);
    EXPECT_EQUAL(test_driver.launch_count, 10);
    for (uint32_t i = 0; i < 10; i++) EXPECT_EQUAL(value_stored_by(&test_driver.launches[i]), i);
}

/* The launch in the middle takes several passes, and follows a fill and an empty launch, which have no kernel node. */
DRIVER_TEST(a_changed_argument_updates_each_pass_and_rebuilds_nothing) {
    ATTRIBUTE(MAX_GRID_DIM_X) = 100;
    fixture_open();
    gantry_kernel *store = portable_kernel("store");
    gantry_graph *graph = create_graph(fixture.queue);
    add_store(graph, store, 1, 1);
    EXPECT_OK(gantry_graph_add_fill(graph, allocate_memory(GANTRY_MEMORY_DEVICE, 8), "", 1, 8));
    add_store(graph, store, 0, 0);
    uint32_t node = add_store(graph, store, 100000, 2);
    add_store(graph, store, 1, 3);
    replay(fixture.queue, graph);
    unsigned passes = test_driver.launch_count - 2;
    EXPECT(passes > 1);

    EXPECT_OK(gantry_graph_set_arg(graph, node, 0, &(gantry_arg)GANTRY_ARG(20u)));
    replay(fixture.queue, graph);
    EXPECT_EQUAL(count_calls("cuGraphExecKernelNodeSetParams_v2"), passes);
    EXPECT_EQUAL(count_calls("cuGraphInstantiateWithFlags"), 0);
    EXPECT_EQUAL(value_stored_by(&test_driver.launches[0]), 1);
    for (unsigned pass = 0; pass < passes; pass++) {
        EXPECT_EQUAL(value_stored_by(&test_driver.launches[1 + pass]), 20);
        EXPECT_EQUAL(header_of(&test_driver.launches[1 + pass]).first_group, 100 * pass);
    }
    EXPECT_EQUAL(value_stored_by(&test_driver.launches[1 + passes]), 3);
    replay(fixture.queue, graph);
    EXPECT_EQUAL(count_calls("cuGraphExecKernelNodeSetParams_v2"), 0);
}

DRIVER_TEST(an_addition_rebuilds_with_the_changed_arguments) {
    fixture_open();
    gantry_kernel *store = portable_kernel("store");
    gantry_graph *graph = create_graph(fixture.queue);
    uint32_t node = add_store(graph, store, 1, 1);
    replay(fixture.queue, graph);
    EXPECT_OK(gantry_graph_set_arg(graph, node, 0, &(gantry_arg)GANTRY_ARG(10u)));
    add_store(graph, store, 1, 2);
    replay(fixture.queue, graph);
    EXPECT_EQUAL(count_calls("cuGraphInstantiateWithFlags"), 1);
    EXPECT_EQUAL(test_driver.launch_count, 2);
    EXPECT_EQUAL(value_stored_by(&test_driver.launches[0]), 10);
}

DRIVER_TEST(a_green_contexts_queue_gets_plain_launches) {
    fixture_open();
    gantry_queue *share = wrap_stream(create_foreign_stream(0, 16));
    gantry_graph *graph = create_graph(share);
    add_store(graph, portable_kernel("store"), 1, 1);
    replay(share, graph);
    EXPECT_EQUAL(test_driver.launch_count, 1);
    EXPECT_EQUAL(count_calls("cuGraphLaunch"), 0);
    EXPECT_ERROR(gantry_graph_replay(fixture.queue, graph), "wrong_device");
}

DRIVER_TEST(a_plain_replay_that_fails_says_how_much_was_queued) {
    fixture_open();
    gantry_queue *share = wrap_stream(create_foreign_stream(0, 16));
    gantry_graph *graph = create_graph(share);
    gantry_kernel *store = portable_kernel("store");
    for (uint32_t i = 0; i < 3; i++) add_store(graph, store, 1, i);
    inject("cuLaunchKernelEx", CUDA_ERROR_OUT_OF_MEMORY);
    test_driver.injected.passes = 2;
    EXPECT_ERROR(gantry_graph_replay(share, graph), "out_of_memory", "the first 2 of the graph's 3 commands");
    EXPECT_EQUAL(test_driver.launch_count, 2);
}

DRIVER_TEST(a_replay_joins_the_callers_capture) {
    fixture_open();
    gantry_graph *graph = create_graph(fixture.queue);
    add_store(graph, portable_kernel("store"), 1, 1);
    CUgraph captured;
    CUstreamCaptureStatus status;
    size_t last_nodes;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    replay(fixture.queue, graph);
    EXPECT_EQUAL(test_driver.launch_count, 0);
    EXPECT_CUDA(cuStreamGetCaptureInfo_v2(fixture.stream, &status, NULL, NULL, NULL, &last_nodes));
    EXPECT_EQUAL(last_nodes, 1);
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &captured));
    EXPECT_CUDA(cuGraphDestroy(captured));
}
