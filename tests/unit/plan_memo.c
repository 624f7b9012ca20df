/* Which launches are planned anew. The linker sends the library's calls of the planner through here. */
#include "cpu_fixture.h"
#include "plan/plan.h"

__typeof__(gantry_plan_make) count_plan __asm__("__wrap_gantry_plan_make"), make_plan
    __asm__("__real_gantry_plan_make");

static uint32_t plans;

gantry_status count_plan(const gantry_plan_context *context, const gantry_launch_desc *launch, gantry_plan_goal goal,
                         gantry_launch_plan *plan) {
    plans++;
    return make_plan(context, launch, goal, plan);
}

static const char source[] = "GANTRY_KERNEL void k(gantry_group_item item, GANTRY_GLOBAL uint32_t *data) {\n"
                             "    if (item.id[0] == 0) *data = (uint32_t)(item.size[0] + gantry_scratch_size(item));\n"
                             "}";

static void expect_runs(const cpu_fixture *fixture, uint32_t range, uint32_t scratch) {
    EXPECT_OK(RUN(*fixture, GANTRY_RANGE(range), GANTRY_ARGS(fixture->data), .scratch_bytes = scratch));
    EXPECT_EQUAL(*fixture->data, range + scratch);
}

TEST(a_cycle_of_launches_is_planned_once) {
    cpu_fixture fixture = open_fixture("cpu:h100", "1", source);
    plans = 0;
    for (uint32_t i = 0; i < 3 * 32; i++) expect_runs(&fixture, 100 + i % 16, i / 16 % 2 * 1000);
    EXPECT_EQUAL(plans, 32);
    close_fixture(&fixture);
}

TEST(older_plans_and_refusals_leave_nothing_stale) {
    cpu_fixture fixture = open_fixture("cpu:h100", "1", source);
    for (uint32_t i = 0; i < 3 * 33; i++) {
        expect_runs(&fixture, 100 + i % 33, 0);
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(100 + i % 33), GANTRY_ARGS(1.0f));
        EXPECT_ERROR(gantry_launch(fixture.queue, fixture.kernel, &launch), "argument_mismatch");
        launch.extent.size[0] = 7;
        EXPECT_ERROR(gantry_launch(fixture.queue, fixture.kernel, &launch), "argument_mismatch");
    }
    close_fixture(&fixture);
}
