/* Kernels whose local memory comes through parameters, their offsets, and a driver's own group sizes. */
#include "plan/arguments.h"
#include "plan_fixture.h"

#define POINTER \
    { "p", 8, .type = GANTRY_TYPE_POINTER }
#define LOCAL(element) \
    { "l", 8, .type = GANTRY_TYPE_LOCAL, .element_size = (element) }
#define ARGS(...) .args = (const gantry_arg[]){__VA_ARGS__}, .arg_count = GANTRY_COUNT_OF(((gantry_arg[]){__VA_ARGS__}))

static void *const pointer = NULL;

static gantry_kernel_facts kernel_of(gantry_parameter_facts *parameters, uint32_t count, bool lowered) {
    gantry_kernel_facts facts = {"k", .parameters = parameters, .parameter_count = count,
                                 .hides_scratch_parameter = lowered};
    gantry_kernel_facts_find_scratch(&facts);
    return facts;
}

TEST(the_only_local_pointer_is_the_scratch) {
    gantry_parameter_facts parameters[] = {LOCAL(4), POINTER};
    gantry_kernel_facts facts = kernel_of(parameters, 2, false);
    gantry_plan_context b60 = context_of(profile("b60"), &facts);
    EXPECT_ERROR(try_launch(b60, LAUNCH(GANTRY_GROUPS(1), ARGS(GANTRY_ARG(pointer)))), "missing_scratch");
    EXPECT_EQUAL(residency_of(b60, LAUNCH(.group_size = {256}, .scratch_bytes = 65536)).max_cooperative_groups, 40);

    const gantry_launch_desc *given = LAUNCH(.group_size = {256}, ARGS(GANTRY_ARG_LOCAL(65536), GANTRY_ARG(pointer)));
    EXPECT_EQUAL(residency_of(b60, given).max_cooperative_groups, 40);
    EXPECT_EQUAL(residency_of(b60, given).scratch_bytes, 65536);
    EXPECT_ERROR(
        try_launch(b60, LAUNCH(GANTRY_GROUPS(1), .scratch_bytes = 4, ARGS(GANTRY_ARG_LOCAL(8), GANTRY_ARG(pointer)))),
        "argument_mismatch", "both");
    EXPECT_ERROR(gantry_arguments_check(&facts, NULL, 0), "argument_mismatch", "1 argument besides its scratch");

    gantry_arg bound[2];
    gantry_arguments_bind(&facts, &(gantry_launch_plan){.shape.scratch_bytes = 96}, &(gantry_arg){&pointer, 8, 0}, 1,
                          bound);
    EXPECT(bound[0].type == GANTRY_TYPE_LOCAL && bound[0].size == 96 && bound[1].value == &pointer);
}

TEST(several_local_pointers_are_each_aligned_and_counted) {
    gantry_parameter_facts parameters[] = {LOCAL(1), LOCAL(16), LOCAL(12)};
    gantry_kernel_facts facts = kernel_of(parameters, 3, false);
    gantry_limits limits = *profile("b60");
    const gantry_arg args[] = {GANTRY_ARG_LOCAL(1), GANTRY_ARG_LOCAL(17), GANTRY_ARG_LOCAL(12)};
    EXPECT_EQUAL(gantry_arguments_measure(&limits, &facts, args, 3).other_bytes, 16 + 20 + 12);
    limits.local_argument_alignment = 128;
    EXPECT_EQUAL(gantry_arguments_measure(&limits, &facts, args, 3).other_bytes, 128 + 128 + 12);

    gantry_plan_context b60 = context_of(profile("b60"), &facts);
    EXPECT_OK(try_launch(
        b60, LAUNCH(GANTRY_GROUPS(1), ARGS(GANTRY_ARG_LOCAL(1), GANTRY_ARG_LOCAL(131052), GANTRY_ARG_LOCAL(4)))));
    EXPECT_ERROR(try_launch(b60, LAUNCH(GANTRY_GROUPS(1),
                                        ARGS(GANTRY_ARG_LOCAL(1), GANTRY_ARG_LOCAL(131053), GANTRY_ARG_LOCAL(4)))),
                 "scratch_too_large", "local arguments", "131076");
    EXPECT_ERROR(
        try_launch(b60, LAUNCH(GANTRY_GROUPS(1), ARGS(GANTRY_ARG_LOCAL(1), GANTRY_ARG_LOCAL(0), GANTRY_ARG_LOCAL(4)))),
        "argument_mismatch", "argument 1");
}

TEST(a_lowered_kernel_takes_its_scratch_last) {
    gantry_parameter_facts parameters[] = {LOCAL(4)};
    gantry_kernel_facts facts = kernel_of(parameters, 1, true);
    EXPECT_ERROR(gantry_arguments_check(&facts, NULL, 0), "argument_mismatch");
    EXPECT_ERROR(try_launch(context_of(profile("b60"), &facts), LAUNCH(GANTRY_GROUPS(1), ARGS(GANTRY_ARG_LOCAL(4)))),
                 "missing_scratch");
    gantry_arg bound[2];
    gantry_arguments_bind(&facts, &(gantry_launch_plan){.shape.scratch_bytes = 96}, &(gantry_arg)GANTRY_ARG_LOCAL(4), 1,
                          bound);
    EXPECT(bound[0].size == 4 && bound[1].size == 96);
}

