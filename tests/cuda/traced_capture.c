/* The process's first pooled allocation happens inside the caller's strictest capture, with tracing on. */
#include "support/gpu.h"
#include "unit/trace_support.h"

/* Enough that the layer looks at its earlier events during the capture. */
enum { LAUNCHES = 200, REPLAYS = 3 };

static void add_through_a_temporary(gantry_queue *queue, gantry_kernel *add, uint32_t *total) {
    void *temporary;
    EXPECT_OK(gantry_queue_allocate(queue, sizeof *total, &temporary));
    EXPECT_OK(gantry_queue_copy(queue, temporary, total, sizeof *total));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(temporary, 1u));
    for (int i = 0; i < LAUNCHES; i++) EXPECT_OK(gantry_launch(queue, add, &launch));
    EXPECT_OK(gantry_queue_copy(queue, total, temporary, sizeof *total));
    EXPECT_OK(gantry_queue_free(queue, temporary));
}

TEST(neither_the_pool_nor_the_trace_spoils_a_capture) {
    trace_to("trace.json");
    gpu_begin();
    gantry_kernel *add = gpu_load_kernel("../selftest/kernels/basics.c", "add");
    uint32_t *total = gpu_allocate_words(1);
    void *stream;
    CUgraph graph;
    CUgraphExec executable;
    EXPECT_OK(gantry_queue_get_native(gpu.queue, &stream));
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    EXPECT_OK(
        gantry_launch(gpu.queue, add, &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(total, 1u))));

    EXPECT_CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    add_through_a_temporary(gpu.queue, add, total);
    EXPECT_CUDA(cuStreamEndCapture(stream, &graph));
    EXPECT_CUDA(cuGraphInstantiate(&executable, graph, 0));
    for (int i = 0; i < REPLAYS; i++) EXPECT_CUDA(cuGraphLaunch(executable, stream));
    add_through_a_temporary(gpu.queue, add, total);
    EXPECT_EQUAL(gpu_read_word(gpu.queue, total), 1 + (REPLAYS + 1) * LAUNCHES);

    const char *trace = read_trace("trace.json");
    EXPECT_EQUAL(count_events(trace, "\"name\":\"add\""), 1 + 2 * LAUNCHES);
    EXPECT_EQUAL(count_events(trace, "\"untimed\":\"captured\""), LAUNCHES + 2);
    EXPECT_EQUAL(count_events(trace, "device_error"), 0);

    EXPECT_CUDA(cuGraphExecDestroy(executable));
    EXPECT_CUDA(cuGraphDestroy(graph));
    EXPECT_OK(gantry_memory_free(gpu.device, total));
    gantry_kernel_release(add);
}
