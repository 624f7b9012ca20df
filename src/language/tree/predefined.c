/* The types and constants that need no declaration. They are in a scope round the file's, so the program's own win. */
#include <math.h>
#include <stdio.h>

#include "base/numbers.h"
#include "language/tree/nodes.h"

#define GANTRY_OMITS_DECLARATIONS_
#include <gantry/kernel.h>

#define NAME(name, basic) \
    { name, GANTRY_BASIC_##basic }
/* clang-format off */
static const struct {
    const char *name;
    gantry_basic basic;
} typedefs[] = {
    NAME("int8_t", SCHAR), NAME("int16_t", SHORT), NAME("int32_t", INT), NAME("int64_t", LONG),
    NAME("uint8_t", UCHAR), NAME("uint16_t", USHORT), NAME("uint32_t", UINT), NAME("uint64_t", ULONG),
    NAME("int_least8_t", SCHAR), NAME("int_least16_t", SHORT), NAME("int_least32_t", INT), NAME("int_least64_t", LONG),
    NAME("uint_least8_t", UCHAR), NAME("uint_least16_t", USHORT), NAME("uint_least32_t", UINT),
    NAME("uint_least64_t", ULONG), NAME("int_fast8_t", SCHAR), NAME("int_fast16_t", LONG), NAME("int_fast32_t", LONG),
    NAME("int_fast64_t", LONG), NAME("uint_fast8_t", UCHAR), NAME("uint_fast16_t", ULONG), NAME("uint_fast32_t", ULONG),
    NAME("uint_fast64_t", ULONG), NAME("intptr_t", LONG), NAME("uintptr_t", ULONG), NAME("intmax_t", LONG),
    NAME("uintmax_t", ULONG), NAME("ptrdiff_t", LONG), NAME("size_t", ULONG), NAME("bool", BOOL),
    NAME("float_t", FLOAT), NAME("double_t", DOUBLE), NAME("gantry_f16", F16), NAME("gantry_bf16", BF16)};
/* clang-format on */

static const gantry_token *make_token(gantry_parser *parser, const char *text) {
    gantry_token *token = gantry_parser_allocate(parser, 1, sizeof *token);
    *token = (gantry_token){.word = gantry_reader_intern(parser->reader, text, strlen(text)),
                            .file = parser->reader->empty_word,
                            .kind = GANTRY_TOKEN_NAME};
    gantry_parser_require(parser, token->word);
    return token;
}

static gantry_symbol *define(gantry_parser *parser, gantry_symbol_kind kind, const char *name, gantry_c_type type) {
    return gantry_parser_bind(parser, gantry_parser_make_symbol(parser, kind, make_token(parser, name), type));
}

static gantry_bare_type *define_record(gantry_parser *parser, const char *name, gantry_record_kind kind) {
    gantry_c_type type = gantry_make_type(parser, (gantry_bare_type){.shape = GANTRY_SHAPE_RECORD, .record = kind});
    type.bare->name = define(parser, GANTRY_SYMBOL_TYPEDEF, name, type)->name->word->text;
    define(parser, GANTRY_SYMBOL_TAG, name, type);
    return type.bare;
}

static void add_member(gantry_parser *parser, gantry_bare_type *record, const char *name, gantry_c_type type) {
    GANTRY_APPEND(parser, record->members, record->member_count,
                  ((gantry_member){.name = make_token(parser, name), .type = type}));
}

static void define_item(gantry_parser *parser, const char *name, gantry_record_kind kind, size_t size) {
    static const char *const fields[] = {"id", "size", "group_id", "group_count", "local_id", "group_size"};
    gantry_bare_type *item = define_record(parser, name, kind);
    for (size_t i = 0; i < (kind == GANTRY_RECORD_ITEM ? 2 : GANTRY_COUNT_OF(fields)); i++)
        add_member(
            parser, item, fields[i],
            gantry_make_array_type(parser, NULL, i < 4 ? GANTRY_BASIC(parser, ULONG) : GANTRY_BASIC(parser, UINT), 3));
    gantry_type_complete_record(item);
    item->size = size;
    item->obstacle = "an item, which only the first parameter can be";
}

static void define_vector(gantry_parser *parser, gantry_c_type element, uint32_t count) {
    static const char *const fields[] = {"x", "y", "z", "w"};
    char name[32];
    snprintf(name, sizeof name, "gantry_%sx%u", element.bare->suffix, count);
    gantry_bare_type *vector = define_record(parser, name, GANTRY_RECORD_VECTOR);
    for (uint32_t i = 0; i < count; i++) add_member(parser, vector, fields[i], element);
    vector->target = element;
    vector->asked_alignment = count * (uint32_t)element.bare->size;
    gantry_type_complete_record(vector);
}

static void define_constant(gantry_parser *parser, const char *name, gantry_expression *value) {
    define(parser, GANTRY_SYMBOL_CONSTANT, name, value->type)->value = value;
}

void gantry_parser_predefine(gantry_parser *parser) {
#define BASIC(id, kind, bytes, spelling, ending)            \
    {.shape = GANTRY_SHAPE_##kind,                          \
     .basic = GANTRY_BASIC_##id,                            \
     .name = spelling,                                      \
     .suffix = ending,                                      \
     .size = bytes,                                         \
     .alignment = bytes,                                    \
     .is_complete = GANTRY_BASIC_##id != GANTRY_BASIC_VOID, \
     .has_vendor_part = GANTRY_BASIC_##id == GANTRY_BASIC_VENDORS},
    static const gantry_bare_type basic[] = {GANTRY_BASIC_TYPES(BASIC)};
    static const gantry_basic elements[] = {GANTRY_BASIC_INT,    GANTRY_BASIC_UINT, GANTRY_BASIC_FLOAT,
                                            GANTRY_BASIC_DOUBLE, GANTRY_BASIC_F16,  GANTRY_BASIC_BF16};
    memcpy(parser->tree->basic, basic, sizeof basic);
    for (size_t i = 0; i < GANTRY_COUNT_OF(typedefs); i++)
        define(parser, GANTRY_SYMBOL_TYPEDEF, typedefs[i].name, gantry_basic_type(parser, typedefs[i].basic));
    define_item(parser, "gantry_item", GANTRY_RECORD_ITEM, sizeof(gantry_item));
    define_item(parser, "gantry_group_item", GANTRY_RECORD_GROUP_ITEM, sizeof(gantry_group_item));
    for (size_t i = 0; i < 2 * GANTRY_COUNT_OF(elements); i++)
        define_vector(parser, gantry_basic_type(parser, elements[i / 2]), i % 2 ? 4 : 2);

    const gantry_token *at = parser->place.at;
    define_constant(parser, "false", gantry_make_integer(parser, at, GANTRY_BASIC(parser, INT), 0));
    define_constant(parser, "true", gantry_make_integer(parser, at, GANTRY_BASIC(parser, INT), 1));
    define_constant(parser, "NAN", gantry_make_real(parser, at, GANTRY_BASIC(parser, FLOAT), (double)NAN));
    define_constant(parser, "INFINITY", gantry_make_real(parser, at, GANTRY_BASIC(parser, FLOAT), HUGE_VAL));
    define_constant(parser, "HUGE_VALF", gantry_make_real(parser, at, GANTRY_BASIC(parser, FLOAT), HUGE_VAL));
    define_constant(parser, "HUGE_VAL", gantry_make_real(parser, at, GANTRY_BASIC(parser, DOUBLE), HUGE_VAL));
}

gantry_c_type gantry_parser_named_type(gantry_parser *parser, const char *name, size_t length) {
    for (gantry_bare_type *bare = parser->tree->basic; bare < parser->tree->basic + GANTRY_BASIC_COUNT; bare++)
        if (strncmp(bare->name, name, length) == 0 && !bare->name[length]) return (gantry_c_type){.bare = bare};
    const gantry_word *word = gantry_reader_intern(parser->reader, name, length);
    gantry_parser_require(parser, word);
    const gantry_symbol *symbol = word->symbol;
    while (symbol->shadowed) symbol = symbol->shadowed;
    return symbol->type;
}
