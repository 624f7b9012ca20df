/* What native source shows of its arrays, and the group sizes that the planner then chooses. */
#include "formats/text/arrays.h"

#include <stdio.h>

#include "unit/plan_fixture.h"

static gantry_kernel_facts read_kernel(const char *text, const char *define) {
    gantry_kernel_facts kernel = {.name = "space::k<float>", .symbol = "k", .grid = GANTRY_GRID_MOVES};
    gantry_native_tokens tokens = {0};
    if (define) EXPECT_OK(gantry_native_tokens_define(&tokens, define));
    EXPECT_OK(gantry_native_tokens_add(&tokens, text, strlen(text)));
    EXPECT_OK(gantry_native_arrays_read(&tokens, &(gantry_program_facts){&kernel, .kernel_count = 1}));
    gantry_native_tokens_free(&tokens);
    return kernel;
}

static const char *size_for(const gantry_kernel_facts *kernel, const gantry_launch_desc *launch) {
    static char text[32];
    gantry_plan plan = residency_of(context_of(profile("h100"), kernel), launch);
    snprintf(text, sizeof text, "%ux%u", plan.group_size[0], plan.group_size[1]);
    return text;
}

static const char *size_of(const char *text, const gantry_launch_desc *launch) {
    gantry_kernel_facts kernel = read_kernel(text, "GIVEN=64");
    return size_for(&kernel, launch);
}

#define K(body) "__global__ void __launch_bounds__(1024) k(float *x, int n) {" body "}"
#define EXPECT_LINE(text, size) EXPECT_TEXT(size_of(text, LAUNCH(GANTRY_RANGE(1 << 20))), #size "x1")
#define EXPECT_SQUARE(text, size) EXPECT_TEXT(size_of(text, LAUNCH(GANTRY_RANGE(1024, 1024))), size)

TEST(an_array_or_a_barrier_gets_a_power_of_two) {
    const char *sum = K("__shared__ float t[256]; t[threadIdx.x] = 1;"), *waits = K("__syncthreads();");
    EXPECT_TEXT(size_of(sum, LAUNCH(GANTRY_RANGE(1000000))), "64x1");
    EXPECT_TEXT(size_of(sum, LAUNCH(GANTRY_RANGE(1000))), "8x1");
    EXPECT_TEXT(size_of(sum, LAUNCH(GANTRY_RANGE(100), .flags = GANTRY_LAUNCH_CHECKS_BOUNDS)), "64x1");
    EXPECT_TEXT(size_of(sum, LAUNCH(GANTRY_GROUPS(3), .offset = {96})), "32x1");
    EXPECT_TEXT(size_of(sum, LAUNCH(GANTRY_RANGE(1000), .group_size = {125})), "125x1");
    EXPECT_TEXT(size_of(waits, LAUNCH(GANTRY_RANGE(1000))), "8x1");
    EXPECT_TEXT(size_of(K("x[threadIdx.x] = 1;"), LAUNCH(GANTRY_RANGE(1000))), "250x1");
}

TEST(a_group_has_no_more_items_than_an_array_that_the_local_id_indexes) {
    EXPECT_LINE(K("__shared__ float t[16]; t[threadIdx.x] = 1;"), 16);
    EXPECT_LINE(K("__shared__ double a[512], b[128]; int i = threadIdx.x; a[i] = b[i] = 1;"), 128);
    EXPECT_LINE(K("__shared__ float t[256]; unsigned i = threadIdx.x; t[2 * i + 1] = t[i];"), 128);
    EXPECT_LINE(K("__shared__ float t[256]; t[threadIdx.x + blockDim.x] = 1;"), 128);
    EXPECT_LINE(K("__shared__ float t[128 + 2 * 3]; const int at = (int)threadIdx.x + 3; t[at + n] = 1;"), 128);
    EXPECT_LINE(K("__shared__ float t[1 << 6]; int i = blockIdx.x * blockDim.x + threadIdx.x;"
                  "if (i < n) t[threadIdx.x] = x[i];"),
                64);
    EXPECT_LINE("kernel void k(global float *x) { local float t[32]; size_t i = get_local_id(0); t[i] = 1; }", 32);
}

