/* Every item of a launch runs once, with the caller's own ids, whatever the hardware's limits. */
#include "harness/shapes.h"

#define TWO_TO_THE(power) (UINT64_C(1) << (power))

static void with_both_kinds(void (*run)(gantry_kernel *kernel)) {
    gantry_program *program = check_load("ids.c");
    run(check_kernel(program, "visit_range"));
    run(check_kernel(program, "visit_groups"));
}

static void visit_dimensions(gantry_kernel *kernel) {
    EXPECT_VISITS(kernel, GANTRY_RANGE(1));
    EXPECT_VISITS(kernel, GANTRY_RANGE(1000));
    EXPECT_VISITS(kernel, GANTRY_RANGE(36, 50));
    EXPECT_VISITS(kernel, GANTRY_RANGE(12, 10, 14));
    EXPECT_VISITS(kernel, GANTRY_RANGE(12, 10, 14), .group_size = {3, 5, 7});
    EXPECT_VISITS(kernel, GANTRY_RANGE(12, 10, 14), .group_size = {6});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(7));
    EXPECT_VISITS(kernel, GANTRY_GROUPS(7, 3), .group_size = {33, 2});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(2, 3, 4), .group_size = {5, 1, 3});
}

static void dimensions(void) {
    with_both_kinds(visit_dimensions);
}

static void visit_offsets(gantry_kernel *kernel) {
    EXPECT_VISITS(kernel, GANTRY_RANGE(1000), .offset = {17});
    EXPECT_VISITS(kernel, GANTRY_RANGE(36, 50), .offset = {0, 999});
    EXPECT_VISITS(kernel, GANTRY_RANGE(12, 10, 14), .offset = {1, 20, 300});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(3, 2), .group_size = {8, 4}, .offset = {5, 6});
    EXPECT_VISITS(kernel, GANTRY_RANGE(1000), .offset = {TWO_TO_THE(31) - 500});
    EXPECT_VISITS(kernel, GANTRY_RANGE(1000), .offset = {TWO_TO_THE(32) - 500});
    EXPECT_VISITS(kernel, GANTRY_RANGE(12, 10, 14), .offset = {3, TWO_TO_THE(32) - 5, TWO_TO_THE(63) - 7});
    EXPECT_VISITS(kernel, GANTRY_RANGE(1001), .offset = {UINT64_MAX - 1001});
}

static void offsets(void) {
    with_both_kinds(visit_offsets);
}

static void visit_assorted_ranges(gantry_kernel *kernel) {
    uint64_t state = 0;
    for (uint64_t i = 0; i < 40; i++) EXPECT_VISITS(kernel, .extent = check_next_range(&state), .offset = {i % 2 * i});
}

static void assorted_ranges(void) {
    with_both_kinds(visit_assorted_ranges);
}

static void visit_past_grid_limits(gantry_kernel *kernel) {
    EXPECT_VISITS(kernel, GANTRY_RANGE(1, 65536));
    EXPECT_VISITS(kernel, GANTRY_RANGE(2, 131072));
    EXPECT_VISITS(kernel, GANTRY_RANGE(2, 131072), .group_size = {2, 1});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(1, 1, 65536), .group_size = {2});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(3, 100000), .group_size = {1, 2}, .offset = {7, 11});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(2, 3, 70001), .group_size = {1});
}

static void past_grid_limits(void) {
    with_both_kinds(visit_past_grid_limits);
}

static void visit_primes(gantry_kernel *kernel) {
    EXPECT_VISITS(kernel, GANTRY_RANGE(10007));
    EXPECT_VISITS(kernel, GANTRY_RANGE(10007, 3));
    EXPECT_VISITS(kernel, GANTRY_RANGE(3, 10007));
    EXPECT_VISITS(kernel, GANTRY_RANGE(3, 5, 10007));
    EXPECT_VISITS(kernel, GANTRY_RANGE(1000003));
}

static void prime_ranges(void) {
    with_both_kinds(visit_primes);
}

static void padding_is_masked(void) {
    gantry_kernel *kernel = check_load_kernel("ids.c", "visit_range");
    EXPECT_VISITS(kernel, GANTRY_RANGE(10007), .group_size = {256});
    EXPECT_VISITS(kernel, GANTRY_RANGE(3), .group_size = {256});
    EXPECT_VISITS(kernel, GANTRY_RANGE(37, 41, 5), .group_size = {8, 4, 2}, .offset = {1, 2, 3});
    EXPECT_VISITS(kernel, GANTRY_RANGE(3, 140001), .group_size = {2, 2});

    /* A kernel with no atomics may be vectorised and coarsened, and so has a tail of its own to get right. */
    enum { COUNT = 4000037, GUARD = 8192 };
    check_case("a plain loop");
    uint32_t *on_device = check_zeros((COUNT + 2 * GUARD) * sizeof *on_device);
    RUN(check_load_kernel("basics.c", "add"), GANTRY_RANGE(COUNT), .offset = {GUARD}, GANTRY_ARGS(on_device, 1u));
    const uint32_t *visits = check_read(on_device, (COUNT + 2 * GUARD) * sizeof *visits);
    for (uint32_t i = 0; i < COUNT + 2 * GUARD; i++)
        if (visits[i] != (i >= GUARD && i < GUARD + COUNT)) FAIL("id %" PRIu32 " ran %" PRIu32 " times", i, visits[i]);
}

