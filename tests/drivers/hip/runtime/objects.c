#include <stdio.h>
#include <string.h>

#include "../support/fixture.h"

static gantry_event *record_event(gantry_queue *queue) {
    gantry_event *event;
    EXPECT_OK(gantry_queue_record_event(queue, &event));
    return event;
}

static bool is_complete(gantry_event *event) {
    uint32_t complete;
    EXPECT_OK(gantry_event_is_complete(event, &complete));
    return complete;
}

DRIVER_TEST(a_device_has_the_runtimes_limits) {
    char driver[16];
    snprintf(driver, sizeof driver, "HIP %d.%d", test_driver.version / 10000000, test_driver.version / 100000 % 100);
    fixture_open();
    const gantry_device_info *info = &fixture.info;
    EXPECT_TEXT(info->driver, driver);
    EXPECT_TEXT(info->architecture, "gfx942:sramecc+:xnack-");
    EXPECT_EQUAL(info->memory_bytes, 192ULL << 30);
    EXPECT(info->compute_units == 304 && info->sub_group_size == 64 && info->max_local_bytes == 65536);
    EXPECT(info->max_group_items == 1024 && info->max_group_size[2] == 1024 && info->max_cluster_groups == 0);
    EXPECT(info->flags & GANTRY_DEVICE_COOPERATIVE);
    void *native;
    EXPECT_OK(gantry_device_get_native(fixture.device, &native));
    EXPECT_EQUAL(*(hipDevice_t *)native, 1);
}

DRIVER_TEST(a_broken_device_hides_no_other) {
    gantry_device *device;
    test_driver.devices[0].lanes = 0;
    EXPECT_ERROR(gantry_device_open("hip:0", &device), "unsupported", "wavefronts of 0");
    fixture_open();
}

DRIVER_TEST(memory_of_each_kind_is_freed_after_the_devices_work) {
    static const char *const calls[] = {"hipMalloc", "hipHostMalloc", "hipMallocManaged"};
    fixture_open();
    for (gantry_memory_kind kind = GANTRY_MEMORY_DEVICE; kind <= GANTRY_MEMORY_SHARED; kind++) {
        void *pointer;
        test_driver.call_count = 0;
        EXPECT_OK(gantry_memory_allocate(fixture.device, kind, 100, &pointer));
        EXPECT_TEXT(test_driver.calls[2], calls[kind]);
        gantry_event *event = record_event(fixture.queue);
        EXPECT_OK(gantry_memory_free(fixture.device, pointer));
        EXPECT(is_complete(event));
        gantry_event_release(event);
        EXPECT_ERROR(gantry_memory_allocate(fixture.device, kind, 1 << 30, &pointer), "out_of_memory", "1073741824");
    }
}

DRIVER_TEST(fills_of_every_pattern_stop_at_their_ends) {
    static const char *const patterns[] = {"0123456789abcdef", "wxyzwxyzwxyzwxyz"};
    fixture_open();
    for (uint32_t size = 1, round = 0; size <= 16; size <<= round++ % 2) {
        const char *pattern = patterns[round % 2];
        char host[FIXTURE_BYTES];
        size_t end = 16 + (size_t)size * 77;
        EXPECT_OK(gantry_queue_fill(fixture.queue, fixture.data, "-", 1, sizeof host));
        EXPECT_OK(gantry_queue_fill(fixture.queue, (char *)fixture.data + 16, pattern, size, end - 16));
        EXPECT_OK(gantry_queue_copy(fixture.queue, host, fixture.data, sizeof host));
        for (size_t i = 0; i < sizeof host; i++) EXPECT_EQUAL(host[i], i < 16 || i >= end ? '-' : pattern[i % size]);
    }
}

DRIVER_TEST(events_complete_and_are_timed) {
    fixture_open();
    gantry_event *start, *end;
    uint32_t complete;
    int64_t nanoseconds;
    EXPECT_OK(gantry_queue_record_event(fixture.queue, &start));
    EXPECT_OK(gantry_queue_record_event(fixture.queue, &end));
    EXPECT_OK(gantry_queue_follow_event(fixture.queue, start));
    EXPECT_OK(gantry_event_is_complete(end, &complete));
    EXPECT(!complete);
    EXPECT_OK(gantry_event_wait(start));
    EXPECT_OK(gantry_event_wait(end));
    EXPECT_OK(gantry_event_is_complete(end, &complete));
    EXPECT(complete);
    EXPECT_OK(gantry_event_elapsed(start, end, &nanoseconds));
    EXPECT_EQUAL(nanoseconds, 500000);
    gantry_event_release(start);
    gantry_event_release(end);
}

