/* Sub-groups, shuffles and reductions, for every type and for groups of awkward sizes. */
#include "harness/numbers.h"
#include "harness/residency.h"

#include <math.h>

typedef struct shape {
    uint32_t groups;
    uint32_t size[3];
} shape;

/* Only the first is a whole number of sub-groups on any device. */
static const shape shapes[] = {{2, {256, 1, 1}}, {5, {1, 1, 1}},   {3, {7, 1, 1}}, {3, {33, 1, 1}},
                               {3, {65, 1, 1}},  {3, {250, 1, 1}}, {3, {5, 3, 7}}};

static size_t group_items(shape launch) {
    return (size_t)launch.size[0] * launch.size[1] * launch.size[2];
}

static size_t sub_group_size(gantry_kernel *kernel) {
    uint32_t own = check_kernel_info(kernel).sub_group_size;
    return own ? own : check_device_info()->sub_group_size;
}

static size_t smaller(size_t a, size_t b) {
    return a < b ? a : b;
}

static void name_case(const char *what, shape launch) {
    check_case("%s, %" PRIu32 " groups of %" PRIu32 "x%" PRIu32 "x%" PRIu32, what, launch.groups, launch.size[0],
               launch.size[1], launch.size[2]);
}

static void run_shape(gantry_kernel *kernel, shape launch, uint32_t flags, void *values, void *results) {
    RUN(kernel, GANTRY_GROUPS(launch.groups, 1, 1), .group_size = {launch.size[0], launch.size[1], launch.size[2]},
        .flags = flags, GANTRY_ARGS(values, results));
}

static void sub_group_layout(void) {
    gantry_kernel *kernel = check_load_kernel("collectives.c", "describe_sub_groups");
    size_t width = sub_group_size(kernel);
    for (const shape *launch = shapes; launch < shapes + COUNT_OF(shapes); launch++) {
        name_case("layout", *launch);
        size_t size = group_items(*launch), items = launch->groups * size;
        uint32_t *on_device = check_zeros(5 * items * sizeof *on_device);
        RUN(kernel, GANTRY_GROUPS(launch->groups, 1, 1), .scratch_bytes_per_item = 4, GANTRY_ARGS(on_device),
            .group_size = {launch->size[0], launch->size[1], launch->size[2]});
        const uint32_t *widths = check_read(on_device, 5 * items * sizeof *widths), *counts = widths + items;
        const uint32_t *ids = counts + items, *lanes = ids + items, *next_places = lanes + items;
        EXPECT(size > 0 && width > 0);
        for (size_t i = 0; i < items; i++) {
            size_t place = i % size, lane = place % width;
            EXPECT_EQUAL(widths[i], width);
            EXPECT_EQUAL(counts[i], (size - 1) / width + 1);
            EXPECT_EQUAL(ids[i], place / width);
            EXPECT_EQUAL(lanes[i], lane);
            EXPECT_EQUAL(next_places[i], lane + 1 < width && place + 1 < size ? i + 1 : i - lane);
        }
    }
}

/* Each of `count` items has the sum, and at multiples of `stride` the least and the greatest, of their values. */
static void expect_reductions(const check_type *type, const char *scope, const uint64_t *values, size_t count,
                              const uint64_t *results, size_t stride) {
    static const char *const names[] = {"add", "min", "max"};
    uint64_t expected[] = {values[0], values[0], values[0]};
    for (size_t i = 1; i < count; i++) {
        expected[0] = check_add(type, expected[0], values[i]);
        expected[1] = check_min(type, expected[1], values[i]);
        expected[2] = check_max(type, expected[2], values[i]);
    }
    for (size_t r = 0; r < COUNT_OF(expected); r++) {
        for (size_t i = 0; i < count; i++) {
            if (results[r * stride + i] == expected[r]) continue;
            FAIL("%s_reduce_%s gave item %zu of %zu %#" PRIx64 ", not %#" PRIx64, scope, names[r], i, count,
                 results[r * stride + i], expected[r]);
        }
    }
}