static void visit_nothing(gantry_kernel *kernel) {
    EXPECT_VISITS(kernel, GANTRY_RANGE(0));
    EXPECT_VISITS(kernel, GANTRY_RANGE(100, 0));
    EXPECT_VISITS(kernel, GANTRY_RANGE(8, 8, 0), .group_size = {8});
    EXPECT_VISITS(kernel, GANTRY_GROUPS(0), .group_size = {64});
    EXPECT_EQUAL(PLAN(kernel, GANTRY_RANGE(0)).passes, 0);
}

static void empty(void) {
    with_both_kinds(visit_nothing);
}

static void junk_in_unused_entries(void) {
    gantry_kernel *add = check_load_kernel("basics.c", "add");
    uint32_t *data = check_zeros(4 * sizeof *data);
    EXPECT_REFUSED("invalid_argument", add, GANTRY_RANGE(4), GANTRY_ARGS(data, 1u), .offset = {0, 7});
    EXPECT_REFUSED("invalid_argument", add, GANTRY_RANGE(4, 1), GANTRY_ARGS(data, 1u), .offset = {0, 0, 7});
    EXPECT_REFUSED("invalid_argument", add, GANTRY_RANGE(4), GANTRY_ARGS(data, 1u), .group_size = {4, 2});
    EXPECT_REFUSED("invalid_argument", add, .extent = {GANTRY_EXTENT_RANGE, 1, {4, 9, 1}}, GANTRY_ARGS(data, 1u));
    EXPECT_REFUSED("invalid_argument", add, .extent = {GANTRY_EXTENT_RANGE, 0, {4, 1, 1}}, GANTRY_ARGS(data, 1u));
    EXPECT_REFUSED("invalid_argument", add, .extent = {GANTRY_EXTENT_RANGE, 4, {4, 1, 1}}, GANTRY_ARGS(data, 1u));
    EXPECT_ERROR(gantry_launch(check_queue(), add, LAUNCH(GANTRY_ARGS(data, 1u))), "invalid_argument");
    EXPECT_EQUAL(check_read_word(data), 0);

    /* A zero there is not an empty launch. */
    RUN(add, .extent = {GANTRY_EXTENT_RANGE, 1, {4, 0, 0}}, GANTRY_ARGS(data, 1u));
    EXPECT_EQUAL(check_read_word(data + 3), 1);
}

static void expect_last_ids(gantry_kernel *kernel, gantry_launch_desc *launch, uint64_t items) {
    enum { WATCHED = 1500, GUARD = 1 << 16 };
    if (check_is_full() && check_backend_is("cpu")) check_skip("billions of items take minutes under 'full'");
    check_case_launch(launch);
    uint64_t first = items - WATCHED, *on_device = check_zeros((WATCHED + GUARD) * sizeof *on_device);
    RUN(kernel, .extent = launch->extent, .group_size = {launch->group_size[0]}, GANTRY_ARGS(first, on_device));
    const uint64_t *ids = check_read(on_device, (WATCHED + GUARD) * sizeof *ids);
    for (uint64_t i = 0; i < WATCHED + GUARD; i++) EXPECT_EQUAL(ids[i], i < WATCHED ? first + i : 0);
}

static void ranges_of_64_bits(void) {
    static const uint64_t ranges[] = {TWO_TO_THE(31), TWO_TO_THE(32), TWO_TO_THE(32) + 1024, UINT64_C(5000000001)};
    gantry_kernel *kernel = check_load_kernel("ids.c", "last_of_range");
    for (size_t i = 0; i < COUNT_OF(ranges); i++) expect_last_ids(kernel, LAUNCH(GANTRY_RANGE(ranges[i])), ranges[i]);
}

static void groups_of_64_bits(void) {
    const uint64_t groups = 22121216;
    expect_last_ids(check_load_kernel("ids.c", "last_of_groups"), LAUNCH(GANTRY_GROUPS(groups), .group_size = {256}),
                    groups * 256);
}

const check_entry conformance_ids_checks[] = {
    CHECK(ids, dimensions),
    CHECK(ids, offsets),
    CHECK(ids, assorted_ranges),
    CHECK(ids, past_grid_limits),
    CHECK(ids, prime_ranges),
    CHECK(ids, padding_is_masked),
    CHECK(ids, empty),
    CHECK(ids, junk_in_unused_entries),
    CHECK(ids, ranges_of_64_bits),
    CHECK(ids, groups_of_64_bits),
    {0},
};
