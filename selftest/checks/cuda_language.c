/* CUDA's built-in functions, which the CPU must give just as a GPU does. The expectations are in the kernels. */
#include "harness/check.h"

enum { GROUPS = 3, GROUP_ITEMS = 80 };

typedef struct verdict {
    uint32_t failed_line, finished_items;
    int32_t zero;
} verdict;

static void expect_passes(const char *name, uint32_t flags) {
    gantry_kernel *kernel = check_kernel(check_load_with_groups("language.cu"), name);
    gantry_kernel_info info = check_kernel_info(kernel);
    verdict *on_device = check_zeros(sizeof *on_device);
    uint32_t *words = check_zeros(GROUPS * sizeof *words);
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_GROUPS(GROUPS, 1), .group_size = {16, 5}, .flags = flags, GANTRY_ARGS(on_device, words),
                      .scratch_bytes_per_item = info.uses_scratch == GANTRY_FACT_YES ? 4 : 0);
    launch.arg_count = info.parameter_count;
    EXPECT_OK(gantry_launch(check_queue(), kernel, &launch));
    const verdict *found = check_read(on_device, sizeof *found);
    if (found->failed_line) FAIL("the expectation at language.cu:%" PRIu32 " fails", found->failed_line);
    EXPECT_EQUAL(found->finished_items, GROUPS * GROUP_ITEMS);
}

/* clang-format off */
#define KERNELS(X) \
    X(barriers) X(shuffles) X(votes) X(divergence) X(atomics) X(waiting) X(bits) X(conversions) X(maths) X(groups)
#define DEFINE_CHECK(name) static void name(void) { expect_passes(#name, 0); }
#define LIST_CHECK(name) CHECK(cuda_language, name),
KERNELS(DEFINE_CHECK)
/* clang-format on */

static void shared_variables(void) {
    check_require_cooperative();
    expect_passes("shared_variables", GANTRY_LAUNCH_COOPERATIVE);
}

const check_entry conformance_cuda_language_checks[] = {KERNELS(LIST_CHECK) CHECK(cuda_language, shared_variables),
                                                        {0}};
