/* Names that the language gives, unless the program has its own: the functions of the table, and forms that no
 * signature describes. */
#include <math.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"

static gantry_expression *parse_bit_cast(gantry_parser *parser, const gantry_token *name) {
    gantry_parser_expect(parser, '(');
    gantry_c_type type = gantry_parse_type_name(parser);
    gantry_parser_expect(parser, ',');
    gantry_expression *value = gantry_parse_assignment(parser);
    gantry_parser_expect(parser, ')');
    return gantry_make_bit_cast(parser, name, value, type);
}

/* For a hint whose value is its first argument. */
static gantry_expression *parse_first(gantry_parser *parser, const gantry_token *name) {
    uint32_t count;
    gantry_expression **arguments = gantry_parse_arguments(parser, &count);
    if (count < 2) gantry_parser_require_count(parser, name, 2, count);
    return gantry_make_value(parser, arguments[0]);
}

/* For one that has none. */
static gantry_expression *parse_nothing(gantry_parser *parser, const gantry_token *name) {
    gantry_prologue prologue = {0};
    uint32_t count;
    gantry_expression **arguments = gantry_parse_arguments(parser, &count);
    for (uint32_t i = 0; i < count; i++)
        if (arguments[i]->effects & GANTRY_ANY_WRITE) gantry_prologue_add(parser, &prologue, arguments[i]);
    return gantry_prologue_finish(parser, &prologue,
                                  gantry_make_cast(parser, name,
                                                   gantry_make_integer(parser, name, GANTRY_BASIC(parser, INT), 0),
                                                   GANTRY_BASIC(parser, VOID)));
}

static gantry_expression *parse_trap(gantry_parser *parser, const gantry_token *name) {
    parser->place.at = gantry_token_skip(parser->place.at);
    if (parser->tree->logs_traps) return gantry_make_failure(parser, name, NULL);
    gantry_expression *call = gantry_make_library_call(parser, name, "trap", "", GANTRY_BASIC(parser, VOID), NULL, 0);
    call->function->acts = true;
    call->effects = GANTRY_ANY_EFFECT;
    return call;
}

/* For an infinity or a NaN, whose payload is not kept. */
static gantry_expression *parse_special(gantry_parser *parser, const gantry_token *name) {
    const char *text = name->word->text;
    bool is_float = text[name->word->length - 1] == 'f' && !gantry_token_is(name, "__builtin_inf");
    parser->place.at = gantry_token_skip(parser->place.at);
    return gantry_make_real(parser, name, is_float ? GANTRY_BASIC(parser, FLOAT) : GANTRY_BASIC(parser, DOUBLE),
                            strstr(text, "nan") ? (double)NAN : HUGE_VAL);
}

static const struct form {
    const char *name;
    gantry_expression *(*parse)(gantry_parser *parser, const gantry_token *name);
} forms[] = {{"gantry_bit_cast", parse_bit_cast},
             {"printf", gantry_parse_printf},
             {"assert", gantry_parse_assert},
             {"__builtin_trap", parse_trap},
             {"__builtin_expect", parse_first},
             {"__builtin_assume_aligned", parse_first},
             {"__builtin_assume", parse_nothing},
             {"__builtin_prefetch", parse_nothing},
             {"__builtin_unreachable", parse_nothing},
             {"__builtin_inf", parse_special},
             {"__builtin_inff", parse_special},
             {"__builtin_huge_val", parse_special},
             {"__builtin_huge_valf", parse_special},
             {"__builtin_nan", parse_special},
             {"__builtin_nanf", parse_special},
             {"nan", parse_special},
             {"nanf", parse_special}};

static const struct form *find_form(const gantry_word *name) {
    for (size_t i = 0; i < GANTRY_COUNT_OF(forms); i++)
        if (strcmp(forms[i].name, name->text) == 0) return &forms[i];
    return NULL;
}

bool gantry_word_is_built_in(const gantry_word *name) {
    return find_form(name) || gantry_functions_find(name->text, &(gantry_function_name){0});
}

gantry_expression *gantry_parse_built_in(gantry_parser *parser, const gantry_token *name) {
    const struct form *form = find_form(name->word);
    gantry_function_name found;
    if (form) return form->parse(parser, name);
    gantry_functions_find(name->word->text, &found);
    return gantry_parse_function_call(parser, name, &found);
}