DRIVER_TEST(a_wrapped_stream_is_the_devices_and_stays_the_callers) {
    fixture_open();
    gantry_queue *wrapped;
    void *own;
    EXPECT_OK(gantry_queue_get_native(fixture.queue, &own));
    void *streams[] = {own, NULL};
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(gantry_queue_wrap(fixture.device, streams[i], &wrapped));
        EXPECT_OK(gantry_queue_wait(wrapped));
        gantry_queue_release(wrapped);
    }
    hipStream_t foreign;
    EXPECT_EQUAL(hipStreamCreateWithFlags(&foreign, hipStreamNonBlocking), hipSuccess);
    EXPECT_ERROR(gantry_queue_wrap(fixture.device, foreign, &wrapped), "wrong_device", "hip:1");
    EXPECT_EQUAL(hipStreamDestroy(foreign), hipSuccess);
}

DRIVER_TEST(the_legacy_stream_is_the_default_one) {
    void *legacy = (void *)1, *native;
    gantry_queue *wrapped;
    fixture_open();
    EXPECT_OK(gantry_queue_wrap(fixture.device, legacy, &wrapped));
    EXPECT_OK(gantry_launch(wrapped, fixture_kernel(KERNELS "portable.c", "meet", NULL),
                            LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data), COOPERATIVE)));
    EXPECT(test_driver.launch_count == 1 && !test_driver.launches[0].stream);
    gantry_event *event = record_event(wrapped);
    EXPECT_OK(gantry_event_wait(event));
    EXPECT_OK(gantry_queue_get_native(wrapped, &native));
    EXPECT(native == legacy);
    gantry_event_release(event);
    gantry_queue_release(wrapped);
}

/* The test driver refuses to unload a module whose launches nobody has waited for. */
DRIVER_TEST(freeing_during_a_capture_waits_and_spoils_nothing) {
    gantry_queue *captured;
    fixture_open();
    EXPECT_OK(gantry_queue_create(fixture.device, &captured));
    EXPECT_OK(gantry_queue_get_native(captured, (void **)&test_driver.capturing));
    for (gantry_memory_kind kind = GANTRY_MEMORY_DEVICE; kind <= GANTRY_MEMORY_SHARED; kind++) {
        void *pointer;
        EXPECT_OK(gantry_memory_allocate(fixture.device, kind, 100, &pointer));
        EXPECT_OK(gantry_memory_free(fixture.device, pointer));
    }
    fixture_launch(fixture_kernel(KERNELS "native.hip", "plain", NULL),
                   LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(fixture.data)));
    gantry_kernel_release(fixture.kernels[--fixture.kernel_count]);
    EXPECT_TEXT(test_driver.misuse, "");
    gantry_queue_release(captured);
}

DRIVER_TEST(an_event_from_before_a_capture_does_not_spoil_it) {
    fixture_open();
    gantry_event *event = record_event(fixture.queue);
    EXPECT_OK(gantry_queue_get_native(fixture.queue, (void **)&test_driver.capturing));
    test_driver.pending_queries = 4;
    EXPECT(!is_complete(event));
    EXPECT_OK(gantry_event_wait(event));
    test_driver.pending_queries = 0;
    EXPECT(is_complete(event));
    gantry_event_release(event);
}

DRIVER_TEST(an_event_outlives_its_queue) {
    gantry_queue *queue;
    fixture_open();
    EXPECT_OK(gantry_queue_create(fixture.device, &queue));
    gantry_event *event = record_event(queue);
    gantry_queue_release(queue);
    EXPECT_OK(gantry_event_wait(event));
    EXPECT(is_complete(event));
    gantry_event_release(event);
}

DRIVER_TEST(no_error_of_gantrys_stays_for_the_caller) {
    gantry_queue *wrapped;
    void *pointer;
    fixture_open();
    EXPECT_ERROR(gantry_memory_allocate(fixture.device, GANTRY_MEMORY_DEVICE, 1 << 30, &pointer), "out_of_memory");
    EXPECT_EQUAL(hipGetLastError(), hipSuccess);

    /* The runtime's way of saying yes is an error here. */
    EXPECT_OK(gantry_queue_wrap(fixture.device, NULL, &wrapped));
    EXPECT_OK(gantry_queue_get_native(fixture.queue, (void **)&test_driver.capturing));
    EXPECT_ERROR(gantry_queue_allocate(wrapped, 8, &pointer), "unsupported", "capture");
    EXPECT_EQUAL(hipGetLastError(), hipSuccess);
    gantry_queue_release(wrapped);
}

