/* Structs, unions and enums. */
#include "base/numbers.h"
#include "language/tree/nodes.h"

const gantry_member *gantry_parser_find_member(gantry_parser *parser, const gantry_bare_type *record,
                                               const gantry_word *name) {
    gantry_parser_spend(parser, record->member_count / 64, 0);
    for (uint32_t index = 0; index < record->member_count; index++) {
        const gantry_member *member = &record->members[index];
        if (!member->name) gantry_parser_spend(parser, 1, 0);
        if (member->name ? member->name->word == name
                         : gantry_parser_find_member(parser, member->type.bare, name) != NULL)
            return member;
    }
    return NULL;
}

/* Refuses a name that the record has already, among those that a new member brings. */
static void require_new(gantry_parser *parser, const gantry_bare_type *record, const gantry_member *member) {
    if (member->name && gantry_parser_find_member(parser, record, member->name->word))
        gantry_parser_fail(parser, member->name, "there are two members named '%s'", member->name->word->text);
    const gantry_bare_type *inner = member->type.bare;
    for (uint32_t i = 0; !member->name && i < inner->member_count; i++) require_new(parser, record, &inner->members[i]);
}

static void add_member(gantry_parser *parser, gantry_bare_type *record, const gantry_token *at, gantry_member member) {
    if (record->member_count && !record->members[record->member_count - 1].type.bare->is_complete)
        gantry_parser_fail(parser, at, "only the last member can be an array with no length");
    if (!gantry_type_has(member.type, GANTRY_SHAPE_ARRAY) || !record->member_count ||
        record->record == GANTRY_RECORD_UNION)
        gantry_parser_require_complete(parser, at, member.type);
    gantry_parser_require_unmarked(parser, at, member.type);
    require_new(parser, record, &member);
    member.number = ++parser->symbol_count;
    GANTRY_APPEND(parser, record->members, record->member_count, member);
}

static void parse_width(gantry_parser *parser, gantry_member *member) {
    const gantry_expression *width = gantry_parse_constant(parser, "a bit-field's width");
    uint64_t most = gantry_type_has(member->type, GANTRY_SHAPE_BOOL) ? 1 : 8 * member->type.bare->size;
    if (!gantry_type_is_integer(member->type) || width->bits > most || (member->name && !width->bits))
        gantry_parser_fail(parser, width->at, "a bit-field needs an integer type, and a width from 1 to that type's");
    if (member->type.is_unsigned_enum && gantry_type_has(member->type, GANTRY_SHAPE_SIGNED))
        member->type.bare = (most == 32 ? GANTRY_BASIC(parser, UINT) : GANTRY_BASIC(parser, ULONG)).bare;
    member->is_bit_field = true;
    member->width = (uint8_t)width->bits;
}

static void parse_members(gantry_parser *parser, gantry_bare_type *record) {
    const gantry_token *first = parser->place.at;
    gantry_specifiers specifiers = gantry_parse_specifiers(parser);
    if (specifiers.is_static || specifiers.is_typedef || specifiers.is_extern)
        gantry_parser_fail(parser, first, "a member can't be static, extern or a typedef");
    if (gantry_parser_accept(parser, ';')) {
        const gantry_statement *latest = parser->place.file.last;
        if (latest && latest->record == specifiers.type.bare && !latest->record->name && latest->at > first)
            add_member(parser, record, first,
                       (gantry_member){.type = specifiers.type, .alignment = specifiers.attributes.alignment});
        return;
    }
    do {
        gantry_declarator declarator = gantry_parse_declarator(parser, &specifiers);
        gantry_member member = {.name = declarator.name, .type = declarator.type};
        if (gantry_parser_accept(parser, ':'))
            parse_width(parser, &member);
        else if (!member.name)
            gantry_parser_fail_expecting(parser, "a member's name");
        gantry_parse_attributes(parser, &declarator.attributes);
        member.alignment = declarator.attributes.alignment;
        member.is_packed = declarator.attributes.is_packed;
        add_member(parser, record, member.name ? member.name : first, member);
    } while (gantry_parser_accept(parser, ','));
    if (gantry_parser_code(parser) != '}') gantry_parser_expect(parser, ';');
}

static void parse_record_body(gantry_parser *parser, gantry_bare_type *record, gantry_attributes attributes) {
    const gantry_token *opening = gantry_parser_expect(parser, '{');
    gantry_bare_type read = {.record = record->record, .packing = gantry_parser_packing(parser)};
    while (gantry_parser_code(parser) != '}') {
        if (gantry_parser_packing(parser) != read.packing)
            gantry_parser_fail(parser, parser->place.at,
                               "compilers disagree on a #pragma pack within a struct; put it before");
        if (gantry_parser_code(parser) == GANTRY_WORD_STATIC_ASSERT)
            gantry_parse_static_assertion(parser);
        else if (!gantry_parser_accept(parser, ';'))
            parse_members(parser, &read);
    }
    parser->place.at++;
    gantry_parse_attributes(parser, &attributes);
    if (record->is_complete) gantry_parser_fail(parser, opening, "'%s' is defined twice", record->name);
    record->members = read.members;
    record->member_count = read.member_count;
    record->packing = read.packing;
    record->is_packed = attributes.is_packed;
    record->asked_alignment = attributes.alignment;
    gantry_parser_finish_record(parser, opening, record);
}

