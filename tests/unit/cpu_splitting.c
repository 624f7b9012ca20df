/* Which way the CPU runs a kernel, and what is particular to split ones. tests/python/random_barriers.py compares their
 * results with those of fibers. */
#include "base/numbers.h"
#include "unit/cpu_fixture.h"

#define KERNEL(body) \
    "GANTRY_KERNEL void k(gantry_group_item item, uint32_t *out) { uint32_t self = item.local_id[0];\n" body " }"
#define BARRIER "gantry_group_barrier(item);"

static void expect_method(const char *source, uint32_t flags, gantry_cpu_method method, const char *cause) {
    cpu_fixture fixture = open_fixture("cpu", "2", source);
    gantry_plan plan = GANTRY_INIT(gantry_plan);
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(64), .flags = flags);
    EXPECT_OK(gantry_plan_launch(fixture.queue, fixture.kernel, &launch, &plan));
    EXPECT_EQUAL(plan.cpu_method, method);
    EXPECT(cause ? strstr(plan.fiber_cause, cause) != NULL : !plan.fiber_cause);
    close_fixture(&fixture);
}

TEST(a_plan_says_which_way_and_why) {
    const char *spins = KERNEL("while (!gantry_atomic_load(out));");
    expect_method(KERNEL(BARRIER "assert(self < 64); printf(\"%u\", gantry_atomic_load(out));"), 0,
                  GANTRY_CPU_METHOD_SPLIT, NULL);
    expect_method(KERNEL(BARRIER "while (!gantry_atomic_load(out));"), 0, GANTRY_CPU_METHOD_FIBERS,
                  "an atomic in a loop");
    expect_method(KERNEL(BARRIER "\n#ifdef GANTRY_TARGET_CPU\n__asm__(\"\");\n#endif\n"), 0, GANTRY_CPU_METHOD_FIBERS,
                  "the host's compiler");
    expect_method("#define GANTRY_CPU_FIBERS\n" KERNEL(BARRIER), 0, GANTRY_CPU_METHOD_FIBERS, "is defined");
    expect_method(KERNEL(BARRIER "uint32_t none = 0; while (!gantry_atomic_or(out, none));"), 0,
                  GANTRY_CPU_METHOD_FIBERS, "an atomic in a loop");
    expect_method(spins, 0, GANTRY_CPU_METHOD_LOOP, NULL);
    expect_method(spins, GANTRY_LAUNCH_COOPERATIVE, GANTRY_CPU_METHOD_FIBERS, "an atomic in a loop");
    expect_method("GANTRY_KERNEL void k(gantry_item item, int *out) { int own[99] = {1}; *out = own[item.id[0]]; }", 0,
                  GANTRY_CPU_METHOD_LOOP, NULL);
}

TEST(a_kernel_that_is_too_large_to_split_runs_on_fibers) {
    gantry_buffer source = {0};
    gantry_buffer_append_text(&source, "void f0(gantry_group_item item) {" BARRIER "}\n");
    for (int i = 1; i <= 30; i++)
        gantry_buffer_format(&source,
                             "__attribute__((noinline)) void f%d(gantry_group_item item) { f%d(item); f%d(item); }\n",
                             i, i - 1, i - 1);
    gantry_buffer_append_text(&source, KERNEL("f30(item);"));
    expect_method(source.data, 0, GANTRY_CPU_METHOD_FIBERS, "too large");
    gantry_buffer_free(&source);
}

static void expect_method_for_many(const char *statement, const char *ending, gantry_cpu_method method,
                                   const char *cause) {
    gantry_buffer source = {0};
    gantry_buffer_format(&source, "#define TEN(x) x x x x x x x x x x\n" KERNEL("TEN(TEN(%s)) %s"), statement, ending);
    expect_method(source.data, 0, method, cause);
    gantry_buffer_free(&source);
}

TEST(loops_over_items_are_limited_for_the_compilers_sake) {
    const char *stores = "out[self] = 1; out[self] = 2; out[self] = 3; out[self] = 4; out[self] = 5; out[self] = 6;";
    expect_method_for_many(stores, "", GANTRY_CPU_METHOD_LOOP, NULL);
    expect_method_for_many(stores, BARRIER, GANTRY_CPU_METHOD_SPLIT, NULL);
    expect_method_for_many("TEN(out[self] = 1;" BARRIER ")", "", GANTRY_CPU_METHOD_FIBERS, "too large");
}

/* Each item leaves its own number in its word. */
static void expect_own_numbers(const char *source) {
    cpu_fixture fixture = open_fixture("cpu", "2", source);
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data), .group_size = {64}));
    for (uint32_t i = 0; i < 64; i++) EXPECT_EQUAL(fixture.data[i], i);
    close_fixture(&fixture);
}

TEST(a_strided_loops_counter_can_be_read_before_it) {
    expect_own_numbers(KERNEL("uint32_t i = self; out[self] = i; for (; i < 200; i += 64) out[64 + i] = 1;"));
}

