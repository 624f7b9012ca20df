/* Which later launches and programs a stored result applies to. */
#include <stdio.h>

#include "unit/tuning_fixture.h"

static uint64_t larger_is_faster(const gantry_plan *plan, const void *function) {
    (void)function;
    return 10000000 / plan->group_size[0];
}

static uint32_t planned_items(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    EXPECT_OK(gantry_plan_launch(stage.queue, kernel, launch, &plan));
    return plan.group_size[0];
}

TEST(a_shape_found_with_scratch_for_each_item_does_not_outgrow_fixed_scratch) {
    static const char source[] = "GANTRY_KERNEL void k(gantry_group_item item) {"
                                 "    ((GANTRY_LOCAL int *)gantry_scratch(item))[item.local_id[0]] = 1; }";
    stage_open(larger_is_faster);
    gantry_tune_result result;
    const gantry_launch_desc *growing = LAUNCH(GANTRY_RANGE(4096), .scratch_bytes_per_item = 4);
    stage_tune(stage_kernel(source, "k", NULL), growing, OPTIONS(.flags = 0), &result);
    gantry_kernel *later = stage_kernel(source, "k", NULL);
    EXPECT_EQUAL(planned_items(later, growing), 1024);
    EXPECT_EQUAL(planned_items(later, LAUNCH(GANTRY_RANGE(4096), .scratch_bytes = 1024)), 256);
    stage_close();
}

TEST(an_edit_to_a_header_starts_afresh_and_keeps_the_old_result) {
    char source[4400];
    snprintf(source, sizeof source, "#include \"%s\"\nGANTRY_KERNEL void k(gantry_group_item item) {}",
             test_write_file("tile.h", "#define TILE 1024"));
    stage_open(larger_is_faster);
    const gantry_launch_desc *launch = LAUNCH(GANTRY_RANGE(4096));
    gantry_tune_result result;
    stage_tune(stage_kernel(source, "k", NULL), launch, OPTIONS(.flags = 0), &result);
    EXPECT_EQUAL(planned_items(stage_kernel(source, "k", NULL), launch), 1024);

    test_write_file("tile.h", "#define TILE 256");
    gantry_kernel *edited = stage_kernel(source, "k", NULL);
    EXPECT_EQUAL(planned_items(edited, launch), 256);
    stage.cost = NULL;
    stage_tune(edited, launch, OPTIONS(.flags = 0), &result);
    EXPECT(result.candidates_tried > 1);

    test_write_file("tile.h", "#define TILE 1024");
    EXPECT_EQUAL(planned_items(stage_kernel(source, "k", NULL), launch), 1024);
    stage_close();
}