TEST(a_native_offset_stays_within_the_drivers_ids) {
    gantry_limits limits = *profile("b60");
    gantry_plan_context context = context_of(&limits, NATIVE_KERNEL);
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_RANGE(64), .offset = {1})), "unsupported");
    limits.max_native_id = 1000;
    EXPECT_OK(try_launch(context, LAUNCH(GANTRY_RANGE(2048))));
    EXPECT_OK(try_launch(context, LAUNCH(GANTRY_RANGE(64), .offset = {936})));
    EXPECT_ERROR(try_launch(context, LAUNCH(GANTRY_RANGE(64), .offset = {937})), "range_too_large", "63 fits");
}

static gantry_status offer(void *width, uint32_t dimensions, const uint64_t range[3], uint32_t group_size[3]) {
    EXPECT(dimensions == 1 && range[0] > 0);
    group_size[0] = *(uint32_t *)width;
    group_size[1] = group_size[2] = 1;
    return GANTRY_OK;
}

static uint32_t size_when_offered(gantry_kernel_facts *facts, uint64_t range, uint32_t offered) {
    gantry_plan_context context = context_of(profile("b60"), facts);
    context.suggest = offer;
    context.prober = &offered;
    return residency_of(context, LAUNCH(GANTRY_RANGE(range))).group_size[0];
}

TEST(a_drivers_group_size_is_a_candidate) {
    EXPECT_EQUAL(size_when_offered(NATIVE_KERNEL, 4096, 512), 512);
    EXPECT_EQUAL(size_when_offered(NATIVE_KERNEL, 4096, 0), 256);
    EXPECT_EQUAL(size_when_offered(NATIVE_KERNEL, 4096, 1), 256);
    EXPECT_EQUAL(size_when_offered(NATIVE_KERNEL, 4096, 384), 256);
    EXPECT_EQUAL(size_when_offered(KERNEL(.bound_group_items = 256), 4096, 512), 256);
    EXPECT_EQUAL(size_when_offered(KERNEL(.required_group_size = {64, 1, 1}), 4096, 128), 64);
    EXPECT_EQUAL(size_when_offered(KERNEL(.kind = GANTRY_KERNEL_GROUP), 4096, 512), 256);
}

TEST(a_native_kernel_takes_stand_ins_for_types_that_its_caller_lacks) {
    const struct {
        gantry_type parameter, given;
        uint32_t size;
        bool native_takes, portable_takes;
    } cases[] = {
        {GANTRY_TYPE_FLOAT, GANTRY_TYPE_UNSIGNED, 2, true, false},
        {GANTRY_TYPE_FLOAT, GANTRY_TYPE_STRUCT, 2, true, false},
        {GANTRY_TYPE_BFLOAT, GANTRY_TYPE_SIGNED, 2, true, false},
        {GANTRY_TYPE_UNSIGNED, GANTRY_TYPE_SIGNED, 4, true, true},
        {GANTRY_TYPE_UNSIGNED, GANTRY_TYPE_POINTER, 8, true, false},
        {GANTRY_TYPE_POINTER, GANTRY_TYPE_SIGNED, 8, true, false},
        {GANTRY_TYPE_POINTER, GANTRY_TYPE_SPAN, 8, true, true},
        {GANTRY_TYPE_FLOAT, GANTRY_TYPE_BFLOAT, 2, false, false},
        {GANTRY_TYPE_FLOAT, GANTRY_TYPE_SIGNED, 4, false, false},
        {GANTRY_TYPE_SIGNED, GANTRY_TYPE_FLOAT, 8, false, false},
        {GANTRY_TYPE_POINTER, GANTRY_TYPE_FLOAT, 8, false, false},
        {GANTRY_TYPE_STRUCT, GANTRY_TYPE_SPAN, 16, false, false},
    };
    for (size_t i = 0; i < GANTRY_COUNT_OF(cases); i++) {
        gantry_parameter_facts parameter = {"p", cases[i].size, .type = cases[i].parameter};
        gantry_kernel_facts facts = kernel_of(&parameter, 1, false);
        gantry_arg arg = {&(gantry_memory_span){0}, cases[i].size, cases[i].given};
        EXPECT_EQUAL(gantry_arguments_check(&facts, &arg, 1) == GANTRY_OK, cases[i].native_takes);
        facts.kind = GANTRY_KERNEL_RANGE;
        EXPECT_EQUAL(gantry_arguments_check(&facts, &arg, 1) == GANTRY_OK, cases[i].portable_takes);
    }
}
