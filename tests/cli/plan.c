#include <string.h>

#include "cli/support/spawn.h"

#define H100 " --device cpu:h100"
#define MODEL "plan --registers 32 --static-bytes 0 --barriers 1" H100

/* An H100 has 132 units, each with 2,048 threads, 32 groups, 65,536 registers and 228 KiB of local memory. */
TEST(a_model_reports_residency) {
    EXPECT_PRINTS(MODEL " --group-size 32 --json", "\"max_cooperative_groups\": 4224, \"limited_by\": \"groups\"");
    EXPECT_PRINTS(MODEL " --group-size 256 --scratch 64K --json", "\"group_size\": [256, 1, 1], \"groups\": [0, 0, 0]",
                  "\"scratch_bytes\": 65536, \"max_cooperative_groups\": 396, \"limited_by\": \"local_memory\"");
    EXPECT_PRINTS("plan --registers 128 --static-bytes 0 --barriers 0 --group-size 256 --json" H100,
                  "\"max_cooperative_groups\": 264, \"limited_by\": \"registers\"");
    EXPECT_PRINTS("plan --registers 32 --static-bytes 40K --barriers 0 --group-size 64 --json" H100,
                  "\"max_cooperative_groups\": 660, \"limited_by\": \"local_memory\"");
    EXPECT_PRINTS("plan --registers 32 --static-bytes 0 --barriers 16 --group-size 32 --json" H100,
                  "\"limited_by\": \"barriers\"");
    EXPECT(!strstr(EXPECT_RUNS(MODEL " --json"), "max_range"));
}

/* A B60 has 20 units of 64 threads, and a group takes one thread for each sub-group. */
TEST(a_model_takes_a_sub_group_size) {
    const char *model = "plan --registers 0 --static-bytes 0 --barriers 0 --device cpu:b60 --group-size 256 --json";
    EXPECT_PRINTS(formatted("%s --sub-group 32", model), "\"max_cooperative_groups\": 160,");
    EXPECT_PRINTS(formatted("%s --sub-group 16", model), "\"max_cooperative_groups\": 80,");
}

TEST(nothing_fits_is_an_answer_until_there_is_an_extent) {
    EXPECT_PRINTS(MODEL " --group-size 64 --scratch 1M --json", "\"max_cooperative_groups\": 0,");
    EXPECT_PRINTS("plan samples.c reverse --group-size 2048 --scratch 8K --json" H100, "\"max_cooperative_groups\": 0,",
                  "\"max_range\": {\"1\": [0], \"2\": [0, 0], \"3\": [0, 0, 0]}");
    EXPECT_FAILS(MODEL " --group-size 64 --scratch 1M --groups 1", "scratch_too_large", "1048576");
}

TEST(a_range_is_covered_by_groups) {
    EXPECT_PRINTS("plan samples.c saxpy --range 1000x20 --group-size 32x8 --json",
                  "\"group_size\": [32, 8, 1], \"groups\": [32, 3, 1]");
    EXPECT_PRINTS("plan samples.c reverse --range 256 --group-size 64 --scratch 10 --scratch-per-item 4 --json",
                  "\"groups\": [4, 1, 1]", "\"scratch_bytes\": 266,");
}

TEST(a_group_count_takes_the_dimensions_of_its_shapes) {
    EXPECT_PRINTS(MODEL " --groups 4 --group-size 32x8 --json", "\"range\": [128, 8, 1]", "\"groups\": [4, 1, 1]");
    EXPECT_PRINTS(MODEL " --groups 4 --group-size 32 --cluster 2,1,1 --json", "\"cluster_size\": [2, 1, 1]");
    EXPECT_FAILS(MODEL " --groups 4 --group-size 32 --cluster 2x2", "cluster_mismatch", "cluster");
}

TEST(the_most_groups_are_those_that_fit) {
    EXPECT_PRINTS(MODEL " --cooperative --groups max --group-size 256 --scratch 64K --json", "\"groups\": [396, 1, 1]");
    EXPECT_FAILS(MODEL " --cooperative --groups 397 --group-size 256 --scratch 64K", "too_many_cooperative_groups",
                 "396");
}

TEST(a_native_range_is_padded_only_if_the_kernel_checks_bounds) {
    EXPECT_FAILS(MODEL " --range 1000 --group-size 256", "range_not_divisible", "1000");
    EXPECT_PRINTS(MODEL " --range 1000 --group-size 256 --checks-bounds --json", "\"groups\": [4, 1, 1]");
}

TEST(a_kernels_reported_limits_can_be_planned) {
    const char *line = "plan samples.c saxpy --group-size 256 --json" H100;
    unsigned long long groups = number_after(EXPECT_RUNS(line), "\"max_groups\": {\"1\"");
    unsigned long long items = number_after(EXPECT_RUNS(line), "\"max_range\": {\"1\"");
    EXPECT(groups > INT32_MAX && items > groups);
    EXPECT_EQUAL(number_after(EXPECT_RUNS(formatted("%s --range %llu", line, items)), "\"range\""), items);
    EXPECT_EQUAL(number_after(EXPECT_RUNS(formatted("%s --groups %llu", line, groups)), "\"groups\": ["), groups);
    EXPECT_EQUAL(spawn_gantry(formatted("%s --groups %llu", line, groups + 1)).status, 1);
}

TEST(facts_can_be_declared) {
    EXPECT_FAILS("plan samples.c reverse --range 64", "missing_scratch", "reverse");
    EXPECT_RUNS("plan samples.c reverse --range 64 --uses-scratch no");
    EXPECT_FAILS("plan samples.c roll_call --groups 1", "missing_cooperative", "roll_call");
    EXPECT_RUNS("plan samples.c roll_call --groups 1 --uses-grid-barrier=no");
    EXPECT_FAILS(MODEL " --groups 1 --uses-scratch yes", "missing_scratch", "scratch");
}

TEST(failures_have_the_librarys_reason) {
    EXPECT_FAILS("plan samples.c saxpy --range 4096 --group-size 2048" H100, "group_too_large", "1024");
    EXPECT_FAILS("plan samples.c absent", "kernel_not_found", "absent");
    EXPECT_FAILS("plan samples.c saxpy --device abacus", "device_not_found", "abacus");
}

TEST(a_person_gets_a_table_and_a_chart) {
    EXPECT_PRINTS(MODEL " --groups 10x2 --group-size 32x8 --scratch 64K", "  range             320 x 16\n",
                  "  group size        32 x 8\n", "  resident groups   396, limited by local_memory\n",
                  "  threads           #####                                      1056\n",
                  "  barriers          ########################################   8448\n",
                  "  local_memory      ##                                          396  <- limit\n");
}
