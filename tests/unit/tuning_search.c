/* What the tuner chooses, and what it remembers. */
#include "core/kernel.h"
#include "plan/candidates.h"
#include "unit/tuning_fixture.h"

static const char source[] = "#include <gantry/kernel.h>\n"
                             "GANTRY_KERNEL void mark(gantry_item item, GANTRY_GLOBAL uint32_t *out) {\n"
                             "    if (item.id[0] + item.id[1] == 0) *out = N + M > 0;\n"
                             "}\n";
static const gantry_launch_shape ideal = {{4, 64, 1}, 2};

static gantry_kernel *open_kernel(void) {
    return stage_kernel(source, "mark", (const char *[]){"M=1", "N=1", NULL});
}

/* Slower with each step from the ideal. */
static uint64_t bowl(const gantry_plan *plan, const void *function) {
    (void)function;
    gantry_launch_shape shape = gantry_shape_of(plan);
    double steps = 0;
    for (int d = 0; d < 2; d++) steps += abs(__builtin_clz(shape.group_size[d]) - __builtin_clz(ideal.group_size[d]));
    steps += abs(__builtin_clz(shape.items_per_thread) - __builtin_clz(ideal.items_per_thread));
    return (uint64_t)(1e6 * (1 + 0.3 * steps));
}

static bool is_ideal(gantry_queue *queue, gantry_kernel *kernel, const gantry_launch_desc *launch) {
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    EXPECT_OK(gantry_plan_launch(queue, kernel, launch, &plan));
    gantry_launch_shape shape = gantry_shape_of(&plan);
    return memcmp(&shape, &ideal, sizeof shape) == 0;
}

static int count_down(void *remaining, const gantry_trial *trial) {
    (void)trial;
    return --*(int *)remaining == 0;
}

TEST(the_search_climbs_before_it_spreads) {
    stage_open(bowl);
    uint32_t *out = stage_memory(sizeof *out);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(300, 300), GANTRY_ARGS(out));
    int remaining = 40;
    gantry_tune_result result;
    gantry_kernel *tuned =
        stage_tune(open_kernel(), &launch, OPTIONS(.on_trial = count_down, .user_data = &remaining), &result);
    EXPECT(is_ideal(NULL, tuned, &launch));
    EXPECT(result.candidates_tried == 40 && remaining == 0 && result.nanoseconds == 1000000);
    EXPECT(stage.launches < 2 * 40 + 3 * 8); /* most ran once, before the final's three rounds */
    EXPECT(!result.stored && !is_ideal(NULL, open_kernel(), &launch));
    stage_close();
}

/* Every shape is alike, give or take a tenth. */
static uint64_t noise(const gantry_plan *plan, const void *function) {
    (void)plan, (void)function;
    uint32_t mixed = stage.launches * 2654435761u;
    return 1000000 + (mixed ^ mixed >> 15) * 2246822519u % 100000;
}

TEST(noise_wins_nothing) {
    stage_open(noise);
    uint32_t *out = stage_memory(sizeof *out), untuned[3];
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(40000), GANTRY_ARGS(out));
    gantry_tune_result result;
    gantry_kernel *kernel = open_kernel();
    stage_tune(kernel, &launch, OPTIONS(), &result);
    EXPECT_OK(gantry_kernel_suggest_group_size(NULL, kernel, &launch, untuned));
    EXPECT(result.candidates_tried > 30 && result.nanoseconds == result.untuned_nanoseconds);
    EXPECT_EQUAL(result.group_size[0], untuned[0]);
    stage_close();
}

TEST(a_winner_lasts_for_its_kernel_size_class_and_share) {
    stage_open(bowl);
    uint32_t *out = stage_memory(sizeof *out);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(100, 200), GANTRY_ARGS(out));
    gantry_tune_result result;
    gantry_kernel *before = open_kernel(), **declared = stage_kernel_slot();
    stage_tune(before, &launch, OPTIONS(.flags = GANTRY_TUNE_NO_STORE), &result);
    EXPECT(!result.stored && !is_ideal(NULL, open_kernel(), &launch));
    EXPECT(is_ideal(NULL, stage_tune(before, &launch, OPTIONS(), &result), &launch) && result.stored);
    EXPECT(!is_ideal(NULL, before, &launch));

    gantry_kernel *after = open_kernel();
    gantry_kernel_declaration declaration = {sizeof declaration, .uses_scratch = GANTRY_FACT_NO};
    EXPECT_OK(gantry_kernel_declare(after, &declaration, declared));
    EXPECT(is_ideal(stage.queue, *declared, LAUNCH(GANTRY_RANGE(128, 129))));
    EXPECT(!is_ideal(NULL, after, LAUNCH(GANTRY_RANGE(129, 200))));
    EXPECT(!is_ideal(NULL, stage_kernel(source, "mark", (const char *[]){"M=1", "N=2", NULL}), &launch));

    /* Tuning for a given size, or for part of the device, disturbs nothing else. */
    stage_tune(after, LAUNCH(GANTRY_RANGE(100, 200), .group_size = {32}, GANTRY_ARGS(out)), OPTIONS(), &result);
    EXPECT(result.group_size[0] == 32 && result.items_per_thread == 2 && is_ideal(NULL, open_kernel(), &launch));
    stage.queue->share = gantry_unique_id();
    stage.queue->compute_units = 16;
    EXPECT(!is_ideal(stage.queue, after, &launch));
    stage_tune(after, &launch, OPTIONS(), &result);
    EXPECT(result.candidates_tried > 0 && is_ideal(stage.queue, open_kernel(), &launch));
    stage_close();
}

