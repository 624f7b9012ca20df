/* Cooperative launches: how many groups are resident together, and the grid barrier between them. */
#include "harness/residency.h"

#include <string.h>

static gantry_kernel *load_cooperative(const char *name) {
    check_require_cooperative();
    return check_load_kernel("cooperative.c", name);
}

static void support_is_as_reported(void) {
    gantry_kernel *model = MODEL(.barriers = 1);
    uint32_t groups;
    gantry_status status = gantry_kernel_max_cooperative_groups(NULL, model, LAUNCH(.group_size = {32}), &groups);
    if (check_device_info()->flags & GANTRY_DEVICE_COOPERATIVE) {
        EXPECT_OK(status);
        EXPECT_EQUAL(groups, RESIDENT_GROUPS(model, .group_size = {32}));
        EXPECT(groups > 0);
    } else {
        EXPECT_ERROR(status, "unsupported");
        EXPECT_PLAN_REFUSED("unsupported", model, GANTRY_GROUPS(1), .flags = GANTRY_LAUNCH_COOPERATIVE);
    }
}

static void maximum_by_group_size(void) {
    gantry_kernel *kernel = load_cooperative("exchange");
    const uint32_t largest = check_kernel_info(kernel).max_group_items;
    const uint32_t sizes[] = {1, 3, 33, 64, 128, 256, largest < 500 ? largest - 12 : 500, largest};
    for (uint32_t i = 0; i < check_scale(2, COUNT_OF(sizes)); i++)
        EXPECT(EXPECT_EXACT_RESIDENCY(kernel, .group_size = {sizes[i]}) > 0);
}

static void maximum_by_scratch(void) {
    gantry_kernel *kernel = load_cooperative("exchange_with_scratch");
    uint64_t most = check_max_scratch(kernel);
    const uint64_t sizes[] = {4, 17 << 10, 33 << 10, 49 << 10, 96 << 10, most};
    uint32_t group_size = check_scale(3, 256), previous = UINT32_MAX;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        if (sizes[i] > most) continue;
        uint32_t groups = EXPECT_EXACT_RESIDENCY(kernel, .group_size = {group_size}, .scratch_bytes = sizes[i]);
        EXPECT(groups > 0);
        EXPECT_AT_MOST(groups, previous);
        previous = groups;
    }
    EXPECT_EQUAL(RESIDENT_GROUPS(kernel, .group_size = {group_size}, .scratch_bytes = most + 1), 0);
}

static void expect_limit_explained(gantry_plan plan) {
    EXPECT(gantry_resource_name(plan.limited_by));
    EXPECT_EQUAL(plan.groups_by_resource[plan.limited_by], plan.max_cooperative_groups);
    for (uint32_t resource = 0; gantry_resource_name(resource); resource++)
        EXPECT_AT_MOST(plan.max_cooperative_groups, plan.groups_by_resource[resource]);
}

/* A GPU's compute unit holds one group that takes all the local memory, however it is asked for. */
static void local_memory_limits_residency(void) {
    check_require_cooperative();
    const gantry_device_info *device = check_device_info();
    gantry_kernel *plain = MODEL(.barriers = 1);
    gantry_plan without = PLAN(plain, .group_size = {64});
    gantry_plan with = PLAN(plain, .group_size = {64}, .scratch_bytes = device->max_local_bytes);
    expect_limit_explained(without);
    expect_limit_explained(with);
    EXPECT_EQUAL(with.compute_units, device->compute_units);
    if (with.groups_by_resource[GANTRY_RESOURCE_LOCAL_MEMORY] == GANTRY_UNLIMITED) return;

    EXPECT_EQUAL(with.limited_by, GANTRY_RESOURCE_LOCAL_MEMORY);
    EXPECT(with.max_cooperative_groups < without.max_cooperative_groups);
    uint32_t by_scratch = RESIDENT_GROUPS(plain, .group_size = {64}, .scratch_bytes = 32768);
    EXPECT_EQUAL(RESIDENT_GROUPS(plain, .group_size = {64}, .scratch_bytes_per_item = 512), by_scratch);
    EXPECT_EQUAL(
        RESIDENT_GROUPS(MODEL(.barriers = 1, .static_local_bytes = 16384), .group_size = {64}, .scratch_bytes = 16384),
        by_scratch);
}

