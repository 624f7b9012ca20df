/* The count of cooperative groups is exact: that many pass a barrier, and the driver itself refuses one more. */
#include <stdio.h>

#include "base/numbers.h"
#include "support/gpu.h"
#include "support/inside.h"

#define NATIVE_KERNELS "cuda/kernels/resident.cu"
#define PORTABLE_KERNELS "../selftest/kernels/cooperative.c"

typedef struct shape {
    uint32_t items, scratch, cluster; /* `cluster` is 0 for none */
} shape;

static gantry_launch_desc describe(shape group) {
    return (gantry_launch_desc)GANTRY_LAUNCH(.flags = GANTRY_LAUNCH_COOPERATIVE, .group_size = {group.items},
                                             .scratch_bytes = group.scratch, .cluster_size = {group.cluster});
}

static uint32_t count_resident(gantry_queue *queue, gantry_kernel *kernel, shape group) {
    gantry_launch_desc launch = describe(group);
    uint32_t groups;
    EXPECT_OK(gantry_kernel_max_cooperative_groups(queue, kernel, &launch, &groups));
    return groups;
}

static uint32_t next_count(uint32_t groups, shape group) {
    return groups + (group.cluster ? group.cluster : 1);
}

static bool driver_accepts(gantry_queue *queue, gantry_kernel *kernel, shape group, uint32_t groups) {
    void *null = NULL, *arguments[] = {&null, &null};
    CUlaunchConfig config = {groups, 1, 1, group.items, 1, 1, .sharedMemBytes = group.scratch};
    return gpu_launch_raw(queue, kernel, config, true, group.cluster, arguments) == CUDA_SUCCESS;
}

static bool driver_agrees(gantry_queue *queue, gantry_kernel *kernel, shape group, uint32_t groups) {
    return (groups == 0 || driver_accepts(queue, kernel, group, groups)) &&
           !driver_accepts(queue, kernel, group, next_count(groups, group));
}

static void expect_barrier_completes(gantry_queue *queue, gantry_kernel *kernel, shape group) {
    uint32_t groups = count_resident(queue, kernel, group), items = groups * group.items;
    EXPECT(groups > 0);
    uint32_t *slots = gpu_allocate_words(items + 1), *right_items = slots + items;
    gantry_arg args[] = {GANTRY_ARG(slots), GANTRY_ARG(right_items)};
    gantry_launch_desc launch = describe(group);
    launch.args = args;
    launch.arg_count = GANTRY_COUNT_OF(args);
    launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, groups);
    EXPECT_OK(gantry_launch(queue, kernel, &launch));

    char maximum[32];
    snprintf(maximum, sizeof maximum, "only %u fit", groups);
    launch.extent.size[0] = next_count(groups, group);
    EXPECT_ERROR(gantry_launch(queue, kernel, &launch), "too_many_cooperative_groups", maximum);
    EXPECT_EQUAL(gpu_read_word(queue, right_items), items);
    EXPECT_OK(gantry_memory_free(gpu.device, slots));
}

static void expect_exact_count(gantry_queue *queue, shape group) {
    if (group.cluster > gpu.info.max_cluster_groups) return;
    gantry_kernel *native = gpu_load_kernel(NATIVE_KERNELS, "exchange");
    gantry_kernel *portable = gpu_load_kernel(PORTABLE_KERNELS, "exchange");
    uint32_t groups = count_resident(queue, native, group);
    printf("  %4u items, %5u bytes, clusters of %u: %4u groups with grid.sync(), %4u portable\n", group.items,
           group.scratch, group.cluster, groups, count_resident(queue, portable, group));
    EXPECT(driver_agrees(queue, native, group, groups));
    expect_barrier_completes(queue, native, group);
    expect_barrier_completes(queue, portable, group);
    gantry_kernel_release(portable);
    gantry_kernel_release(native);
}