TEST(sizes_come_from_macros_constants_and_callees) {
    EXPECT_LINE("#define N (2 * HALF)\n#define HALF 16\n#define TX threadIdx.x\n" K("__shared__ int t[N]; t[TX] = 1;"),
                32);
    EXPECT_LINE("#ifndef GIVEN\n#define GIVEN 512\n#endif\n" K("__shared__ int t[GIVEN]; t[threadIdx.x] = 1;"), 64);
    EXPECT_LINE("constexpr int N = 128; void other() { int N = 8; }" K("__shared__ int t[N]; t[threadIdx.x] = 1;"),
                128);
    EXPECT_LINE("namespace a { __device__ void f() { __shared__ int t[64]; t[threadIdx.x] = 1; } }" K("a::f();"), 64);
    EXPECT_LINE("__shared__ int t[64];" K("t[threadIdx.x] = 1;"), 64);
    EXPECT_LINE(K("__shared__ int t[128]; fill(t);"), 128);
    EXPECT_LINE("void other() { __shared__ int t[64]; t[threadIdx.x] = 1; }" K("int *t; t[threadIdx.x] = 1;"), 256);
}

TEST(an_access_under_a_test_of_the_local_id_sets_no_bound) {
    EXPECT_LINE(K("__shared__ float w[48]; if (threadIdx.x < 48) w[threadIdx.x] = 1;"), 256);
    EXPECT_LINE(K("__shared__ float w[5]; for (int i = threadIdx.x; i < 5; i += blockDim.x) { w[i] = 1; }"), 256);
    EXPECT_LINE(K("__shared__ float s[8]; int t = threadIdx.x; s[t / 32] = 1; *x = t < 8 ? s[t] : 0;"), 256);
    EXPECT_LINE(K("__shared__ float s[8]; int t = threadIdx.x; if (t >= 8) return; s[t] = 1;"), 256);
    EXPECT_LINE(K("__shared__ float s[8]; if (threadIdx.x >= 8) {} else s[threadIdx.x] = 1;"), 256);
    EXPECT_LINE(K("__shared__ float s[8], t[64]; int i = threadIdx.x; if (i < 8) s[i] = 1; t[i] = 1;"), 64);
}

TEST(a_test_that_every_item_may_pass_leaves_the_bound) {
    EXPECT_LINE(K("__shared__ float t[64]; int l = threadIdx.x; if (l < n) t[l] = x[l]; else t[l] = 0;"), 64);
    EXPECT_LINE(K("__shared__ float t[16]; int l = threadIdx.x;"
                  "for (int i = l; i < n; i += blockDim.x) { if (x[i] < 0) continue; } t[l] = 1;"),
                16);
    EXPECT_LINE(K("__shared__ float t[64]; int i = blockIdx.x * blockDim.x + threadIdx.x; t[i % blockDim.x] = 1;"), 64);
}

TEST(a_group_has_each_item_that_the_kernel_gives_work_to) {
    static const char *const kernels[] = {K("__shared__ float t[10]; if (threadIdx.x < 10) t[threadIdx.x] = 0;"),
                                          K("__shared__ float t[16]; int l = threadIdx.x; if (n && l <= 8) t[l] = 0;"),
                                          K("*x += __shfl_down_sync(~0u, *x, 16);")};
    for (size_t i = 0; i < GANTRY_COUNT_OF(kernels); i++) {
        gantry_kernel_facts kernel = read_kernel(kernels[i], NULL);
        gantry_plan_context context = context_of(profile("h100"), &kernel);
        gantry_launch_plan plan;
        EXPECT_ERROR(gantry_plan_make(&context, LAUNCH(GANTRY_RANGE(1000)), GANTRY_GOAL_LAUNCH, &plan),
                     "range_not_divisible", "at least", "give a group size");
        EXPECT_TEXT(size_for(&kernel, LAUNCH(GANTRY_RANGE(32 * 31))), "32x1");
        EXPECT_TEXT(size_for(&kernel, LAUNCH(GANTRY_RANGE(1000), .group_size = {8})), "8x1");
        EXPECT_TEXT(size_for(&kernel, LAUNCH(GANTRY_RANGE(1))), "1x1");
    }
    EXPECT_LINE(K("__shared__ float t[512]; if (threadIdx.x < 512) t[threadIdx.x] = 0;"), 512);
    EXPECT_TEXT(size_of(K("__syncthreads(); if (blockDim.x > 64) { if (threadIdx.x < 64) *x = 1; }"),
                        LAUNCH(GANTRY_RANGE(1000))),
                "8x1");
}