static void as_many_as_fit(void) {
    gantry_kernel *kernel = load_cooperative("exchange");
    uint32_t size = check_scale(2, 256);
    gantry_plan plan = PLAN(kernel, GANTRY_MAX_GROUPS, .group_size = {size}, .flags = GANTRY_LAUNCH_COOPERATIVE);
    EXPECT_EQUAL(plan.groups[0], RESIDENT_GROUPS(kernel, .group_size = {size}));
    EXPECT_EXCHANGE(kernel, GANTRY_MAX_GROUPS, .group_size = {size});

    plan = PLAN(kernel, GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE);
    EXPECT_EQUAL(plan.groups[0], RESIDENT_GROUPS(kernel, GANTRY_MAX_GROUPS, .flags = GANTRY_LAUNCH_COOPERATIVE));
    EXPECT_EQUAL(plan.groups[0], RESIDENT_GROUPS(kernel, .group_size = {plan.group_size[0]}));
    EXPECT_PLAN_REFUSED("missing_cooperative", MODEL(.barriers = 1), GANTRY_MAX_GROUPS);
}

static void any_shape(void) {
    gantry_kernel *kernel = load_cooperative("exchange");
    uint32_t most = RESIDENT_GROUPS(kernel, .group_size = {5, 3, 3}), across = most >= 12 ? 2 : 1;
    EXPECT_EXCHANGE(kernel, GANTRY_GROUPS(1), .group_size = {1});
    EXPECT_EXCHANGE(kernel, GANTRY_GROUPS(across, across, 2 * across - 1), .group_size = {5, 3, 3});
    EXPECT_EXCHANGE(kernel, GANTRY_RANGE(512));
    EXPECT_EXCHANGE(kernel, GANTRY_GROUPS(across), .group_size = {check_kernel_info(kernel).max_group_items});
    EXPECT_PLAN_REFUSED("too_many_cooperative_groups", kernel, GANTRY_GROUPS(1, most / 2 + 1, 2),
                        .group_size = {5, 3, 3}, .flags = GANTRY_LAUNCH_COOPERATIVE);
}

static void missing_property(void) {
    gantry_kernel *kernel = load_cooperative("exchange");
    uint32_t *slots = check_zeros(32 * sizeof *slots), *right_items = check_zeros(sizeof *right_items);
    EXPECT_EQUAL(check_kernel_info(kernel).uses_grid_barrier, GANTRY_FACT_YES);
    EXPECT_REFUSED("missing_cooperative", kernel, GANTRY_RANGE(32), GANTRY_ARGS(slots, right_items));
    EXPECT_MENTION("exchange");
    RUN(kernel, GANTRY_RANGE(0), GANTRY_ARGS(slots, right_items));
    EXPECT_EQUAL(check_read_word(right_items), 0);
    EXPECT_EXCHANGE(kernel, GANTRY_RANGE(32));
}

static void two_queues(void) {
    gantry_kernel *kernel = load_cooperative("exchange");
    uint32_t size = check_scale(2, 256), rounds = check_scale(2, 20);
    uint32_t items = size * RESIDENT_GROUPS(kernel, .group_size = {size});
    uint32_t *slots[] = {check_zeros(items * sizeof(uint32_t)), check_zeros(items * sizeof(uint32_t))};
    uint32_t *right_items = check_zeros(2 * sizeof *right_items);
    gantry_queue *queues[] = {check_queue(), check_new_queue(check_device())};
    for (uint32_t i = 0; i < 2 * rounds; i++) {
        EXPECT_OK(gantry_launch(queues[i % 2], kernel,
                                LAUNCH(GANTRY_MAX_GROUPS, .group_size = {size}, .flags = GANTRY_LAUNCH_COOPERATIVE,
                                       GANTRY_ARGS(slots[i % 2], right_items + i % 2))));
    }
    EXPECT_OK(gantry_queue_wait(queues[1]));
    EXPECT_EQUAL(check_read_word(right_items), rounds * items);
    EXPECT_EQUAL(check_read_word(right_items + 1), rounds * items);
}

/* The grid's size changes from launch to launch, as the barrier's method may with it. */
static void barrier_reuse(void) {
    gantry_kernel *kernel = load_cooperative("end_on_barrier");
    uint32_t size = check_scale(2, 64), most = RESIDENT_GROUPS(kernel, .group_size = {size});
    uint32_t cap = check_scale(7, UINT32_MAX), expected = 0, *counters = check_zeros(2 * sizeof *counters);
    if (most > cap) most = cap;
    const uint32_t counts[] = {most, most, 1, (most + 1) / 2, (most + 15) / 16};
    for (uint32_t i = 0; i < 10000; i++) {
        uint32_t groups = counts[i % COUNT_OF(counts)];
        expected += groups;
        RUN(kernel, GANTRY_GROUPS(groups), .group_size = {size}, .flags = GANTRY_LAUNCH_COOPERATIVE,
            GANTRY_ARGS(expected, counters));
    }
    EXPECT_EQUAL(check_read_word(counters), expected);
    uint32_t early_groups = check_read_word(counters + 1);
    EXPECT_EQUAL(early_groups, 0);
}

