#include "language/tree/nodes.h"

#include "base/numbers.h"

gantry_expression *gantry_make_node(gantry_parser *parser, gantry_expression_kind kind, const gantry_token *at,
                                    gantry_c_type type, gantry_expression *const *operands, size_t count) {
    gantry_parser_spend(parser, 1 + count / 8, 0);
    gantry_expression *node = gantry_parser_allocate(parser, 1, sizeof *node + count * sizeof(gantry_expression *));
    *node = (gantry_expression){.kind = (uint8_t)kind,
                                .count = (uint32_t)count,
                                .capacity = (uint32_t)count,
                                .type = type,
                                .at = at,
                                .operands = (gantry_expression **)(node + 1)};
    for (size_t i = 0; i < count; i++) {
        if (!(node->operands[i] = operands[i])) continue;
        node->effects |= operands[i]->effects;
        node->depth = (uint32_t)gantry_max(node->depth, operands[i]->depth + 1);
    }
    if (node->depth > GANTRY_MAX_DEPTH)
        gantry_parser_fail(parser, at, "this expression is deeper than the limit of %d operations", GANTRY_MAX_DEPTH);
    parser->deepest = (uint32_t)gantry_max(parser->deepest, node->depth);
    return node;
}

gantry_expression *gantry_make_name(gantry_parser *parser, const gantry_token *at, gantry_symbol *symbol) {
    gantry_expression *name = gantry_make_node(parser, GANTRY_EXPRESSION_NAME, at, symbol->type, NULL, 0);
    name->symbol = symbol;
    if (!parser->place.is_unevaluated) symbol->is_mentioned = true;
    if (symbol->kind == GANTRY_SYMBOL_FUNCTION || symbol->kind == GANTRY_SYMBOL_TEMPORARY ||
        symbol->type.qualifiers & GANTRY_CONST)
        return name;
    name->effects = GANTRY_READS_VARIABLE;
    if (symbol->kind != GANTRY_SYMBOL_PRIVATE || symbol->is_addressed) name->effects |= GANTRY_READS_MEMORY;
    return name;
}

gantry_expression *gantry_make_library_call(gantry_parser *parser, const gantry_token *at, const char *stem,
                                            const char *suffix, gantry_c_type result,
                                            gantry_expression *const *arguments, size_t count) {
    gantry_expression *call = gantry_make_node(parser, GANTRY_EXPRESSION_LIBRARY, at, result, arguments, count);
    call->function = gantry_parser_allocate(parser, 1, sizeof *call->function);
    call->function->name = gantry_parser_format(parser, "gantry_%s%s%s", stem, *suffix ? "_" : "", suffix);
    return call;
}

void gantry_prologue_add(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *step) {
    GANTRY_APPEND(parser, prologue->steps, prologue->count, gantry_discard(step));
}

gantry_expression *gantry_prologue_finish(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value) {
    if (!prologue->count) return value;
    GANTRY_APPEND(parser, prologue->steps, prologue->count, value);
    return gantry_make_node(parser, GANTRY_EXPRESSION_SEQUENCE, prologue->steps[0]->at,
                            gantry_type_unqualified(value->type), prologue->steps, prologue->count);
}

gantry_expression *gantry_make_temporary(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value) {
    gantry_c_type type = {.bare = value->type.bare, .space = GANTRY_SPACE_PRIVATE};
    if (type.bare == GANTRY_BASIC(parser, VENDORS).bare)
        gantry_parser_fail(parser, value->at, "only the device's compiler knows this value's type; cast it");
    gantry_symbol *temporary = gantry_parser_make_symbol(parser, GANTRY_SYMBOL_TEMPORARY, value->at, type);
    temporary->is_anonymous = true;
    if (parser->place.function && !parser->place.is_unevaluated) {
        gantry_body *body = parser->place.function->body;
        GANTRY_APPEND(parser, body->temporaries, body->temporary_count, temporary);
    }
    gantry_expression *name = gantry_make_name(parser, value->at, temporary);
    gantry_expression *setting = GANTRY_NODE(parser, ASSIGNMENT, value->at, type, name, value);
    setting->effects |= GANTRY_SETS_TEMPORARY;
    gantry_prologue_add(parser, prologue, setting);
    return name;
}

gantry_expression *gantry_keep_value(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *value) {
    bool is_steady = gantry_is_constant(value) || (value->kind == GANTRY_EXPRESSION_NAME && !value->effects);
    return is_steady ? value : gantry_make_temporary(parser, prologue, value);
}

gantry_expression *gantry_keep_place(gantry_parser *parser, gantry_prologue *prologue, gantry_expression *place) {
    if (!(place->effects & GANTRY_ANY_WRITE)) return place;
    gantry_expression *const *parts = place->operands;
    switch (place->kind) {
    case GANTRY_EXPRESSION_MEMBER:
        return gantry_make_member(parser, place->at, gantry_keep_place(parser, prologue, parts[0]), place->member);
    case GANTRY_EXPRESSION_DEREFERENCE:
        return gantry_make_dereference(parser, place->at, gantry_keep_value(parser, prologue, parts[0]));
    case GANTRY_EXPRESSION_INDEX: {
        gantry_expression *base =
            (gantry_type_has(parts[0]->type, GANTRY_SHAPE_ARRAY) ? gantry_keep_place
                                                                 : gantry_keep_value)(parser, prologue, parts[0]);
        return gantry_make_index(parser, place->at, base, gantry_keep_value(parser, prologue, parts[1]));
    }
    default: return gantry_make_temporary(parser, prologue, place);
    }
}

static bool disturbs(uint8_t writer, uint8_t other) {
    return (writer & GANTRY_WRITES_MEMORY && other & (GANTRY_READS_MEMORY | GANTRY_WRITES_MEMORY)) ||
           (writer & GANTRY_WRITES_VARIABLE && other & (GANTRY_READS_VARIABLE | GANTRY_WRITES_VARIABLE));
}

bool gantry_effects_conflict(uint8_t a, uint8_t b) {
    return disturbs(a, b) || disturbs(b, a);
}

void gantry_keep_order(gantry_parser *parser, gantry_prologue *prologue, gantry_expression **values, size_t count) {
    size_t kept = 0;
    uint8_t later = 0;
    for (size_t i = count; i-- > 0 && !kept; later |= values[i]->effects)
        if (gantry_effects_conflict(values[i]->effects, later)) kept = i + 1;
    for (size_t i = 0; i < kept; i++)
        if (values[i]->effects && !gantry_type_has(values[i]->type, GANTRY_SHAPE_VENDORS))
            values[i] = gantry_keep_value(parser, prologue, values[i]);
}
