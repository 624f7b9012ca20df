/* PTX's parsed form. */
#include <inttypes.h>

#include "base/buffer.h"
#include "ptx/module.h"
#include "support/test.h"

#define HEAD ".version 8.7\n.target sm_90a, debug\n.address_size 64\n"
#define TEXT(span) (int)(span).length, (span).text ? (span).text : ""

static gantry_source source;
static gantry_arena arena;
static gantry_ptx_module module;
static gantry_buffer seen;

static gantry_status parse(const char *text) {
    gantry_arena_free(&arena);
    gantry_buffer_free(&seen);
    source = (gantry_source){.path = "k.ptx", .data = text, .size = strlen(text)};
    return gantry_ptx_parse(&source, &arena, &module);
}

static const gantry_ptx_function *function(const char *name) {
    return gantry_ptx_find_function(&module, (gantry_ptx_span){name, strlen(name)});
}

static gantry_status walk(const char *text, gantry_ptx_visitor *visit) {
    GANTRY_TRY(parse(text));
    return gantry_ptx_walk(&module, function("k"), visit, NULL);
}

static gantry_status spell_operands(void *unused, const gantry_ptx_statement *statement) {
    (void)unused;
    for (uint32_t i = 0; i < statement->operand_count; i++) {
        const gantry_ptx_operand *operand = &statement->operands[i];
        gantry_buffer_format(&seen, "%c%s<", "SAVLP"[operand->shape], operand -> is_compound ? "?" : "");
        for (uint32_t j = 0; j < operand->term_count; j++) {
            const gantry_ptx_term *term = &operand->terms[j];
            gantry_buffer_format(&seen, "%s%.1s", j ? " " : "", &term->sign);
            if (term->is_integer)
                gantry_buffer_format(&seen, "#%" PRIu64, term->value);
            else
                gantry_buffer_format(&seen, "%.*s%.*s", TEXT(term->text), TEXT(term->component));
        }
        gantry_buffer_append_text(&seen, ">");
    }
    return GANTRY_OK;
}

#define EXPECT_OPERANDS(text, expected)                            \
    EXPECT_OK(walk(HEAD ".entry k { " text " }", spell_operands)); \
    EXPECT_TEXT(gantry_buffer_text(&seen), expected)

TEST(operands_have_shapes_and_terms) {
    EXPECT_OPERANDS("ld.global.v2.u32 {%r1, _}, [%rd1+-0x10];", "V<%r1 _>A<%rd1 -#16>");
    EXPECT_OPERANDS("setp.lt.and.f32 p|q, 0f3F800000, -1.5e-3, !r;", "P<p q>S<0f3F800000>S<-1.5e-3>S<!r>");
    EXPECT_OPERANDS("mad.lo.u32 a, %tid.x, table+010, 0x1e-1;", "S<a>S<%tid.x>S<table #8>S<#30 -#1>");
    EXPECT_OPERANDS("call.uni (r), f, ();", "L<r>S<f>L<>");
    EXPECT_OPERANDS("to: .branchtargets a,\nb;", "S<a>S<b>");
}

TEST(an_operand_with_more_structure_says_so) {
    EXPECT_OPERANDS("tex.2d.v4.f32.f32 {a, b}|p, [image, {x, y}];", "V?<a b p>A?<image x y>");
    EXPECT_OPERANDS("op 4*8, a[1], (1+2), - -1, [a].unified;", "S?<#4 #8>S?<a #1>L?<#1 #2>S?<-#1>A?<a>");
}

static gantry_status spell_statement(void *unused, const gantry_ptx_statement *statement) {
    (void)unused;
    gantry_buffer_format(&seen, "%c<%.*s>", "?ILOCVFPGD"[statement->kind], TEXT(statement->text));
    if (statement->guard.length)
        gantry_buffer_format(&seen, "%.*s %.*s %.*s", TEXT(statement->guard), TEXT(statement->name),
                             TEXT(statement->modifiers[statement->modifier_count - 1]));
    if (statement->kind == GANTRY_PTX_DEBUG)
        gantry_buffer_format(&seen, "%" PRIu64 " %" PRIu64, statement->position.line, statement->inlined_at.line);
    return GANTRY_OK;
}