static void release_device(void *device) {
    gantry_device_release(device);
}

typedef struct residence {
    gantry_device *device;
    gantry_queue *queue;
    gantry_kernel *kernel;
    uint64_t scratch_bytes;
    uint32_t groups;
} residence;

static void expect_own_count(residence *at) {
    gantry_launch_desc launch =
        GANTRY_LAUNCH(.group_size = {2}, .scratch_bytes = at->scratch_bytes, .flags = GANTRY_LAUNCH_COOPERATIVE);
    uint32_t groups, *words, right = 0;
    EXPECT_OK(gantry_kernel_max_cooperative_groups(at->queue, at->kernel, &launch, &groups));
    EXPECT(groups > 0 && (at->groups == 0 || groups == at->groups));
    at->groups = groups;

    uint64_t bytes = (2 * (uint64_t)groups + 1) * sizeof *words;
    EXPECT_OK(gantry_memory_allocate(at->device, GANTRY_MEMORY_DEVICE, bytes, (void **)&words));
    launch.args = (const gantry_arg[]){GANTRY_ARG(words + 1), GANTRY_ARG(words)};
    launch.arg_count = 2;
    launch.extent = (gantry_extent)GANTRY_EXTENT(GANTRY_EXTENT_GROUPS, groups);
    gantry_status status = gantry_queue_fill(at->queue, words, &right, sizeof right, bytes);
    if (status == GANTRY_OK) status = gantry_launch(at->queue, at->kernel, &launch);
    if (status == GANTRY_OK) status = gantry_queue_copy(at->queue, &right, words, sizeof right);
    if (status == GANTRY_OK) status = gantry_queue_wait(at->queue);
    EXPECT_OK(gantry_memory_free(at->device, words));
    EXPECT_OK(status);
    EXPECT_EQUAL(right, 2 * groups);

    gantry_plan plan = GANTRY_INIT(gantry_plan);
    launch.extent.size[0]++;
    EXPECT_ERROR(gantry_plan_launch(at->queue, at->kernel, &launch, &plan), "too_many_cooperative_groups");
    EXPECT_MENTION_OF(groups);
}

/* One kernel, in turn on this device, on it with checks, and on another: none takes a count or a size from the last. */
static void each_device_has_its_own_count(void) {
    check_require_cooperative();
    gantry_device *unlike;
    EXPECT_OK(gantry_device_open(strcmp(check_device_info()->name, "cpu:b60") ? "cpu:b60" : "cpu:h100", &unlike));
    check_own(unlike, release_device);
    gantry_program *trial;
    const char *text = check_source("cooperative.c");
    if (gantry_program_create(unlike, "cooperative.c", text, strlen(text), NULL, &trial) == GANTRY_ERROR_NOT_FOUND)
        check_skip("needs a C compiler");
    gantry_program_release(trial);
    uint64_t most = check_device_info()->max_local_bytes, large = most > 65536 ? 65536 : most / 2;
    residence places[] = {{.device = check_device(), .scratch_bytes = large},
                          {.device = check_open(GANTRY_CHECK_GUARDS), .scratch_bytes = large},
                          {.device = unlike, .scratch_bytes = large}};
    for (size_t turn = 0; turn < 2 * COUNT_OF(places); turn++) {
        check_case("turn %zu", turn);
        residence *at = &places[turn % COUNT_OF(places)];
        if (!at->queue) {
            at->queue = check_new_queue(at->device);
            at->kernel = check_kernel(check_program(at->device, "cooperative.c", NULL), "exchange_with_scratch");
        }
        expect_own_count(at);
    }
    if (check_backend_is("cpu") && strcmp(check_device_info()->name, "cpu") != 0)
        EXPECT(places[2].groups != places[0].groups);
}

const check_entry conformance_cooperative_checks[] = {
    CHECK(cooperative, support_is_as_reported),
    CHECK(cooperative, maximum_by_group_size),
    CHECK(cooperative, maximum_by_scratch),
    CHECK(cooperative, local_memory_limits_residency),
    CHECK(cooperative, as_many_as_fit),
    CHECK(cooperative, any_shape),
    CHECK(cooperative, missing_property),
    CHECK(cooperative, each_device_has_its_own_count),
    CHECK(cooperative, two_queues),
    CHECK(cooperative, barrier_reuse),
    {0},
};
