/* printf and assert, as calls of library/log.h. The host makes the text, from the sites that are listed here. */
#include <inttypes.h>

#include "language/text/lexer.h"
#include "language/tree/nodes.h"
#include "model/conversion.h"

enum { MAX_VALUES = 128, MAX_CONDITION_BYTES = 400 };

static gantry_expression *add_site(gantry_parser *parser, const gantry_token *at, const char *text, uint32_t uses) {
    gantry_tree *tree = parser->tree;
    GANTRY_APPEND(parser, tree->sites, tree->site_count, ((gantry_site_facts){text, at->file->text, at->line}));
    gantry_parser_note_use(parser, uses | GANTRY_USES_SEVERAL_STORES, NULL);
    if (parser->place.function && !parser->place.is_unevaluated) parser->place.function->body->writes_memory = true;
    return gantry_make_integer(parser, at, GANTRY_BASIC(parser, UINT), tree->site_count - 1);
}

/* `second` may be NULL. */
static gantry_expression *call_with_context(gantry_parser *parser, const char *stem, gantry_c_type result,
                                            gantry_expression *first, gantry_expression *second) {
    gantry_expression *call = gantry_make_library_call(parser, first->at, stem, "", result,
                                                       (gantry_expression *[]){first, second}, second ? 2 : 1);
    call->function->takes_context = true;
    call->effects |= GANTRY_READS_MEMORY | GANTRY_WRITES_MEMORY;
    return call;
}

/* ---- printf ------------------------------------------------------------------------------------------------------ */

typedef struct record {
    gantry_parser *parser;
    const gantry_token *name;
    const char *conversion; /* that is being matched, as it is written */
    gantry_prologue before, values, texts;
    gantry_expression *text_words;
} record;

static const char *parse_format(gantry_parser *parser) {
    const gantry_token *at = parser->place.at;
    const gantry_expression *characters = at->kind == GANTRY_TOKEN_STRING ? gantry_parse_string(parser) : NULL;
    if (!characters || characters->type.bare->target.bare->size != 1)
        gantry_parser_fail(parser, at, "printf's format must be a string literal; for other text, write \"%%s\"");
    char *format = gantry_parser_allocate(parser, characters->count, 1);
    for (uint32_t i = 0; i < characters->count; i++) format[i] = (char)characters->operands[i]->bits;
    return format;
}

static bool suits(gantry_conversion_kind kind, gantry_c_type type) {
    bool is_pointer = gantry_type_has(type, GANTRY_SHAPE_POINTER);
    switch (kind) {
    case GANTRY_CONVERTS_REAL: return gantry_type_has(type, GANTRY_SHAPE_FLOAT);
    case GANTRY_CONVERTS_POINTER: return is_pointer;
    case GANTRY_CONVERTS_TEXT:
        return is_pointer && type.bare->target.bare->basic >= GANTRY_BASIC_CHAR &&
               type.bare->target.bare->basic <= GANTRY_BASIC_UCHAR;
    default: return gantry_type_is_integer(type);
    }
}

static gantry_expression *parse_argument(record *self, gantry_conversion_kind kind) {
    gantry_parser *parser = self->parser;
    const char *wanted = kind == GANTRY_CONVERTS_REAL      ? "a floating number"
                         : kind == GANTRY_CONVERTS_TEXT    ? "a pointer to char"
                         : kind == GANTRY_CONVERTS_POINTER ? "a pointer"
                                                           : "an integer";
    if (gantry_parser_code(parser) == ')')
        gantry_parser_fail(parser, parser->place.at, "the format's '%s' takes %s, and no argument is left",
                           self->conversion, wanted);
    if (!gantry_parser_accept(parser, ',')) gantry_parser_fail_expecting(parser, "',' or ')'");
    const gantry_token *at = parser->place.at;
    if (self->values.count == MAX_VALUES)
        gantry_parser_fail(parser, at, "printf takes at most %d arguments after its format", MAX_VALUES);
    gantry_expression *given = gantry_parse_assignment(parser), *value = gantry_make_promoted(parser, given);
    bool is_null = kind == GANTRY_CONVERTS_POINTER && gantry_is_constant(value) && !value->bits &&
                   gantry_type_is_integer(value->type);
    if (!is_null && !suits(kind, value->type))
        gantry_parser_fail(parser, at, "the format's '%s' takes %s, and this is '%s'", self->conversion, wanted,
                           GANTRY_SPELL(given->type));
    return value;
}

/* Every argument is evaluated before the record is opened, as one may print too, or wait for other items. */
static gantry_expression *keep(record *self, gantry_expression *value, gantry_c_type type) {
    return gantry_keep_value(self->parser, &self->before, gantry_make_cast(self->parser, value->at, value, type));
}

