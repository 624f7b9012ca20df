/* What the adapter makes of DPC++'s conventions for CUDA, as the test driver sees it. It runs no kernel. */
#include <string.h>

#include "client.h"
#include "drivers/cuda/driver/test_driver.h"

#define PARAMETERS "(.param .u32 bytes, .param .u32 vectors"
#define BODY ") { .reg .b32 %r<2>; mov.u32 %r1, tile; ret; }\n"
static const char ptx[] =
    ".version 8.0\n.target sm_90\n.address_size 64\n.extern .shared .align 128 .b8 tile[];\n"
    ".entry k" PARAMETERS BODY ".entry k_with_offset" PARAMETERS ", .param .align 4 .b8 offset[12]" BODY;

#define PROPERTY(name, ...) (&(ur_kernel_launch_property_t){UR_KERNEL_LAUNCH_PROPERTY_ID_##name, {__VA_ARGS__}})
#define SIZES(...) ((const size_t[]){__VA_ARGS__})

static void begin(void) {
    client_open(ptx, sizeof ptx - 1, "k");
    EXPECT_SUCCESS(urKernelSetArgLocal(client.kernel, 0, 3, NULL));
    EXPECT_SUCCESS(urKernelSetArgLocal(client.kernel, 1, 48, NULL));
    test_driver.launch_count = test_driver.call_count = 0;
}

static void end(void) {
    client_close();
    EXPECT_TEXT(test_driver.misuse, "");
}

static ur_result_t launch(const size_t *offset, const size_t *range, const size_t *group_size,
                          const ur_kernel_launch_property_t *property, ur_event_handle_t *event) {
    return urEnqueueKernelLaunch(client.queue, client.kernel, 2, offset, range, group_size, property != NULL, property,
                                 0, NULL, event);
}

static const test_launch *last_launch(void) {
    EXPECT(test_driver.launch_count > 0);
    return &test_driver.launches[test_driver.launch_count - 1];
}

static void expect_words(const uint32_t *words, size_t count) {
    EXPECT(memcmp(last_launch()->arguments, words, count * sizeof *words) == 0);
}

static unsigned count_calls(const char *name) {
    unsigned count = 0;
    for (unsigned i = 0; i < test_driver.call_count; i++) count += strcmp(test_driver.calls[i], name) == 0;
    return count;
}

TEST(local_accessors_follow_the_scratch_and_are_aligned) {
    begin();
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, PROPERTY(WORK_GROUP_MEMORY, .workgroup_mem_size = 100), NULL));
    expect_words((const uint32_t[]){100, 112}, 2);
    EXPECT_EQUAL(last_launch()->scratch_bytes, 160);
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, NULL, NULL));
    expect_words((const uint32_t[]){0, 16}, 2);
    EXPECT_SUCCESS(urKernelSetArgLocal(client.kernel, 2, 200, NULL));
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, NULL, NULL));
    expect_words((const uint32_t[]){200, 208}, 2);
    EXPECT_EQUAL(urKernelSetArgLocal(client.kernel, 3, 8, NULL), UR_RESULT_ERROR_INVALID_KERNEL_ARGUMENT_INDEX);
    end();
}

TEST(only_an_offset_takes_the_twin) {
    begin();
    EXPECT_SUCCESS(launch(SIZES(5, 3), SIZES(8, 6), SIZES(4, 2), NULL, NULL));
    EXPECT_TEXT(last_launch()->symbol, "k_with_offset");
    expect_words((const uint32_t[]){0, 16, 5, 3, 0}, 5);
    EXPECT_SUCCESS(launch(SIZES(0, 0), SIZES(8, 6), SIZES(4, 2), NULL, NULL));
    EXPECT_TEXT(last_launch()->symbol, "k");
    EXPECT_EQUAL(launch(SIZES(1UL << 32, 0), SIZES(8, 6), NULL, NULL, NULL), UR_RESULT_ERROR_INVALID_VALUE);
    end();
}

TEST(the_suggested_size_is_what_runs) {
    static const size_t ranges[][2] = {{1021, 1}, {3, 100000}, {4096, 4096}, {7, 11}};
    begin();
    for (size_t i = 0; i < 4; i++) {
        size_t size[2];
        EXPECT_SUCCESS(urKernelGetSuggestedLocalWorkSize(client.kernel, client.queue, 2, SIZES(0, 0), ranges[i], size));
        EXPECT_SUCCESS(launch(NULL, ranges[i], NULL, NULL, NULL));
        EXPECT(last_launch()->block[0] == size[0] && last_launch()->block[1] == size[1]);
    }
    end();
}