static void expect_within_groups(gantry_kernel *kernel, const check_type *type, shape launch) {
    name_case(type->suffix, launch);
    size_t width = sub_group_size(kernel), size = group_items(launch), items = launch.groups * size;
    const uint64_t *values = check_samples(type, items);
    void *on_device = check_zeros(7 * items * type->size);
    run_shape(kernel, launch, 0, check_upload_numbers(type, values, items), on_device);

    const uint64_t *results = check_read_numbers(type, on_device, 7 * items), *shuffled = results + 6 * items;
    for (size_t group = 0; group < items; group += size) {
        for (size_t first = group; first < group + size; first += width) {
            size_t lanes = smaller(width, group + size - first);
            expect_reductions(type, "sub_group", values + first, lanes, results + first, items);
            for (size_t lane = 0; lane < lanes; lane++)
                EXPECT_EQUAL(shuffled[first + lane], values[first + (lane + 1) % lanes]);
        }
        expect_reductions(type, "group", values + group, size, results + 3 * items + group, items);
    }
}

static void within_groups(void) {
    gantry_program *program = check_load("collectives.c");
    for (const check_type *type = check_types; type < check_types + COUNT_OF(check_types); type++) {
        gantry_kernel *kernel = check_kernel(program, check_format("within_groups_%s", type->suffix));
        for (size_t i = 0; i < COUNT_OF(shapes); i++) expect_within_groups(kernel, type, shapes[i]);
        expect_within_groups(kernel, type, (shape){2, {check_kernel_info(kernel).max_group_items, 1, 1}});
    }
}

static shape fit_to_residency(gantry_kernel *kernel, shape launch) {
    uint32_t most = RESIDENT_GROUPS(kernel, .group_size = {launch.size[0], launch.size[1], launch.size[2]});
    if (launch.groups > most) launch.groups = most;
    return launch;
}

static void expect_across_groups(gantry_kernel *kernel, const check_type *type, shape wanted) {
    shape launch = fit_to_residency(kernel, wanted);
    name_case(type->suffix, launch);
    size_t items = launch.groups * group_items(launch);
    const uint64_t *values = check_samples(type, items);
    void *on_device = check_zeros(3 * items * type->size);
    run_shape(kernel, launch, GANTRY_LAUNCH_COOPERATIVE, check_upload_numbers(type, values, items), on_device);
    expect_reductions(type, "grid", values, items, check_read_numbers(type, on_device, 3 * items), items);
}

static void across_groups(void) {
    check_require_cooperative();
    gantry_program *program = check_load("collectives.c");
    for (const check_type *type = check_types; type < check_types + COUNT_OF(check_types); type++) {
        gantry_kernel *kernel = check_kernel(program, check_format("across_groups_%s", type->suffix));
        EXPECT_PLAN_REFUSED("missing_cooperative", kernel, GANTRY_GROUPS(1));
        for (size_t i = 0; i < COUNT_OF(shapes); i++) expect_across_groups(kernel, type, shapes[i]);
        expect_across_groups(kernel, type, (shape){1, {100, 1, 1}});
        /* More groups than a group has items, so that no item can take just one group's part. */
        expect_across_groups(kernel, type, (shape){check_scale(300, UINT32_MAX), {3, 1, 1}});
    }
}

static void reductions_are_barriers(void) {
    check_require_cooperative();
    gantry_kernel *kernel = check_load_kernel("collectives.c", "reductions_as_barriers");
    uint32_t groups = RESIDENT_GROUPS(kernel, .group_size = {100}, .scratch_bytes = 400);
    EXPECT_EXCHANGE(kernel, GANTRY_GROUPS(smaller(groups, check_scale(20, groups))), .group_size = {100},
                    .scratch_bytes = 400);
}

