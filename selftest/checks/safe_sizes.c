/* A size that Gantry chooses gives right results, for kernels that count on things of their group. */
#include "harness/check.h"

#include <string.h>

/* Each sums a group's values in a tile of TILE, by halving. */
static const char opencl_sum[] = "kernel void sum(global const int *values, global int *sums) {\n"
                                 "    local int tile[TILE];\n"
                                 "    uint own = get_local_id(0);\n"
                                 "    tile[own] = values[get_global_id(0)];\n"
                                 "    for (uint step = get_local_size(0) / 2; step; step /= 2) {\n"
                                 "        barrier(CLK_LOCAL_MEM_FENCE);\n"
                                 "        if (own < step) tile[own] += tile[own + step];\n"
                                 "    }\n"
                                 "    if (own == 0) sums[get_group_id(0)] = tile[0];\n"
                                 "}\n";

static const char cuda_sum[] = "extern \"C\" __global__ void sum(const int *values, int *sums) {\n"
                               "    __shared__ int tile[TILE];\n"
                               "    unsigned own = threadIdx.x;\n"
                               "    tile[own] = values[blockIdx.x * blockDim.x + own];\n"
                               "    for (unsigned step = blockDim.x / 2; step; step /= 2) {\n"
                               "        __syncthreads();\n"
                               "        if (own < step) tile[own] += tile[own + step];\n"
                               "    }\n"
                               "    if (own == 0) sums[blockIdx.x] = tile[0];\n"
                               "}\n";

static const char portable_sum[] =
    "#include <gantry/kernel.h>\n"
    "GANTRY_KERNEL void sum(gantry_group_item item, GANTRY_GLOBAL const int *values, GANTRY_GLOBAL int *sums) {\n"
    "    GANTRY_LOCAL int *tile = (GANTRY_LOCAL int *)gantry_scratch(item);\n"
    "    uint32_t own = item.local_id[0];\n"
    "    tile[own] = values[item.id[0]];\n"
    "    for (uint32_t step = item.group_size[0] / 2; step; step /= 2) {\n"
    "        gantry_group_barrier(item);\n"
    "        if (own < step) tile[own] += tile[own + step];\n"
    "    }\n"
    "    if (own == 0) sums[item.group_id[0]] = tile[0];\n"
    "}\n";

static gantry_kernel *compile(const char *file, const char *text, const char *define, const char *name) {
    gantry_program_options options = {sizeof options, .defines = (const char *const[]){define, NULL}};
    gantry_program *program;
    EXPECT_OK(gantry_program_create(check_device(), file, text, strlen(text), &options, &program));
    return check_kernel(check_own_program(program), name);
}

static bool runs_opencl_c(void) {
    return check_device_info()->formats >> GANTRY_FORMAT_OPENCL & 1;
}

static void expect_sums(gantry_kernel *sum, uint32_t most_items, uint64_t scratch_bytes_per_item) {
    const uint32_t counts[] = {1000, 40000, 1 << 14};
    for (size_t c = 0; c < COUNT_OF(counts); c++) {
        check_case("%" PRIu32 " items, in a tile of %" PRIu32, counts[c], most_items);
        size_t bytes = counts[c] * sizeof(int32_t);
        int32_t *values = check_memory(GANTRY_MEMORY_DEVICE, bytes), *sums = check_zeros(bytes), total = 0;
        EXPECT_OK(gantry_queue_fill(check_queue(), values, &(int32_t){3}, sizeof *values, bytes));
        const gantry_launch_desc *launch = LAUNCH(GANTRY_RANGE(counts[c]), GANTRY_ARGS(values, sums),
                                                  .scratch_bytes_per_item = scratch_bytes_per_item);
        EXPECT_AT_MOST(check_plan(HERE, sum, launch).group_size[0], most_items);
        EXPECT_OK(gantry_launch(check_queue(), sum, launch));
        const int32_t *partial = check_read(sums, bytes);
        for (uint32_t i = 0; i < counts[c]; i++) total += partial[i];
        EXPECT_EQUAL(total, 3 * counts[c]);
    }
}

static void native_block_sum(void) {
    if (!runs_opencl_c() && !check_backend_is("hip")) check_require_cuda_source();
    const char *file = runs_opencl_c() ? "k.cl" : check_backend_is("hip") ? "k.hip" : "k.cu";
    const char *text = runs_opencl_c() ? opencl_sum : cuda_sum;
    expect_sums(compile(file, text, "TILE=256", "sum"), 256, 0);
    expect_sums(compile(file, text, "TILE=16", "sum"), 16, 0);
}

static void portable_block_sum(void) {
    expect_sums(compile("k.c", portable_sum, NULL, "sum"), 1024, sizeof(int32_t));
}

#define LARGE_BODY(id)                                                 \
    "    uint32_t table[8192];\n"                                      \
    "    for (uint32_t i = 0; i < 8192; i++) table[i] = i + " id ";\n" \
    "    data[" id "] = table[data[" id "]] + table[data[" id "] + 8191];\n}\n"

/* The largest group either runs or is refused. */
static void expect_large_variables_fit(gantry_kernel *kernel) {
    enum { ITEMS = 1024 };
    uint32_t most = check_kernel_info(kernel).max_group_items, largest = ITEMS;
    EXPECT_EQUAL(check_kernel_info(kernel).private_bytes / 1024, 32);
    while (largest > most) largest /= 2;
    const uint32_t sizes[] = {0, largest};
    for (size_t s = 0; s < COUNT_OF(sizes); s++) {
        uint32_t *data = check_zeros(ITEMS * sizeof *data);
        RUN(kernel, GANTRY_RANGE(ITEMS), GANTRY_ARGS(data), .group_size = {sizes[s]});
        const uint32_t *result = check_read(data, ITEMS * sizeof *data);
        for (uint32_t i = 0; i < ITEMS; i++) EXPECT_EQUAL(result[i], 2 * i + 8191);
    }
    EXPECT_PLAN_REFUSED("group_too_large", kernel, GANTRY_GROUPS(1), .group_size = {most + 1});
}

static void large_private_variables(void) {
    expect_large_variables_fit(compile(
        "k.c", "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL uint32_t *data) {\n" LARGE_BODY("item.id[0]"),
        NULL, "k"));
    if (runs_opencl_c())
        expect_large_variables_fit(compile(
            "k.cl", "kernel void k(global uint *data) {\n" LARGE_BODY("get_global_id(0)"), "uint32_t=uint", "k"));
}

static void long_names(void) {
    char name[301] = "";
    for (size_t length = 238; length < sizeof name; length += 62) {
        memset(name, 'k', length);
        const char *text =
            check_format("GANTRY_KERNEL void %s(gantry_item item, GANTRY_GLOBAL uint32_t *p) { *p = 7; }", name);
        uint32_t *result = check_zeros(sizeof *result);
        gantry_status status = gantry_launch(check_queue(), compile("k.c", text, NULL, name),
                                             LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(result)));
        if (status != GANTRY_OK && length > 238) {
            EXPECT_ERROR(status, "unsupported");
            EXPECT_MENTION_OF(238);
            return;
        }
        EXPECT_OK(status);
        EXPECT_EQUAL(check_read_word(result), 7);
    }
}

const check_entry conformance_safe_sizes_checks[] = {
    CHECK(safe_sizes, native_block_sum),
    CHECK(safe_sizes, portable_block_sum),
    CHECK(safe_sizes, large_private_variables),
    CHECK(safe_sizes, long_names),
    {0},
};
