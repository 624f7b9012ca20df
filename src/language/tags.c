/* Structs, unions and enums. */
#include "language/declarations.h"
#include "language/expression.h"

/* A packed attribute may follow a record's body, so its members are laid out both ways as they come. */
typedef struct record {
    bool is_union;
    struct arrangement {
        gantry_layout layout;
        gantry_member *members;
    } natural, packed;
    size_t count;
} record;

static bool arrange(gantry_reader *reader, const record *members, struct arrangement *way, gantry_member member,
                    const gantry_attributes *attributes) {
    member.offset =
        gantry_layout_add_member(&way->layout, members->is_union, gantry_type_layout(member.type), attributes);
    gantry_member *grown = gantry_arena_grow(&reader->arena, way->members, members->count, sizeof member);
    if (!grown) return false;
    grown[members->count] = member;
    way->members = grown;
    return true;
}

static void add_member(gantry_reader *reader, record *members, gantry_member member, gantry_attributes attributes) {
    bool added = arrange(reader, members, &members->natural, member, &attributes);
    attributes.is_packed = true;
    if (added && arrange(reader, members, &members->packed, member, &attributes))
        members->count++;
    else
        gantry_reader_record_memory(reader);
}

static void add_obstacle(record *members, const char *obstacle, const gantry_token *culprit) {
    gantry_layout_obstruct(&members->natural.layout, obstacle, culprit);
    gantry_layout_obstruct(&members->packed.layout, obstacle, culprit);
}

/* Whether these specifiers define a struct or union that has no tag. */
static bool is_anonymous_record(const gantry_token *first, const gantry_token *end) {
    bool has_keyword = false;
    for (const gantry_token *token = first; token < end; token += token->span + 1) {
        int code = gantry_token_code(token);
        if (code == '{' || gantry_token_is_identifier(token)) return has_keyword && code == '{';
        has_keyword |= code == GANTRY_CODE_STRUCT || code == GANTRY_CODE_UNION;
    }
    return false;
}

/* Reads one declaration, and returns whether it was understood. */
static bool parse_members(gantry_parser *parser, record *members) {
    const gantry_token *first = parser->at;
    gantry_specifiers specifiers;
    gantry_parse_specifiers(parser, &specifiers);
    if (gantry_parser_code(parser) == ';') {
        if (is_anonymous_record(first, parser->at))
            add_member(parser->reader, members, (gantry_member){.type = specifiers.type}, specifiers.attributes);
        return true;
    }
    do {
        gantry_declarator declarator;
        if (!gantry_parse_declarator(parser, &specifiers, &declarator)) return false;
        gantry_check_not_local(parser, &declarator);
        if (gantry_parser_code(parser) == ':') {
            add_obstacle(members, "a bit-field", declarator.has_name ? declarator.name : NULL);
            return true;
        }
        gantry_member member = {.name = declarator.has_name ? declarator.name : NULL, .type = declarator.type};
        add_member(parser->reader, members, member, declarator.attributes);
    } while (gantry_parser_accept(parser, ','));
    return gantry_parser_code(parser) == ';' || gantry_parser_is_done(parser);
}

/* The cursor is within the braces, and is left after them and their attributes. */
static void parse_record_body(gantry_parser *parser, bool is_union, gantry_token *closing,
                              gantry_attributes *attributes, gantry_bare_type *bare) {
    record members = {.is_union = is_union};
    for (; !gantry_parser_is_done(parser); gantry_parser_skip_past(parser, ';')) {
        const gantry_token *first = parser->at;
        if (gantry_token_is(first, "_Static_assert") || gantry_token_is(first, "static_assert")) continue;
        if (first->flags & GANTRY_TOKEN_PACKED) break;
        if (!parse_members(parser, &members)) add_obstacle(&members, "a member that can't be read, beginning", first);
    }
    if ((parser->at->flags | closing->flags) & GANTRY_TOKEN_PACKED)
        add_obstacle(&members, "a struct under #pragma pack; use __attribute__((packed))", NULL);

    parser->at = closing + 1;
    /* An _Alignas here belongs to what is being declared, and not to the record. */
    if (gantry_parser_code(parser) == GANTRY_CODE_ATTRIBUTE) gantry_parse_attributes(parser, attributes);
    const struct arrangement *way = attributes->is_packed ? &members.packed : &members.natural;
    bare->layout = way->layout;
    bare->members = way->members;
    bare->member_count = is_union ? 0 : members.count;
    gantry_layout_finish(&bare->layout, attributes);
}

