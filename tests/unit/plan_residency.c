#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "plan/residency.h"
#include "plan_fixture.h"

enum { KIB = 1024 };

/* The query gives `groups`, that many launch, and one cluster more is refused. */
static void expect_resident(gantry_plan_context context, const gantry_launch_desc *shape, uint32_t groups) {
    EXPECT_EQUAL(residency_of(context, shape).max_cooperative_groups, groups);
    gantry_launch_desc launch = *shape;
    launch.flags |= GANTRY_LAUNCH_COOPERATIVE;
    launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, groups, 1, 1);
    if (groups) EXPECT_OK(try_launch(context, &launch));
    launch.extent.size[0] += gantry_max(launch.cluster_size[0], 1);
    EXPECT_EQUAL(try_launch(context, &launch), GANTRY_ERROR_REFUSED);
    if (groups) EXPECT_TEXT(gantry_last_error()->reason, "too_many_cooperative_groups");
}

static uint32_t next_field(char **cursor) {
    char *start = *cursor;
    unsigned long value = strtoul(start, cursor, 10);
    EXPECT(*cursor > start);
    *cursor += strspn(*cursor, ",\r\n");
    return (uint32_t)value;
}

TEST(h100_model_matches_every_measured_row) {
    static const char heading[] = "registers,static_bytes,barriers,group_size,scratch_bytes,max_cooperative_groups";
    gantry_buffer table = {0};
    EXPECT_OK(gantry_file_read(TEST_SOURCE_DIR "/tests/data/h100_occupancy.csv", 1 << 20, &table));
    EXPECT(strncmp(table.data, heading, strlen(heading)) == 0);
    uint32_t rows = 0;
    for (char *cursor = table.data + strlen(heading); *cursor; rows++) {
        gantry_kernel_facts facts = {.name = "k"};
        gantry_launch_desc launch = GANTRY_INIT(gantry_launch_desc);
        facts.registers = next_field(&cursor);
        facts.static_local_bytes = next_field(&cursor);
        facts.barriers = next_field(&cursor);
        launch.group_size[0] = next_field(&cursor);
        launch.scratch_bytes = next_field(&cursor);
        uint32_t measured = next_field(&cursor);

        gantry_plan_context context = context_of(profile("h100"), &facts);
        uint32_t groups = residency_of(context, &launch).max_cooperative_groups;
        if (groups != measured) FAIL("line %" PRIu32 ": %" PRIu32 " groups, not %" PRIu32, rows + 2, groups, measured);
        expect_resident(context, &launch, measured);
    }
    gantry_buffer_free(&table);
    EXPECT_EQUAL(rows, 4992);
}

/* Intel's driver says 106 at 17 KiB, 53 at 33 and 48, and 26 at 96, by letting groups span cores. */
TEST(b60_holds_whole_groups_on_each_core) {
    static const uint32_t rows[][2] = {{0, 160}, {16, 160}, {17, 100}, {32, 80},  {33, 40},
                                       {48, 40}, {64, 40},  {96, 20},  {128, 20}, {129, 0}};
    static const uint32_t shapes[][3] = {{256, 1, 1}, {16, 16, 1}, {8, 8, 4}};
    gantry_plan_context context = context_of(profile("b60"), KERNEL(.sub_group_size = 32, .barriers = 1));
    for (size_t i = 0; i < GANTRY_COUNT_OF(rows); i++)
        for (size_t j = 0; j < GANTRY_COUNT_OF(shapes); j++)
            expect_resident(context,
                            LAUNCH(.group_size = {shapes[j][0], shapes[j][1], shapes[j][2]},
                                   .scratch_bytes = (uint64_t)rows[i][0] * KIB),
                            rows[i][1]);
}

TEST(h100_clusters_leave_units_unused) {
    static const uint32_t rows[][2] = {{0, 1056}, {2, 1056}, {4, 992}, {8, 992}, {16, 928}};
    gantry_plan_context context = context_of(profile("h100"), NATIVE_KERNEL);
    for (size_t i = 0; i < GANTRY_COUNT_OF(rows); i++)
        expect_resident(context, LAUNCH(.group_size = {256}, .cluster_size = {rows[i][0]}), rows[i][1]);
}

