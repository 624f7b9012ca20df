/* CUDA kernels in the usual styles. Each result but softmax's must have the very bits of a reference computed here,
 * so all devices that pass give the same results. */
#include "harness/check.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static gantry_kernel *load_style(const char *name) {
    return check_kernel(check_load_with_groups("styles.cu"), name);
}

static uint32_t *make_words(size_t count) {
    uint32_t *words = check_host_memory(count * sizeof *words), state = (uint32_t)count;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        words[i] = state ^ state >> 15;
    }
    return words;
}

/* From -1 to 1. */
static float *make_floats(size_t count) {
    const uint32_t *words = make_words(count);
    float *floats = check_host_memory(count * sizeof *floats);
    for (size_t i = 0; i < count; i++) floats[i] = (float)((int32_t)(words[i] >> 8) - (1 << 23)) / (1 << 23);
    return floats;
}

static void expect_bytes(const void *actual, const void *expected, size_t bytes) {
    const uint8_t *left = actual, *right = expected;
    for (size_t i = 0; i < bytes; i++)
        if (left[i] != right[i]) FAIL("byte %zu of %zu is 0x%02x, not 0x%02x", i, bytes, left[i], right[i]);
}

static void expect_result(const void *on_device, const void *expected, size_t bytes) {
    expect_bytes(check_read(on_device, bytes), expected, bytes);
}

static int compare_words(const void *left, const void *right) {
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void tiled_matrix_product(void) {
    enum { N = 100, CELLS = N * N, BYTES = CELLS * sizeof(float) };
    gantry_kernel *kernel = load_style("multiply");
    float *a = make_floats((size_t)2 * CELLS), *b = a + CELLS, *expected = check_host_memory(BYTES);
    for (int i = 0; i < CELLS; i++)
        for (int k = 0; k < N; k++) expected[i] = fmaf(a[i / N * N + k], b[k * N + i % N], expected[i]);
    float *left = check_upload(a, BYTES), *right = check_upload(b, BYTES), *product = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(7, 7), .group_size = {16, 16}, GANTRY_ARGS(left, right, product, N));
    expect_result(product, expected, BYTES);
}

static void shuffle_reduction(void) {
    enum { COUNT = 100003 };
    gantry_kernel *kernel = load_style("sum_by_shuffles");
    uint32_t *words = make_words(COUNT), *in = check_upload(words, COUNT * sizeof *in);
    uint64_t expected = 0, *total = check_zeros(sizeof *total);
    for (int i = 0; i < COUNT; i++) expected += words[i];
    RUN(kernel, GANTRY_GROUPS(24), .group_size = {192}, GANTRY_ARGS(in, total, COUNT));
    expect_result(total, &expected, sizeof expected);
}

static void scan(void) {
    enum { RUN_LENGTH = 512, GROUPS = 9, COUNT = GROUPS * RUN_LENGTH, BYTES = COUNT * sizeof(uint32_t) };
    gantry_kernel *kernel = load_style("scan_blocks");
    uint32_t *words = make_words(COUNT), *expected = check_host_memory(BYTES);
    for (int i = 1; i < COUNT; i++) expected[i] = i % RUN_LENGTH ? expected[i - 1] + words[i - 1] : 0;
    uint32_t *in = check_upload(words, BYTES), *out = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(GROUPS), .group_size = {RUN_LENGTH / 2}, .scratch_bytes_per_item = 8,
        GANTRY_ARGS(in, out));
    expect_result(out, expected, BYTES);
}

static void histogram(void) {
    enum { COUNT = 50001 };
    gantry_kernel *kernel = load_style("histogram");
    uint32_t *words = make_words(COUNT), expected[256] = {0};
    for (int i = 0; i < 4 * COUNT; i++) expected[words[i / 4] >> i % 4 * 8 & 0xff]++;
    uint32_t *in = check_upload(words, COUNT * sizeof *in), *bins = check_zeros(sizeof expected);
    RUN(kernel, GANTRY_GROUPS(20), .group_size = {96}, GANTRY_ARGS(in, bins, COUNT));
    expect_result(bins, expected, sizeof expected);
}

static int clamp(int place, int size) {
    return place < 0 ? 0 : place < size ? place : size - 1;
}