static void several_sums(void) {
    check_require_cooperative();
    gantry_kernel *kernel = check_load_kernel("collectives.c", "several_sums");
    size_t most = smaller(RESIDENT_GROUPS(kernel, .group_size = {40}), check_scale(50, UINT32_MAX));
    const size_t counts[] = {1, 2, 33, 200, most};
    for (size_t i = 0; i < COUNT_OF(counts); i++)
        EXPECT_EXCHANGE(kernel, GANTRY_GROUPS(smaller(counts[i], most)), .group_size = {40});
}

/* A reduction's own local memory comes off the scratch that the kernel can have, and off its residency. */
static void reductions_beside_the_most_scratch(void) {
    check_require_cooperative();
    gantry_kernel *kernel = check_load_kernel("collectives.c", "reductions_as_barriers");
    uint64_t most = check_max_scratch(kernel);
    EXPECT(EXPECT_EXACT_RESIDENCY(kernel, .group_size = {check_scale(3, 256)}, .scratch_bytes = most) > 0);
    EXPECT_PLAN_REFUSED("scratch_too_large", kernel, GANTRY_GROUPS(1), .scratch_bytes = most + 1,
                        .flags = GANTRY_LAUNCH_COOPERATIVE);
}

/* The values span twelve binary orders, so nearly any change in the order of adding changes the rounding. Returns the
 * array of sums that starts at `index`, as every run gave it. */
static const float *repeat_sums(gantry_kernel *kernel, shape launch, uint32_t flags, size_t index, double *exact) {
    size_t items = launch.groups * group_items(launch), bytes = items * sizeof(float);
    float *values = check_host_memory(bytes), *on_device = check_zeros(7 * bytes);
    *exact = 0;
    for (size_t i = 0; i < items; i++) {
        values[i] = ldexpf(1 + (float)(i % 997) / 997, (int)(i % 13));
        *exact += values[i];
    }
    void *device_values = check_upload(values, bytes);

    const float *first = NULL;
    for (uint32_t run = 0; run < check_scale(5, 20); run++) {
        run_shape(kernel, launch, flags, device_values, on_device);
        const float *sums = check_read(on_device + index * items, bytes);
        if (!first) first = sums;
        for (size_t i = 0; i < items; i++)
            if (sums[i] != first[i]) FAIL("item %zu got %a, and in run %" PRIu32 " %a", i, first[i], run, sums[i]);
    }
    return first;
}

static void expect_reproducible(gantry_kernel *kernel, shape launch, uint32_t flags, size_t index) {
    name_case("f32", launch);
    double exact;
    const float *sums = repeat_sums(kernel, launch, flags, index, &exact);
    for (size_t i = 0; i < launch.groups * group_items(launch); i++)
        if (sums[i] != sums[0]) FAIL("item 0 got %a, and item %zu got %a", sums[0], i, sums[i]);
    if (!(fabs(sums[0] - exact) <= 1e-4 * exact)) FAIL("the sum is %.9g, not %.9g", sums[0], exact);
}

static void float_sums_are_reproducible(void) {
    gantry_program *program = check_load("collectives.c");
    gantry_kernel *within = check_kernel(program, "within_groups_f32");
    expect_reproducible(within, (shape){1, {(uint32_t)sub_group_size(within), 1, 1}}, 0, 0);
    expect_reproducible(within, (shape){1, {250, 1, 1}}, 0, 3);
    if (!(check_device_info()->flags & GANTRY_DEVICE_COOPERATIVE)) return;

    gantry_kernel *across = check_kernel(program, "across_groups_f32");
    shape launch = fit_to_residency(across, (shape){check_scale(50, UINT32_MAX), {100, 1, 1}});
    expect_reproducible(across, launch, GANTRY_LAUNCH_COOPERATIVE, 0);
}

const check_entry conformance_collectives_checks[] = {
    CHECK(collectives, sub_group_layout),
    CHECK(collectives, within_groups),
    CHECK(collectives, across_groups),
    CHECK(collectives, reductions_are_barriers),
    CHECK(collectives, several_sums),
    CHECK(collectives, reductions_beside_the_most_scratch),
    CHECK(collectives, float_sums_are_reproducible),
    {0},
};
