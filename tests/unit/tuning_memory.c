/* What the tuner saves, restores and compares. */
#include <math.h>

#include "tune/backup.h"
#include "unit/tuning_fixture.h"

static const char source[] =
    "#include <gantry/kernel.h>\n"
    "typedef struct view { uint64_t count; GANTRY_GLOBAL uint32_t *data; } view;\n"
    "GANTRY_KERNEL void set(gantry_item item, GANTRY_GLOBAL float *y) { y[item.id[0]] = 1; }\n"
    "GANTRY_KERNEL void add(gantry_item item, GANTRY_GLOBAL float *y) { y[item.id[0]] += 1; }\n"
    "GANTRY_KERNEL void count(gantry_item item, GANTRY_GLOBAL uint32_t *y) { y[item.id[0]] += 1; }\n"
    "GANTRY_KERNEL void fragile(gantry_group_item item, GANTRY_GLOBAL uint32_t *y, uint32_t most) {\n"
    "    y[item.id[0]] += 1;\n"
    "    if (item.local_id[0] < most) gantry_group_barrier(item); else gantry_grid_barrier(item);\n"
    "}\n"
    "GANTRY_KERNEL void mixed(gantry_item item, GANTRY_GLOBAL const double *x, GANTRY_GLOBAL float *y,\n"
    "                         GANTRY_GLOBAL uint16_t *z, view v) { v.data[item.id[0]] += 1; }\n";

static uint32_t unrestored_launches(const char *name) {
    stage_open(NULL);
    uint32_t *y = stage_memory(1000 * sizeof *y);
    gantry_tune_result result;
    stage_tune(stage_kernel(source, name, NULL), LAUNCH(GANTRY_RANGE(1000), GANTRY_ARGS((void *)y)), OPTIONS(),
               &result);
    for (int i = 0; i < 1000; i++) EXPECT_EQUAL(y[i], 0);
    EXPECT_EQUAL(result.nanoseconds, 10000);
    return stage.unrestored;
}

TEST(only_a_kernel_that_ignores_its_output_runs_in_batches) {
    EXPECT(unrestored_launches("set") > 100);
    EXPECT_EQUAL(unrestored_launches("add"), 1); /* the launch that shows it */
    EXPECT_EQUAL(unrestored_launches("count"), 0);
    stage_close();
}

static int count_failures(void *failures, const gantry_trial *trial) {
    *(int *)failures += trial->outcome == GANTRY_TRIAL_FAILED && strstr(trial->message, "barrier");
    return 0;
}

TEST(memory_is_restored_after_a_kernel_fails) {
    stage_open(NULL);
    uint32_t *y = stage_memory(1024 * sizeof *y);
    gantry_kernel **kernel = stage_kernel_slot(), *tuned;
    gantry_kernel_declaration declaration = {sizeof declaration, .uses_grid_barrier = GANTRY_FACT_NO};
    EXPECT_OK(gantry_kernel_declare(stage_kernel(source, "fragile", NULL), &declaration, kernel));
    EXPECT_ERROR(
        gantry_kernel_tune(stage.queue, *kernel, LAUNCH(GANTRY_RANGE(1024), GANTRY_ARGS(y, 1u)), NULL, NULL, &tuned),
        "divergent_barrier");
    for (int i = 0; i < 1024; i++) EXPECT_EQUAL(y[i], 0);

    int failures = 0;
    gantry_tune_result result;
    stage_tune(*kernel, LAUNCH(GANTRY_RANGE(1024), GANTRY_ARGS(y, 512u)),
               OPTIONS(.on_trial = count_failures, .user_data = &failures), &result);
    EXPECT(failures == 1 && result.candidates_tried == 6);
    for (int i = 0; i < 1024; i++) EXPECT_EQUAL(y[i], 0);
    stage_close();
}

TEST(memory_behind_a_struct_is_restored_from_a_full_device) {
    stage_open(NULL);
    struct view {
        uint64_t count;
        uint32_t *data;
    } view = {64, stage_memory(64 * sizeof *view.data)};
    void *none = NULL;
    view.data[63] = 7;
    stage.device_is_full = true;
    gantry_tune_result result;
    stage_tune(stage_kernel(source, "mixed", NULL), LAUNCH(GANTRY_RANGE(64), GANTRY_ARGS(none, none, none, view)),
               OPTIONS(), &result);
    EXPECT(result.candidates_tried > 1 && view.data[0] == 0 && view.data[63] == 7);
    stage_close();
}