/* Likewise. Compilers widen an enum whose values need it, each in its own way. */
static gantry_layout parse_enum_body(gantry_parser *parser, gantry_token *closing, gantry_attributes *attributes) {
    gantry_c_type int_type = gantry_type_basic(GANTRY_SHAPE_SIGNED, 4);
    gantry_layout layout = gantry_type_layout(int_type);
    int64_t value = 0;
    bool has_value = true, has_negative = false, has_unsigned = false;
    for (; gantry_token_is_identifier(parser->at) && !gantry_parser_is_done(parser); value++) {
        const gantry_token *name = parser->at++;
        gantry_parse_attributes(parser, &(gantry_attributes){0});
        if (gantry_parser_accept(parser, '=')) has_value = gantry_evaluate_constant(parser, &value);
        if (!has_value) value = 0;
        has_negative |= value < 0;
        has_unsigned |= value > INT32_MAX;
        if (value < INT32_MIN || value > UINT32_MAX || (has_negative && has_unsigned)) {
            gantry_layout_obstruct(&layout, "an enum that 32 bits can't hold, for", name);
            has_value = false;
            value = 0;
        }
        gantry_symbol *symbol = gantry_parser_declare(parser, name->word, GANTRY_SYMBOL_ENUMERATOR, int_type);
        if (!symbol) break;
        symbol->value = value;
        symbol->has_value = has_value;
        gantry_parser_skip_past(parser, ',');
    }
    parser->at = closing + 1;
    if (gantry_parser_code(parser) == GANTRY_CODE_ATTRIBUTE) gantry_parse_attributes(parser, attributes);
    if (attributes->is_packed || attributes->alignment || attributes->unreadable)
        gantry_layout_obstruct(&layout, "an enum with an attribute that changes its layout", NULL);
    return layout;
}

/* Makes a type that has no layout yet. `tag` may be NULL. */
static gantry_bare_type *declare_tag(gantry_parser *parser, int keyword, const gantry_token *tag) {
    gantry_bare_type *bare = gantry_reader_allocate(parser->reader, 1, sizeof *bare);
    if (!bare) return NULL;
    bare->shape = keyword == GANTRY_CODE_ENUM ? GANTRY_SHAPE_SIGNED : GANTRY_SHAPE_RECORD;
    gantry_layout_obstruct(&bare->layout, "the incomplete type", tag);
    if (!tag) return bare;
    gantry_symbol *symbol = gantry_parser_declare(parser, tag->word, GANTRY_SYMBOL_TAG, (gantry_c_type){.bare = bare});
    if (symbol) symbol->tagged = bare;
    return bare;
}

gantry_c_type gantry_parse_tagged_type(gantry_parser *parser) {
    int keyword = gantry_token_code(parser->at++);
    gantry_attributes attributes = {0};
    gantry_parse_attributes(parser, &attributes);
    const gantry_token *tag = gantry_token_is_identifier(parser->at) ? parser->at++ : NULL;
    const gantry_symbol *known = tag ? tag->word->tag : NULL;
    bool has_body = gantry_parser_code(parser) == '{';
    if (known && !has_body) return known->type;

    bool completes_known = known && known->tagged && known->scope_depth == parser->scope_depth;
    gantry_bare_type *bare = completes_known ? known->tagged : declare_tag(parser, keyword, tag);
    if (!bare) return gantry_type_basic(GANTRY_SHAPE_UNKNOWN, 0);
    if (has_body && gantry_reader_enter(parser->reader, parser->at)) {
        gantry_token *closing = parser->at + parser->at->span;
        parser->at++;
        if (keyword == GANTRY_CODE_ENUM)
            bare->layout = parse_enum_body(parser, closing, &attributes);
        else
            parse_record_body(parser, keyword == GANTRY_CODE_UNION, closing, &attributes, bare);
        gantry_reader_leave(parser->reader);
    }
    return (gantry_c_type){.bare = bare};
}
