/* Gantry leaves the caller's strictest capture whole, even with the process's first launch and all its setting up. */
#include "support/gpu.h"

enum { ITEMS = 256, MAX_ITEMS_PER_UNIT = 2048, REPLAYS = 500 };

/* Returns how many items it has. */
static uint32_t launch_full(gantry_queue *queue, gantry_kernel *kernel, uint32_t cluster, uint32_t *slots,
                            uint32_t *right_items) {
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(slots, right_items), .flags = GANTRY_LAUNCH_COOPERATIVE,
                      .group_size = {ITEMS}, .cluster_size = {cluster});
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    EXPECT_OK(gantry_launch(queue, kernel, &launch));
    EXPECT_OK(gantry_plan_launch(queue, kernel, &launch, &plan));
    return (uint32_t)plan.range[0];
}

static void expect_properties_kept(CUgraph graph, uint32_t cluster) {
    CUgraphNode nodes[8];
    size_t count = 8, clustered = 0;
    EXPECT_CUDA(cuGraphGetNodes(graph, nodes, &count));
    EXPECT_EQUAL(count, 4);
    for (size_t i = 0; i < count; i++) {
        CUkernelNodeAttrValue value = {0};
        EXPECT_CUDA(cuGraphKernelNodeGetAttribute(nodes[i], CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
        EXPECT(value.cooperative);
        if (!cluster) continue;
        EXPECT_CUDA(cuGraphKernelNodeGetAttribute(nodes[i], CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, &value));
        clustered += value.clusterDim.x == cluster;
    }
    EXPECT_EQUAL(clustered, cluster ? 2 : 0);
}

static void replay(CUgraphExec graph, CUstream stream) {
    for (int i = 0; i < REPLAYS; i++) EXPECT_CUDA(cuGraphLaunch(graph, stream));
    EXPECT_CUDA(cuStreamSynchronize(stream));
}

TEST(the_first_launch_is_captured_and_replays_anywhere) {
    gpu_begin();
    gantry_kernel *portable = gpu_load_kernel("../selftest/kernels/cooperative.c", "exchange");
    gantry_kernel *native = gpu_load_kernel("cuda/kernels/resident.cu", "exchange");
    uint32_t *right_items = gpu_allocate_words(1 + (uint64_t)gpu.info.compute_units * MAX_ITEMS_PER_UNIT);
    uint32_t *slots = right_items + 1, cluster = gpu.info.max_cluster_groups ? 4 : 0;
    CUstream stream, other_stream;
    gantry_queue *queue;
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    EXPECT_CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    EXPECT_CUDA(cuStreamCreate(&other_stream, CU_STREAM_NON_BLOCKING));
    EXPECT_OK(gantry_queue_wrap(gpu.device, stream, &queue));

    CUgraph graph;
    EXPECT_CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    uint32_t items = launch_full(queue, portable, cluster, slots, right_items);
    items += launch_full(queue, portable, 0, slots, right_items);
    items += launch_full(queue, native, cluster, slots, right_items);
    items += launch_full(queue, native, 0, slots, right_items);
    EXPECT_CUDA(cuStreamEndCapture(stream, &graph));
    EXPECT_EQUAL(gpu_read_word(queue, right_items), 0);

    CUgraphExec executable;
    EXPECT_CUDA(cuGraphInstantiate(&executable, graph, 0));
    replay(executable, stream);
    EXPECT_EQUAL(gpu_read_word(queue, right_items), items * REPLAYS);
    expect_properties_kept(graph, cluster);

    /* The executable graph alone must keep its barrier's memory from the next queue that wants some. */
    EXPECT_CUDA(cuGraphDestroy(graph));
    gantry_queue_release(queue);
    uint32_t direct_items = launch_full(gpu.queue, portable, 0, slots, right_items);
    EXPECT_OK(gantry_queue_wait(gpu.queue));
    replay(executable, other_stream);
    EXPECT_EQUAL(gpu_read_word(gpu.queue, right_items), items * 2 * REPLAYS + direct_items);

    EXPECT_CUDA(cuGraphExecDestroy(executable));
    EXPECT_CUDA(cuStreamDestroy(other_stream));
    EXPECT_CUDA(cuStreamDestroy(stream));
    EXPECT_OK(gantry_memory_free(gpu.device, right_items));
    gantry_kernel_release(native);
    gantry_kernel_release(portable);
}

static uint64_t count_held_bytes(CUmemoryPool pool) {
    cuuint64_t bytes;
    EXPECT_CUDA(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT, &bytes));
    return bytes;
}

TEST(the_drivers_pool_stays_within_twice_its_peak) {
    enum { MIB = 1 << 20, LARGEST = 150 };
    gpu_begin();
    CUmemoryPool pool;
    for (uint64_t size = 1; size <= LARGEST; size++) {
        void *block;
        EXPECT_OK(gantry_queue_allocate(gpu.queue, size * MIB, &block));
        EXPECT_CUDA(cuPointerGetAttribute(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, (CUdeviceptr)block));
        EXPECT_OK(gantry_queue_free(gpu.queue, block));
    }
    EXPECT(count_held_bytes(pool) <= 2ull * LARGEST * MIB);
}

/* Keeps the device at work for a while, and then sets `done`. */
static void queue_slow_work(void *block, uint64_t bytes, uint32_t *done) {
    *done = 0;
    for (int i = 0; i < 200; i++) EXPECT_OK(gantry_queue_fill(gpu.queue, block, "", 1, bytes));
    EXPECT_OK(gantry_queue_fill(gpu.queue, done, &(uint32_t){1}, sizeof *done, sizeof *done));
}

TEST(freeing_unloading_and_trimming_leave_a_capture_whole) {
    enum { BLOCK_BYTES = 512 << 20 };
    gpu_begin();
    gantry_kernel *kept = gpu_load_kernel("cuda/kernels/resident.cu", "exchange");
    gantry_kernel *released = gpu_load_kernel("../selftest/kernels/cooperative.c", "exchange");
    uint32_t *right_items = gpu_allocate_words(1 + (uint64_t)gpu.info.compute_units * MAX_ITEMS_PER_UNIT), *done;
    void *memory[3], *blocks[2];
    EXPECT_OK(gantry_memory_allocate(gpu.device, GANTRY_MEMORY_PINNED, sizeof *done, (void **)&done));
    for (gantry_memory_kind kind = 0; kind < 3; kind++)
        EXPECT_OK(gantry_memory_allocate(gpu.device, kind, 1000, &memory[kind]));
    for (int i = 0; i < 2; i++) EXPECT_OK(gantry_queue_allocate(gpu.queue, BLOCK_BYTES, &blocks[i]));
    CUstream stream;
    gantry_queue *queue;
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    EXPECT_CUDA(cuStreamCreate(&stream, CU_STREAM_DEFAULT));
    EXPECT_OK(gantry_queue_wrap(gpu.device, stream, &queue));
    CUmemoryPool pool;
    EXPECT_CUDA(cuPointerGetAttribute(&pool, CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE, (CUdeviceptr)blocks[0]));
    EXPECT(count_held_bytes(pool) >= 2ull * BLOCK_BYTES);

    CUgraph graph;
    EXPECT_CUDA(cuStreamBeginCapture(stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    uint32_t items = launch_full(queue, kept, 0, right_items + 1, right_items);
    for (int i = 0; i < 3; i++) EXPECT_OK(gantry_memory_free(gpu.device, memory[i]));
    gantry_kernel_release(released);
    /* The driver's own free of a pool's memory doesn't wait. */
    queue_slow_work(blocks[0], BLOCK_BYTES, done);
    EXPECT_OK(gantry_memory_free(gpu.device, blocks[0]));
    EXPECT_EQUAL(*done, 1);
    queue_slow_work(blocks[1], BLOCK_BYTES, done);
    EXPECT_OK(gantry_queue_free(gpu.queue, blocks[1]));
    EXPECT_OK(gantry_memory_trim(gpu.device));
    items += launch_full(queue, kept, 0, right_items + 1, right_items);
    EXPECT_CUDA(cuStreamEndCapture(stream, &graph));
    EXPECT_EQUAL(count_held_bytes(pool), 0); /* though a free was still queued */

    CUgraphExec executable;
    EXPECT_CUDA(cuGraphInstantiate(&executable, graph, 0));
    replay(executable, stream);
    EXPECT_EQUAL(gpu_read_word(queue, right_items), items * REPLAYS);

    EXPECT_CUDA(cuGraphExecDestroy(executable));
    EXPECT_CUDA(cuGraphDestroy(graph));
    gantry_queue_release(queue);
    EXPECT_CUDA(cuStreamDestroy(stream));
    EXPECT_OK(gantry_memory_free(gpu.device, done));
    EXPECT_OK(gantry_memory_free(gpu.device, right_items));
    gantry_kernel_release(kept);
}
