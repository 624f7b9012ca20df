#include <time.h>

#include "base/buffer.h"
#include "ptx/facts.h"
#include "support/damage.h"

#define HEADER ".version 8.7\n.target sm_90a, debug\n.address_size 64\n"
#define SCRATCH ".extern .shared .align 16 .b8 scratch[];\n"
#define WORKSPACE "mov.u32 %r1, %envreg1; mov.u32 %r2, %envreg2;"
#define TRAP "@!%p1 trap;"
#define ARRIVE "mov.u32 %r3, %nctaid.x; sub.s32 %r4, -2147483647, %r3; atom.add.release.gpu.u32 %r5, [%rd1], %r4;"
#define POLL "wait: ld.acquire.gpu.u32 %r6, [%rd1]; @%p2 bra wait;"

static gantry_arena arena;
static gantry_program_facts facts;

static gantry_status read_text(const char *text) {
    gantry_arena_free(&arena);
    return gantry_ptx_read(&(gantry_source){.path = "k.ptx", .data = text, .size = strlen(text)}, &arena, &facts);
}

/* Two letters for each kernel: y, n or ? for scratch, and then for a grid barrier. */
static const char *uses(const char *text) {
    static char letters[64];
    EXPECT_OK(read_text(text));
    EXPECT(facts.kernel_count > 0 && facts.kernel_count <= sizeof letters / 3);
    char *letter = letters;
    for (uint32_t i = 0; i < facts.kernel_count; i++) {
        *letter++ = "?ny"[facts.kernels[i].uses_scratch];
        *letter++ = "?ny"[facts.kernels[i].uses_grid_barrier];
        *letter++ = ' ';
    }
    letter[-1] = '\0';
    return letters;
}

static const char sample[] =
    "\xef\xbb\xbf// .entry commented()\r\n" HEADER SCRATCH ".file 1 \"C:\\{ //\\\"\r\n"
    ".global .u32 table[2] = {1, 2};\r\n"
    ".extern .entry elsewhere(.param .u32 a);\r\n"
    ".func (.param .b32 r) helper(.param .b32 a) .noreturn { ld.shared.f32 %f1, [scratch+4]; }\r\n"
    ".visible .entry _Z5firstv(.param .s8 a, .param.f64 b, .param .u32 first_param_2, .param .u64 d,\r\n"
    "  .param .u16 e, .param .align 16 .b8 f[0x18], .param .u64 .ptr.global.align 256 g, .param .b32 h)\r\n"
    ".maxntid 32, 4 .minnctapersm 2 .pragma \"nounroll\"; .explicitcluster .maxclusterrank 8\r\n"
    "{ { .loc 1 2 3, function_name $L__info+4, inlined_at 1 5 6\r\n call.uni (r), \r\nhelper, \r\n(a); } }\r\n"
    ".entry second .reqntid 64 .explicitcluster .reqnctapercluster 2, 3 { ret; /* scratch } */ }\r\n"
    ".section .debug_info { .b8 1 .b64 scratch }";

TEST(module_and_kernels) {
    EXPECT_TEXT(uses(sample), "yn nn");
    EXPECT_EQUAL(facts.ptx_version, 87);
    EXPECT_EQUAL(facts.architecture, 90);
    const gantry_kernel_facts *first = &facts.kernels[0], *second = &facts.kernels[1];
    EXPECT_TEXT(first->name, "first");
    EXPECT_TEXT(first->symbol, "_Z5firstv");
    EXPECT_EQUAL(first->bound_group_items, 128);
    EXPECT_EQUAL(first->max_cluster_groups, 8);
    EXPECT(first->needs_cluster && !first->required_group_size[0]);
    EXPECT(memcmp(second->required_group_size, (uint32_t[]){64, 1, 1}, sizeof(uint32_t[3])) == 0);
    EXPECT(memcmp(second->required_cluster_size, (uint32_t[]){2, 3, 1}, sizeof(uint32_t[3])) == 0);
    EXPECT(!second->needs_cluster && !second->parameter_count);
}

