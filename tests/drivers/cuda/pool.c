/* Allocation in a queue's order. */
#include "support/fixture.h"

static void *allocate_on(gantry_queue *queue) {
    void *pointer;
    EXPECT_OK(gantry_queue_allocate(queue, 1000, &pointer));
    EXPECT(test_driver_bytes_at((CUdeviceptr)pointer) >= 1000);
    return pointer;
}

static unsigned count_waits(void) {
    return count_calls("cuMemFreeHost") + count_calls("cuStreamSynchronize") + count_calls("cuEventSynchronize");
}

DRIVER_TEST(queues_share_one_pool_of_the_drivers_and_never_wait) {
    fixture_open();
    gantry_queue *other = create_queue();
    EXPECT_EQUAL(count_calls("cuMemPoolCreate"), 0);
    void *first = allocate_on(fixture.queue), *second = allocate_on(other);
    EXPECT_OK(gantry_queue_free(other, first));
    EXPECT_EQUAL(count_calls("cuMemPoolCreate"), 1);
    EXPECT_EQUAL(count_calls("cuMemFreeAsync"), 1);
    EXPECT_EQUAL(count_waits(), 0);
    EXPECT_OK(gantry_memory_free(fixture.device, second));
}

DRIVER_TEST(a_device_without_pools_reuses_plain_memory) {
    ATTRIBUTE(MEMORY_POOLS_SUPPORTED) = 0;
    fixture_open();
    for (int i = 0; i < 10; i++) EXPECT_OK(gantry_queue_free(fixture.queue, allocate_on(fixture.queue)));
    EXPECT_EQUAL(count_calls("cuMemAlloc_v2"), 1);
    EXPECT_EQUAL(count_waits(), 0);
}

DRIVER_TEST(an_allocation_that_fails_trims_the_pool_and_tries_again) {
    fixture_open();
    EXPECT_OK(gantry_queue_free(fixture.queue, allocate_on(fixture.queue)));
    inject("cuMemAlloc_v2", CUDA_ERROR_OUT_OF_MEMORY);
    allocate_memory(GANTRY_MEMORY_DEVICE, 8);
    EXPECT_EQUAL(count_calls("cuMemPoolTrimTo"), 1);
}

DRIVER_TEST(a_free_that_a_capture_refuses_keeps_the_allocation) {
    fixture_open();
    void *pointer = allocate_on(fixture.queue);
    CUgraph graph;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT_ERROR(gantry_queue_free(fixture.queue, pointer), "invalid_argument", "capture");
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &graph));
    EXPECT_CUDA(cuGraphDestroy(graph));
    EXPECT_OK(gantry_queue_free(fixture.queue, pointer));
}

DRIVER_TEST(a_blocking_free_waits_for_the_device_once) {
    fixture_open();
    void *plain, *pooled = allocate_on(fixture.queue);
    EXPECT_OK(gantry_memory_allocate(fixture.device, GANTRY_MEMORY_DEVICE, 8, &plain));
    EXPECT_OK(gantry_memory_free(fixture.device, plain));
    EXPECT_EQUAL(count_waits(), 0);
    EXPECT_OK(gantry_queue_fill(fixture.queue, pooled, "", 1, 8));
    EXPECT_OK(gantry_memory_free(fixture.device, pooled));
    EXPECT_EQUAL(count_waits(), 1);
}

DRIVER_TEST(freeing_unloading_and_trimming_leave_a_capture_whole) {
    fixture_open();
    void *memory[4] = {[3] = allocate_on(fixture.queue)};
    for (gantry_memory_kind kind = 0; kind < 3; kind++)
        EXPECT_OK(gantry_memory_allocate(fixture.device, kind, 8, &memory[kind]));
    gantry_program *program;
    EXPECT_OK(
        gantry_program_load(fixture.device, TEST_SOURCE_DIR "/tests/drivers/cuda/kernels/native.cu", NULL, &program));
    EXPECT_OK(gantry_queue_free(fixture.queue, allocate_on(fixture.queue)));

    CUgraph graph;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT_OK(gantry_memory_trim(fixture.device));
    for (int i = 0; i < 4; i++) EXPECT_OK(gantry_memory_free(fixture.device, memory[i]));
    gantry_program_release(program);
    EXPECT_EQUAL(count_calls("cuModuleUnload"), 1);
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &graph));
    EXPECT_CUDA(cuGraphDestroy(graph));
}