TEST(the_scarcest_resource_is_named) {
    const struct {
        const gantry_kernel_facts *facts;
        uint32_t items, scratch_bytes, cluster, groups_per_unit;
        const char *resource;
    } rows[] = {{NATIVE_KERNEL, 1024, 0, 0, 2, "threads"},
                {NATIVE_KERNEL, 32, 0, 0, 32, "groups"},
                {KERNEL(.registers = 128), 256, 0, 0, 2, "registers"},
                {NATIVE_KERNEL, 256, 64 * KIB, 0, 3, "local_memory"},
                {KERNEL(.barriers = 16), 32, 0, 0, 4, "barriers"},
                {NATIVE_KERNEL, 32, 0, 2, 8, "clusters"}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(rows); i++) {
        gantry_plan plan = residency_of(context_of(profile("h100"), rows[i].facts),
                                        LAUNCH(.group_size = {rows[i].items}, .scratch_bytes = rows[i].scratch_bytes,
                                               .cluster_size = {rows[i].cluster}));
        EXPECT_TEXT(gantry_resource_name(plan.limited_by), rows[i].resource);
        EXPECT_EQUAL(plan.max_cooperative_groups, 132 * rows[i].groups_per_unit);
    }
}

TEST(the_lower_of_driver_and_model_wins) {
    static const uint32_t rows[][2] = {{924, 924}, {1056, 1056}, {1057, 1056}, {GANTRY_UNLIMITED, 1056}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(rows); i++) {
        fake_driver driver = {.answer = {.groups = rows[i][0]}};
        expect_resident(with_driver(context_of(profile("h100"), NATIVE_KERNEL), &driver), LAUNCH(.group_size = {256}),
                        rows[i][1]);
    }
}

TEST(the_driver_is_asked_about_the_real_group) {
    fake_driver driver = {.answer = {.groups = 103}};
    expect_resident(
        with_driver(context_of(profile("h100"), NATIVE_KERNEL), &driver),
        LAUNCH(.group_size = {32, 8}, .cluster_size = {4}, .scratch_bytes = 100, .scratch_bytes_per_item = 4), 100);
    const gantry_probe expected = {{32, 8, 1}, {4, 1, 1}, 100 + 4 * 256, GANTRY_ENTRY_DIRECT};
    EXPECT(memcmp(&driver.question, &expected, sizeof expected) == 0);
}

TEST(a_kernel_has_the_worst_of_its_entry_points) {
    const gantry_kernel_facts entries[GANTRY_ENTRY_COUNT] = {
        [GANTRY_ENTRY_DIRECT] = {.registers = 16, .driver_group_items = 1024, .static_local_bytes = 8},
        [GANTRY_ENTRY_FOLDED] = {.registers = 24, .sub_group_size = 32},
        [GANTRY_ENTRY_LINE] = {.registers = 80, .driver_group_items = 768, .sub_group_size = 16},
        [GANTRY_ENTRY_ROWS] = {.static_local_bytes = 64}};
    gantry_kernel_facts range = {.kind = GANTRY_KERNEL_RANGE}, native = {.registers = 99, .driver_group_items = 1};
    gantry_residency_merge_entries(entries, &range);
    EXPECT_EQUAL(range.registers, 24); /* the last two are never cooperative */
    EXPECT(range.driver_group_items == 768 && range.sub_group_size == 16 && range.static_local_bytes == 64);
    gantry_residency_merge_entries(entries, &native);
    EXPECT(native.registers == 16 && native.driver_group_items == 1024 && native.static_local_bytes == 8);
}

static gantry_status probe_by_entry(void *groups, const gantry_probe *probe, gantry_probe_answer *answer) {
    answer->groups = ((const uint32_t *)groups)[probe->entry];
    return GANTRY_OK;
}

TEST(each_entry_point_that_can_be_cooperative_is_probed) {
    gantry_kernel_facts facts = {.name = "k", .kind = GANTRY_KERNEL_RANGE};
    gantry_plan_context context = context_of(profile("h100"), &facts);
    context.probe = probe_by_entry;
    context.prober = (uint32_t[GANTRY_ENTRY_COUNT]){100, 90, 1, 1};
    expect_resident(context, LAUNCH(.group_size = {256}), 90);
    facts.kind = GANTRY_KERNEL_GROUP;
    expect_resident(context, LAUNCH(.group_size = {256}), 100);
}

TEST(the_answer_is_one_only_where_the_driver_takes_one) {
    fake_driver driver = {.answer = {.groups = 0, .takes_one_group = true}};
    gantry_plan_context context = with_driver(context_of(profile("h100"), NATIVE_KERNEL), &driver);
    expect_resident(context, LAUNCH(.group_size = {256}), 1);
    expect_resident(context, LAUNCH(.group_size = {256}, .cluster_size = {2}), 0);
    driver.answer.takes_one_group = false;
    expect_resident(context, LAUNCH(.group_size = {256}), 0);
}

/* Too much local memory aborts the process inside Intel's query. */
TEST(the_driver_is_not_asked_about_a_group_that_breaks_a_limit) {
    fake_driver driver = {.answer = {.groups = 0, .takes_one_group = true}};
    gantry_plan_context context = with_driver(context_of(profile("h100"), NATIVE_KERNEL), &driver);
    expect_resident(context, LAUNCH(.group_size = {256}, .scratch_bytes = 232449), 0);
    expect_resident(context, LAUNCH(.group_size = {1025}), 0);
    expect_resident(context, LAUNCH(.group_size = {256}, .cluster_size = {17}), 0);
    EXPECT_EQUAL(driver.question_count, 0);
}

