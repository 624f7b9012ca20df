/* What the parts of the parser share. Its functions mirror C's grammar, and give nodes that have been checked.
 *
 * None returns after a failure: it jumps to the nearest gantry_parser_attempt. So all memory is the reader's arena. */
#ifndef GANTRY_LANGUAGE_TREE_PARSER_H
#define GANTRY_LANGUAGE_TREE_PARSER_H

#include <setjmp.h>

#include "base/name_index.h"
#include "language/tree/tree.h"

/* A list of statements that is being made. Starts zeroed. */
typedef struct gantry_statements {
    gantry_statement *first, *last;
} gantry_statements;

typedef struct gantry_switch {
    gantry_c_type type;
    gantry_name_index values;
    uint32_t scope_depth;
    bool has_default;
} gantry_switch;

/* All that a failed attempt puts back. */
typedef struct gantry_place {
    const gantry_token *at;
    const gantry_pragma *pragma;
    gantry_symbol *latest;
    uint32_t scope_depth;    /* 0 for what is built in, and 1 at file scope */
    gantry_symbol *function; /* that is being read, or NULL */
    gantry_switch *cases;
    bool is_in_loop, is_in_expression, is_unevaluated, needs_constant;
    gantry_statements file;
} gantry_place;

enum { GANTRY_FILE_SCOPE = 1 };

/* A tree is walked by recursion, so an expression's depth has a limit. */
enum { GANTRY_MAX_DEPTH = 1024 };

typedef struct gantry_parser {
    gantry_reader *reader;
    gantry_tree *tree;
    gantry_place place;
    const gantry_token *first;
    const gantry_pragma *pragmas_end;
    uint8_t packing[GANTRY_MAX_NESTING]; /* #pragma pack's stack */
    uint32_t packing_depth;
    const gantry_pragma *packed_up_to;
    bool names_constant_memory; /* its vendor's code has OpenCL C's __constant */
    uint32_t symbol_count;
    uint32_t deepest; /* of the expressions since the innermost statement expression began */
    gantry_symbol **pointed_to, **dispatchers, **labels;
    uint32_t pointed_to_count, dispatcher_count, label_count;

    gantry_bookmark last_assertion;

    jmp_buf *escape;
    const gantry_token *failed_at; /* NULL if the reader has failed, which no attempt survives */
    char failure[GANTRY_MESSAGE_BYTES];
} gantry_parser;

/* ---- parser.c: failure, memory, tokens and scopes ---------------------------------------------------------------- */

_Noreturn void gantry_parser_fail(gantry_parser *parser, const gantry_token *at, const char *format, ...)
    GANTRY_PRINTF(3);
_Noreturn void gantry_parser_fail_again(gantry_parser *parser);
/* With the reader's failure, or else for want of memory. */
_Noreturn void gantry_parser_fail_reading(gantry_parser *parser);
/* "expected `wanted` before" the next token. */
_Noreturn void gantry_parser_fail_expecting(gantry_parser *parser, const char *wanted);
/* For something that some device can't have, which vendor's code still may. */
_Noreturn void gantry_parser_fail_unportable(gantry_parser *parser, const gantry_token *at, const char *what);

/* Runs `read`. If that fails, this puts the parser back where it was, and gives false. */
typedef void gantry_parser_function(gantry_parser *parser, void *result);
bool gantry_parser_attempt(gantry_parser *parser, gantry_parser_function *read, void *result);

/* Takes the result of one of the reader's functions. */
static inline void gantry_parser_require(gantry_parser *parser, bool ok) {
    if (!ok) gantry_parser_fail_reading(parser);
}

void *gantry_parser_allocate(gantry_parser *parser, size_t count, size_t size);
void *gantry_parser_grow(gantry_parser *parser, void *array, size_t count, size_t size);
#define GANTRY_APPEND(parser, array, count, element)                                             \
    ((array) = gantry_parser_grow(parser, (void *)(array), count, sizeof(__typeof__(*(array)))), \
     (array)[(count)++] = (element))
const char *gantry_parser_format(gantry_parser *parser, const char *format, ...) GANTRY_PRINTF(2);

static inline void gantry_parser_enter(gantry_parser *parser) {
    gantry_parser_require(parser, gantry_reader_enter(parser->reader, parser->place.at));
}

static inline void gantry_parser_leave(gantry_parser *parser) {
    gantry_reader_leave(parser->reader);
}

/* For what takes more stack than one level may: all the levels together must fit a thread of 256 KiB. */
static inline void gantry_parser_enter_levels(gantry_parser *parser, uint32_t levels) {
    while (levels--) gantry_parser_enter(parser);
}

static inline void gantry_parser_leave_levels(gantry_parser *parser, uint32_t levels) {
    while (levels--) gantry_parser_leave(parser);
}

static inline void gantry_parser_spend(gantry_parser *parser, size_t steps, size_t text_bytes) {
    gantry_parser_require(parser, gantry_reader_spend(parser->reader, parser->place.at, steps, text_bytes));
}

