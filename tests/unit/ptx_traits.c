/* What PTX shows of a kernel's work. Only `reads_early` bears on results. */
#include "ptx/traits.h"

#include "base/buffer.h"
#include "support/damage.h"

#define HEAD ".version 8.0\n.target sm_90\n"
#define ENTRY(kind, body) ".visible .entry gantry_" kind "_k(.param .u64 k_param_0) {\n" body "\nret; }\n"
#define POINTER "ld.param.u64 %rd1, [k_param_0]; "
#define TABLE "mov.u64 %rd2, table; "
#define EARLY_READ POINTER "ld.global.nc.f32 %f1, [%rd1];"
#define ELEMENT(id, bytes) POINTER "mov.u32 %r1, " id "; mad.wide.u32 %rd3, %r1, " bytes ", %rd1; "
#define COLUMN_LOAD "ld.global.f32 %f1, [%rd3]; "

/* For a program whose one kernel is the range kernel `k`. */
static gantry_status read_portable(const gantry_source *source, gantry_arena *arena, gantry_program_facts *facts) {
    (void)arena;
    static gantry_kernel_facts kernel;
    kernel = (gantry_kernel_facts){.name = "k", .symbol = "k", .kind = GANTRY_KERNEL_RANGE};
    *facts = (gantry_program_facts){.kernels = &kernel, .kernel_count = 1};
    return gantry_ptx_traits_read(source, facts);
}

static gantry_kernel_traits traits_of(const char *functions) {
    gantry_buffer text = {0};
    gantry_buffer_format(&text, HEAD "%s", functions);
    gantry_program_facts facts;
    EXPECT_OK(read_portable(&(gantry_source){.path = "k.ptx", .data = text.data, .size = text.size}, NULL, &facts));
    gantry_buffer_free(&text);
    return facts.kernels[0].traits;
}

TEST(accesses_are_told_by_their_strides) {
    gantry_kernel_traits traits = traits_of(ENTRY("direct", ELEMENT("%tid.x", "16") "st.global.v4.f32 [%rd3], %v;"));
    EXPECT(traits.known && !traits.loops && !traits.calls && !traits.reads_early);
    EXPECT(traits.instructions == 5 && traits.widest_access == 16 && !traits.strided_stores[0]);
    EXPECT_EQUAL(traits_of(ENTRY("direct", ELEMENT("%tid.x", "0x1000") COLUMN_LOAD)).strided_loads[0], 1);
    EXPECT_EQUAL(traits_of(ENTRY("direct", ELEMENT("%tid.y", "%r9") COLUMN_LOAD)).strided_loads[1], 1);
    EXPECT_EQUAL(traits_of(ENTRY("direct", ELEMENT("%tid.x", "4096") "ld.shared::cta.f32 %f1, [%rd3];")).widest_access,
                 0);
}

TEST(loops_weigh_what_is_inside_them) {
    EXPECT(!traits_of(ENTRY("direct", "@%p1 bra end; end:")).loops);
    gantry_kernel_traits traits =
        traits_of(ENTRY("direct", ELEMENT("%tid.x", "4096") "a: " COLUMN_LOAD "b: " COLUMN_LOAD
                                                            "@%p1 bra b; @!%p2 bra a; bra.uni a; " COLUMN_LOAD));
    EXPECT(traits.loops);
    EXPECT_EQUAL(traits.strided_loads[0], 16 + 16 * 16 + 1);
}

TEST(an_early_read_is_found_wherever_it_is) {
    EXPECT(traits_of(ENTRY("direct", EARLY_READ)).reads_early);
    EXPECT(traits_of(ENTRY("direct", POINTER "ldu.global.f32 %f1, [%rd1];")).reads_early);
    EXPECT(traits_of(ENTRY("folded", EARLY_READ) ENTRY("direct", "")).reads_early);
    EXPECT(traits_of(ENTRY("direct", "") ENTRY("rows", "{ .reg .pred p;\n.loc 1 2 3\n" EARLY_READ "}")).reads_early);
    EXPECT(traits_of(".func f() { " EARLY_READ "}\n" ENTRY("direct", "call.uni f;")).reads_early);
    EXPECT(!traits_of(".func f() { " EARLY_READ "}\n" ENTRY("direct", "")).reads_early);
    EXPECT(!traits_of(ENTRY("direct", "") ENTRY("direct_other", EARLY_READ)).reads_early);
}

TEST(a_kernel_awaits_its_predecessor_only_if_each_entry_point_does) {
#define WAIT "griddepcontrol.wait;"
    EXPECT(traits_of(ENTRY("direct", WAIT) ENTRY("rows", WAIT)).awaits_predecessor);
    EXPECT(!traits_of(ENTRY("direct", WAIT) ENTRY("rows", "griddepcontrol.launch_dependents;")).awaits_predecessor);
    EXPECT(!traits_of(ENTRY("direct_other", WAIT)).awaits_predecessor);
}

TEST(only_a_certain_table_may_be_read_early) {
    EXPECT(!traits_of(ENTRY("direct", TABLE "add.s64 %rd2, %rd2, 4; ld.global.nc.u32 %r1, [%rd2];")).reads_early);
    EXPECT(traits_of(ENTRY("direct", POINTER TABLE "selp.b64 %rd3, %rd2, %rd1, %p1; ld.global.nc.u32 %r1, [%rd3];"))
               .reads_early);
    EXPECT(traits_of(ENTRY("direct", POINTER TABLE "a: ld.global.nc.u32 %r1, [%rd2]; mov.u64 %rd2, %rd1; bra a;"))
               .reads_early);
}

TEST(an_instruction_may_be_of_any_length) {
    gantry_buffer text = {0};
    gantry_buffer_append_text(&text, ".entry gantry_direct_k() { " ELEMENT("%tid.x", "4") "st.global");
    for (int i = 0; i < 300; i++) gantry_buffer_append_text(&text, ".v128");
    gantry_buffer_append_text(&text, " [%rd3]");
    for (int i = 0; i < 300; i++) gantry_buffer_append_text(&text, ", %r1");
    gantry_buffer_append_text(&text, "; shl.b64 %rd4, %rd3, 18446744073709551615; " EARLY_READ "}");
    gantry_kernel_traits traits = traits_of(gantry_buffer_text(&text));
    gantry_buffer_free(&text);
    EXPECT(traits.instructions == 7 && traits.reads_early);
}

TEST(damaged_text_is_read_safely) {
    static const char sample[] = HEAD ".func f() { " EARLY_READ "}\n" ENTRY(
        "direct", ".reg .b64 %rd<9>;\n.loc 1 2 3\n" ELEMENT("%tid.y", "4096") TABLE
        "a: b: " COLUMN_LOAD "shl.b64 %rd4, %rd3, 2; @!%p1 bra b; ld.global.nc.v2.u32 {%r2, %r3}, [%rd2+8]; bra a;"
        "{ .param .b32 p; call.uni (p), f, (); } st.global.L2::cache_hint.f32 [%rd4], %f1;") ENTRY("line", EARLY_READ);
    EXPECT(damage_truncate(read_portable, sample, strlen(sample)) < strlen(sample) / 2);
    EXPECT(damage_mutate(read_portable, sample, strlen(sample), 20000) < 20000);
}