TEST(a_tile_bounds_each_dimension) {
    EXPECT_SQUARE(K("__shared__ float t[16][16]; t[threadIdx.y][threadIdx.x] = 1;"), "16x16");
    EXPECT_SQUARE(K("__shared__ float t[8 * 8]; t[threadIdx.y * 8 + threadIdx.x] = 1;"), "8x8");
    EXPECT_SQUARE(K("__shared__ float t[64]; t[threadIdx.y * blockDim.x + threadIdx.x] = 1;"), "32x2");
    EXPECT_SQUARE(K("__shared__ float t[32][33]; for (int j = 0; j < 32; j += 8) t[threadIdx.y + j][threadIdx.x] = 1;"),
                  "32x8");
}

TEST(with_no_source_the_memory_is_taken_for_one_array) {
    const gantry_launch_desc *line = LAUNCH(GANTRY_RANGE(1 << 20));
    gantry_parameter_facts doubles = {.name = "", .element_type = GANTRY_TYPE_FLOAT, .element_size = 8};
    EXPECT_TEXT(size_for(KERNEL(.static_local_bytes = 512), line), "128x1");
    EXPECT_TEXT(size_for(KERNEL(.static_local_bytes = 512, .parameters = &doubles, .parameter_count = 1), line),
                "64x1");
    EXPECT_TEXT(size_for(KERNEL(.static_local_bytes = 32), line), "256x1");
    gantry_kernel_facts instance =
        read_kernel("template <int N> " K("__shared__ int t[N], u[N]; t[threadIdx.x] = 1;"), NULL);
    instance.static_local_bytes = 512;
    EXPECT_TEXT(size_for(&instance, line), "64x1");
}

TEST(private_arrays_are_summed_over_calls) {
    gantry_kernel_facts kernel = read_kernel("typedef struct { uint words[100]; } state;"
                                             "void f() { float4 v[10][2]; constant int table[99] = {0}; }"
                                             "kernel void k() { uchar a[1000], b[24]; state s, *p; f(); f(); }",
                                             NULL);
    EXPECT_EQUAL(kernel.private_bytes, 1024 + 400 + 2 * 320);
    EXPECT_EQUAL(read_kernel("typedef uint table[100]; kernel void k() { table t; }", NULL).private_bytes, 400);
}

TEST(a_private_array_of_unknown_size_keeps_groups_small_where_they_share_a_stack) {
    gantry_kernel_facts kernel = read_kernel("kernel void k() { uint t[MAX(8192, 4)]; }", NULL);
    gantry_limits limits = *profile("h100");
    EXPECT_EQUAL(residency_of(context_of(&limits, &kernel), LAUNCH(GANTRY_RANGE(1 << 20))).group_size[0], 256);
    limits.max_private_bytes = 7 << 20;
    EXPECT_EQUAL(residency_of(context_of(&limits, &kernel), LAUNCH(GANTRY_RANGE(1 << 20))).group_size[0], 8);
}

TEST(text_that_is_no_program_does_no_harm) {
    static const char *const texts[] = {"",
                                        "k(){",
                                        "}}k(){((([[[",
                                        "#define A A A\nk(){A[A]}",
                                        "k(){local a[",
                                        "#",
                                        "k(){if(",
                                        "struct{",
                                        "k(){local t[1/0];t[get_local_id(9)]}"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(texts); i++) EXPECT_EQUAL(read_kernel(texts[i], NULL).room.size[0], 0);
}