TEST(clusters_match_the_h100_table) {
    static const uint32_t clusters[] = {0, 2, 4, 8, 16}, expected[] = {1056, 1056, 992, 992, 928};
    gpu_begin();
    if (!gpu_is_h100()) test_skip("the table is for an H100 with 132 compute units");
    gantry_kernel *kernel = gpu_load_kernel(NATIVE_KERNELS, "exchange");
    uint32_t groups[GANTRY_COUNT_OF(clusters)];
    for (size_t i = 0; i < GANTRY_COUNT_OF(clusters); i++) {
        groups[i] = count_resident(gpu.queue, kernel, (shape){256, 0, clusters[i]});
        printf("  groups of 256, clusters of %2u: %4u\n", clusters[i], groups[i]);
    }
    for (size_t i = 0; i < GANTRY_COUNT_OF(clusters); i++) EXPECT_EQUAL(groups[i], expected[i]);
    expect_exact_count(gpu.queue, (shape){256, 0, 16});
    expect_exact_count(gpu.queue, (shape){256, 229376, 4});
    expect_exact_count(gpu.queue, (shape){256, 229376, 16});
    gantry_kernel_release(kernel);
}

TEST(the_maximum_completes_a_barrier_and_one_more_is_refused) {
    static const shape shapes[] = {{256, 0, 0}, {32, 0, 0},  {1024, 0, 0}, {100, 0, 0},    {128, 60000, 0},
                                   {256, 0, 2}, {256, 0, 4}, {256, 0, 8},  {64, 20000, 4}, {64, 0, 2}};
    gpu_begin();
    for (size_t i = 0; i < GANTRY_COUNT_OF(shapes); i++) expect_exact_count(gpu.queue, shapes[i]);
}

/* Where occupancy is 0, Gantry asks a graph that never runs whether one group would be taken. */
TEST(a_thrown_away_graph_judges_as_a_launch_does) {
    static const shape shapes[] = {{256, 0, 0}, {32, 0, 0}, {1024, 0, 0}, {128, 60000, 0}};
    gpu_begin();
    gantry_kernel *kernel = gpu_load_kernel(NATIVE_KERNELS, "exchange");
    void *null = NULL, *arguments[] = {&null, &null};
    for (size_t i = 0; i < GANTRY_COUNT_OF(shapes); i++) {
        shape group = shapes[i];
        uint32_t most = count_resident(gpu.queue, kernel, group);
        EXPECT(driver_agrees(gpu.queue, kernel, group, most));
        EXPECT(inside_probe_accepts(gpu.context, kernel, most, group.items, group.scratch, arguments));
        EXPECT(!inside_probe_accepts(gpu.context, kernel, most + 1, group.items, group.scratch, arguments));
    }
    gantry_kernel_release(kernel);
}

static CUgreenCtx make_green_context(unsigned least_units, unsigned *units) {
    CUdevResource whole = {0}, part = {0};
    CUdevResourceDesc description;
    CUgreenCtx green;
    unsigned parts = 1;
    EXPECT_CUDA(cuDeviceGetDevResource(gpu.handle, &whole, CU_DEV_RESOURCE_TYPE_SM));
    EXPECT_CUDA(cuDevSmResourceSplitByCount(&part, &parts, &whole, NULL, 0, least_units));
    EXPECT_CUDA(cuDevResourceGenerateDesc(&description, &part, 1));
    EXPECT_CUDA(cuGreenCtxCreate(&green, description, gpu.handle, CU_GREEN_CTX_DEFAULT_STREAM));
    *units = part.sm.smCount;
    return green;
}