static void put(record *self, gantry_expression *kept) {
    gantry_parser *parser = self->parser;
    gantry_expression *bits = gantry_make_cast(parser, kept->at, kept, GANTRY_BASIC(parser, ULONG));
    gantry_prologue_add(parser, &self->values,
                        call_with_context(parser, "log_put", GANTRY_BASIC(parser, VOID), bits, NULL));
}

/* Gives a width or a precision, as an int. */
static gantry_expression *put_field(record *self, int field) {
    gantry_c_type type = GANTRY_BASIC(self->parser, INT);
    if (field != GANTRY_FIELD_ARGUMENT) return gantry_make_integer(self->parser, self->name, type, (uint64_t)field);
    gantry_expression *kept = keep(self, parse_argument(self, GANTRY_CONVERTS_SIGNED), type);
    put(self, kept);
    return kept;
}

static void put_text(record *self, gantry_expression *pointer, gantry_expression *precision) {
    gantry_parser *parser = self->parser;
    gantry_c_type character = {.bare = GANTRY_BASIC(parser, CHAR).bare, .qualifiers = GANTRY_CONST};
    gantry_expression *text = keep(self, pointer, gantry_make_pointer_type(parser, character));
    gantry_expression *measure = gantry_make_library_call(
        parser, text->at, "log_measure", "", GANTRY_BASIC(parser, ULONG), (gantry_expression *[]){text, precision}, 2);
    measure->effects |= GANTRY_READS_MEMORY;
    gantry_expression *length = gantry_make_temporary(parser, &self->before, measure);
    put(self, length);
    gantry_prologue_add(parser, &self->texts,
                        call_with_context(parser, "log_put_text", GANTRY_BASIC(parser, VOID), text, length));
    gantry_expression *words =
        gantry_make_library_call(parser, text->at, "log_text_words", "", GANTRY_BASIC(parser, UINT), &length, 1);
    self->text_words = gantry_make_binary(parser, text->at, '+', self->text_words, words);
}

/* The host narrows an integer to the format's width. A float travels as one, since not every device has doubles. */
static void put_conversion(record *self, const gantry_conversion *conversion) {
    gantry_parser *parser = self->parser;
    put_field(self, conversion->width);
    gantry_expression *precision = put_field(self, conversion->precision);
    gantry_expression *value = parse_argument(self, conversion->kind);
    if (conversion->kind == GANTRY_CONVERTS_TEXT) {
        put_text(self, value, precision);
        return;
    }
    if (conversion->kind == GANTRY_CONVERTS_REAL)
        value = gantry_make_library_call(parser, value->at, "log_real", value->type.bare->suffix,
                                         GANTRY_BASIC(parser, ULONG), &value, 1);
    put(self, keep(self, value, GANTRY_BASIC(parser, ULONG)));
}

gantry_expression *gantry_parse_printf(gantry_parser *parser, const gantry_token *name) {
    gantry_c_type word = GANTRY_BASIC(parser, UINT), result = GANTRY_BASIC(parser, INT);
    record self = {parser, name, .text_words = gantry_make_integer(parser, name, word, 0)};
    const gantry_token *literal = gantry_parser_expect(parser, '(') + 1;
    const char *format = parse_format(parser);
    for (const char *cursor = format, *start; (start = cursor = strchr(cursor, '%'));) {
        gantry_conversion conversion;
        const char *problem = gantry_conversion_read(&cursor, &conversion);
        self.conversion = gantry_parser_format(parser, "%.*s", (int)strnlen(start, (size_t)(cursor - start)), start);
        if (problem) gantry_parser_fail(parser, literal, "the format's '%.40s' %s", self.conversion, problem);
        if (conversion.kind != GANTRY_CONVERTS_NOTHING) put_conversion(&self, &conversion);
    }
    if (gantry_parser_accept(parser, ','))
        gantry_parser_fail(parser, parser->place.at, "the format has no conversion left for this argument");
    gantry_parser_expect(parser, ')');

    gantry_expression *words = gantry_make_binary(
        parser, name, '+', gantry_make_integer(parser, name, word, 2 * (uint64_t)self.values.count), self.text_words);
    for (uint32_t i = 0; i < self.texts.count; i++) gantry_prologue_add(parser, &self.values, self.texts.steps[i]);
    gantry_expression *site = add_site(parser, name, format, GANTRY_USES_PRINTING);
    gantry_expression *filling =
        gantry_prologue_finish(parser, &self.values, call_with_context(parser, "log_close", result, site, NULL));
    return gantry_prologue_finish(parser, &self.before,
                                  GANTRY_NODE(parser, CONDITIONAL, name, result,
                                              call_with_context(parser, "log_open", result, words, NULL), filling,
                                              gantry_make_integer(parser, name, result, 0)));
}