TEST(parameters) {
    static const gantry_parameter_facts expected[] = {
        {.name = "a", .size = 1, .offset = 0, .type = GANTRY_TYPE_SIGNED},
        {.name = "b", .size = 8, .offset = 8, .type = GANTRY_TYPE_FLOAT},
        {.name = "", .size = 4, .offset = 16, .type = GANTRY_TYPE_UNSIGNED},
        {.name = "d", .size = 8, .offset = 24},
        {.name = "e", .size = 2, .offset = 32, .type = GANTRY_TYPE_UNSIGNED},
        {.name = "f", .size = 24, .offset = 48},
        {.name = "g", .size = 8, .offset = 72, .type = GANTRY_TYPE_POINTER},
        {.name = "h", .size = 4, .offset = 80}};
    EXPECT_OK(read_text(sample));
    EXPECT_EQUAL(facts.kernels[0].parameter_count, 8);
    EXPECT_EQUAL(facts.kernels[0].argument_bytes, 84);
    for (int i = 0; i < 8; i++) {
        const gantry_parameter_facts *parameter = &facts.kernels[0].parameters[i];
        EXPECT_TEXT(parameter->name, expected[i].name);
        EXPECT_EQUAL(parameter->size, expected[i].size);
        EXPECT_EQUAL(parameter->offset, expected[i].offset);
        EXPECT_EQUAL(parameter->type, expected[i].type);
    }
}

TEST(scratch_is_followed_through_recursion_and_aliases) {
    EXPECT_TEXT(uses(HEADER SCRATCH ".func odd(); .func other();"
                                    ".func even() { call odd; } .entry a() { @%p1 call.uni even, (); }"
                                    ".func odd() { call even; mov.u32 %r1, scratch; } .alias other, odd;"
                                    ".entry b() { call other; } .entry c() { mov.u64 %rd1, odd; }"),
                "yn yn nn");
}

TEST(only_an_extern_array_with_no_size_is_scratch) {
    EXPECT_TEXT(uses(HEADER ".extern .shared .b8 sized[64], open[], none[0]; .extern .shared .u32 scalar;"
                            ".shared .b8 fixed[4]; .extern .global .b8 global[];"
                            ".entry a() { mov.u32 %r1, sized; mov.u32 %r1, scalar; mov.u32 %r1, fixed; }"
                            ".entry b() { mov.u64 %rd1, global; mov.u32 %r1, %dynamic_smem_size; mov.u32 %r1, opened; }"
                            ".entry c() { mov.u32 %r1, open; } .entry d() { mov.u32 %r1, none; }"),
                "nn nn yn yn");
}

TEST(a_name_that_hides_scratch_is_no_yes) {
    EXPECT_TEXT(uses(HEADER SCRATCH ".entry a(.param .u64 scratch) { ld.param.u64 %rd1, [scratch]; }"
                                    ".entry b() { .reg .u32 scratch; mov.u32 scratch, 1; }"
                                    ".entry c() { bra scratch; scratch: ret; }"),
                "?n ?n ?n");
}

TEST(a_call_through_a_pointer_may_reach_any_function) {
#define INDIRECT ".entry k() { p: .callprototype _ (); call %rd1, (), p; }"
    EXPECT_TEXT(uses(HEADER SCRATCH ".func f() {} .entry other() { mov.u32 %r1, scratch; }" INDIRECT), "yn nn");
    EXPECT_TEXT(uses(HEADER SCRATCH INDIRECT ".func f() { mov.u32 %r1, scratch; }"), "?n");
    EXPECT_TEXT(uses(HEADER INDIRECT ".func f() {" WORKSPACE TRAP ARRIVE POLL "}"), "n?");
    EXPECT_TEXT(uses(HEADER INDIRECT ".extern .func f();"), "??");
    EXPECT_TEXT(uses(HEADER INDIRECT ".extern .global .u64 pointer;"), "??");
}

TEST(an_undefined_function_may_do_anything) {
    EXPECT_TEXT(uses(HEADER SCRATCH ".extern .func f(); .extern .func (.param .b32 r) vprintf();"
                                    ".entry a() { call f; } .entry b() { call (r), vprintf, (); }"
                                    ".entry c() { call f; mov.u32 %r1, scratch; }"),
                "?? nn y?");
}

TEST(nvidias_own_libraries_use_neither) {
    EXPECT_TEXT(uses(HEADER SCRATCH ".func __nv_mine() { mov.u32 %r1, scratch; }"
                                    ".entry a() { call __cudaCDP2LaunchDeviceV2; } .entry b() { call __nv_sinf; }"
                                    ".entry c() { call cudaGraphSetConditional; } .entry d() { call __nv_mine; }"),
                "nn nn nn yn");
    EXPECT_EQUAL(facts.kernels[0].grid, GANTRY_GRID_UNSEEN_CALLS);
}