TEST(an_allocation_is_cut_where_arguments_point) {
    stage_open(NULL);
    char *all = stage_memory(1024), *input = stage_memory(64), foreign[16];
    uint64_t view[2] = {0};
    gantry_arg args[] = {GANTRY_ARG(input), GANTRY_ARG(all + 512), GANTRY_ARG(all + 128), {view, sizeof view, 0}};
    gantry_memory_span written[] = {{all + 500, 100}, {foreign, sizeof foreign}};
    gantry_arena arena = {0};
    gantry_regions regions;
    EXPECT_OK(gantry_written_find(stage_kernel(source, "mixed", NULL), LAUNCH(.args = args, .arg_count = 4),
                                  OPTIONS(.written = written, .written_count = 2), &arena, &regions));
    EXPECT_EQUAL(regions.count, 4);
    const gantry_region *cut = regions.items + (regions.items[0].start == foreign);
    EXPECT(cut[0].start == all && cut[0].bytes == 128 && cut[0].element_size == 1);
    EXPECT(cut[1].bytes == 384 && cut[1].element_size == 2 && !cut[1].floating);
    EXPECT(cut[2].bytes == 512 && cut[2].element_size == 4 && cut[2].floating);
    EXPECT_TEXT(cut[2].name, "argument 1 ('y')");
    gantry_arena_free(&arena);
    stage_close();
}

static gantry_status find_native(gantry_arg arg, const gantry_tune_options *options, uint64_t *bytes) {
    gantry_parameter_facts parameter = {.name = "", .size = 8, .type = GANTRY_TYPE_UNSIGNED};
    gantry_kernel kernel = {.device = stage.device, .facts = {.name = "k", .parameters = &parameter}};
    gantry_arena arena = {0};
    gantry_regions regions;
    gantry_status status =
        gantry_written_find(&kernel, LAUNCH(.args = &arg, .arg_count = 1), options, &arena, &regions);
    *bytes = 0;
    for (size_t i = 0; i < regions.count; i++) *bytes += regions.items[i].bytes;
    gantry_arena_free(&arena);
    return status;
}

TEST(a_native_kernels_integer_may_be_a_pointer) {
    stage_open(NULL);
    char *own = stage_memory(100), *foreign = (char *)0x7f0000001000;
    uint64_t bytes;
    EXPECT_OK(find_native((gantry_arg)GANTRY_ARG((uint64_t)own + 99), OPTIONS(), &bytes));
    EXPECT_EQUAL(bytes, 100);
    EXPECT_OK(find_native((gantry_arg)GANTRY_ARG(own + 100), OPTIONS(), &bytes));
    EXPECT_EQUAL(bytes, 100);
    EXPECT_OK(find_native((gantry_arg)GANTRY_ARG((uint64_t)foreign), OPTIONS(), &bytes));
    EXPECT_OK(find_native((gantry_arg){&(uint64_t){1000000}, 8, GANTRY_TYPE_UNKNOWN}, OPTIONS(), &bytes));
    EXPECT_EQUAL(bytes, 0);
    EXPECT_ERROR(find_native((gantry_arg)GANTRY_ARG(foreign), OPTIONS(), &bytes), "invalid_argument", "argument 0 of");
    gantry_memory_span read_only = {foreign, 0};
    EXPECT_OK(find_native((gantry_arg)GANTRY_ARG(foreign), OPTIONS(.written = &read_only, .written_count = 1), &bytes));
    stage_close();
}

static const char *compare(gantry_backup *backup, double tolerance) {
    static gantry_difference difference;
    EXPECT_OK(gantry_backup_compare(backup, tolerance, &difference));
    return difference.text;
}

TEST(floats_agree_within_a_share_of_the_largest) {
    enum { COUNT = 2500000, LAST = COUNT - 1 }; /* several pieces */
    stage_open(NULL);
    float *y = stage_memory(COUNT * sizeof *y);
    y[0] = NAN, y[1] = INFINITY, y[LAST] = -1000;
    gantry_region region = {(char *)y, COUNT * sizeof *y, sizeof *y, true, .name = "y"};
    gantry_backup backup;
    EXPECT_OK(gantry_backup_take(stage.queue, (gantry_regions){&region, 1}, &backup));
    y[0] = -NAN, y[2] = -0.0f, y[3] = 0.0078125f;
    EXPECT_TEXT(compare(&backup, 0), "");
    EXPECT_TEXT(compare(&backup, GANTRY_SAME_BYTES), "y differs at element 0");
    EXPECT_TEXT(compare(&backup, 1e-6), "y has 0.0078125 at element 3, not 0");
    y[LAST - 1] = 0.015625f;
    EXPECT_TEXT(compare(&backup, 0), "y has 0.015625 at element 2499998, not 0");
    y[4] = NAN;
    EXPECT_TEXT(compare(&backup, 1e9), "y has nan at element 4, not 0");
    y[1] = 1e30f;
    EXPECT_CONTAINS(compare(&backup, 1e9), "at element 1, not inf");
    EXPECT_OK(gantry_backup_restore(&backup));
    EXPECT_TEXT(compare(&backup, GANTRY_SAME_BYTES), "");
    gantry_backup_free(&backup);
    stage_close();
}