/* Before ROCm 7, any call that succeeds clears it. */
DRIVER_TEST(an_error_of_the_callers_stays) {
    void *pointer;
    fixture_open();
    EXPECT_EQUAL(hipMalloc(&pointer, 1 << 30), hipErrorOutOfMemory);
    EXPECT_OK(gantry_queue_wait(fixture.queue));
    EXPECT_EQUAL(hipGetLastError(), test_driver.version >= 70000000 ? hipErrorOutOfMemory : hipSuccess);
}

DRIVER_TEST(a_free_after_the_runtime_has_shut_down_succeeds) {
    fixture_open();
    test_driver.failing_call = test_driver.call_count + 3;
    test_driver.failure = hipErrorDeinitialized;
    EXPECT_OK(gantry_memory_free(fixture.device, fixture.data));
    EXPECT_TEXT(test_driver.calls[test_driver.failing_call - 1], "hipFree");
    fixture.data = NULL;
    gantry_queue_release(fixture.queue);
    fixture.queue = NULL;
    test_driver_reset(); /* as the runtime frees what was left */
}

DRIVER_TEST(a_fault_is_a_kernel_fault) {
    fixture_open();
    test_driver.failing_call = test_driver.call_count + 3;
    test_driver.failure = hipErrorIllegalAddress;
    EXPECT_ERROR(gantry_queue_wait(fixture.queue), "kernel_fault", "TEST_ERROR_700");
}

/* Goes as far as it can, and leaves what it got in the fixture. */
static gantry_status use_everything(gantry_program **program, gantry_event **event) {
    gantry_status status = gantry_device_open("hip:1", &fixture.device);
    if (!status) status = gantry_queue_create(fixture.device, &fixture.queue);
    if (!status) status = gantry_memory_allocate(fixture.device, GANTRY_MEMORY_DEVICE, 64, &fixture.data);
    if (!status) status = gantry_program_load(fixture.device, KERNELS "portable.c", NULL, program);
    if (!status) status = gantry_program_get_kernel(*program, "meet", &fixture.kernels[fixture.kernel_count++]);
    if (!status) status = gantry_queue_fill(fixture.queue, fixture.data, "01234567", 8, 64);
    const gantry_launch_desc *launch = LAUNCH(GANTRY_MAX_GROUPS, GANTRY_ARGS(fixture.data), COOPERATIVE);
    if (!status) status = gantry_launch(fixture.queue, fixture.kernels[0], launch);
    if (!status) status = gantry_queue_record_event(fixture.queue, event);
    if (!status) status = gantry_queue_follow_event(fixture.queue, *event);
    if (!status) status = gantry_event_wait(*event);
    return status ? status : gantry_queue_wait(fixture.queue);
}

/* Calls that it made, or 0 if it failed. */
static unsigned use_and_release(unsigned failing_call, struct test_driver *seen) {
    gantry_program *program = NULL;
    gantry_event *event = NULL;
    fixture_reset();
    test_driver.failing_call = failing_call;
    test_driver.failure = hipErrorUnknown;
    gantry_status status = use_everything(&program, &event);
    test_driver.failing_call = 0;
    *seen = test_driver;
    gantry_event_release(event);
    gantry_program_release(program);
    fixture_close();
    return status ? 0 : seen->call_count;
}

TEST(any_call_may_fail_and_nothing_leaks) {
    static struct test_driver whole, seen;
    use_and_release(0, &whole); /* the first run may also start the runtime */
    unsigned calls = use_and_release(0, &whole);
    EXPECT(calls > 40);
    for (unsigned i = 0; i < calls; i++) {
        /* Nothing could be done about a failure to restore the caller's device; the first device isn't the one used. */
        const char *call = whole.calls[i];
        if (strcmp(call, "hipSetDevice") == 0 && strcmp(whole.calls[i - 1], "hipGetDevice") != 0) continue;
        if (i == 1) continue;
        /* A wait goes on without knowing of a capture. */
        if (strcmp(call, "hipStreamIsCapturing") == 0 && strcmp(whole.calls[i + 1], "hipEventSynchronize") == 0)
            continue;
        if (use_and_release(i + 1, &seen)) FAIL("call %u, %s, failed unnoticed", i, call);
        EXPECT_CONTAINS(gantry_last_error()->message, "TEST_ERROR_999");
    }
}

TEST(the_test_driver_notices_misuse_and_leaks) {
    void *pointer;
    fixture_reset();
    EXPECT_EQUAL(hipMalloc(&pointer, 8), hipSuccess);
    EXPECT_TEXT(test_driver_audit(), "left behind: memory");
    fixture_reset();
    EXPECT_EQUAL(hipHostFree(&pointer), hipErrorInvalidValue);
    EXPECT_CONTAINS(test_driver_audit(), "stale");
    fixture_reset();
}
