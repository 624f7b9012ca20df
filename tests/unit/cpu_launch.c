/* What only the CPU device promises of a launch. The conformance suite covers the rest. */
#include <fenv.h>
#include <unistd.h>

#include "base/file.h"
#include "unit/cpu_fixture.h"

#define GROUP_KERNEL(body) "GANTRY_KERNEL void k(gantry_group_item item, uint32_t *data, uint32_t mode) {" body "}"
#define COOPERATIVE .flags = GANTRY_LAUNCH_COOPERATIVE

TEST(the_thread_count_is_checked) {
    gantry_device *device;
    setenv("GANTRY_CPU_THREADS", "many", 1);
    EXPECT(gantry_device_open("cpu", &device) != GANTRY_OK);
    EXPECT_CONTAINS(gantry_last_error()->message, "GANTRY_CPU_THREADS is 'many'");

    cpu_fixture fixture = open_fixture("cpu", "7", NULL);
    gantry_device_info info = GANTRY_INIT(gantry_device_info);
    EXPECT_OK(gantry_device_get_info(fixture.device, &info));
    EXPECT_EQUAL(info.compute_units, 7);
    close_fixture(&fixture);
}

TEST(rows_cross_the_width_of_the_loop_counter) {
    static const uint64_t offsets[] = {0, INT32_MAX - 5003, UINT32_MAX - 5003, UINT64_MAX - 10007};
    cpu_fixture fixture = open_fixture("cpu", "3",
                                       "GANTRY_KERNEL void k(gantry_item item, uint32_t *data, uint64_t offset) {"
                                       "data[item.id[0] - offset + 10007 * (item.id[1] + 3 * item.id[2])]++; }");
    for (int i = 0; i < 4; i++)
        EXPECT_OK(
            RUN(fixture, GANTRY_RANGE(10007, 3, 5), GANTRY_ARGS(fixture.data, offsets[i]), .offset = {offsets[i]}));
    for (int i = 0; i < FIXTURE_WORDS; i++) EXPECT_EQUAL(fixture.data[i], i < 10007 * 15 ? 4 : 0);
    close_fixture(&fixture);
}

TEST(kernels_ignore_the_callers_rounding_mode) {
    cpu_fixture fixture = open_fixture(
        "cpu", "2", "GANTRY_KERNEL void k(gantry_item item, uint32_t *data, float x) { *data = (uint32_t)rint(x); }");
    fesetround(FE_UPWARD);
    gantry_status status = RUN(fixture, GANTRY_RANGE(1), GANTRY_ARGS(fixture.data, 2.25F));
    fesetround(FE_TONEAREST);
    EXPECT_OK(status);
    EXPECT_EQUAL(fixture.data[0], 2);
    close_fixture(&fixture);
}

TEST(items_that_returned_count_as_arrived) {
    cpu_fixture fixture = open_fixture("cpu", "2",
                                       GROUP_KERNEL("if (item.local_id[0] % 2 == 0) return;"
                                                    "gantry_group_barrier(item);"
                                                    "data[0] = gantry_sub_group_reduce_add_u32(item, 1);"
                                                    "data[1] = gantry_group_reduce_add_u32(item, 1);"
                                                    "data[2] = gantry_grid_reduce_add_u32(item, 1);"));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(5), GANTRY_ARGS(fixture.data, 0U), .group_size = {64}, COOPERATIVE));
    EXPECT(fixture.data[0] == 16 && fixture.data[1] == 32 && fixture.data[2] == 160);
    close_fixture(&fixture);
}

