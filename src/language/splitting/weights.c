#include "base/numbers.h"
#include "language/splitting/describer.h"

enum { CALL_WEIGHT = 16, TYPICAL_TRIPS = 4 };

static uint64_t weigh_expression(const gantry_expression *expression, const gantry_symbol *counter) {
    if (!expression) return 0;
    uint64_t weight = expression->count != 0;
    uint32_t uses = 0;
    switch (expression->kind) {
    case GANTRY_EXPRESSION_VENDORS: return GANTRY_UNCOPYABLE;
    case GANTRY_EXPRESSION_BLOCK: weight += gantry_weigh(expression->statements, counter); break;
    case GANTRY_EXPRESSION_CALL: weight += CALL_WEIGHT, uses = expression->symbol->vertex.marks; break;
    case GANTRY_EXPRESSION_LIBRARY: uses = expression->function->row ? expression->function->row->uses : 0; break;
    case GANTRY_EXPRESSION_ASSIGNMENT:
        if (counter && gantry_expression_variable(expression->operands[0]) == counter) return GANTRY_UNCOPYABLE;
        break;
    default: break;
    }
    if (uses & GANTRY_USES_WAITING) return GANTRY_UNCOPYABLE;
    for (uint32_t i = 0; i < expression->count && weight < GANTRY_UNCOPYABLE; i++)
        weight += weigh_expression(expression->operands[i], counter);
    return weight;
}

uint64_t gantry_weigh(const gantry_statement *statement, const gantry_symbol *counter) {
    uint64_t weight = 0;
    for (; statement && weight < GANTRY_UNCOPYABLE; statement = statement->next) {
        if (statement->kind == GANTRY_STATEMENT_LABEL || statement->kind == GANTRY_STATEMENT_CASE)
            return GANTRY_UNCOPYABLE;
        if (statement->is_pragma) continue;
        if (statement->kind == GANTRY_STATEMENT_DECLARATION)
            weight += weigh_expression(statement->symbol->value, counter);
        for (const gantry_statement *part = statement; part; part = part->otherwise)
            weight += 1 + weigh_expression(part->expression, counter) + weigh_expression(part->step, counter) +
                      gantry_weigh(part->body, counter) * (part->kind == GANTRY_STATEMENT_LOOP ? TYPICAL_TRIPS : 1);
    }
    return gantry_min(weight, GANTRY_UNCOPYABLE);
}
