/* Which values are the same for all of a launch's items, whenever they are computed. A variable counts only if one
 * expression gives it all its values, so it doesn't matter what path an item takes. */
#include "language/analysis/analysis.h"

enum { MAX_DEPTH = 256, MAX_PARAMETERS = 63 };

static uint64_t inputs_of(const gantry_expression *value, uint32_t depth);

void gantry_analysis_note_source(gantry_symbol *symbol, const gantry_expression *value) {
    symbol->is_changed |= !value || symbol->has_inputs || (symbol->source && symbol->source != value);
    symbol->source = value;
}

void gantry_analysis_note_parameter(gantry_symbol *parameter, uint32_t index) {
    parameter->inputs = index < MAX_PARAMETERS ? UINT64_C(1) << index : GANTRY_UNSTEADY;
    parameter->has_inputs = true;
}

/* While they are being found they are unsteady, as is right for a variable that is made of itself. */
static uint64_t inputs_of_symbol(gantry_symbol *symbol, uint32_t depth) {
    if (symbol->kind == GANTRY_SYMBOL_STATIC) return symbol->type.qualifiers == GANTRY_CONST ? 0 : GANTRY_UNSTEADY;
    if (symbol->is_changed || (symbol->is_addressed && !symbol->body)) return GANTRY_UNSTEADY;
    if (symbol->has_inputs) return symbol->inputs;
    symbol->has_inputs = true;
    symbol->inputs = GANTRY_UNSTEADY;
    if (symbol->source) symbol->inputs = inputs_of(symbol->source, depth);
    return symbol->inputs;
}

static uint64_t inputs_of_address(const gantry_expression *place, uint32_t depth) {
    uint64_t inputs = 0;
    for (const gantry_expression *root = gantry_expression_root(place); place != root; place = place->operands[0])
        if (place->kind == GANTRY_EXPRESSION_INDEX) inputs |= inputs_of(place->operands[1], depth);
    if (place->kind == GANTRY_EXPRESSION_NAME)
        return place->symbol->kind == GANTRY_SYMBOL_STATIC ? inputs : GANTRY_UNSTEADY;
    if (place->kind != GANTRY_EXPRESSION_DEREFERENCE && place->kind != GANTRY_EXPRESSION_INDEX) return GANTRY_UNSTEADY;
    for (uint32_t i = 0; i < place->count; i++) inputs |= inputs_of(place->operands[i], depth);
    return inputs;
}

static uint64_t pass_inputs(const gantry_expression *call, uint64_t inputs, uint32_t depth) {
    uint64_t passed = inputs & GANTRY_UNSTEADY;
    for (uint32_t i = 0; i < call->count && i < MAX_PARAMETERS; i++)
        if (inputs >> i & 1) passed |= inputs_of(call->operands[i], depth);
    return passed;
}

/* Whether a value follows from its operands alone. An item counts as steady for the sake of its `size`, so nothing else
 * may be made of one. */
static bool is_pure(const gantry_expression *value) {
    for (uint32_t i = 0; i < value->count; i++) {
        if (!value->operands[i]) continue;
        gantry_c_type type = value->operands[i]->type;
        if (gantry_type_is_item(type))
            return value->kind == GANTRY_EXPRESSION_MEMBER && gantry_token_is(value->member->name, "size");
        if (gantry_type_has(type, GANTRY_SHAPE_POINTER) &&
            (value->kind == GANTRY_EXPRESSION_LIBRARY || value->kind == GANTRY_EXPRESSION_INDEX))
            return false;
    }
    return value->kind != GANTRY_EXPRESSION_LIBRARY || !(value->effects & GANTRY_WRITES_MEMORY);
}

static uint64_t inputs_of(const gantry_expression *value, uint32_t depth) {
    if (!value) return 0;
    if (++depth > MAX_DEPTH || value->type.bare->has_vendor_part) return GANTRY_UNSTEADY;
    switch (value->kind) {
    case GANTRY_EXPRESSION_NAME: return inputs_of_symbol(value->symbol, depth);
    case GANTRY_EXPRESSION_ADDRESS: return inputs_of_address(value->operands[0], depth);
    case GANTRY_EXPRESSION_ASSIGNMENT:
    case GANTRY_EXPRESSION_SEQUENCE: return inputs_of(value->operands[value->count - 1], depth);
    case GANTRY_EXPRESSION_CALL:
        if (value->symbol->body->progress != GANTRY_REACHED) return GANTRY_UNSTEADY;
        return pass_inputs(value, inputs_of_symbol(value->symbol, depth), depth);
    case GANTRY_EXPRESSION_CONSTANT:
    case GANTRY_EXPRESSION_MEMBER:
    case GANTRY_EXPRESSION_INDEX:
    case GANTRY_EXPRESSION_CONVERSION:
    case GANTRY_EXPRESSION_UNARY:
    case GANTRY_EXPRESSION_BINARY:
    case GANTRY_EXPRESSION_CONDITIONAL:
    case GANTRY_EXPRESSION_LIBRARY:
    case GANTRY_EXPRESSION_AGGREGATE: break;
    default: return GANTRY_UNSTEADY;
    }
    uint64_t inputs = is_pure(value) ? 0 : GANTRY_UNSTEADY;
    for (uint32_t i = 0; i < value->count && inputs < GANTRY_UNSTEADY; i++)
        inputs |= inputs_of(value->operands[i], depth);
    return inputs;
}

uint64_t gantry_analysis_find_inputs(const gantry_expression *value) {
    return inputs_of(value, 0);
}

uint64_t gantry_analysis_pass_inputs(const gantry_expression *call, uint64_t inputs) {
    return pass_inputs(call, inputs, 0);
}
