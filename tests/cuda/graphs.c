/* The driver takes Gantry's graphs as graphs. One that it refused would be replayed plainly, and still be right. */
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>

#include "base/numbers.h"
#include "support/gpu.h"
#include "support/inside.h"

static const char pattern[] = "0123456789abcdef";

static gantry_graph *create_graph(void) {
    gantry_graph *graph;
    EXPECT_OK(gantry_graph_create(gpu.queue, &graph));
    return graph;
}

static void run_and_release(gantry_graph *graph) {
    inside_replay_as_graph(gpu.queue, graph);
    EXPECT_OK(gantry_queue_wait(gpu.queue));
    gantry_graph_release(graph);
}

static char *allocate(gantry_memory_kind kind, uint64_t bytes) {
    void *pointer;
    EXPECT_OK(gantry_memory_allocate(gpu.device, kind, bytes, &pointer));
    return pointer;
}

TEST(fills_and_copies_between_all_kinds_of_memory) {
    enum { BYTES = (3 << 20) + 16, KINDS = 4, PAGEABLE = 3 };
    gpu_begin();
    char *from[KINDS], *to[KINDS];
    for (gantry_memory_kind kind = 0; kind <= GANTRY_MEMORY_SHARED; kind++) {
        from[kind] = allocate(kind, BYTES);
        to[kind] = allocate(kind, BYTES);
    }
    static char pageable[2][BYTES], back[BYTES];
    from[PAGEABLE] = pageable[0], to[PAGEABLE] = pageable[1];
    for (unsigned i = 0; i < KINDS * KINDS; i++) {
        uint32_t source = i / KINDS, filled = source % PAGEABLE, size = 1u << i % 5;
        gantry_graph *graph = create_graph();
        EXPECT_OK(gantry_graph_add_fill(graph, from[filled], pattern, size, BYTES));
        if (source != filled) EXPECT_OK(gantry_graph_add_copy(graph, from[source], from[filled], BYTES));
        EXPECT_OK(gantry_graph_add_copy(graph, to[i % KINDS], from[source], BYTES));
        EXPECT_OK(gantry_graph_add_copy(graph, back, to[i % KINDS], BYTES));
        run_and_release(graph);
        for (size_t at = 0; at < BYTES; at += size) EXPECT(memcmp(back + at, pattern, size) == 0);
    }
    for (int kind = 0; kind < PAGEABLE; kind++) {
        EXPECT_OK(gantry_memory_free(gpu.device, from[kind]));
        EXPECT_OK(gantry_memory_free(gpu.device, to[kind]));
    }
}

TEST(fills_and_copies_of_more_than_4_gib) {
    const uint64_t gib = 1 << 30, bytes = 4 * gib + 64;
    gpu_begin();
    if (gpu.info.memory_bytes < 3 * bytes) test_skip("the GPU has too little memory");
    char *from = allocate(GANTRY_MEMORY_DEVICE, bytes), *to = allocate(GANTRY_MEMORY_DEVICE, bytes);
    for (uint32_t size = 1; size <= 16; size *= 2) {
        char back[5][32];
        gantry_graph *graph = create_graph();
        EXPECT_OK(gantry_graph_add_fill(graph, from, pattern, size, bytes));
        EXPECT_OK(gantry_graph_add_copy(graph, to, from, bytes));
        for (uint64_t i = 0; i < 5; i++) {
            uint64_t middle = gantry_min((i + 1) * gib, bytes - 16);
            EXPECT_OK(gantry_graph_add_copy(graph, back[i], to + middle - 16, sizeof back[i]));
        }
        run_and_release(graph);
        for (size_t at = 0; at < sizeof back; at += size) EXPECT(memcmp((char *)back + at, pattern, size) == 0);
    }
    EXPECT_OK(gantry_memory_free(gpu.device, from));
    EXPECT_OK(gantry_memory_free(gpu.device, to));
}

/* Adds the largest cooperative launch, and returns how many items it has. */
static uint32_t add_exchange(gantry_graph *graph, gantry_kernel *kernel, uint32_t cluster, uint32_t *right_items) {
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(right_items + 1, right_items), .flags = GANTRY_LAUNCH_COOPERATIVE,
                      .group_size = {256}, .cluster_size = {cluster});
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    EXPECT_OK(gantry_plan_launch(gpu.queue, kernel, &launch, &plan));
    EXPECT_OK(gantry_graph_add_launch(graph, kernel, &launch, NULL));
    return (uint32_t)plan.range[0];
}

TEST(cooperative_clustered_and_overlapping_launches) {
    gpu_begin();
    gantry_kernel *native = gpu_load_kernel("cuda/kernels/resident.cu", "exchange");
    gantry_kernel *portable = gpu_load_kernel("../selftest/kernels/cooperative.c", "exchange");
    gantry_kernel *append = gpu_load_kernel("../selftest/kernels/basics.c", "append");
    uint32_t *right_items = gpu_allocate_words(1 + (uint64_t)gpu.info.compute_units * 2048);
    gantry_graph *graph = create_graph();
    uint32_t expected = 0;
    for (uint32_t cluster = 0; cluster <= gpu.info.max_cluster_groups; cluster = cluster ? 2 * cluster : 2) {
        expected += add_exchange(graph, native, cluster, right_items);
        expected += add_exchange(graph, portable, cluster, right_items);
        for (uint32_t digit = 1; digit <= 2; digit++) {
            gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(right_items, digit));
            EXPECT_OK(gantry_graph_add_launch(graph, append, &launch, NULL));
            expected = expected * 31 + digit;
        }
    }
    run_and_release(graph);
    EXPECT_EQUAL(gpu_read_word(gpu.queue, right_items), expected);
    EXPECT_OK(gantry_memory_free(gpu.device, right_items));
    gantry_kernel_release(append);
    gantry_kernel_release(portable);
    gantry_kernel_release(native);
}

static atomic_bool stopping;

static void *synchronize_until_stopped(void *first_failure) {
    CUresult result = driver.cuCtxSetCurrent(gpu.context);
    while (!result && !atomic_load(&stopping)) result = driver.cuCtxSynchronize();
    *(CUresult *)first_failure = result;
    return NULL;
}

TEST(building_graphs_beside_a_thread_that_synchronizes_the_device) {
    gpu_begin();
    uint32_t *word = gpu_allocate_words(1);
    static CUresult first_failure;
    pthread_t thread;
    EXPECT_EQUAL(pthread_create(&thread, NULL, synchronize_until_stopped, &first_failure), 0);
    for (uint32_t round = 1; round <= 200; round++) {
        gantry_graph *graph = create_graph();
        for (int i = 0; i < 20; i++) EXPECT_OK(gantry_graph_add_fill(graph, word, &round, sizeof round, sizeof round));
        run_and_release(graph);
        EXPECT_EQUAL(gpu_read_word(gpu.queue, word), round);
    }
    atomic_store(&stopping, true);
    EXPECT_EQUAL(pthread_join(thread, NULL), 0);
    EXPECT_EQUAL(first_failure, CUDA_SUCCESS);
    EXPECT_OK(gantry_memory_free(gpu.device, word));
}
