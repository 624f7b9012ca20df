/* The other tests rely on the test driver to notice misuse. These show that it does. */
#include "support/fixture.h"

static CUfunction function;

static void begin(void) {
    static const char ptx[] = ".version 8.0\n.target sm_80\n.address_size 64\n.visible .entry empty() { ret; }\n";
    CUmodule module;
    fixture_reset();
    EXPECT_CUDA(cuInit(0));
    EXPECT_CUDA(cuDevicePrimaryCtxRetain(&fixture.context, 0));
    EXPECT_CUDA(cuCtxPushCurrent_v2(fixture.context));
    EXPECT_CUDA(cuStreamCreate(&fixture.stream, CU_STREAM_NON_BLOCKING));
    EXPECT_CUDA(cuModuleLoadDataEx(&module, ptx, 0, NULL, NULL));
    EXPECT_CUDA(cuModuleGetFunction(&function, module, "empty"));
}

static void expect_misuse(CUresult result, const char *what) {
    EXPECT(result != CUDA_SUCCESS);
    EXPECT_CONTAINS(test_driver.misuse, what);
    test_driver.misuse[0] = '\0';
}

TEST(contexts_and_handles) {
    begin();
    CUdeviceptr address;
    EXPECT_CUDA(cuMemAlloc_v2(&address, 8));
    expect_misuse(cuMemsetD32Async(address, 0, 3, fixture.stream), "past the allocation");
    expect_misuse(cuMemFreeHost((void *)address), "not an allocation of this kind");
    EXPECT_CUDA(cuMemFree_v2(address));
    expect_misuse(cuMemFree_v2(address), "not an allocation");
    EXPECT_CUDA(cuStreamDestroy_v2(fixture.stream));
    expect_misuse(cuStreamDestroy_v2(fixture.stream), "stale");
    EXPECT_CUDA(cuCtxPopCurrent_v2(&fixture.context));
    expect_misuse(cuCtxPopCurrent_v2(&fixture.context), "more pops");
    expect_misuse(cuMemAlloc_v2(&address, 8), "no context is current");
}

TEST(leaks) {
    begin();
    EXPECT_TEXT(test_driver_audit(), "left behind: a pushed context");
    begin();
    EXPECT_CUDA(cuCtxPopCurrent_v2(&fixture.context));
    EXPECT_TEXT(test_driver_audit(), "left behind: a module");
    begin();
    EXPECT_CUDA(cuDevicePrimaryCtxRelease_v2(0));
    EXPECT_CONTAINS(test_driver_audit(), "the context still has");
}

static CUresult launch(unsigned groups_in_y, unsigned items, unsigned scratch_bytes, CUlaunchAttribute attribute) {
    CUlaunchConfig config = {1, groups_in_y, 1, items, 1, 1, scratch_bytes, fixture.stream, &attribute, 1};
    return cuLaunchKernelEx(&config, function, NULL, NULL);
}

TEST(launch_limits) {
    const CUlaunchAttribute plain = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE},
                            cooperative = {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = 1},
                            cluster = {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {1, 16, 1}};
    begin();
    EXPECT_CUDA(launch(65535, 1024, 49152, plain));
    expect_misuse(launch(0, 1, 0, plain), "empty");
    expect_misuse(launch(65536, 1, 0, plain), "too many groups");
    expect_misuse(launch(1, 1025, 0, plain), "too long a group");
    expect_misuse(launch(1, 1, 49153, plain), "opted in");
    expect_misuse(launch(1057, 256, 0, cooperative), "resident");
    expect_misuse(launch(16, 1, 0, cluster), "too large a cluster");
    EXPECT_EQUAL(test_driver.launch_count, 1);
}

TEST(calls_during_a_capture) {
    begin();
    CUdeviceptr address;
    CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_RELAXED;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    expect_misuse(cuMemAlloc_v2(&address, 8), "being captured");
    EXPECT_CUDA(cuThreadExchangeStreamCaptureMode(&mode));
    EXPECT_CUDA(cuMemAlloc_v2(&address, 8));
    expect_misuse(cuStreamSynchronize(fixture.stream), "being captured");
    expect_misuse(cuCtxSynchronize(), "being captured");
}

TEST(pools_wait_for_nothing) {
    begin();
    CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                 .location.type = CU_MEM_LOCATION_TYPE_DEVICE};
    CUmemoryPool pool;
    CUdeviceptr blocks[2];
    EXPECT_CUDA(cuMemPoolCreate(&pool, &properties));
    for (int i = 0; i < 2; i++) EXPECT_CUDA(cuMemAllocFromPoolAsync(&blocks[i], 8, pool, fixture.stream));
    EXPECT_CUDA(cuMemFreeAsync(blocks[0], fixture.stream));
    expect_misuse(cuMemPoolTrimTo(pool, 0), "queued frees");
    expect_misuse(cuMemFree_v2(blocks[1]), "may still use");
}