static inline int gantry_parser_code(const gantry_parser *parser) {
    return gantry_token_code(parser->place.at);
}

/* Passes the next token if it has this code, and gives it; else NULL. */
static inline const gantry_token *gantry_parser_accept(gantry_parser *parser, int code) {
    return gantry_parser_code(parser) == code ? parser->place.at++ : NULL;
}

/* The same for a punctuator of one character, which must be next. */
const gantry_token *gantry_parser_expect(gantry_parser *parser, char code);

static inline bool gantry_token_is_identifier(const gantry_token *token) {
    return token->kind == GANTRY_TOKEN_NAME && gantry_token_code(token) <= GANTRY_WORD_DEFINED;
}

const gantry_token *gantry_parser_expect_name(gantry_parser *parser);

/* The token after this one, or after the bracket that closes it. */
static inline const gantry_token *gantry_token_skip(const gantry_token *token) {
    return token + token->span + 1;
}

/* A symbol that is in no scope, until it is bound. Binding refuses a second one of a name in one scope. */
gantry_symbol *gantry_parser_make_symbol(gantry_parser *parser, gantry_symbol_kind kind, const gantry_token *name,
                                         gantry_c_type type);
gantry_symbol *gantry_parser_bind(gantry_parser *parser, gantry_symbol *symbol);
void gantry_parser_open_scope(gantry_parser *parser);
void gantry_parser_close_scope(gantry_parser *parser);

gantry_statement *gantry_parser_add(gantry_parser *parser, gantry_statements *list, gantry_statement statement);

/* Notes that the function being read calls another, or uses a part of the language. */
void gantry_parser_note_call(gantry_parser *parser, gantry_symbol *callee, const gantry_token *at);
void gantry_parser_note_use(gantry_parser *parser, uint32_t uses, const gantry_token *needs_group);

/* ---- predefined.c and derived.c: types --------------------------------------------------------------------------- */

void gantry_parser_predefine(gantry_parser *parser);

/* The type that the language gives this name, such as "uint32_t" or "float", whatever the program has done with it. */
gantry_c_type gantry_parser_named_type(gantry_parser *parser, const char *name, size_t length);

static inline gantry_c_type gantry_basic_type(gantry_parser *parser, gantry_basic basic) {
    return (gantry_c_type){.bare = &parser->tree->basic[basic]};
}
#define GANTRY_BASIC(parser, basic) gantry_basic_type(parser, GANTRY_BASIC_##basic)

gantry_c_type gantry_make_type(gantry_parser *parser, gantry_bare_type bare);
gantry_c_type gantry_make_pointer_type(gantry_parser *parser, gantry_c_type target);
/* `count` is GANTRY_NO_LENGTH for an incomplete one. */
#define GANTRY_NO_LENGTH UINT64_MAX
gantry_c_type gantry_make_array_type(gantry_parser *parser, const gantry_token *at, gantry_c_type element,
                                     uint64_t count);
/* Lays the record out, and defines it at file scope. */
void gantry_parser_finish_record(gantry_parser *parser, const gantry_token *at, gantry_bare_type *record);
/* A struct or union of the tree's own. */
gantry_c_type gantry_make_record_type(gantry_parser *parser, const gantry_token *at, gantry_record_kind kind,
                                      const gantry_c_type *members, uint32_t count);
void gantry_parser_require_complete(gantry_parser *parser, const gantry_token *at, gantry_c_type type);

/* ---- declarators.c and records.c --------------------------------------------------------------------------------- */

typedef struct gantry_attributes {
    uint32_t alignment;
    bool is_packed, is_never_inlined, is_always_inlined;
} gantry_attributes;

typedef struct gantry_specifiers {
    gantry_c_type type;
    gantry_attributes attributes;
    const gantry_token *is_typedef, *is_static, *is_extern, *is_constant, *kernel, *bounds; /* the keyword, or NULL */
    uint32_t required_group_size[3], max_group_items, required_sub_group_size;
} gantry_specifiers;

typedef struct gantry_declarator {
    gantry_c_type type;
    gantry_attributes attributes; /* its own and the specifiers' */
    const gantry_token *name;     /* NULL if it has none */
} gantry_declarator;

bool gantry_token_begins_type(const gantry_token *token);
gantry_specifiers gantry_parse_specifiers(gantry_parser *parser);
void gantry_parse_attributes(gantry_parser *parser, gantry_attributes *attributes);
gantry_declarator gantry_parse_declarator(gantry_parser *parser, const gantry_specifiers *specifiers);
gantry_c_type gantry_parse_type_name(gantry_parser *parser);
/* Refuses a mark on a member or parameter itself. */
void gantry_parser_require_unmarked(gantry_parser *parser, const gantry_token *at, gantry_c_type type);

/* From the keyword of a struct, union or enum. */
gantry_c_type gantry_parse_tagged_type(gantry_parser *parser);

