/* Scans, votes, broadcasts and shuffles by a distance, for every type and for groups of awkward sizes. */
#include "harness/numbers.h"

#include <string.h>

enum { GROUPS = 2, SCANS = 12, RESULTS = SCANS + 4, VOTES = 5 };

typedef struct trial {
    uint32_t size[3];
    uint32_t n; /* of the shuffles */
} trial;

/* The last has as many items as the kernel takes. */
static const trial trials[] = {{{64, 4, 1}, 1},  {{1, 1, 1}, 1},    {{7, 1, 1}, 3},          {{33, 1, 1}, 0},
                               {{65, 1, 1}, 33}, {{250, 1, 1}, 16}, {{5, 3, 7}, UINT32_MAX}, {{0, 1, 1}, 5}};

typedef struct layout {
    uint32_t size[3];
    size_t group_items, items, width;
} layout;

static layout lay_out(gantry_kernel *kernel, const char *name, const trial *given) {
    gantry_kernel_info info = check_kernel_info(kernel);
    layout made = {.size = {given->size[0] ? given->size[0] : info.max_group_items, given->size[1], given->size[2]}};
    made.group_items = (size_t)made.size[0] * made.size[1] * made.size[2];
    made.items = GROUPS * made.group_items;
    made.width = info.sub_group_size;
    check_case("%s in groups of %" PRIu32 "x%" PRIu32 "x%" PRIu32, name, made.size[0], made.size[1], made.size[2]);
    return made;
}

static size_t lane_of(const layout *launch, size_t item) {
    return item % launch->group_items % launch->width;
}

static size_t lanes_beside(const layout *launch, size_t item) {
    size_t rest = launch->group_items - (item % launch->group_items - lane_of(launch, item));
    return rest < launch->width ? rest : launch->width;
}

/* A float's is an infinity, which the wide numbers can't hold. */
static bool is_identity(const check_type *type, size_t operation, const void *result) {
    uint64_t bits = 0, all = UINT64_MAX >> (64 - 8 * type->size), sign = all ^ all >> 1, greatest = all, least = 0;
    memcpy(&bits, result, type->size);
    if (type->kind == GANTRY_TYPE_SIGNED) greatest = all >> 1, least = sign;
    if (type->kind == GANTRY_TYPE_FLOAT) {
        greatest = type->size == 4 ? 0x7f800000 : UINT64_C(0x7ff) << 52;
        least = sign | greatest;
    }
    return bits == (const uint64_t[]){0, greatest, least}[operation];
}

/* Scans come by scope, then inclusive before exclusive, then by operation. */
static void expect_scan(const check_type *type, const layout *launch, size_t scan, const uint64_t *values,
                        const char *results) {
    uint64_t (*const operations[])(const check_type *, uint64_t, uint64_t) = {check_add, check_min, check_max};
    bool is_exclusive = scan / 3 % 2;
    uint64_t total = 0;
    for (size_t i = 0; i < launch->items; i++) {
        const char *result = results + (scan * launch->items + i) * type->size;
        bool is_first = (scan < SCANS / 2 ? lane_of(launch, i) : i % launch->group_items) == 0;
        uint64_t before = total;
        total = is_first ? values[i] : operations[scan % 3](type, total, values[i]);
        if (is_exclusive && is_first ? !is_identity(type, scan % 3, result)
                                     : check_widen(type, result) != (is_exclusive ? before : total))
            FAIL("scan %zu is wrong at item %zu", scan, i);
    }
}

static void expect_trial(gantry_kernel *kernel, const check_type *type, const trial *given) {
    layout launch = lay_out(kernel, type->suffix, given);
    size_t row = launch.items * type->size;
    uint32_t rank = (uint32_t)(launch.group_items * 2 / 3), n = given->n;
    const uint64_t *values = check_samples(type, launch.items);
    void *on_device = check_zeros(RESULTS * row);
    RUN(kernel, GANTRY_GROUPS(GROUPS, 1, 1), .group_size = {launch.size[0], launch.size[1], launch.size[2]},
        GANTRY_ARGS(check_upload_numbers(type, values, launch.items), n, rank, on_device));

    const char *results = check_read(on_device, RESULTS * row);
    for (size_t scan = 0; scan < SCANS; scan++) expect_scan(type, &launch, scan, values, results);
    for (size_t i = 0; i < launch.items; i++) {
        size_t lane = lane_of(&launch, i), others[] = {lane - n, lane + n, lane ^ n};
        const char *own = results + SCANS * row + i * type->size;
        for (size_t j = 0; j < COUNT_OF(others); j++)
            EXPECT_EQUAL(check_widen(type, own + j * row),
                         values[others[j] < lanes_beside(&launch, i) ? i - lane + others[j] : i]);
        EXPECT_EQUAL(check_widen(type, own + 3 * row), values[i - i % launch.group_items + rank]);
    }
}