TEST(one_cooperative_group_too_many_is_refused) {
    uint32_t most;
    const ur_kernel_launch_property_t *cooperative = PROPERTY(COOPERATIVE, .cooperative = 1);
    begin();
    EXPECT_SUCCESS(urKernelSetArgLocal(client.kernel, 1, (64 << 10) - 128, NULL));
    EXPECT_SUCCESS(
        urKernelSuggestMaxCooperativeGroupCount(client.kernel, client.device, 1, SIZES(256), 64 << 10, &most));
    EXPECT_EQUAL(most, 3 * 132);
    EXPECT_SUCCESS(launch(NULL, SIZES(256, most), SIZES(256, 1), cooperative, NULL));
    EXPECT(last_launch()->cooperative);
    EXPECT_EQUAL(launch(NULL, SIZES(256, most + 1), SIZES(256, 1), cooperative, NULL), UR_RESULT_ERROR_INVALID_VALUE);
    EXPECT_CONTAINS(client.log, "only 396 fit");
    EXPECT_EQUAL(test_driver.launch_count, 1);
    end();
}

TEST(clusters_come_in_sycls_order) {
    begin();
    EXPECT_SUCCESS(
        launch(NULL, SIZES(128, 2), SIZES(32, 1), PROPERTY(CLUSTER_DIMENSION, .clusterDim = {2, 4, 1}), NULL));
    EXPECT(last_launch()->cluster[0] == 4 && last_launch()->cluster[1] == 2);
    end();
}

TEST(the_kernels_largest_range_is_the_planners) {
    size_t range[3];
    begin();
    EXPECT_SUCCESS(urKernelGetGroupInfo(client.kernel, client.device, UR_KERNEL_GROUP_INFO_GLOBAL_WORK_SIZE,
                                        sizeof range, range, NULL));
    EXPECT_SUCCESS(launch(NULL, SIZES(1, range[1]), NULL, NULL, NULL));
    EXPECT_EQUAL(launch(NULL, SIZES(1, range[1] + 1), SIZES(1, 1), NULL, NULL), UR_RESULT_ERROR_INVALID_VALUE);
    end();
}

TEST(an_event_is_recorded_only_if_it_outlives_the_next_command) {
    ur_event_handle_t dropped, kept;
    ur_queue_handle_t other;
    begin();
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, NULL, &dropped));
    EXPECT_SUCCESS(urEventRelease(dropped));
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, NULL, &kept));
    EXPECT_EQUAL(count_calls("cuEventRecord"), 0);
    EXPECT_SUCCESS(launch(NULL, SIZES(8, 8), NULL, NULL, NULL));
    EXPECT_EQUAL(count_calls("cuEventRecord"), 1);

    EXPECT_SUCCESS(urQueueCreate(client.context, client.device, NULL, &other));
    EXPECT_SUCCESS(urEnqueueEventsWait(other, 1, &kept, NULL));
    EXPECT_EQUAL(count_calls("cuStreamWaitEvent"), 1);
    EXPECT_SUCCESS(urQueueRelease(other));
    end();
    EXPECT_SUCCESS(urEventWait(1, &kept));
    EXPECT_SUCCESS(urEventRelease(kept));
}

TEST(any_pattern_fills_a_buffer_that_is_then_mapped) {
    ur_mem_handle_t buffer;
    char *seen;
    begin();
    EXPECT_SUCCESS(urMemBufferCreate(client.context, UR_MEM_FLAG_READ_WRITE, 18, NULL, &buffer));
    EXPECT_SUCCESS(urEnqueueMemBufferFill(client.queue, buffer, "", 1, 0, 18, 0, NULL, NULL));
    EXPECT_SUCCESS(urEnqueueMemBufferFill(client.queue, buffer, "abc", 3, 1, 15, 0, NULL, NULL));
    EXPECT_EQUAL(urEnqueueMemBufferFill(client.queue, buffer, "abc", 3, 4, 15, 0, NULL, NULL),
                 UR_RESULT_ERROR_INVALID_SIZE);
    EXPECT_SUCCESS(
        urEnqueueMemBufferMap(client.queue, buffer, true, UR_MAP_FLAG_READ, 1, 17, 0, NULL, NULL, (void **)&seen));
    EXPECT_TEXT(seen, "abcabcabcabcabc");
    EXPECT_SUCCESS(urEnqueueMemUnmap(client.queue, buffer, seen, 0, NULL, NULL));
    EXPECT_SUCCESS(urMemRelease(buffer));
    end();
}

TEST(the_rest_is_unsupported) {
    ur_sampler_handle_t sampler;
    begin();
    EXPECT_EQUAL(urSamplerCreate(client.context, &(ur_sampler_desc_t){0}, &sampler),
                 UR_RESULT_ERROR_UNSUPPORTED_FEATURE);
    end();
}