TEST(a_green_context_counts_its_own_units) {
    gpu_begin();
    if (gpu.info.compute_units <= 16) test_skip("the GPU is too small to divide");
    unsigned units;
    CUgreenCtx green = make_green_context(16, &units);
    CUstream stream;
    gantry_queue *queue;
    EXPECT_CUDA(cuGreenCtxStreamCreate(&stream, green, CU_STREAM_NON_BLOCKING, 0));
    EXPECT_OK(gantry_queue_wrap(gpu.device, stream, &queue));

    gantry_kernel *kernel = gpu_load_kernel(NATIVE_KERNELS, "exchange");
    shape plain = {256, 0, 0};
    uint32_t whole = count_resident(gpu.queue, kernel, plain), part = count_resident(queue, kernel, plain);
    printf("  groups of 256 on a green context of %u units: %u\n", units, part);
    EXPECT_EQUAL(part, whole / gpu.info.compute_units * units);
    expect_exact_count(queue, plain);
    for (uint32_t cluster = 2; gpu_is_h100() && cluster <= 16; cluster *= 2) {
        EXPECT_EQUAL(part, 128);
        EXPECT_EQUAL(count_resident(queue, kernel, (shape){256, 0, cluster}), cluster < 16 ? 128 : 0);
        if (cluster < 16) expect_exact_count(queue, (shape){256, 0, cluster});
    }
    gantry_kernel_release(kernel);
    gantry_queue_release(queue);
    EXPECT_CUDA(cuStreamDestroy(stream));
    EXPECT_CUDA(cuGreenCtxDestroy(green));
}

/* Returns whether something else agrees that `groups` is the count. */
typedef bool judge(gantry_kernel *kernel, shape group, uint32_t groups);

static void sweep(judge *agrees) {
    static const char *const names[] = {"exchange", "many_registers", "static_tile"};
    static const uint32_t sizes[] = {1, 32, 33, 64, 96, 128, 256, 384, 640, 1024};
    static const uint32_t scratches[] = {0, 6273, 16384, 49152, 65536, 115713, 229376};
    static const uint32_t clusters[] = {0, 2, 4, 8, 16};
    enum { SHAPES = GANTRY_COUNT_OF(sizes) * GANTRY_COUNT_OF(scratches) * GANTRY_COUNT_OF(clusters), SHOWN = 20 };
    unsigned tried = 0, disagreements = 0;
    for (size_t k = 0; k < GANTRY_COUNT_OF(names); k++) {
        gantry_kernel *kernel = gpu_load_kernel(NATIVE_KERNELS, names[k]);
        for (size_t i = 0; i < SHAPES; i++) {
            size_t rest = i / GANTRY_COUNT_OF(sizes);
            shape group = {sizes[i % GANTRY_COUNT_OF(sizes)], scratches[rest % GANTRY_COUNT_OF(scratches)],
                           clusters[rest / GANTRY_COUNT_OF(scratches)]};
            if (group.cluster > gpu.info.max_cluster_groups) continue;
            uint32_t groups = count_resident(gpu.queue, kernel, group);
            tried++;
            if (!agrees(kernel, group, groups) && disagreements++ < SHOWN)
                printf("  %s, %u items, %u bytes, clusters of %u: the device's %u is disputed\n", names[k], group.items,
                       group.scratch, group.cluster, groups);
        }
        EXPECT_OK(gantry_queue_wait(gpu.queue));
        gantry_kernel_release(kernel);
    }
    printf("  %u of %u shapes agree\n", tried - disagreements, tried);
    EXPECT_EQUAL(disagreements, 0);
}

static bool launches_agree(gantry_kernel *kernel, shape group, uint32_t groups) {
    return driver_agrees(gpu.queue, kernel, group, groups);
}

TEST(every_count_is_the_most_that_the_driver_launches) {
    gpu_begin();
    sweep(launches_agree);
}

static gantry_device *profile;

static bool profile_agrees(gantry_kernel *kernel, shape group, uint32_t groups) {
    gantry_kernel_info real = GANTRY_INIT(gantry_kernel_info), info = GANTRY_INIT(gantry_kernel_info);
    EXPECT_OK(gantry_kernel_get_info(kernel, &real));
    info.registers = real.registers;
    info.barriers = real.barriers;
    info.static_local_bytes = real.static_local_bytes;
    gantry_kernel *model;
    EXPECT_OK(gantry_kernel_create_model(profile, &info, &model));
    uint32_t modelled = count_resident(NULL, model, group);
    gantry_kernel_release(model);
    return modelled == groups;
}

TEST(every_count_is_the_h100_profiles) {
    gpu_begin();
    if (!gpu_is_h100()) test_skip("the profile is of an H100 with 132 compute units");
    EXPECT_OK(gantry_device_open("cpu:h100", &profile));
    sweep(profile_agrees);
    gantry_device_release(profile);
}