TEST(a_strided_loops_counter_may_wrap_and_go_on) {
    static const char *const loops[] = {
        "for (uint32_t i = id; i < 0xf0000000u; i += 0x9e3779b9u)", "for (uint32_t i = id; i < 0xfffffffdu; i -= 3)",
        "for (uint64_t i = id; i < -(1ul << 60); i += 0x9e3779b97f4a7c15u)",
        "for (uint32_t i = id - 9; i + 5 <= 0xe0000000u; i += 0x10000001u)",
        "for (int i = (int)id - (item.local_id[1] ? 0 : INT_MAX); i < 30; i += 1 << 28)"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(loops); i++) {
        gantry_buffer source = {0};
        /* A loop that can break is left as it is. */
        gantry_buffer_format(&source,
                             KERNEL("uint32_t id = item.local_id[1] * 8 + self, own = 0;\n"
                                    "%s out[id] = out[id] * 3 + (uint32_t)i;\n"
                                    "%s { own = own * 3 + (uint32_t)i; if (own == 77777) break; }\n"
                                    "out[id] += id - own;"),
                             loops[i], loops[i]);
        cpu_fixture fixture = open_fixture("cpu", "1", source.data);
        EXPECT_OK(RUN(fixture, GANTRY_GROUPS(1, 1), GANTRY_ARGS(fixture.data), .group_size = {8, 3}));
        for (uint32_t id = 0; id < 24; id++) EXPECT_EQUAL(fixture.data[id], id);
        close_fixture(&fixture);
        gantry_buffer_free(&source);
    }
}

TEST(an_item_stays_out_of_a_strided_loop_that_it_has_left) {
    expect_own_numbers(KERNEL("for (int i = INT_MAX - 1007 + (int)self; i < INT_MAX - 503; i += 496) out[self]++;\n"
                              "for (uint32_t i = self - 1008; i < -504u; i += 496) out[self]++;\n"
                              "out[self] += self - (self < 8 ? 4 : 2);"));
}

TEST(an_address_that_may_trap_stays_behind_its_test) {
    expect_own_numbers(KERNEL("uint32_t zero = out[999];\n"
                              "if (out[self]) *((self & 1 ? out + 5 / zero : out) + self) = 1;\n"
                              "if (out[self]) out[64 + self] = &(zero ? out : out + 5 / zero)[self] == out;\n"
                              "out[self] = self;"));
}

TEST(items_at_different_barriers_are_reported) {
    static const char *const sources[] = {
        KERNEL("if (self < 5) {" BARRIER "} else {" BARRIER "out[self] = 1; }"),
        KERNEL("for (uint32_t i = 0; i < self % 3; i++) " BARRIER BARRIER),
        KERNEL("if (self % 2) gantry_sub_group_barrier(item);" BARRIER),
        KERNEL("if (item.group_id[0]) gantry_grid_barrier(item); else { out[self] = 1; gantry_grid_barrier(item); }")};
    for (size_t i = 0; i < GANTRY_COUNT_OF(sources); i++) {
        cpu_fixture fixture = open_fixture("cpu", "2", sources[i]);
        EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(2), GANTRY_ARGS(fixture.data), .group_size = {64},
                         .flags = GANTRY_LAUNCH_COOPERATIVE),
                     "divergent_barrier", "barrier");
        close_fixture(&fixture);
    }
}

TEST(a_fault_names_the_group) {
    cpu_fixture fixture = open_fixture("cpu", "2", KERNEL(BARRIER "if (item.id[0] == 330) __builtin_trap();"));
    EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(40), GANTRY_ARGS(fixture.data), .group_size = {64}), "kernel_fault",
                 "group (5, 0, 0): an item");
    close_fixture(&fixture);
}

TEST(a_failed_assertion_is_all_that_is_reported) {
    cpu_fixture fixture = open_fixture("cpu", "2", KERNEL(BARRIER "assert(self != 3);"));
    EXPECT_ERROR(RUN(fixture, GANTRY_GROUPS(1), GANTRY_ARGS(fixture.data), .group_size = {64}), "kernel_fault",
                 "item (3, 0, 0): assertion");
    EXPECT(!strstr(gantry_last_error()->message, "also"));
    close_fixture(&fixture);
}

TEST(groups_may_come_to_a_grid_barrier_by_different_ways) {
    cpu_fixture fixture = open_fixture("cpu", "2",
                                       KERNEL("if (item.group_id[0]) out[64] = 1; else if (!out[self]) " BARRIER
                                              "out[65 + item.id[0]] = gantry_grid_reduce_add(item, 1);"));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(2), GANTRY_ARGS(fixture.data), .group_size = {64},
                  .flags = GANTRY_LAUNCH_COOPERATIVE));
    for (uint32_t i = 0; i < 128; i++) EXPECT_EQUAL(fixture.data[65 + i], 128);
    close_fixture(&fixture);
}

TEST(thousands_of_groups_cross_grid_barriers) {
    cpu_fixture fixture = open_fixture(
        "cpu:h100", "3",
        KERNEL("uint32_t sum = 0;\n"
               "for (uint32_t turn = 1; turn <= 3; turn++) sum += gantry_grid_reduce_add(item, turn * self);\n"
               "if (item.id[0] + 1 == item.size[0]) *out = sum;"));
    EXPECT_OK(RUN(fixture, GANTRY_GROUPS(4224), GANTRY_ARGS(fixture.data), .group_size = {32},
                  .flags = GANTRY_LAUNCH_COOPERATIVE));
    EXPECT_EQUAL(*fixture.data, 6 * 4224 * (31 * 32 / 2));
    close_fixture(&fixture);
}