static gantry_status fail_probe(void *prober, const gantry_probe *probe, gantry_probe_answer *answer) {
    (void)prober, (void)probe, (void)answer;
    return GANTRY_FAIL(DRIVER_ERROR, "no answer");
}

TEST(a_failed_probe_is_no_answer) {
    gantry_plan_context context = context_of(profile("h100"), NATIVE_KERNEL);
    context.probe = fail_probe;
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_GROUPS(1), COOPERATIVE)), "driver_error", "no answer");
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_RANGE(64), COOPERATIVE)), "driver_error", "no answer");
    EXPECT_OK(try_launch(context, LAUNCH(GANTRY_GROUPS(1))));
}

TEST(a_count_that_pools_units_is_rounded_to_whole_groups_in_each) {
    gantry_limits limits = *profile("b60");
    limits.driver_pools_units = true;
    fake_driver driver = {.answer = {.groups = 53}}; /* 640 threads of a kernel with twice the registers, by 12 */
    gantry_plan_context context = with_driver(context_of(&limits, NATIVE_KERNEL), &driver);
    expect_resident(context, LAUNCH(.group_size = {384}), 40);
    driver.answer.groups = 1;
    expect_resident(context, LAUNCH(.group_size = {384}), 1);
}

TEST(a_queue_counts_only_its_share) {
    fake_driver driver = {.answer = {.groups = 1056}};
    gantry_plan_context context = with_driver(context_of(profile("h100"), NATIVE_KERNEL), &driver);
    context.compute_units = 16;
    expect_resident(context, LAUNCH(.group_size = {256}), 128);
    expect_resident(context, LAUNCH(.group_size = {256}, .cluster_size = {3}), 126);
}

TEST(a_range_gets_groups_of_which_a_cluster_fits_the_share) {
    gantry_plan_context context = context_of(profile("h100"), KERNEL(.registers = 255));
    context.compute_units = 8;
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_RANGE(4096), .group_size = {256}, .cluster_size = {16})),
                 "cluster_too_large", "8 compute units");
    EXPECT_OK(try_launch(context, LAUNCH(GANTRY_RANGE(4096), .cluster_size = {16})));
}

TEST(a_device_without_cooperative_launch_says_unsupported) {
    gantry_limits limits = *profile("h100");
    limits.cooperative = false;
    gantry_plan_context context = context_of(&limits, NATIVE_KERNEL);
    gantry_launch_plan plan;
    EXPECT_ERROR(gantry_plan_make(&context, LAUNCH(COOPERATIVE), GANTRY_GOAL_RESIDENCY, &plan), "unsupported",
                 "cooperative");
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_GROUPS(1), COOPERATIVE)), "unsupported", "cooperative");
    EXPECT_EQUAL(residency_of(context, LAUNCH(.group_size = {256})).max_cooperative_groups, 0);
    EXPECT_OK(try_launch(context, LAUNCH(GANTRY_GROUPS(1))));
}

/* The trap handler takes 16 more, so 81 to 96 leave room for seven wavefronts on each SIMD and not eight. */
TEST(scalar_registers_limit_an_amd_unit) {
    static const uint32_t cases[][2] = {{80, 32}, {81, 28}, {92, 28}, {96, 28}, {97, 24}};
    for (size_t i = 0; i < GANTRY_COUNT_OF(cases); i++) {
        gantry_plan_context context =
            context_of(profile("mi300x"), KERNEL(.scalar_registers = cases[i][0], .barriers = 1));
        EXPECT_EQUAL(residency_of(context, LAUNCH(.group_size = {64})).max_cooperative_groups, 304 * cases[i][1]);
    }
}

TEST(groups_that_keep_to_a_part_round_down_in_each) {
    gantry_limits limits = *profile("mi300x");
    limits.unit.parts = 2;
    const gantry_launch_desc *launch = LAUNCH(.group_size = {64}, .scratch_bytes = 20000);
    EXPECT_EQUAL(residency_of(context_of(&limits, NATIVE_KERNEL), launch).max_cooperative_groups, 304 * 3);
    EXPECT_EQUAL(residency_of(context_of(&limits, KERNEL(.keeps_to_part = true)), launch).max_cooperative_groups,
                 304 * 2);
}

TEST(a_double_sub_group_takes_double_registers) {
    gantry_limits limits = *profile("mi300x");
    limits.sub_group_size = 32;
    gantry_plan_context context = context_of(&limits, KERNEL(.registers = 128, .sub_group_size = 64));
    EXPECT_EQUAL(residency_of(context, LAUNCH(.group_size = {64})).max_cooperative_groups, 304 * 8);
}
