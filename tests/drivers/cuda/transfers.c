/* Memory, copies, fills and events. The test driver's device memory is the host's, so tests read it directly. */
#include <stdlib.h>
#include <string.h>

#include "support/fixture.h"

DRIVER_TEST(each_kind_of_memory_has_its_own_calls) {
    static const char *const calls[] = {[GANTRY_MEMORY_DEVICE] = "cuMemAlloc_v2",
                                        [GANTRY_MEMORY_PINNED] = "cuMemHostAlloc",
                                        [GANTRY_MEMORY_SHARED] = "cuMemAllocManaged"};
    fixture_open();
    for (gantry_memory_kind kind = 0; kind < 3; kind++) {
        char back[8] = "";
        void *pointer = allocate_memory(kind, sizeof back);
        EXPECT_EQUAL(count_calls(calls[kind]), 1);
        EXPECT_OK(gantry_queue_copy(fixture.queue, pointer, "example", sizeof back));
        EXPECT_OK(gantry_queue_copy(fixture.queue, back, pointer, sizeof back));
        EXPECT_TEXT(back, "example");
        EXPECT_ERROR(gantry_memory_allocate(fixture.device, kind, 1ull << 40, &pointer), "out_of_memory",
                     "1099511627776 bytes");
    }
}

/* The bytes on either side stay as they were. */
static void expect_fill(unsigned char *memory, const char *pattern, uint32_t pattern_bytes, size_t count) {
    size_t bytes = count * pattern_bytes;
    memset(memory, 0, bytes + 2 * (size_t)pattern_bytes);
    unsigned char *start = memory + pattern_bytes;
    EXPECT_OK(gantry_queue_fill(fixture.queue, start, pattern, pattern_bytes, bytes));
    EXPECT(start[-1] == 0 && start[bytes] == 0);
    for (size_t at = 0; at < bytes; at += pattern_bytes) EXPECT(memcmp(start + at, pattern, pattern_bytes) == 0);
}

DRIVER_TEST(fills_of_each_pattern_size) {
    enum { LONG_BYTES = 5 << 20 };
    fixture_open();
    unsigned char *memory = allocate_memory(GANTRY_MEMORY_DEVICE, LONG_BYTES + 64);
    for (uint32_t size = 1; size <= 16; size *= 2) {
        const size_t counts[] = {0, 1, 1001, (1 << 20) / size, LONG_BYTES / size + 1};
        for (int i = 0; i < 5; i++) expect_fill(memory, "0123456789abcdef", size, counts[i]);
        expect_fill(memory, "0123456701234567", size, 1001);
        expect_fill(memory, "0123012301230124", size, 1001);
    }
}

DRIVER_TEST(a_long_pattern_of_one_word_is_one_fill) {
    fixture_open();
    unsigned char *memory = allocate_memory(GANTRY_MEMORY_DEVICE, 4096);
    expect_fill(memory, "wordwordwordword", 16, 100);
    EXPECT_EQUAL(count_calls("cuMemsetD32Async"), 1);
    EXPECT_EQUAL(count_calls("cuMemsetD2D32Async"), 0);
}

DRIVER_TEST(events_are_followed_queried_and_timed) {
    fixture_open();
    gantry_queue *other = create_queue();
    gantry_event *first, *second;
    EXPECT_OK(gantry_queue_record_event(fixture.queue, &first));
    EXPECT_OK(gantry_queue_follow_event(other, first));
    EXPECT_EQUAL(count_calls("cuStreamWaitEvent"), 1);
    EXPECT_OK(gantry_queue_record_event(other, &second));

    uint32_t complete;
    inject("cuEventQuery", CUDA_ERROR_NOT_READY);
    for (uint32_t expected = 0; expected <= 1; expected++) {
        EXPECT_OK(gantry_event_is_complete(second, &complete));
        EXPECT_EQUAL(complete, expected);
    }

    int64_t nanoseconds;
    EXPECT_OK(gantry_event_elapsed(first, second, &nanoseconds));
    EXPECT_EQUAL(nanoseconds, 1000000);
    EXPECT_OK(gantry_event_elapsed(second, first, &nanoseconds));
    EXPECT_EQUAL(nanoseconds, -1000000);
    gantry_event_release(first);
    gantry_event_release(second);
}

DRIVER_TEST(a_queue_tells_when_it_is_being_captured) {
    fixture_open();
    uint32_t capturing;
    CUgraph graph;
    EXPECT_CUDA(cuStreamBeginCapture_v2(fixture.stream, CU_STREAM_CAPTURE_MODE_GLOBAL));
    EXPECT_OK(gantry_queue_is_capturing(fixture.queue, &capturing));
    EXPECT_EQUAL(capturing, 1);
    EXPECT_CUDA(cuStreamEndCapture(fixture.stream, &graph));
    EXPECT_CUDA(cuGraphDestroy(graph));
    EXPECT_OK(gantry_queue_is_capturing(fixture.queue, &capturing));
    EXPECT_EQUAL(capturing, 0);
}

/* Were any number taken for such memory, a large count among a kernel's arguments would loosen `full`. */
DRIVER_TEST(a_gpu_that_reaches_host_memory_reaches_only_what_is_mapped) {
    ATTRIBUTE(PAGEABLE_MEMORY_ACCESS) = 1;
    setenv("GANTRY_CHECK", "guards", 1);
    fixture_open();
    unsetenv("GANTRY_CHECK");
    EXPECT_ERROR(gantry_queue_fill(fixture.queue, (void *)0x2000, "", 1, 8), "unreachable_pointer");
}
