#include "plan/candidates.h"
#include "unit/plan_fixture.h"

#define RANGE_KERNEL KERNEL(.kind = GANTRY_KERNEL_RANGE)

static gantry_candidates listed;

static uint32_t list(const gantry_kernel_facts *facts, const gantry_launch_desc *launch) {
    gantry_plan_context context = context_of(profile("h100"), facts);
    EXPECT_OK(gantry_candidates_list(&context, launch, &listed));
    for (uint32_t i = 0; i < listed.count; i++)
        for (uint32_t j = 0; j < i; j++) EXPECT(gantry_candidates_distance(&listed.shapes[i], &listed.shapes[j]) > 1);
    return listed.count;
}

static bool has(uint32_t x, uint32_t y, uint32_t z, uint32_t items) {
    for (uint32_t i = 0; i < listed.count; i++)
        if (memcmp(&listed.shapes[i], &(gantry_launch_shape){{x, y, z}, items}, sizeof listed.shapes[i]) == 0)
            return true;
    return false;
}

TEST(a_range_kernel_gets_every_power_of_two) {
    EXPECT_EQUAL(list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(16777213))), 6 * 6);
    EXPECT(has(32, 1, 1, 1) && has(1024, 1, 1, 32));
    EXPECT_EQUAL(list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(65536, 65535))), (6 + 7 + 8 + 9 + 10 + 11) * 6);
    list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(4099, 4099)));
    EXPECT(has(4, 64, 1, 1) && has(8, 32, 1, 4) && has(1, 1024, 1, 1) && !has(4, 4, 1, 1));
    EXPECT(list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(512, 512, 512))) < GANTRY_MAX_CANDIDATES);
    EXPECT(has(8, 8, 8, 1) && has(64, 2, 2, 4) && !has(1, 16, 16, 1));
    list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(100)));
    EXPECT(has(128, 1, 1, 1) && has(32, 1, 1, 4) && !has(256, 1, 1, 1) && !has(32, 1, 1, 8));
}

TEST(whole_groups_get_divisors) {
    EXPECT_EQUAL(list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(1000))), 8);
    EXPECT(has(40, 1, 1, 1) && has(125, 1, 1, 1) && has(1000, 1, 1, 1));
    EXPECT_EQUAL(list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(10007))), 1);
    EXPECT_EQUAL(list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(1000003), .flags = GANTRY_LAUNCH_CHECKS_BOUNDS)), 6);
    EXPECT_EQUAL(list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(5040, 5040, 5040))), GANTRY_MAX_CANDIDATES);
    EXPECT(has(16, 8, 2, 1));
}

TEST(what_the_launch_fixes_stays) {
    EXPECT_EQUAL(list(RANGE_KERNEL, LAUNCH(GANTRY_RANGE(1 << 24), .group_size = {96})), 6);
    EXPECT(has(96, 1, 1, 32));
    EXPECT_EQUAL(list(KERNEL(.required_group_size = {64, 1, 1}), LAUNCH(GANTRY_RANGE(1 << 24))), 1);
    EXPECT_EQUAL(list(RANGE_KERNEL, LAUNCH(GANTRY_GROUPS(1000))), 1);
}

TEST(groups_stay_within_their_resources) {
    list(KERNEL(.registers = 128), LAUNCH(GANTRY_RANGE(1 << 24)));
    EXPECT(has(512, 1, 1, 1) && !has(1024, 1, 1, 1));
    list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(132 * 2048), COOPERATIVE));
    EXPECT(has(64, 1, 1, 1) && !has(32, 1, 1, 1));
    list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(1 << 24), .scratch_bytes_per_item = 4));
    EXPECT(has(1024, 1, 1, 1));
    list(NATIVE_KERNEL, LAUNCH(GANTRY_RANGE(1 << 24), .scratch_bytes = 1024));
    for (uint32_t i = 0; i < listed.count; i++)
        EXPECT(listed.shapes[i].group_size[0] <= listed.shapes[0].group_size[0]);
    EXPECT(has(32, 1, 1, 1));
}

static gantry_launch_shape shape_after_tuning(const gantry_launch_desc *tuned_on, const gantry_launch_desc *launch) {
    list(NATIVE_KERNEL, tuned_on);
    gantry_tuned_shape tuned = {gantry_size_class_of(tuned_on->extent.size), listed.shapes[0]};
    gantry_plan_context context = context_of(profile("h100"), NATIVE_KERNEL);
    context.tuned = &tuned;
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&context, launch, GANTRY_GOAL_LAUNCH, &plan));
    return gantry_shape_of(&plan.shape);
}

TEST(tuning_on_a_prime_range_does_not_cramp_its_class) {
    EXPECT_EQUAL(shape_after_tuning(LAUNCH(GANTRY_RANGE(10007)), LAUNCH(GANTRY_RANGE(16384))).group_size[0], 256);
    EXPECT_EQUAL(shape_after_tuning(LAUNCH(GANTRY_RANGE(4099, 64)), LAUNCH(GANTRY_RANGE(8192, 64))).group_size[0], 32);
    EXPECT_EQUAL(shape_after_tuning(LAUNCH(GANTRY_RANGE(64 * 1031)), LAUNCH(GANTRY_RANGE(1 << 17))).group_size[0], 64);
}