TEST(barriers_and_reductions_alternate) {
    cpu_fixture fixture = open_fixture("cpu", "2",
                                       GROUP_KERNEL("uint32_t self = item.local_id[0], sum = 0;"
                                                    "for (uint32_t turn = 0; turn < 4 && self >= turn; turn++) {"
                                                    "    gantry_group_barrier(item);"
                                                    "    sum += gantry_group_reduce_add_u32(item, 1);"
                                                    "    gantry_grid_barrier(item);"
                                                    "    gantry_group_barrier(item);"
                                                    "    sum += gantry_grid_reduce_add_u32(item, 1); }"
                                                    "data[item.id[0]] = sum;"));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(3), GANTRY_ARGS(fixture.data, 0U), .group_size = {10}, COOPERATIVE));
    static const uint32_t sums[] = {4 * 10, 4 * 19, 4 * 27, 4 * 34};
    for (uint32_t i = 0; i < 30; i++) EXPECT_EQUAL(fixture.data[i], sums[i % 10 < 3 ? i % 10 : 3]);
    close_fixture(&fixture);
}

TEST(a_barrier_that_meets_a_reduction_is_named) {
    cpu_fixture fixture = open_fixture("cpu", "1",
                                       GROUP_KERNEL("if (item.local_id[0] < mode) gantry_group_barrier(item);"
                                                    "*data = gantry_group_reduce_add_u32(item, 1);"));
    EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data, 2U), .group_size = {4}), "divergent_barrier",
                 "all wait for the group, but at different barriers or reductions");
    close_fixture(&fixture);
}

TEST(a_stuck_launch_is_reported_and_the_queue_goes_on) {
    static const char *const messages[] = {"group (3, 0, 0): it returned", "1 for the group and 63 for the grid",
                                           "1 for their sub-group", "another grid barrier", "different barriers"};
    cpu_fixture fixture = open_fixture("cpu", "3",
                                       GROUP_KERNEL("bool odd_group = item.group_id[0] == 3, odd = item.id[0] == 200;"
                                                    "if (mode == 0 && odd_group) return;"
                                                    "if (mode == 1 && odd) gantry_group_barrier(item);"
                                                    "if (mode == 2 && odd) gantry_sub_group_barrier(item);"
                                                    "if (mode == 3 && odd_group) gantry_grid_barrier(item);"
                                                    "if (mode == 4 && odd) gantry_grid_barrier(item);"
                                                    "data[mode] = gantry_grid_reduce_add_u32(item, 1);"));
    for (uint32_t mode = 0; mode < 5; mode++) {
        EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(8), GANTRY_ARGS(fixture.data, mode), .group_size = {64}, COOPERATIVE),
                     "divergent_barrier", "kernel 'k'", messages[mode]);
        fixture.data[5] = 0;
        EXPECT_OK(RUN(fixture, GANTRY_GROUPS(8), GANTRY_ARGS(fixture.data, 5U), .group_size = {64}, COOPERATIVE));
        EXPECT_EQUAL(fixture.data[5], 512);
    }

    gantry_kernel *original = fixture.kernel;
    gantry_kernel_declaration untrue = {.struct_size = sizeof untrue, .uses_grid_barrier = GANTRY_FACT_NO};
    EXPECT_OK(gantry_kernel_declare(original, &untrue, &fixture.kernel));
    EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(8), GANTRY_ARGS(fixture.data, 5U), .group_size = {64}), "divergent_barrier",
                 "not cooperative");
    gantry_kernel_release(original);
    close_fixture(&fixture);
}

/* The turn passes from the last item to the first, against the order in which they run. */
TEST(items_that_spin_let_others_run) {
    static const char *const threads[] = {"1", "3"};
    for (int i = 0; i < 2; i++) {
        cpu_fixture fixture = open_fixture(
            "cpu", threads[i],
            GROUP_KERNEL("uint32_t turn = (uint32_t)(item.size[0] - 1 - item.id[0]);"
                         "if (mode == 0) while (gantry_atomic_load_u32(data) != turn) {}"
                         "if (mode == 1) while (gantry_atomic_compare_exchange_u32(data, turn, turn) != turn) {}"
                         "if (mode == 2) while (gantry_atomic_add_u32(data, 0) != turn) {}"
                         "gantry_atomic_store_u32(data, turn + 1);"));
        for (uint32_t mode = 0; mode < 3; mode++) {
            uint32_t *turn = fixture.data + mode;
            EXPECT_OK(RUN(fixture, GANTRY_GROUPS(9), GANTRY_ARGS(turn, mode), .group_size = {32}, COOPERATIVE));
            EXPECT_EQUAL(*turn, 9 * 32);
        }
        close_fixture(&fixture);
    }
}