TEST(a_grid_barrier_needs_all_its_signs) {
    EXPECT_TEXT(uses(HEADER ".func sync() {" TRAP ARRIVE POLL "} .entry k() {" WORKSPACE "call sync; }"), "ny");
    EXPECT_TEXT(uses(HEADER ".entry a() {" TRAP ARRIVE POLL "} .entry b() {" WORKSPACE ARRIVE POLL "}"
                            ".entry c() {" WORKSPACE TRAP POLL "} .entry d() {" WORKSPACE TRAP ARRIVE "}"
                            ".entry e() {" WORKSPACE TRAP "atom.global.add.u32 %r1, [%rd1], 1; }"),
                "n? n? n? n? nn");
    EXPECT_TEXT(uses(HEADER ".entry any_group() {" WORKSPACE
                            "and.b16 %rs1, %rs2, 127; setp.eq.s16 %p1, %rs1, 3;" TRAP ARRIVE POLL "}"),
                "n?");
}

TEST(the_root_group_barrier_of_sycl) {
#define COUNT(order) "mov.u32 %r2, %nctaid.x; atom.add" order ".u32 %r1, [%rd1], 1; rem.u32 %r3, %r1, %r2;"
    EXPECT_TEXT(uses(HEADER ".entry a() {" WORKSPACE TRAP COUNT(".release.gpu") POLL "}"), "ny");
    EXPECT_TEXT(uses(HEADER ".entry b() {" WORKSPACE TRAP COUNT("") POLL "}"), "n?");
}

TEST(polling_across_groups_may_be_a_barrier) {
    EXPECT_TEXT(uses(HEADER ".entry a() { ld.volatile.global.u32 %r1, [%rd1]; }"
                            ".entry b() { atom.global.add.u32 %r1, [%rd1], 0; }"
                            ".entry c() { ld.volatile.shared::cta.u32 %r1, [%r2]; ld.acquire.cta.u32 %r1, [%rd1]; }"),
                "n? n? nn");
}

TEST(errors_name_the_line_and_the_cause) {
    EXPECT_ERROR(read_text(""), "invalid_program", "k.ptx:1: expected .version");
    EXPECT_ERROR(read_text("\xff\xfe"), "invalid_program", "the byte 0xff");
    EXPECT_ERROR(read_text(".version 8.0\n.entry k() {}"), "invalid_program", "k.ptx:2: expected .target");
    EXPECT_ERROR(read_text(HEADER ".entry k() {\nret;"), "invalid_program", "k.ptx:5:", "the end of the file");
    EXPECT_ERROR(read_text(HEADER ".entry k(.param .u7 a) {}"), "invalid_program", "type, found '.u7'");
    EXPECT_ERROR(read_text(HEADER ".entry k() .reqntid 0 {}"), "invalid_program", "positive");
    EXPECT_ERROR(read_text(HEADER ".entry k(.param .b64 a[4000000000]) {}"), "invalid_program", "4 GiB");
    EXPECT_ERROR(read_text(HEADER ".entry k() {} .entry k() {}"), "invalid_program", "one body");
}

TEST(damaged_text_is_read_safely) {
    EXPECT(damage_truncate(gantry_ptx_read, sample, strlen(sample)) < strlen(sample) / 2);
    EXPECT(damage_mutate(gantry_ptx_read, sample, strlen(sample), 5000) < 5000);
}

/* A walk from each kernel would take billions of steps, and a recursive one would go very deep. */
TEST(a_long_instruction_takes_linear_time) {
    enum { COUNT = 300000 };
    gantry_buffer text = {0};
    gantry_buffer_append_text(&text, HEADER ".entry k() { cvt");
    for (int i = 0; i < COUNT; i++) gantry_buffer_append_text(&text, ".u32");
    for (int i = 0; i < COUNT; i++) gantry_buffer_append_text(&text, " %ctaid.x,");
    gantry_buffer_append_text(&text, " %ctaid; }");
    clock_t start = clock();
    EXPECT_OK(read_text(gantry_buffer_text(&text)));
    EXPECT(clock() - start < 5 * CLOCKS_PER_SEC);
    EXPECT_EQUAL(facts.kernels[0].grid, GANTRY_GRID_COMPILED_IN);
    gantry_buffer_free(&text);
}

TEST(long_call_chains_take_linear_time) {
    enum { COUNT = 50000 };
    gantry_buffer text = {0};
    gantry_buffer_append_text(&text, HEADER SCRATCH);
    for (int i = 0; i < COUNT; i++)
        gantry_buffer_format(&text, ".func f%d() { call f%d; } .entry k%d() { call f0; }\n", i, i + 1, i);
    gantry_buffer_format(&text, ".func f%d() { mov.u32 %%r1, scratch; }", COUNT);
    clock_t start = clock();
    EXPECT_OK(read_text(gantry_buffer_text(&text)));
    EXPECT(clock() - start < 5 * CLOCKS_PER_SEC);
    EXPECT_EQUAL(facts.kernels[COUNT - 1].uses_scratch, GANTRY_FACT_YES);
    gantry_buffer_free(&text);
}
