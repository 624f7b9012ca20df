/* Gantry beside another user of the driver: their streams, memory, events and contexts. */
#include "support/gpu.h"

enum { ITEMS = 1024 };

static void increment(gantry_queue *queue, uint32_t *values) {
    gantry_kernel *kernel = gpu_load_kernel("cuda/kernels/plain.cu", "increment");
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), GANTRY_ARGS(values));
    EXPECT_OK(gantry_launch(queue, kernel, &launch));
    gantry_kernel_release(kernel);
}

static CUcontext current_context(void) {
    CUcontext context;
    EXPECT_CUDA(cuCtxGetCurrent(&context));
    return context;
}

/* It is left current. */
static CUcontext make_context(void) {
    CUcontext context;
#if CUDA_VERSION >= 13000
    EXPECT_CUDA(cuCtxCreate(&context, NULL, 0, gpu.handle));
#else
    EXPECT_CUDA(cuCtxCreate(&context, 0, gpu.handle));
#endif
    return context;
}

TEST(default_streams_work_on_foreign_memory) {
    CUstream streams[] = {NULL, CU_STREAM_LEGACY, CU_STREAM_PER_THREAD};
    gpu_begin();
    for (uint32_t i = 0; i < 3; i++) {
        CUdeviceptr memory;
        EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
        EXPECT_CUDA(cuMemAlloc(&memory, ITEMS * sizeof(uint32_t)));
        EXPECT_CUDA(cuMemsetD32Async(memory, 10 * i, ITEMS, streams[i]));
        EXPECT_CUDA(cuCtxSetCurrent(NULL));

        gantry_queue *queue;
        void *native;
        EXPECT_OK(gantry_queue_wrap(gpu.device, streams[i], &queue));
        EXPECT_OK(gantry_queue_get_native(queue, &native));
        EXPECT(native == streams[i]);
        increment(queue, (uint32_t *)memory);
        EXPECT_EQUAL(gpu_read_word(queue, (uint32_t *)memory + ITEMS - 1), 10 * i + 1);
        gantry_queue_release(queue);
        EXPECT(current_context() == NULL);

        EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
        EXPECT_CUDA(cuMemFree(memory));
    }
}

TEST(events_pass_both_ways) {
    gpu_begin();
    uint32_t *values = gpu_allocate_words(ITEMS), value = 0;
    void *stream, *native;
    CUstream follower;
    CUevent theirs;
    EXPECT_OK(gantry_queue_get_native(gpu.queue, &stream));
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    EXPECT_CUDA(cuStreamCreate(&follower, CU_STREAM_NON_BLOCKING));
    EXPECT_CUDA(cuEventCreate(&theirs, CU_EVENT_DEFAULT));
    EXPECT_CUDA(cuEventRecord(theirs, stream));

    gantry_event *ours;
    increment(gpu.queue, values);
    EXPECT_OK(gantry_queue_record_event(gpu.queue, &ours));
    EXPECT_OK(gantry_event_get_native(ours, &native));
    EXPECT_CUDA(cuStreamWaitEvent(follower, native, 0));
    EXPECT_CUDA(cuStreamSynchronize(follower));

    uint32_t complete = 0;
    float milliseconds = 0;
    EXPECT_OK(gantry_event_is_complete(ours, &complete));
    EXPECT(complete);
    EXPECT_CUDA(cuEventElapsedTime(&milliseconds, theirs, native));
    EXPECT(milliseconds > 0);
    EXPECT_CUDA(cuMemcpyDtoH(&value, (CUdeviceptr)values, sizeof value));
    EXPECT_EQUAL(value, 1);

    gantry_event_release(ours);
    EXPECT_CUDA(cuEventDestroy(theirs));
    EXPECT_CUDA(cuStreamDestroy(follower));
    EXPECT_OK(gantry_memory_free(gpu.device, values));
}

static void expect_context_stays(CUcontext context, gantry_queue *queue) {
    uint32_t *values = gpu_allocate_words(ITEMS + 1), *right_items = values + ITEMS;
    increment(queue, values);
    EXPECT_EQUAL(gpu_read_word(queue, values), 1);
    EXPECT(current_context() == context);

    gantry_kernel *kernel = gpu_load_kernel("../selftest/kernels/cooperative.c", "exchange");
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), GANTRY_ARGS(values, right_items), .flags = GANTRY_LAUNCH_COOPERATIVE);
    gantry_event *event;
    EXPECT_OK(gantry_launch(queue, kernel, &launch));
    EXPECT(current_context() == context);
    EXPECT_OK(gantry_queue_record_event(queue, &event));
    EXPECT_OK(gantry_event_wait(event));
    EXPECT_EQUAL(gpu_read_word(queue, right_items), ITEMS);
    gantry_event_release(event);
    gantry_kernel_release(kernel);
    EXPECT_OK(gantry_memory_free(gpu.device, values));
    EXPECT(current_context() == context);
}

static void expect_context_stays_on_each_queue(CUcontext context) {
    gantry_queue *own, *wrapped;
    EXPECT_OK(gantry_queue_create(gpu.device, &own));
    EXPECT_OK(gantry_queue_wrap(gpu.device, NULL, &wrapped));
    expect_context_stays(context, own);
    expect_context_stays(context, wrapped);
    gantry_queue_release(wrapped);
    gantry_queue_release(own);
    EXPECT(current_context() == context);
}

TEST(no_context_becomes_current) {
    gpu_begin();
    expect_context_stays_on_each_queue(NULL);
}

TEST(another_context_stays_current) {
    gpu_begin();
    CUcontext foreign = make_context();
    expect_context_stays_on_each_queue(foreign);
    EXPECT_CUDA(cuCtxDestroy(foreign));
}

TEST(a_stream_of_another_context_is_refused) {
    gpu_begin();
    CUcontext foreign = make_context();
    CUstream stream;
    gantry_queue *queue;
    EXPECT_CUDA(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    EXPECT_ERROR(gantry_queue_wrap(gpu.device, stream, &queue), "wrong_device", "cuda:0");
    EXPECT(queue == NULL && current_context() == foreign);
    EXPECT_CUDA(cuStreamDestroy(stream));
    EXPECT_CUDA(cuCtxDestroy(foreign));
}
