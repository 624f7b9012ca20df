/* A random device, kernel and launch, the same for each seed. Most launches are close enough to sense to be taken. */
#ifndef TESTS_UNIT_PLAN_RANDOM_H
#define TESTS_UNIT_PLAN_RANDOM_H

#include "plan_fixture.h"
#include "support/damage.h"

typedef struct random_case {
    uint64_t seed, state;
    gantry_limits limits;
    gantry_kernel_facts facts;
    fake_driver driver;
    gantry_tuned_shape tuned;
    gantry_plan_context context; /* points to the four above */
    uint32_t dimensions;
    gantry_launch_desc launch;
} random_case;

static inline uint32_t between(random_case *c, uint32_t low, uint32_t high) {
    return low + (uint32_t)(damage_random(&c->state) % (high - low + 1));
}

static inline bool one_in(random_case *c, uint32_t count) {
    return between(c, 1, count) == 1;
}

/* Of any length up to `bits`, and often next to a power of two. */
static inline uint64_t magnitude(random_case *c, uint32_t bits) {
    uint64_t ones = UINT64_MAX >> (64 - between(c, 1, bits));
    if (one_in(c, 2)) return gantry_max(ones - 1 + between(c, 0, 2), 1);
    uint64_t value = 0;
    for (int i = 0; i < 3; i++) value = value << 31 | damage_random(&c->state);
    return gantry_max(value & ones, 1);
}

static inline void draw_device(random_case *c) {
    uint32_t choice = between(c, 0, GANTRY_PROFILE_COUNT);
    gantry_limits *limits = &c->limits;
    *limits = choice < GANTRY_PROFILE_COUNT ? gantry_profiles[choice].limits : gantry_cpu_limits(between(c, 1, 64));
    if (one_in(c, 3)) limits->max_group_items = 32 * between(c, 1, 32);
    if (one_in(c, 3)) limits->max_local_bytes /= between(c, 1, 8);
    if (one_in(c, 3) && !limits->runs_loops) limits->max_cluster_groups = between(c, 2, 16);
    if (one_in(c, 2) && !limits->runs_loops) {
        /* A grid so small that launches of a few items fold. No real one is smaller than its resident groups. */
        for (int d = 0; d < 3; d++) limits->max_groups[d] = d ? between(c, 1, 8) : between(c, 16, 40);
        limits->cooperative = false;
    }
    c->context = context_of(limits, &c->facts);
    if (one_in(c, 4)) c->context.compute_units = between(c, 1, limits->compute_units);
    if (one_in(c, 4)) {
        c->driver.answer.groups = (uint32_t)magnitude(c, 12) - 1;
        c->driver.answer.takes_one_group = c->driver.answer.groups == 0 && one_in(c, 2);
        c->context = with_driver(c->context, &c->driver);
    }
}

static inline void draw_shape(random_case *c, uint32_t bits, uint32_t size[3]) {
    for (uint32_t d = 0; d < 3; d++) size[d] = d < c->dimensions ? (uint32_t)magnitude(c, bits) : 1;
}

static inline void draw_kernel(random_case *c) {
    gantry_kernel_facts *facts = &c->facts;
    *facts = (gantry_kernel_facts){.name = "k", .kind = (gantry_kernel_kind)between(c, 0, GANTRY_KERNEL_GROUP)};
    if (one_in(c, 2)) facts->grid = GANTRY_GRID_MOVES;
    if (one_in(c, 2)) facts->registers = between(c, 1, 255);
    if (one_in(c, 2)) facts->barriers = between(c, 1, 16);
    if (one_in(c, 4)) facts->static_local_bytes = magnitude(c, 15);
    if (one_in(c, 6)) facts->bound_group_items = between(c, 1, 1024);
    if (one_in(c, 6)) facts->driver_group_items = 32 * between(c, 1, 32);
    if (one_in(c, 10)) draw_shape(c, 3, facts->required_group_size);
}

static inline void draw_launch(random_case *c) {
    gantry_launch_desc *launch = &c->launch;
    *launch = (gantry_launch_desc)GANTRY_INIT(gantry_launch_desc);
    if (one_in(c, 2) && !c->facts.required_group_size[0]) draw_shape(c, 10 / c->dimensions + 1, launch->group_size);
    if (one_in(c, 3) && c->limits.max_cluster_groups) draw_shape(c, c->dimensions == 1 ? 4 : 1, launch->cluster_size);
    if (one_in(c, 3)) launch->scratch_bytes = magnitude(c, 18);
    if (one_in(c, 5)) launch->scratch_bytes_per_item = magnitude(c, 11);
    if (one_in(c, 3) && c->limits.cooperative) launch->flags |= GANTRY_LAUNCH_COOPERATIVE;
    if (one_in(c, 4) && c->facts.kind != GANTRY_KERNEL_GROUP) launch->flags |= GANTRY_LAUNCH_CHECKS_BOUNDS;

    launch->extent = (gantry_extent){one_in(c, 3) ? GANTRY_EXTENT_GROUPS : GANTRY_EXTENT_RANGE, c->dimensions, {0}};
    uint32_t bits = one_in(c, 2) ? 13 : 64;
    if (!one_in(c, 4)) bits /= c->dimensions;
    for (uint32_t d = 0; d < c->dimensions; d++) {
        uint64_t size = one_in(c, 60) ? 0 : magnitude(c, bits);
        if (launch->cluster_size[d] && !one_in(c, 4)) size = gantry_round_up(size, launch->cluster_size[d]);
        launch->extent.size[d] = size;
        if (one_in(c, 4)) launch->offset[d] = magnitude(c, c->facts.kind == GANTRY_KERNEL_NATIVE ? 36 : 64);
    }
    if (one_in(c, 5) && launch->flags & GANTRY_LAUNCH_COOPERATIVE)
        launch->extent = (gantry_extent){.kind = GANTRY_EXTENT_MAX_GROUPS};
}

/* For the launch's own range, but with no regard to whether it suits. */
static inline void draw_tuned_shape(random_case *c) {
    uint64_t range[3] = {1, 1, 1};
    memcpy(range, c->launch.extent.size, c->launch.extent.dimensions * sizeof *range);
    c->tuned.size_class = gantry_size_class_of(range);
    draw_shape(c, 10 / c->dimensions + 1, c->tuned.shape.group_size);
    c->tuned.shape.items_per_thread = (uint32_t)magnitude(c, 9);
    c->context.tuned = &c->tuned;
}

static inline void draw_case(uint64_t seed, random_case *c) {
    *c = (random_case){.seed = seed, .state = seed * 0x9e3779b97f4a7c15};
    c->dimensions = between(c, 1, 3);
    draw_device(c);
    draw_kernel(c);
    draw_launch(c);
    if (one_in(c, 2)) draw_tuned_shape(c);
}

#endif