TEST(each_statement_keeps_its_span) {
    EXPECT_OK(walk(HEAD ".entry k { { .reg .b32 a; ; } // }\n"
                        ".loc 1 2 3, function_name f+4, inlined_at 1 5 6 l: @!p st.shared::cta.u32 [a], 1; /* { */\n"
                        "t: .callprototype _ (.reg .b32 _); .pragma \"}\"; 7 }",
                   spell_statement));
    EXPECT_TEXT(seen.data, "O<{>V<.reg .b32 a;>C<}>G<.loc 1 2 3, function_name f+4, inlined_at 1 5 6>2 5L<l:>"
                           "I<@!p st.shared::cta.u32 [a], 1;>!p st .u32L<t:>P<.callprototype _ (.reg .b32 _);>"
                           "D<.pragma \"}\";>?<7>");
}

static gantry_status spell_types(void *unused, const gantry_ptx_statement *statement) {
    (void)unused;
    for (uint32_t i = 0; i < statement->term_count; i++) {
        const gantry_ptx_variable *variable = gantry_ptx_find_variable(statement->scope, statement->terms[i].text);
        gantry_buffer_format(&seen, "%.*s", TEXT(variable ? variable->type : ((gantry_ptx_span){"-", 1})));
    }
    return GANTRY_OK;
}

TEST(a_name_means_its_innermost_declaration) {
    EXPECT_OK(walk(HEAD ".global .u8 a, b, r1; .entry k(.param .u16 b) { op a, b, r1, c;"
                        "{ .reg .u32 a, r<2>; { .align 8 .local .u64 a[2], r0; op a, r0, r1, r2, r; } { .reg .f32 "
                        "r<1>; op r1; } op a, r0; } op a, r1; }",
                   spell_types));
    EXPECT_TEXT(seen.data, ".u8.u16.u8-.u64.u64.u32--.u32.u32.u32.u8.u8");
}

TEST(a_module_lists_its_variables_and_functions) {
    EXPECT_OK(parse(
        HEAD ".func f(.param .b8 rest[]); .func g; .alias g, f;\n"
             ".visible .global .attribute(.managed) .align 16 .v2 .u32 t[2][3] = {{1, 2}, {3}}, u = generic(t)+4;\n"
             ".func (.reg .b32 r) f(.param .b8 rest[]) { not parsed yet ) }\n"
             ".file 2 \"k.cu\", 0, 0 .section .debug_info { .b8 1 }"));
    EXPECT(gantry_ptx_is(module.debug_option, ", debug") && module.function_names.count == 2);
    const gantry_ptx_function *f = function("f");
    EXPECT(f->is_variadic && gantry_ptx_is(f->results->name, "r") && gantry_ptx_is(f->body, " not parsed yet ) "));
    EXPECT(gantry_ptx_is(function("g")->alias, "f") && !function("g")->parameter_list.text);

    const gantry_ptx_statement *declaration = module.statements->next->next, *file = declaration->next->next;
    const gantry_ptx_variable *t = declaration->variables, *u = t->next;
    EXPECT(t->elements == 12 && t->alignment == 16 && gantry_ptx_is(t->initializer, " {{1, 2}, {3}}"));
    EXPECT(u->elements == 2 && gantry_ptx_is(u->space, ".global") && gantry_ptx_is(u->initializer, " generic(t)+4"));
    EXPECT(file->file == 2 && gantry_ptx_is(file->path, "k.cu") && gantry_ptx_is(file->next->name, ".section"));
}

TEST(a_damaged_body_names_its_line) {
    EXPECT_ERROR(walk(HEAD ".entry k {\nret\n}", spell_types), "invalid_program", "k.ptx:6: expected ';', found '}'");
    EXPECT_ERROR(walk(HEAD ".entry k { ld.u32 a, [b; }", spell_types), "invalid_program", "a closing bracket");
    EXPECT_ERROR(walk(HEAD ".entry k { call (a), 4; }", spell_types), "invalid_program", "a function to call");
    EXPECT_ERROR(walk(HEAD ".entry k { .reg a; }", spell_types), "invalid_program", "a type");
}

TEST(no_text_takes_memory_out_of_all_proportion) {
    static const char *const starts[] = {".reg .b8 a", "op a"}, *const causes[] = {"fewer declarations", "shorter"};
    for (int i = 0; i < 2; i++) {
        gantry_buffer text = {0};
        gantry_buffer_format(&text, HEAD ".entry k { %s", starts[i]);
        for (int j = 0; j < 1 << 20; j++) gantry_buffer_append_text(&text, ",a");
        gantry_buffer_append_text(&text, "; }");
        EXPECT_ERROR(walk(text.data, spell_types), "invalid_program", causes[i]);
        gantry_buffer_free(&text);
    }
}