TEST(reductions_do_not_depend_on_the_thread_count) {
    static const char *const threads[] = {"1", "2", "5"};
    uint32_t bits[3];
    for (int i = 0; i < 3; i++) {
        cpu_fixture fixture = open_fixture("cpu:h100", threads[i],
                                           "GANTRY_KERNEL void k(gantry_group_item item, float *sum) {"
                                           "*sum = gantry_grid_reduce_add_f32(item, tan((float)item.id[0])); }");
        EXPECT_OK(RUN(fixture, GANTRY_GROUPS(37), GANTRY_ARGS(fixture.data), .group_size = {50}, COOPERATIVE));
        bits[i] = fixture.data[0];
        close_fixture(&fixture);
    }
    EXPECT(bits[0] != 0 && bits[0] == bits[1] && bits[0] == bits[2]);
}

TEST(stacks_fit_large_private_arrays) {
    cpu_fixture fixture = open_fixture("cpu", "2",
                                       GROUP_KERNEL("volatile uint32_t own[100000];"
                                                    "for (int i = 0; i < 100000; i++) own[i] = (uint32_t)item.id[0];"
                                                    "gantry_group_barrier(item);"
                                                    "for (int i = 0; i < 100000; i++) data[item.id[0]] += own[i];"));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(3), GANTRY_ARGS(fixture.data, 0U), .group_size = {8}));
    for (uint32_t i = 0; i < 24; i++) EXPECT_EQUAL(fixture.data[i], 100000 * i);
    close_fixture(&fixture);
}

TEST(recursion_that_overflows_a_fibers_stack_is_reported) {
    cpu_fixture fixture = open_fixture(
        "cpu", "2",
        "#define GANTRY_CPU_FIBERS\nGANTRY_FUNCTION uint32_t dig(uint32_t depth) { volatile uint32_t own[64];"
        "for (int i = 0; i < 64; i++) own[i] = depth;"
        "\n#ifdef GANTRY_TARGET_CPU\nif (depth) own[0] = dig(depth - 1);\n#endif\nreturn own[0] + own[1]; "
        "}" GROUP_KERNEL("gantry_group_barrier(item); if (item.local_id[0] == 2) *data = dig(mode);"));
    EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data, 500U), .group_size = {16}), "kernel_fault",
                 "kernel 'k'", "item 2 overflowed its stack");
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data, 4U), .group_size = {16}));
    EXPECT_EQUAL(fixture.data[0], 10);
    close_fixture(&fixture);
}

static uint64_t resident_bytes(void) {
    gantry_buffer text = {0};
    EXPECT_OK(gantry_file_read("/proc/self/statm", 4096, &text));
    uint64_t pages = strtoull(text.data + strcspn(text.data, " "), NULL, 10);
    gantry_buffer_free(&text);
    return pages * (uint64_t)sysconf(_SC_PAGESIZE);
}

TEST(a_large_cooperative_launch_gives_its_memory_back) {
#ifdef __SANITIZE_THREAD__
    test_skip("ThreadSanitizer keeps its shadow of the memory");
#endif
    cpu_fixture fixture = open_fixture("cpu:h100", "2", GROUP_KERNEL("*data = gantry_grid_reduce_add_u32(item, 1);"));
    uint64_t before = resident_bytes();
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(200), GANTRY_ARGS(fixture.data, 0U), .group_size = {256}, COOPERATIVE));
    EXPECT_EQUAL(fixture.data[0], 200 * 256);
    EXPECT(resident_bytes() < before + 1024ULL * 200 * 256); /* each item touched a page or more */
    close_fixture(&fixture);
}