static void expect_type(gantry_program *program, const check_type *type) {
    gantry_kernel *kernel = check_kernel(program, check_format("scan_%s", type->suffix));
    for (size_t i = 0; i < COUNT_OF(trials); i++) expect_trial(kernel, type, &trials[i]);
}

static void of_each_type(void) {
    gantry_program *program = check_load("scans.c");
    for (size_t i = 0; i + 1 < COUNT_OF(check_types); i++) expect_type(program, &check_types[i]);
    expect_trial(check_kernel(program, "scan_in_known_groups"), &check_types[0], &trials[0]);
}

static void of_doubles(void) {
    expect_type(check_load_for_doubles("scans.c"), &check_types[COUNT_OF(check_types) - 1]);
}

/* A device that lacks a size refuses that kernel alone. */
static void in_required_sub_groups(void) {
    const gantry_program_options options = {.struct_size = sizeof options,
                                            .defines = (const char *const[]){"LANES", NULL}};
    gantry_program *program = check_program(check_device(), "scans.c", &options);
    const gantry_device_info *device = check_device_info();
    uint32_t *told = check_zeros(3 * sizeof *told), own = device->sub_group_size;
    RUN(check_kernel(program, "tell_sizes"), GANTRY_GROUPS(1), .group_size = {1}, GANTRY_ARGS(told));
    told = check_read(told, 3 * sizeof *told);
    EXPECT_SIZES(told, ((const uint32_t[]){own, own, own > 1}));

    bool has_any = check_backend_is("cpu") && !(device->flags & GANTRY_DEVICE_PROFILE);
    bool is_intel = device->sub_group_sizes & 16 ? own == 32 : strstr(device->name, "b60") != NULL;
    for (const uint32_t *lanes = (const uint32_t[]){1, 16, 32, 64, 0}; *lanes; lanes++) {
        gantry_kernel *kernel = check_kernel(program, check_format("scan_in_%" PRIu32, *lanes));
        check_case("sub-groups of %" PRIu32, *lanes);
        if (!has_any && *lanes != own && !(is_intel && *lanes == 16)) {
            EXPECT_REFUSED("unsupported", kernel, GANTRY_GROUPS(1), GANTRY_ARGS(NULL, 0U, 0U, NULL));
            EXPECT_MENTION_OF(own);
            continue;
        }
        EXPECT_EQUAL(check_kernel_info(kernel).sub_group_size, *lanes);
        for (const trial *given = trials; given < trials + COUNT_OF(trials); given++)
            if (given->size[0] * given->size[1] * given->size[2] <= 32 * *lanes)
                expect_trial(kernel, check_types, given);
    }
}

static void expect_votes(gantry_kernel *kernel, const layout *launch, const uint32_t *votes) {
    size_t items = launch->items;
    uint64_t *on_device = check_zeros(VOTES * items * sizeof *on_device);
    RUN(kernel, GANTRY_GROUPS(GROUPS, 1, 1), .group_size = {launch->size[0], launch->size[1], launch->size[2]},
        GANTRY_ARGS(check_upload(votes, items * sizeof *votes), on_device));
    const uint64_t *results = check_read(on_device, VOTES * items * sizeof *results);
    size_t ayes[GROUPS] = {0};
    for (size_t i = 0; i < items; i++) ayes[i / launch->group_items] += votes[i] != 0;
    for (size_t i = 0; i < items; i++) {
        size_t lanes = lanes_beside(launch, i), near = 0, all = ayes[i / launch->group_items];
        uint64_t ballot = 0;
        for (size_t lane = 0; lane < lanes; lane++)
            if (votes[i - lane_of(launch, i) + lane]) ballot |= UINT64_C(1) << lane, near++;
        const uint64_t expected[VOTES] = {ballot, near != 0, near == lanes, all != 0, all == launch->group_items};
        for (size_t j = 0; j < VOTES; j++) EXPECT_EQUAL(results[j * items + i], expected[j]);
    }
}

/* The first group is of one mind, and in the second the last item differs. A true vote has no low bit. */
static void votes(void) {
    gantry_kernel *kernel = check_load_kernel("scans.c", "vote");
    for (const trial *given = trials; given < trials + COUNT_OF(trials); given++) {
        layout launch = lay_out(kernel, "votes", given);
        uint32_t *cast = check_host_memory(launch.items * sizeof *cast);
        for (int most = 0; most < 2; most++) {
            for (size_t i = 0; i < launch.items; i++) cast[i] = (i + 1 < launch.items) == most ? 256 : 0;
            expect_votes(kernel, &launch, cast);
        }
        for (size_t i = 0; i < launch.items; i++) cast[i] = i % 3 & 2;
        expect_votes(kernel, &launch, cast);
    }
}

const check_entry conformance_scans_checks[] = {
    CHECK(scans, of_each_type),
    CHECK(scans, of_doubles),
    CHECK(scans, in_required_sub_groups),
    CHECK(scans, votes),
    {0},
};
