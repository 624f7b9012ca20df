#include "support/fixture.h"

enum { UNITS = 132, MODEL_GROUPS_PER_UNIT = 8 };

static const gantry_arg no_data[] = {{&(void *){NULL}, sizeof(void *), GANTRY_TYPE_POINTER}};
static const gantry_launch_desc groups_of_256 = GANTRY_LAUNCH(GANTRY_MAX_GROUPS, .group_size = {256}, .args = no_data,
                                                              .arg_count = 1, .flags = GANTRY_LAUNCH_COOPERATIVE);

/* That many are reported and launched, and one more group or cluster never reaches the driver. */
static void expect_resident(gantry_queue *queue, gantry_kernel *kernel, gantry_launch_desc launch, uint32_t groups) {
    EXPECT_EQUAL(max_cooperative_groups(queue, kernel, &launch), groups);
    if (groups) EXPECT_EQUAL(launch_as_planned(queue, kernel, &launch)->grid[0], groups);
    uint32_t step = launch.cluster_size[0] ? launch.cluster_size[0] : 1;
    launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, groups + step);
    forget_calls();
    EXPECT_ERROR(gantry_launch(queue, kernel, &launch), "too_many_cooperative_groups");
    EXPECT_EQUAL(test_driver.call_count, 0);
}

DRIVER_TEST(a_driver_below_the_model_is_believed) {
    test_driver.groups_per_unit = 3;
    fixture_open();
    expect_resident(fixture.queue, native_kernel("plain"), groups_of_256, 3 * UNITS);
    expect_resident(fixture.queue, portable_kernel("meet"), groups_of_256, 3 * UNITS);
}

DRIVER_TEST(a_driver_above_the_model_is_not) {
    test_driver.groups_per_unit = 20;
    fixture_open();
    expect_resident(fixture.queue, native_kernel("plain"), groups_of_256, MODEL_GROUPS_PER_UNIT * UNITS);
}

DRIVER_TEST(large_scratch_is_probed_after_the_opt_in) {
    fixture_open();
    gantry_launch_desc launch = groups_of_256;
    launch.scratch_bytes = 100 << 10;
    expect_resident(fixture.queue, native_kernel("tiled"), launch, 2 * UNITS);
}

DRIVER_TEST(clusters_are_counted_by_their_own_query) {
    test_driver.clusters = 58;
    fixture_open();
    gantry_launch_desc launch = groups_of_256;
    launch.cluster_size[0] = 16;
    expect_resident(fixture.queue, native_kernel("plain"), launch, 928);
}

DRIVER_TEST(a_cluster_size_that_the_driver_rejects_fits_nowhere) {
    fixture_open();
    gantry_kernel *kernel = native_kernel("plain");
    gantry_launch_desc launch = groups_of_256;
    launch.cluster_size[0] = 16;
    inject("cuOccupancyMaxActiveClusters", CUDA_ERROR_INVALID_CLUSTER_SIZE);
    expect_resident(fixture.queue, kernel, launch, 0);
}

DRIVER_TEST(each_shape_is_probed_once) {
    static const char probe[] = "cuOccupancyMaxActiveBlocksPerMultiprocessor";
    fixture_open();
    gantry_kernel *kernel = native_kernel("plain");
    gantry_queue *queues[] = {fixture.queue, create_queue(), NULL};
    gantry_launch_desc with_scratch = groups_of_256;
    with_scratch.scratch_bytes = 64;
    for (int i = 0; i < 3; i++) {
        max_cooperative_groups(queues[i], kernel, &groups_of_256);
        max_cooperative_groups(queues[i], kernel, &with_scratch);
        EXPECT_OK(gantry_launch(fixture.queue, kernel, &groups_of_256));
        EXPECT_EQUAL(count_calls(probe), 2);
    }
}

DRIVER_TEST(a_failed_probe_is_not_remembered) {
    fixture_open();
    gantry_kernel *kernel = native_kernel("plain");
    inject("cuOccupancyMaxActiveBlocksPerMultiprocessor", CUDA_ERROR_UNKNOWN);
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &groups_of_256), "driver_error", "how many groups fit");
    expect_resident(fixture.queue, kernel, groups_of_256, MODEL_GROUPS_PER_UNIT * UNITS);
}

DRIVER_TEST(occupancy_0_gives_1_where_one_group_is_taken) {
    test_driver.groups_per_unit = 0;
    test_driver.takes_one_group = true;
    fixture_open();
    gantry_kernel *kernels[] = {native_kernel("plain"), portable_kernel("meet")};
    for (int i = 0; i < 2; i++) {
        EXPECT_EQUAL(max_cooperative_groups(NULL, kernels[i], &groups_of_256), 1);
        EXPECT_EQUAL(count_calls("cuStreamBeginCapture_v2"), 0);
        EXPECT_EQUAL(test_driver.launch_count, 0);
        expect_resident(fixture.queue, kernels[i], groups_of_256, 1);
    }
}

DRIVER_TEST(occupancy_0_gives_0_where_one_group_is_refused) {
    test_driver.groups_per_unit = 0;
    fixture_open();
    expect_resident(fixture.queue, native_kernel("plain"), groups_of_256, 0);
    expect_resident(fixture.queue, portable_kernel("meet"), groups_of_256, 0);
}

DRIVER_TEST(occupancy_0_gives_0_where_a_graph_would_take_anything) {
    test_driver.groups_per_unit = 0;
    test_driver.unchecked_graphs = true;
    fixture_open();
    expect_resident(fixture.queue, native_kernel("plain"), groups_of_256, 0);
}

DRIVER_TEST(a_green_contexts_queue_counts_its_share) {
    fixture_open();
    gantry_kernel *kernel = native_kernel("plain");
    gantry_queue *sixteen = wrap_stream(create_foreign_stream(0, 16)),
                 *eight = wrap_stream(create_foreign_stream(0, 8));
    gantry_launch_desc launch = groups_of_256;
    for (launch.cluster_size[0] = 0; launch.cluster_size[0] <= 4; launch.cluster_size[0] += 4) {
        expect_resident(fixture.queue, kernel, launch, MODEL_GROUPS_PER_UNIT * UNITS);
        expect_resident(sixteen, kernel, launch, MODEL_GROUPS_PER_UNIT * 16);
        expect_resident(eight, kernel, launch, MODEL_GROUPS_PER_UNIT * 8);
    }
}

DRIVER_TEST(the_driver_is_asked_about_the_share_too) {
    test_driver.groups_per_unit = 3;
    fixture_open();
    gantry_kernel *kernel = native_kernel("plain");
    gantry_queue *sixteen = wrap_stream(create_foreign_stream(0, 16));
    gantry_launch_desc launch = groups_of_256;
    expect_resident(sixteen, kernel, launch, 3 * 16);
    launch.cluster_size[0] = 4;
    expect_resident(sixteen, kernel, launch, 3 * 16);
}
