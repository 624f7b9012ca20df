/* The device's maximum of groups is exact for a cubin, which Gantry can neither fold nor rewrite. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/gpu.h"

static gantry_kernel *load_from_cubin(const char *name) {
    char path[4096];
    long major = strtol(gpu.info.architecture + strlen("sm_"), NULL, 10) / 10;
    snprintf(path, sizeof path, TEST_BINARY_DIR "/tests/cuda/plain-%ld.cubin", major);
    if (access(path, R_OK) != 0 || strcmp(gpu.info.architecture, "sm_70") == 0)
        test_skip("no cubin was built for this GPU");
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_load(gpu.device, path, NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
    gantry_program_release(program);
    return kernel;
}

static void expect_exact_limit(gantry_kernel *kernel, uint32_t dimensions, uint32_t along, uint64_t groups) {
    uint32_t *id = gpu_allocate_words(3), unwritten = UINT32_MAX;
    EXPECT_OK(gantry_queue_fill(gpu.queue, id, &unwritten, sizeof unwritten, 3 * sizeof unwritten));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(1), GANTRY_ARGS(id), .group_size = {1});
    uint64_t *size = launch.extent.size;
    launch.extent.dimensions = dimensions;
    size[along] = groups;
    EXPECT_OK(gantry_launch(gpu.queue, kernel, &launch));
    for (uint32_t d = 0; d < 3; d++) EXPECT_EQUAL(gpu_read_word(gpu.queue, &id[d]), size[d] - 1);

    char maximum[32];
    snprintf(maximum, sizeof maximum, "%" PRIu64, groups);
    size[along]++;
    EXPECT_ERROR(gantry_launch(gpu.queue, kernel, &launch), "too_many_groups", maximum);
    CUlaunchConfig config = {(unsigned)size[0], (unsigned)size[1], (unsigned)size[2], 1, 1, 1, .sharedMemBytes = 0};
    EXPECT_EQUAL(gpu_launch_raw(gpu.queue, kernel, config, false, 0, (void *[]){&id}), CUDA_ERROR_INVALID_VALUE);
    printf("  dimension %u of %u: %s groups run, and one more is refused\n", along, dimensions, maximum);
    EXPECT_OK(gantry_memory_free(gpu.device, id));
}

static void expect_exact_limits(uint32_t dimensions) {
    gpu_begin();
    gantry_kernel *kernel = load_from_cubin("write_last_group");
    gantry_extent_limit limit = GANTRY_INIT(gantry_extent_limit);
    EXPECT_OK(gantry_device_max_groups(gpu.device, dimensions, &limit));
    for (uint32_t d = 0; d < dimensions; d++) expect_exact_limit(kernel, dimensions, d, limit.size[d]);
    gantry_kernel_release(kernel);
}

TEST(one_dimension) {
    expect_exact_limits(1);
}

TEST(two_dimensions) {
    expect_exact_limits(2);
}

TEST(three_dimensions) {
    expect_exact_limits(3);
}
