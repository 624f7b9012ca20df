/* From portable source, through what NVRTC really writes, to the shape that an H100 gets. */
#include "plan/plan.h"
#include "plan/profiles.h"
#include "support/test.h"
#include "toolchain/build.h"

static const char head[] =
    "#include <gantry/kernel.h>\n"
    "#define X item.id[0]\n#define Y item.id[1]\n#define W item.size[0]\n#define H item.size[1]\n"
    "GANTRY_KERNEL void k";

#define FLOATS "(gantry_item item, const float *a, float *b)"
#define PLAN(text, ...) plan_source(text, &(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))
#define EXPECT_SHAPE(plan, x, y, items) expect_shape(__LINE__, plan, x, y, items)

static gantry_launch_plan plan_source(const char *kernel, const gantry_launch_desc *launch) {
    static const char *const none[] = {NULL};
    gantry_buffer text = {0};
    gantry_buffer_format(&text, "%s%s\n", head, kernel);
    gantry_source source = {"k.c", text.data, text.size, none, none};
    gantry_compile_request request = {&source, GANTRY_FORMAT_PORTABLE, "sm_90", .sub_group_size = 32, .options = none};
    gantry_artifact build = {0};
    EXPECT_OK(gantry_build(&gantry_cuda_compiler, &request, &build));

    gantry_limits limits = gantry_profiles[0].limits;
    limits.overlaps_launches = true;
    gantry_plan_context context = {&limits, &build.facts.kernels[0], .compute_units = limits.compute_units};
    gantry_launch_plan plan;
    EXPECT_OK(gantry_plan_make(&context, launch, GANTRY_GOAL_LAUNCH, &plan));
    gantry_artifact_free(&build);
    gantry_buffer_free(&text);
    return plan;
}

static void expect_shape(int line, gantry_launch_plan plan, uint32_t x, uint32_t y, uint32_t items) {
    test_equal(__FILE__, line, "the width", plan.shape.group_size[0], x);
    test_equal(__FILE__, line, "the height", plan.shape.group_size[1], y);
    test_equal(__FILE__, line, "the items per thread", plan.header.items_per_thread, items);
}

TEST(short_kernels_are_coarsened_as_far_as_the_range_allows) {
    const char *copy = FLOATS "{ b[X] = a[X]; }";
    EXPECT_SHAPE(PLAN(copy, GANTRY_RANGE(50000000)), 128, 1, 4);
    EXPECT_SHAPE(PLAN(copy, GANTRY_RANGE(600000)), 256, 1, 2);
    EXPECT_SHAPE(PLAN(copy, GANTRY_RANGE(5000)), 512, 1, 1);
    EXPECT_SHAPE(PLAN(copy, GANTRY_RANGE(50000000), .group_size = {96}), 96, 1, 4);
    EXPECT_SHAPE(PLAN("(gantry_item item, double *b) { b[X] = 1; }", GANTRY_RANGE(50000000)), 128, 1, 2);
    EXPECT_SHAPE(PLAN("(gantry_item item, uint8_t *b) { b[X] = 1; }", GANTRY_RANGE(50000000)), 128, 1, 8);
}

TEST(long_kernels_are_spread_over_the_units) {
    const char *iterate = FLOATS "{ float v = a[X]; while (v < 1e9f) v = v * v + 1.5f; b[X] = v; }";
    EXPECT_SHAPE(PLAN(iterate, GANTRY_RANGE(3000000)), 256, 1, 1);
    EXPECT_SHAPE(PLAN(iterate, GANTRY_RANGE(10000)), 64, 1, 1);
    EXPECT_SHAPE(PLAN(iterate, GANTRY_RANGE(10000), .flags = GANTRY_LAUNCH_COOPERATIVE), 256, 1, 1);
}

TEST(the_width_follows_the_strides) {
    EXPECT_SHAPE(PLAN(FLOATS "{ b[Y * W + X] = a[Y * W + X]; }", GANTRY_RANGE(6000, 5000)), 128, 1, 4);
    EXPECT_SHAPE(PLAN(FLOATS "{ b[X * H + Y] = a[Y * W + X]; }", GANTRY_RANGE(6000, 5000)), 4, 64, 4);
    EXPECT_SHAPE(PLAN(FLOATS "{ b[Y * W + X] = a[X * H + Y]; }", GANTRY_RANGE(6000, 5000)), 8, 32, 4);
    EXPECT_SHAPE(PLAN(FLOATS "{ b[X * 5000 + Y] = 1; }", GANTRY_RANGE(6000, 5000)), 4, 64, 4);
    EXPECT_SHAPE(PLAN(FLOATS "{ float s = 0; for (uint64_t k = 0; k < W; k++) s += a[Y * W + k]; b[X * H + Y] = s; }",
                      GANTRY_RANGE(1000, 1000)),
                 32, 8, 1);
}

TEST(a_kernel_that_may_read_early_never_overlaps) {
    EXPECT(PLAN(FLOATS "{ b[X] = a[X]; }", GANTRY_RANGE(5000)).overlaps);
    EXPECT(PLAN(FLOATS "{ b[X] = sinf(a[X]); }", GANTRY_RANGE(5000)).overlaps); /* which reads a table */
    EXPECT(!PLAN(FLOATS "{ b[X] = a[X]; }", GANTRY_RANGE(5000), .flags = GANTRY_LAUNCH_COOPERATIVE).overlaps);
    EXPECT(!PLAN("(gantry_item item, const float *restrict a, float *restrict b) { b[X] = a[X]; }", GANTRY_RANGE(5000))
                .overlaps);
    EXPECT(!PLAN("(gantry_group_item item, const float *restrict a, float *restrict b) { b[X] = a[0]; }",
                 GANTRY_RANGE(512))
                .overlaps);
}

TEST(only_brief_launches_admit_their_successor_at_once) {
    const char *copy = FLOATS "{ b[X] = a[X]; }";
    EXPECT(PLAN(copy, GANTRY_RANGE(5000)).header.admits_successor);
    EXPECT(!PLAN(copy, GANTRY_RANGE(5000000)).header.admits_successor);
    EXPECT(!PLAN(FLOATS "{ while (b[X] < a[X]) b[X] *= 2; }", GANTRY_RANGE(5000)).header.admits_successor);
}
