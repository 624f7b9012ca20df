/* The tuner tries real shapes, catches wrong ones, and leaves memory as it was. No check here stores a result, and none
 * depends on which candidate is the fastest. */
#include <stdio.h>
#include <string.h>

#include "harness/check.h"

/* Long enough for every candidate on any machine: a search ends once all are tried. */
#define ENDLESS UINT64_C(600000000000)

typedef struct tally {
    uint32_t by_outcome[3], coarsened;
    uint32_t limit, least_coarsened;       /* the search ends once it has reached both; their order depends on timing */
    char messages[3][512], defines[3][64]; /* the last of each outcome */
} tally;

static int count_trial(void *user_data, const gantry_trial *trial) {
    tally *seen = user_data;
    seen->by_outcome[trial->outcome]++;
    seen->coarsened += trial->items_per_thread > 1;
    snprintf(seen->messages[trial->outcome], sizeof seen->messages[0], "%s", trial->message);
    snprintf(seen->defines[trial->outcome], sizeof seen->defines[0], "%s", trial->defines);
    uint32_t trials = seen->by_outcome[0] + seen->by_outcome[1] + seen->by_outcome[2];
    return seen->limit && trials >= seen->limit && seen->coarsened >= seen->least_coarsened;
}

static gantry_tune_options options_for(tally *seen) {
    return (gantry_tune_options){.struct_size = sizeof(gantry_tune_options),
                                 .flags = GANTRY_TUNE_NO_STORE,
                                 .budget_nanoseconds = ENDLESS,
                                 .on_trial = count_trial,
                                 .user_data = seen};
}

/* Also expects the suggestion and the plan to have the winner's shape. */
static gantry_kernel *tune(gantry_kernel *kernel, const gantry_launch_desc *launch, const gantry_tune_options *options,
                           gantry_tune_result *result) {
    gantry_kernel *tuned;
    *result = (gantry_tune_result)GANTRY_INIT(gantry_tune_result);
    EXPECT_OK(gantry_kernel_tune(check_queue(), kernel, launch, options, result, &tuned));
    check_own_kernel(tuned);
    EXPECT_EQUAL(result->stored, 0);
    uint32_t suggested[3];
    EXPECT_OK(gantry_kernel_suggest_group_size(check_queue(), tuned, launch, suggested));
    EXPECT_SIZES(suggested, result->group_size);
    gantry_plan plan = check_plan(HERE, tuned, launch);
    EXPECT_SIZES(plan.group_size, result->group_size);
    const uint32_t *items = plan.items_per_thread;
    EXPECT_EQUAL(items[0] * items[1] * items[2], result->items_per_thread);
    EXPECT_AT_MOST(result->nanoseconds, result->untuned_nanoseconds);
    return tuned;
}

static void mark_in_many_shapes(gantry_kernel *kernel, gantry_launch_desc *launch) {
    check_case_launch(launch);
    const uint64_t *size = launch->extent.size, *offset = launch->offset;
    size_t count = size[0] * size[1] * size[2], bytes = (count + 1) * sizeof(uint32_t);
    uint32_t *cells = check_zeros(bytes);
    gantry_arg args[] = {GANTRY_ARG(offset[0]), GANTRY_ARG(offset[1]), GANTRY_ARG(offset[2]), GANTRY_ARG(cells)};
    gantry_launch_desc marking = *launch;
    marking.args = args, marking.arg_count = COUNT_OF(args);

    tally seen = {.limit = check_scale(150, 1000), .least_coarsened = 4};
    gantry_tune_options options = options_for(&seen);
    gantry_tune_result result;
    gantry_kernel *tuned = tune(kernel, &marking, &options, &result);
    EXPECT_TEXT(seen.messages[GANTRY_TRIAL_DISAGREED], "");
    EXPECT_TEXT(seen.messages[GANTRY_TRIAL_FAILED], "");
    bool has_threads = !check_backend_is("cpu") || check_device_info()->flags & GANTRY_DEVICE_PROFILE;
    EXPECT_EQUAL(seen.coarsened > 0, has_threads);
    EXPECT(launch->group_size[0] || result.candidates_tried >= 5);

    /* One launch on memory that was restored gives each cell its own number. */
    EXPECT_OK(gantry_launch(check_queue(), tuned, &marking));
    const uint32_t *marks = check_read(cells, bytes);
    for (size_t i = 0; i <= count; i++) EXPECT_EQUAL(marks[i], i < count ? i + 1 : 0);
}

static void every_shape_agrees(void) {
    gantry_kernel *kernel = check_load_kernel("tuning.c", "mark");
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(10007), .offset = {17}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(10007), .offset = {3}, .group_size = {33}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(131, 67), .offset = {5, 999}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(37, 41, 5), .offset = {1, 20, 300}));
    /* These are folded, for their 64-bit ids or their many groups. */
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(10007), .offset = {UINT32_MAX - 5000}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(131, 67), .offset = {1, UINT64_MAX - 67}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(19, 1, 3), .offset = {0, 0, UINT32_MAX}, .group_size = {1}));
    mark_in_many_shapes(kernel, LAUNCH(GANTRY_RANGE(1, 270001), .offset = {2, 7}, .group_size = {1, 1}));
}