static void convolution(void) {
    enum { WIDTH = 75, HEIGHT = 50, CELLS = WIDTH * HEIGHT, BYTES = CELLS * sizeof(float) };
    static const float weights[9] = {0.05F, 0.1F, 0.15F, -0.2F, 0.7F, 0.2F, 0.3F, -0.1F, 0.01F};
    gantry_kernel *kernel = load_style("convolve");
    float *image = make_floats(CELLS), *expected = check_host_memory(BYTES);
    for (int i = 0; i < CELLS; i++)
        for (int k = 0; k < 9; k++) {
            int place = clamp(i / WIDTH + k / 3 - 1, HEIGHT) * WIDTH + clamp(i % WIDTH + k % 3 - 1, WIDTH);
            expected[i] = fmaf(weights[k], image[place], expected[i]);
        }
    float *in = check_upload(image, BYTES), *out = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(5, 4), .group_size = {16, 16}, GANTRY_ARGS(in, out, WIDTH, HEIGHT));
    expect_result(out, expected, BYTES);
}

static void grid_sync_solver(void) {
    enum { GROUPS = 12, N = GROUPS * 128, STEPS = 30, BYTES = N * sizeof(double) };
    check_require_cooperative();
    gantry_kernel *kernel = load_style("solve");
    const float *floats = make_floats(N);
    double *sides = check_host_memory(BYTES), *expected[2] = {check_host_memory(BYTES), check_host_memory(BYTES)};
    for (int i = 0; i < N; i++) sides[i] = floats[i];
    for (int step = 0; step < STEPS; step++)
        for (int i = 0, from = step % 2; i < N; i++)
            expected[!from][i] = (sides[i] + expected[from][(i + N - 1) % N] + expected[from][(i + 1) % N]) / 3;
    double *rhs = check_upload(sides, BYTES), *x = check_zeros(BYTES), *next = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(GROUPS), .group_size = {128}, .flags = GANTRY_LAUNCH_COOPERATIVE,
        GANTRY_ARGS(rhs, x, next, STEPS));
    expect_result(x, expected[0], BYTES);
}

static void transpose(void) {
    enum { WIDTH = 150, HEIGHT = 70, CELLS = WIDTH * HEIGHT, BYTES = CELLS * sizeof(uint32_t) };
    gantry_kernel *kernel = load_style("transpose");
    uint32_t *words = make_words(CELLS), *expected = check_host_memory(BYTES);
    for (int i = 0; i < CELLS; i++) expected[i % WIDTH * HEIGHT + i / WIDTH] = words[i];
    uint32_t *in = check_upload(words, BYTES), *out = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(5, 3), .group_size = {32, 8}, GANTRY_ARGS(in, out, WIDTH, HEIGHT));
    expect_result(out, expected, BYTES);
}

static void bitonic_sort(void) {
    enum { RUN_LENGTH = 1024, COUNT = 3 * RUN_LENGTH, BYTES = COUNT * sizeof(uint32_t) };
    gantry_kernel *kernel = load_style("sort_blocks");
    uint32_t *expected = make_words(COUNT), *values = check_upload(expected, BYTES);
    RUN(kernel, GANTRY_RANGE(COUNT), .group_size = {RUN_LENGTH}, .scratch_bytes_per_item = 4, GANTRY_ARGS(values));
    const uint32_t *sorted = check_read(values, BYTES);
    for (int i = 0; i < COUNT; i += RUN_LENGTH) qsort(expected + i, RUN_LENGTH, sizeof *expected, compare_words);
    expect_bytes(sorted, expected, BYTES);
}

static void stream_compaction(void) {
    enum { COUNT = 10007, BYTES = COUNT * sizeof(uint32_t) };
    gantry_kernel *kernel = load_style("compact");
    uint32_t *words = make_words(COUNT), *expected = check_host_memory(BYTES), kept = 0;
    for (int i = 0; i < COUNT; i++)
        if (words[i] % 3 == 0) expected[kept++] = words[i];
    uint32_t *in = check_upload(words, BYTES), *out = check_zeros(BYTES), *count = check_zeros(sizeof *count);
    RUN(kernel, GANTRY_GROUPS(79), .group_size = {128}, GANTRY_ARGS(in, out, count, COUNT));
    EXPECT_EQUAL(check_read_word(count), kept);
    uint32_t *found = check_read(out, BYTES);
    qsort(found, kept, sizeof *found, compare_words);
    qsort(expected, kept, sizeof *expected, compare_words);
    expect_bytes(found, expected, BYTES);
}