/* The first type that holds all from `least` to `most`. */
static gantry_c_type fit(gantry_parser *parser, int64_t least, uint64_t most, bool is_packed) {
    static const gantry_basic types[] = {GANTRY_BASIC_UCHAR, GANTRY_BASIC_SCHAR, GANTRY_BASIC_USHORT,
                                         GANTRY_BASIC_SHORT, GANTRY_BASIC_INT,   GANTRY_BASIC_UINT,
                                         GANTRY_BASIC_LONG};
    for (size_t i = is_packed ? 0 : 4; i < GANTRY_COUNT_OF(types); i++) {
        gantry_c_type type = gantry_basic_type(parser, types[i]);
        bool is_signed = gantry_type_has(type, GANTRY_SHAPE_SIGNED);
        uint64_t highest = UINT64_MAX >> (64 - 8 * type.bare->size + is_signed);
        if (most <= highest && least >= (is_signed ? -(int64_t)highest - 1 : 0)) return type;
    }
    return GANTRY_BASIC(parser, ULONG);
}

/* An enum is just the integer type that holds its values. */
static gantry_c_type parse_enum_body(gantry_parser *parser, gantry_attributes attributes) {
    int64_t least = 0;
    uint64_t most = 0, bits = 0;
    bool is_negative = false;
    gantry_parser_expect(parser, '{');
    do {
        if (gantry_parser_code(parser) == '}') break;
        const gantry_token *name = gantry_parser_expect_name(parser);
        gantry_parse_attributes(parser, &(gantry_attributes){0});
        if (gantry_parser_accept(parser, '=')) {
            const gantry_expression *given = gantry_parse_constant(parser, "an enumerator's value");
            bits = given->bits;
            is_negative = gantry_type_has(given->type, GANTRY_SHAPE_SIGNED);
        }
        is_negative &= bits > INT64_MAX;
        gantry_c_type type = fit(parser, is_negative ? (int64_t)bits : 0, is_negative ? 0 : bits, false);
        gantry_parser_bind(parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_CONSTANT, name, type))->value =
            gantry_make_integer(parser, name, type, bits);
        if (is_negative && (int64_t)bits < least) least = (int64_t)bits;
        if (!is_negative) most = gantry_max(most, bits);
        bits++;
    } while (gantry_parser_accept(parser, ','));
    gantry_parser_expect(parser, '}');
    gantry_parse_attributes(parser, &attributes);
    gantry_c_type type = fit(parser, least, most, attributes.is_packed);
    type.alignment = attributes.alignment;
    type.is_unsigned_enum = least == 0;
    return type;
}

static gantry_c_type declare_tag(gantry_parser *parser, const gantry_token *tag, gantry_c_type type) {
    if (tag) gantry_parser_bind(parser, gantry_parser_make_symbol(parser, GANTRY_SYMBOL_TAG, tag, type));
    return type;
}

static int keyword_of(gantry_c_type type) {
    if (!gantry_type_has(type, GANTRY_SHAPE_RECORD)) return GANTRY_WORD_ENUM;
    return type.bare->record == GANTRY_RECORD_UNION ? GANTRY_WORD_UNION : GANTRY_WORD_STRUCT;
}

gantry_c_type gantry_parse_tagged_type(gantry_parser *parser) {
    int keyword = gantry_token_code(parser->place.at++);
    gantry_attributes attributes = {0};
    gantry_parse_attributes(parser, &attributes);
    const gantry_token *tag = gantry_parser_code(parser) == '{' ? NULL : gantry_parser_expect_name(parser);
    const gantry_symbol *known = tag ? tag->word->tag : NULL;
    bool has_body = !tag || gantry_parser_code(parser) == '{';
    if (known && (has_body || gantry_parser_code(parser) == ';') && known->scope_depth != parser->place.scope_depth)
        known = NULL;
    if (known && keyword_of(known->type) != keyword)
        gantry_parser_fail(parser, tag, "'%s' is the tag of another kind of type", tag->word->text);
    if (known && !has_body) return known->type;
    if (keyword == GANTRY_WORD_ENUM) {
        if (!has_body) gantry_parser_fail(parser, tag, "'enum %s' has not been defined", tag->word->text);
        return declare_tag(parser, tag, parse_enum_body(parser, attributes));
    }
    if (!has_body && tag->word->is_vendors)
        return gantry_make_type(parser, (gantry_bare_type){.shape = GANTRY_SHAPE_VENDORS,
                                                           .name = gantry_parser_format(
                                                               parser, "%s %s", tag[-1].word->text, tag->word->text),
                                                           .is_complete = true,
                                                           .has_vendor_part = true,
                                                           .obstacle = "the unknown type",
                                                           .culprit = tag});

    gantry_bare_type bare = {.shape = GANTRY_SHAPE_RECORD,
                             .name = tag ? tag->word->text : NULL,
                             .record = keyword == GANTRY_WORD_UNION ? GANTRY_RECORD_UNION : GANTRY_RECORD_STRUCT};
    gantry_c_type type = known ? known->type : declare_tag(parser, tag, gantry_make_type(parser, bare));
    if (!has_body) return type;
    gantry_parser_enter(parser);
    parse_record_body(parser, type.bare, attributes);
    gantry_parser_leave(parser);
    return type;
}