/* ---- assert ------------------------------------------------------------------------------------------------------ */

typedef struct condition_text {
    char text[MAX_CONDITION_BYTES + sizeof "..."];
    size_t size;
} condition_text;

static void add_word(condition_text *condition, bool after_space, const char *word, size_t length) {
    bool has_space = after_space && condition->size;
    if (condition->size > MAX_CONDITION_BYTES) return;
    if (condition->size + has_space + length > MAX_CONDITION_BYTES) {
        memcpy(condition->text + condition->size, "...", sizeof "...");
        condition->size = MAX_CONDITION_BYTES + 1;
        return;
    }
    if (has_space) condition->text[condition->size++] = ' ';
    memcpy(condition->text + condition->size, word, length);
    condition->size += length;
}

static const char *skip_space(const char *text) {
    for (;;) {
        text += strspn(text, " \t\r\n\f\v");
        const char *end = strncmp(text, "/*", 2) == 0 ? strstr(text + 2, "*/") : NULL;
        if (!end && strncmp(text, "//", 2) != 0) return text;
        text = end ? end + 2 : text + strcspn(text, "\r\n");
    }
}

/* Reads the condition as it was saved, with its macros' names. That can't be done where a macro wrote the assertion. */
static bool read_source(gantry_parser *parser, const gantry_token *name, condition_text *condition) {
    const gantry_bookmark last = parser->last_assertion;
    const char *line = gantry_token_find_later_line(name, &parser->last_assertion);
    if (line) {
        bool went_on = last.source == parser->last_assertion.source && last.text <= line;
        size_t passed = (size_t)(line - (went_on ? last.text : parser->last_assertion.source));
        gantry_parser_spend(parser, (passed + name->column) / 256, 0);
    }
    if (!line || strncmp(line + name->column, "assert", strlen("assert")) != 0) return false;
    const char *text = skip_space(line + name->column + strlen("assert"));
    if (*text++ != '(') return false;
    for (size_t depth = 1, length; condition->size <= MAX_CONDITION_BYTES; text += length) {
        const char *before = text;
        text = skip_space(text);
        gantry_parser_spend(parser, 1 + (size_t)(text - before) / 64, 0);
        if (!*text || *text == '#' || *text == '\\') return false;
        length = gantry_lex_token(text, &(gantry_token_kind){0});
        depth += (size_t)((*text == '(') - (*text == ')'));
        if (!depth) break;
        add_word(condition, text != before, text, length);
    }
    return true;
}

static const char *spell_condition(gantry_parser *parser, const gantry_token *name, const gantry_token *opening) {
    condition_text condition = {0};
    if (read_source(parser, name, &condition)) return gantry_parser_format(parser, "%s", condition.text);
    condition = (condition_text){0};
    for (const gantry_token *at = opening + 1; at < opening + opening->span && condition.size <= MAX_CONDITION_BYTES;
         at++)
        add_word(&condition, at->flags & GANTRY_TOKEN_AFTER_SPACE, at->word->text, at->word->length);
    return gantry_parser_format(parser, "%s", condition.text);
}

gantry_expression *gantry_make_failure(gantry_parser *parser, const gantry_token *at, const char *condition) {
    gantry_expression *call = call_with_context(parser, "log_fail", GANTRY_BASIC(parser, VOID),
                                                add_site(parser, at, condition, GANTRY_USES_ASSERTIONS), NULL);
    call->function->stops_item = true;
    return call;
}

gantry_expression *gantry_parse_assert(gantry_parser *parser, const gantry_token *name) {
    const gantry_token *opening = parser->place.at;
    gantry_c_type none = GANTRY_BASIC(parser, VOID);
    gantry_expression *nothing =
        gantry_make_cast(parser, name, gantry_make_integer(parser, name, GANTRY_BASIC(parser, INT), 0), none);
    if (name->flags & GANTRY_TOKEN_UNDER_NDEBUG) {
        parser->place.at = gantry_token_skip(opening);
        return nothing;
    }
    const char *text = spell_condition(parser, name, opening);
    uint32_t count;
    gantry_expression **arguments = gantry_parse_arguments(parser, &count);
    gantry_parser_require_count(parser, name, 1, count);
    gantry_expression *holds = gantry_make_truth(parser, arguments[0]);
    if (gantry_is_constant(holds) && holds->bits) return nothing;
    return GANTRY_NODE(parser, CONDITIONAL, name, none, holds, nothing, gantry_make_failure(parser, name, text));
}