/* Each device has its own exponential. */
static void softmax(void) {
    enum { WIDTH = 333, ROWS = 24, CELLS = WIDTH * ROWS, BYTES = CELLS * sizeof(float) };
    gantry_kernel *kernel = load_style("softmax");
    float *scores = make_floats(CELLS), *in = check_upload(scores, BYTES), *out = check_zeros(BYTES);
    RUN(kernel, GANTRY_GROUPS(ROWS / 4), .group_size = {128}, GANTRY_ARGS(in, out, WIDTH));
    const float *shares = check_read(out, BYTES);
    for (int start = 0; start < CELLS; start += WIDTH) {
        double sum = 0;
        for (int i = start; i < start + WIDTH; i++) sum += exp((double)scores[i]);
        for (int i = start; i < start + WIDTH; i++) {
            double expected = exp((double)scores[i]) / sum;
            if (!(fabs(shares[i] / expected - 1) < 3e-6)) FAIL("share %d is %.9g, not %.9g", i, shares[i], expected);
        }
    }
}

static void n_body(void) {
    enum { BODIES = 512, FLOATS = 4 * BODIES, BYTES = FLOATS * sizeof(float) };
    const float softening = 0.01F;
    gantry_kernel *kernel = load_style("attract");
    float *bodies = make_floats(FLOATS), *expected = check_host_memory(BYTES);
    for (int i = 0; i < FLOATS; i += 4)
        for (int j = 0; j < FLOATS; j += 4) {
            float apart[3], square = softening;
            for (int d = 2; d >= 0; d--) {
                apart[d] = bodies[j + d] - bodies[i + d];
                square = fmaf(apart[d], apart[d], square);
            }
            float scale = bodies[j + 3] / (square * sqrtf(square));
            for (int d = 0; d < 3; d++) expected[i + d] = fmaf(apart[d], scale, expected[i + d]);
        }
    float *in = check_upload(bodies, BYTES), *pulls = check_zeros(BYTES);
    RUN(kernel, GANTRY_RANGE(BODIES), .group_size = {64}, .scratch_bytes_per_item = 16,
        GANTRY_ARGS(in, pulls, softening));
    expect_result(pulls, expected, BYTES);
}

static void templated_reduction(void) {
    enum { THREADS = 256, GROUPS = 10, COUNT = THREADS * GROUPS };
    gantry_kernel *kernel = load_style("halving::reduce<float, 256, halving::add>");
    float *values = make_floats(COUNT), *in = check_upload(values, COUNT * sizeof *in), expected[GROUPS];
    float *out = check_zeros(sizeof expected);
    EXPECT_EQUAL(check_kernel_info(kernel).max_group_items, THREADS);
    EXPECT_REFUSED("missing_scratch", kernel, GANTRY_RANGE(COUNT), GANTRY_ARGS(in, out));
    RUN(kernel, GANTRY_RANGE(COUNT), .group_size = {THREADS}, .scratch_bytes_per_item = 4, GANTRY_ARGS(in, out));
    const float *sums = check_read(out, sizeof expected);
    for (int group = 0; group < GROUPS; group++, values += THREADS) {
        for (int half = THREADS / 2; half > 0; half /= 2)
            for (int i = 0; i < half; i++) values[i] += values[i + half];
        expected[group] = values[0];
    }
    expect_bytes(sums, expected, sizeof expected);
}

const check_entry conformance_cuda_styles_checks[] = {
    CHECK(cuda_styles, tiled_matrix_product),
    CHECK(cuda_styles, shuffle_reduction),
    CHECK(cuda_styles, scan),
    CHECK(cuda_styles, histogram),
    CHECK(cuda_styles, convolution),
    CHECK(cuda_styles, grid_sync_solver),
    CHECK(cuda_styles, transpose),
    CHECK(cuda_styles, bitonic_sort),
    CHECK(cuda_styles, stream_compaction),
    CHECK(cuda_styles, softmax),
    CHECK(cuda_styles, n_body),
    CHECK(cuda_styles, templated_reduction),
    {0},
};