/* Finds a member, perhaps within anonymous ones. Gives the record's own member that is it or holds it, or NULL. */
const gantry_member *gantry_parser_find_member(gantry_parser *parser, const gantry_bare_type *record,
                                               const gantry_word *name);

/* ---- declarations.c, initializers.c and statements.c ------------------------------------------------------------- */

/* A declaration in any scope, or a function's definition. What must happen at this place is added to `list`. */
void gantry_parse_declaration(gantry_parser *parser, gantry_statements *list);
void gantry_parse_static_assertion(gantry_parser *parser);

/* Defines a static variable that has no name. */
gantry_symbol *gantry_parser_define_anonymous(gantry_parser *parser, gantry_expression *value, uint8_t qualifiers);

/* The value has `type`, but with an array's length filled in. */
gantry_expression *gantry_parse_initializer(gantry_parser *parser, gantry_c_type type);

/* From the brace of a function's body, in the scope of its parameters. */
gantry_statement *gantry_parse_body(gantry_parser *parser);
/* From the brace of GNU C's statement expression. */
gantry_expression *gantry_parse_block_expression(gantry_parser *parser);

/* ---- expressions.c, literals.c, calls.c, built_ins.c and signatures.c
 * ----------------------------------------------------------------------- */

gantry_expression *gantry_parse_expression(gantry_parser *parser);
gantry_expression *gantry_parse_assignment(gantry_parser *parser);
gantry_expression *gantry_parse_unevaluated(gantry_parser *parser, gantry_expression *(*parse)(gantry_parser *parser));
/* An integer constant expression. `what` names it in the message if it is not one. */
gantry_expression *gantry_parse_constant(gantry_parser *parser, const char *what);

gantry_expression *gantry_parse_number(gantry_parser *parser);
gantry_expression *gantry_parse_character(gantry_parser *parser);
/* A run of string literals, as the aggregate of its characters. */
gantry_expression *gantry_parse_string(gantry_parser *parser);
gantry_expression *gantry_make_string(gantry_parser *parser, const gantry_token *at, const char *characters);

/* From the opening parenthesis. */
gantry_expression *gantry_parse_call(gantry_parser *parser, gantry_expression *callee);
gantry_expression **gantry_parse_arguments(gantry_parser *parser, uint32_t *count);
void gantry_parser_require_count(gantry_parser *parser, const gantry_token *callee, uint32_t wanted, uint32_t given);
/* Defines the functions that calls through pointers became. */
void gantry_parser_define_dispatchers(gantry_parser *parser);
/* From the parenthesis after the name of one of the language's functions. */
gantry_expression *gantry_parse_function_call(gantry_parser *parser, const gantry_token *name,
                                              const gantry_function_name *found);

/* From the parenthesis after a name that the program hasn't defined, but the language has. */
gantry_expression *gantry_parse_built_in(gantry_parser *parser, const gantry_token *name);
bool gantry_word_is_built_in(const gantry_word *name);

/* ---- printing.c -------------------------------------------------------------------------------------------------- */

/* From the parenthesis after the name. */
gantry_expression *gantry_parse_printf(gantry_parser *parser, const gantry_token *name);
gantry_expression *gantry_parse_assert(gantry_parser *parser, const gantry_token *name);

/* What an item does when an assertion fails, or with no `condition` when it traps. */
gantry_expression *gantry_make_failure(gantry_parser *parser, const gantry_token *at, const char *condition);

/* Vendor's code has the vendor's printf and assert. */
static inline bool gantry_token_is_vendors_printing(const gantry_token *name) {
    return name->flags & GANTRY_TOKEN_VENDORS && (gantry_token_is(name, "printf") || gantry_token_is(name, "assert"));
}

/* ---- vendor.c ---------------------------------------------------------------------------------------------------- */

static inline bool gantry_token_is_vendors(const gantry_token *token) {
    return token->kind == GANTRY_TOKEN_NAME &&
           (token->flags & GANTRY_TOKEN_VENDORS || (token->word->is_vendors && !token->word->symbol));
}

/* Passes the tokens before `end`, which become vendor's text. */
gantry_expression *gantry_parse_vendor_text(gantry_parser *parser, const gantry_token *end);

/* Each reads as `parse` does, or if that fails on vendor's code, takes the code as it is. An expression runs to the
 * first semicolon, closing bracket or `stop`. */
gantry_expression *gantry_parse_expression_or_vendors(gantry_parser *parser,
                                                      gantry_expression *(*parse)(gantry_parser *parser), int stop);
void gantry_parse_statement_or_vendors(gantry_parser *parser,
                                       void (*parse)(gantry_parser *parser, gantry_statements *list),
                                       gantry_statements *list);

/* Adds the pragmas that come before the next token to the list. */
void gantry_parse_pragmas(gantry_parser *parser, gantry_statements *list);
/* What #pragma pack says at the next token, or 0. */
uint32_t gantry_parser_packing(gantry_parser *parser);

#endif
