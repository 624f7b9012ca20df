/* Gantry's grid barrier and grid sum, against those of cooperative groups. */
#include <stdlib.h>

#include "cuda/gpu.h"
#include "suites/suites.h"
#include "support/report.h"

/* Passing a value costs a round trip to memory, so a timed run does it across only one barrier in 32. */
enum { BARRIERS = 1024, TIMED_MASK = 31, SUMS = 256, ROUNDS = 9, MAX_GROUPS_PER_UNIT = 32 };

typedef struct shape {
    uint32_t groups_per_unit, group_size;
} shape;

static const shape barrier_shapes[] = {{1, 256}, {1, 1024}, {2, 1024}, {4, 512}, {8, 256}, {16, 128}, {32, 64}};
static const shape sum_shapes[] = {{1, 256}, {1, 1024}, {4, 256}, {8, 256}};

typedef struct grid {
    gantry_kernel *kernel; /* NULL to run `function` */
    CUfunction function;
    uint32_t groups, group_size;
    void *room, *out; /* for two doubles, and for one, from each group */
} grid;

static const char *describe(const grid *self) {
    return label("%s at %ux%u", self->kernel ? "Gantry" : "CUDA", self->groups, self->group_size);
}

/* Gives the launch's microseconds, and a copy of `out` that the caller frees. */
static double run(const grid *self, gantry_launch_desc launch, void **arguments, void **out) {
    uint64_t bytes = self->groups * sizeof(double);
    workspace_poison(gpu.space, self->room, 2 * bytes);
    workspace_poison(gpu.space, self->out, bytes);
    launch.flags = GANTRY_LAUNCH_COOPERATIVE;
    launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, self->groups);
    launch.group_size[0] = self->group_size;

    gantry_event *start = gpu_start_timer(1);
    if (self->kernel)
        CHECK(gantry_launch(gpu.space->queue, self->kernel, &launch));
    else
        gpu_launch(gpu_cooperative_config(self->groups, self->group_size), self->function, arguments);
    double microseconds = workspace_stop_timer(gpu.space, start);
    *out = checked_calloc(1, bytes);
    workspace_copy(gpu.space, *out, self->out, bytes);
    return microseconds;
}

static double run_relay(grid *self, uint32_t mask) {
    uint32_t barriers = BARRIERS, passes = BARRIERS / (mask + 1), *out;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_ARGS(barriers, mask, self->room, self->out));
    double microseconds = run(self, launch, (void *[]){&barriers, &mask, &self->room, &self->out}, (void **)&out);

    uint32_t factor = 1, term = 0;
    for (uint32_t i = 0; i < passes; i++) factor *= 3, term = 3 * term + 1;
    for (uint32_t group = 0; group < self->groups; group++)
        if (out[group] != factor * ((group + passes) % self->groups) + term)
            FAIL("%s: the barrier didn't hold for group %u", describe(self), group);
    free(out);
    return microseconds / BARRIERS;
}

static double sample_barrier(void *state) {
    return run_relay(state, TIMED_MASK);
}

static double sample_sum(void *state) {
    grid *self = state;
    uint32_t count = SUMS;
    double *out;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_ARGS(count, self->out));
    double microseconds = run(self, launch, (void *[]){&count, &self->out, &self->room}, (void **)&out);

    /* These are whole numbers under 2^53, so every order of adding gives the same. */
    double items = (double)self->groups * self->group_size, expected = items * SUMS * (items + SUMS - 2) / 2;
    for (uint32_t group = 0; group < self->groups; group++)
        if (out[group] != expected) FAIL("%s: the sum is %.0f, not %.0f", describe(self), out[group], expected);
    free(out);
    return microseconds / SUMS;
}

/* Gives Gantry's grid and CUDA's in this shape, or reports a skip if either doesn't fit on the device. */
static bool make_pair(const grid *both, shape wanted, grid pair[2]) {
    pair[0] = *both;
    pair[0].groups = wanted.groups_per_unit * gpu.space->info.compute_units;
    pair[0].group_size = wanted.group_size;
    pair[1] = pair[0];
    pair[1].kernel = NULL;

    uint32_t fit[2] = {0, gpu_resident_groups(both->function, wanted.group_size)};
    gantry_launch_desc launch = GANTRY_LAUNCH(.flags = GANTRY_LAUNCH_COOPERATIVE, .group_size = {wanted.group_size});
    CHECK(gantry_kernel_max_cooperative_groups(gpu.space->queue, both->kernel, &launch, &fit[0]));
    for (int i = 0; i < 2; i++)
        if (fit[i] < pair[i].groups) {
            report_skip("%s: only %u groups fit", describe(&pair[i]), fit[i]);
            return false;
        }
    return true;
}

static void compare(const char *name, const char *baseline, double (*sample)(void *), grid pair[2]) {
    contender field[] = {{sample, .state = &pair[0]}, {sample, .state = &pair[1]}};
    measure(field, COUNT_OF(field), ROUNDS);
    report_row((row){label("%s, %u groups of %u", name, pair->groups, pair->group_size), "us", field[0].result, NULL,
                     baseline, field[1].result});
}

void barrier_suite(void) {
    if (!gpu_begin()) return;
    workspace *space = gpu.space;
    gantry_program *program = workspace_load(space, KERNEL_PATH("barrier.c"));
    uint64_t bytes = sizeof(double) * MAX_GROUPS_PER_UNIT * space->info.compute_units;
    void *room = workspace_allocate(space, NULL, 2 * bytes), *out = workspace_allocate(space, NULL, bytes);
    grid relay = {workspace_kernel(space, program, "relay"), gpu_baseline("barrier", "relay"), .room = room, out};
    grid sums = {workspace_kernel(space, program, "sums"), gpu_baseline("barrier", "sums"), .room = room, out};

    grid pair[2];
    for (size_t i = 0; i < COUNT_OF(barrier_shapes); i++) {
        if (!make_pair(&relay, barrier_shapes[i], pair)) continue;
        run_relay(&pair[0], 0);
        compare("barrier", "grid.sync()", sample_barrier, pair);
    }
    for (size_t i = 0; i < COUNT_OF(sum_shapes); i++)
        if (make_pair(&sums, sum_shapes[i], pair)) compare("grid sum", "cooperative groups", sample_sum, pair);
}