TEST(only_the_same_call_is_answered_from_the_store) {
    stage_open(bowl);
    uint32_t *out = stage_memory(sizeof *out);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(8, 128), GANTRY_ARGS(out));
    gantry_tune_result result;
    gantry_kernel *kernel = open_kernel();
    stage_tune(kernel, &launch, &(gantry_tune_options){sizeof(gantry_tune_options), .budget_nanoseconds = 1}, &result);
    EXPECT_EQUAL(result.candidates_tried, 1);
    stage_tune(kernel, &launch, OPTIONS(), &result);
    EXPECT(result.candidates_tried > 1);

    stage.launches = 0;
    EXPECT(is_ideal(NULL, stage_tune(kernel, &launch, NULL, &result), &launch));
    EXPECT(stage.launches == 0 && result.candidates_tried == 0 && result.stored && result.nanoseconds == 1000000);
    stage_tune(kernel, &launch, OPTIONS(.flags = GANTRY_TUNE_AGAIN), &result);
    EXPECT(result.candidates_tried > 1);
    stage_tune(kernel, &launch, OPTIONS(.tolerance = 1e-9), &result);
    EXPECT(result.candidates_tried > 1);
    stage_close();
}

/* The third program to be launched is twice as fast. */
static uint64_t third_is_faster(const gantry_plan *plan, const void *function) {
    static const void *seen[3];
    size_t index = 0;
    while (index < 3 && seen[index] && seen[index] != function) index++;
    if (index < 3) seen[index] = function;
    return bowl(plan, function) / (index == 2 ? 2 : 1);
}

TEST(winning_defines_are_recalled_but_never_imposed) {
    stage_open(third_is_faster);
    uint32_t *out = stage_memory(sizeof *out);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(8, 128), GANTRY_ARGS(out));
    const gantry_tune_options *options = OPTIONS(.define_choices = (const char *[]){"N=2,3,4", NULL});
    gantry_kernel **declared = stage_kernel_slot();
    gantry_kernel_declaration declaration = {sizeof declaration, .uses_grid_barrier = GANTRY_FACT_NO};
    EXPECT_OK(gantry_kernel_declare(open_kernel(), &declaration, declared));
    for (int call = 0; call < 2; call++) {
        gantry_tune_result result;
        gantry_kernel *tuned = stage_tune(*declared, &launch, options, &result);
        EXPECT_TEXT(result.defines, "N=3");
        EXPECT(is_ideal(NULL, tuned, &launch) && result.stored && (result.candidates_tried == 0) == call);
        EXPECT_EQUAL(tuned->declared.uses_grid_barrier, GANTRY_FACT_NO);
    }
    EXPECT(!is_ideal(NULL, open_kernel(), &launch));
    EXPECT(is_ideal(NULL, stage_kernel(source, "mark", (const char *[]){"M=1", "N=3", NULL}), &launch));
    stage_close();
}

TEST(bad_requests_run_nothing) {
    stage_open(NULL);
    uint32_t *out = stage_memory(sizeof *out);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(8), GANTRY_ARGS(out));
    gantry_kernel *kernel = open_kernel(), *tuned;
#define EXPECT_BAD(launch, options, ...) \
    EXPECT_ERROR(gantry_kernel_tune(stage.queue, kernel, launch, options, NULL, &tuned), __VA_ARGS__)
    EXPECT_BAD(LAUNCH(GANTRY_RANGE(0), GANTRY_ARGS(out)), NULL, "invalid_argument", "empty");
    EXPECT_BAD(LAUNCH(GANTRY_RANGE(8)), NULL, "argument_mismatch");
    EXPECT_BAD(&launch, OPTIONS(.flags = 64), "invalid_argument", "0x40");
    EXPECT_BAD(&launch, OPTIONS(.tolerance = -1), "invalid_argument", "tolerance");
    EXPECT_BAD(&launch, OPTIONS(.float_size = 2), "invalid_argument", "float_size");
    EXPECT_BAD(&launch, OPTIONS(.written_count = 1), "invalid_argument", "written[0]");
    const char *const choices[] = {"", "N", "N=", "=1", "N=1,", "N=1,,2", "N=a b", "N=1\n", "1N=2", "N(x)=1"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(choices); i++)
        EXPECT_BAD(&launch, OPTIONS(.define_choices = (const char *[]){choices[i], NULL}), "invalid_argument", "TILE=");
    EXPECT_EQUAL(stage.launches, 0);
    stage_close();
}