static void no_launch_sees_anothers_output(void) {
    uint32_t *cursor = check_zeros(sizeof *cursor), *overruns = check_zeros(sizeof *overruns);
    tally seen = {0};
    gantry_tune_options options = options_for(&seen);
    gantry_tune_result result;
    tune(check_load_kernel("tuning.c", "advance"), LAUNCH(GANTRY_RANGE(500), GANTRY_ARGS(cursor, (uint64_t)overruns)),
         &options, &result);
    EXPECT(result.candidates_tried > 1);
    EXPECT_EQUAL(check_read_word(overruns), 0);
    EXPECT_EQUAL(check_read_word(cursor), 0);
}

/* Every candidate's results are compared where they are small, and only a winner's where they are large. */
static void a_shape_that_disagrees_never_wins(void) {
    gantry_kernel *kernel = check_load_kernel("tuning.c", "write_group_size");
    for (size_t bytes = 1 << 16; bytes <= 1 << 23; bytes <<= 7) {
        uint32_t *sizes = check_zeros(bytes);
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(4096), GANTRY_ARGS(sizes));
        tally seen = {0};
        gantry_tune_options options = options_for(&seen);
        gantry_tune_result result;
        tune(kernel, &launch, &options, &result);
        gantry_plan untuned = check_plan(HERE, kernel, &launch);
        EXPECT_SIZES(result.group_size, untuned.group_size);
        EXPECT_EQUAL(check_read_word(sizes + 77), 0);
        if (bytes > 1 << 16) continue;
        EXPECT_EQUAL(seen.by_outcome[GANTRY_TRIAL_DISAGREED], result.candidates_tried - 1);
        EXPECT_TEXT(seen.messages[GANTRY_TRIAL_DISAGREED], "argument 0 ('sizes') differs at element 77");
    }
}

static void a_launch_must_agree_with_itself(void) {
    uint32_t *counter = check_zeros(sizeof *counter), *count = check_zeros(4 * sizeof *count);
    gantry_kernel *kernel = check_load_kernel("tuning.c", "count_launches"), *tuned;
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS((uint64_t)counter, count));
    tally seen = {0};
    gantry_tune_options options = options_for(&seen);
    EXPECT_ERROR(gantry_kernel_tune(check_queue(), kernel, &launch, &options, NULL, &tuned), "unrepeatable");
    EXPECT_MENTION("argument 1 ('count') differs at element 3");
    EXPECT(!tuned);
    EXPECT_EQUAL(check_read_word(count + 3), 0);

    options.written = &(gantry_memory_span){counter, sizeof *counter};
    options.written_count = 1;
    gantry_tune_result result;
    tune(kernel, &launch, &options, &result);
    EXPECT_EQUAL(check_read_word(counter), 2); /* from before it was listed */
}

static void foreign_memory_must_be_listed(void) {
    gantry_device *other = check_second_handle();
    void *foreign;
    EXPECT_OK(gantry_memory_allocate(other, GANTRY_MEMORY_DEVICE, 256, &foreign));
    gantry_kernel *kernel = check_load_kernel("tuning.c", "ponder"), *tuned;
    tally seen = {0};
    gantry_tune_options options = options_for(&seen);
    gantry_status status = gantry_kernel_tune(check_queue(), kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(foreign)),
                                              &options, NULL, &tuned);
    EXPECT_OK(gantry_memory_free(other, foreign));
    EXPECT_ERROR(status, "invalid_argument");
    EXPECT_MENTION("argument 0 ('answers')");
    EXPECT_MENTION("`written`");
}

static void defines_are_tried_and_checked(void) {
    uint32_t *answers = check_zeros(64 * sizeof *answers);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_GROUPS(2), .group_size = {32}, GANTRY_ARGS(answers));
    tally seen = {0};
    gantry_tune_options options = options_for(&seen);
    options.define_choices = (const char *[]){"STEPS=0,1", "ANSWER=42,41", NULL};
    gantry_tune_result result;
    gantry_kernel *tuned = tune(check_load_kernel("tuning.c", "ponder"), &launch, &options, &result);
    EXPECT_EQUAL(result.candidates_tried, 5);
    EXPECT_EQUAL(seen.by_outcome[GANTRY_TRIAL_FAILED], 2);
    EXPECT(strstr(seen.messages[GANTRY_TRIAL_FAILED], "STEPS must be positive"));
    EXPECT_EQUAL(seen.by_outcome[GANTRY_TRIAL_DISAGREED], 1);
    EXPECT_TEXT(seen.defines[GANTRY_TRIAL_DISAGREED], "STEPS=1 ANSWER=41");
    EXPECT(strcmp(result.defines, "STEPS=1 ANSWER=42") == 0 || !*result.defines);
    EXPECT_OK(gantry_launch(check_queue(), tuned, &launch));
    EXPECT_EQUAL(check_read_word(answers + 63), 42);
}

const check_entry conformance_tuning_checks[] = {
    CHECK(tuning, every_shape_agrees),
    CHECK(tuning, no_launch_sees_anothers_output),
    CHECK(tuning, a_shape_that_disagrees_never_wins),
    CHECK(tuning, a_launch_must_agree_with_itself),
    CHECK(tuning, foreign_memory_must_be_listed),
    CHECK(tuning, defines_are_tried_and_checked),
    {0},
};
