#include <inttypes.h>

#include "language/splitting/describer.h"

static gantry_term *make(gantry_describer *self, gantry_expression_kind kind, gantry_c_type type) {
    gantry_term *term = gantry_flow_allocate(self->flow, 1, sizeof *term);
    *term = (gantry_term){.kind = (uint8_t)kind, .type = gantry_type_unqualified(type), .at = self->function->name};
    return term;
}

gantry_term *gantry_term_constant(gantry_describer *self, gantry_c_type type, uint64_t bits) {
    gantry_term *term = make(self, GANTRY_EXPRESSION_CONSTANT, type);
    term->bits = gantry_integer_wrap(type, bits);
    return term;
}

gantry_term *gantry_term_spelled(gantry_describer *self, gantry_c_type type, const char *text) {
    gantry_term *term = make(self, GANTRY_EXPRESSION_NAME, type);
    term->symbol = gantry_flow_allocate(self->flow, 1, sizeof *term->symbol);
    term->symbol->spelling = text;
    return term;
}

gantry_term *gantry_term_variable(gantry_describer *self, gantry_c_type type, uint32_t variable) {
    gantry_term *term = gantry_term_spelled(self, type, gantry_flow_format(self->flow, "$%" PRIu32 ";", variable));
    term->symbol->number = variable;
    return term;
}

gantry_term *gantry_term_copy(gantry_describer *self, const gantry_expression *model, gantry_term *const *operands,
                              uint32_t count) {
    gantry_term *term = gantry_flow_allocate(self->flow, 1, sizeof *term + count * sizeof(gantry_term *));
    *term = *model;
    term->effects = 0;
    term->count = count;
    term->operands = (gantry_term **)(term + 1);
    for (uint32_t i = 0; i < count; i++) term->effects |= (term->operands[i] = operands[i]) ? operands[i]->effects : 0;
    return term;
}

const char *gantry_term_text(gantry_describer *self, const gantry_term *term) {
    gantry_buffer *text = &self->writer->text;
    size_t start = text->size;
    gantry_write_expression(self->writer, term, GANTRY_BINDS_ASSIGNMENT, false);
    if (text->failed) gantry_flow_decline(self->flow, NULL);
    const char *copy = gantry_flow_format(self->flow, "%s", text->data + start);
    gantry_buffer_truncate(text, start);
    return copy;
}

gantry_flow_type gantry_describe_type(gantry_describer *self, gantry_c_type type) {
    if (type.bare->has_vendor_part)
        gantry_flow_decline(self->flow, "it has code that only the host's compiler understands");
    bool is_word = gantry_type_is_integer(type) && type.bare->size >= sizeof(int32_t);
    return (gantry_flow_type){.name = gantry_writer_name_type(self->writer, gantry_type_unqualified(type)),
                              .bits = is_word ? (uint8_t)(8 * type.bare->size) : 0,
                              .is_signed = gantry_type_has(type, GANTRY_SHAPE_SIGNED),
                              .is_pointer = gantry_type_has(type, GANTRY_SHAPE_POINTER),
                              .is_large = type.bare->shape >= GANTRY_SHAPE_ARRAY};
}

uint32_t gantry_describer_add_variable(gantry_describer *self, gantry_c_type type) {
    return gantry_flow_add_variable(self->flow, gantry_describe_type(self, type));
}

void gantry_term_store(gantry_describer *self, uint32_t target, const gantry_term *term) {
    gantry_flow_step step = {target, gantry_term_text(self, term), .effects = term->effects};
    bool is_copy = gantry_term_number(term), is_plain = is_copy || term->kind == GANTRY_EXPRESSION_CONSTANT;
    if (target && is_plain && gantry_type_has(term->type, GANTRY_SHAPE_POINTER)) step.operation = GANTRY_FLOW_CHEAP;
    if (target && is_plain && gantry_describe_type(self, term->type).bits) step.operation = GANTRY_FLOW_LINEAR;
    step.is_copy = is_copy;
    gantry_flow_add(self->flow, step);
}

gantry_term *gantry_term_settle(gantry_describer *self, const gantry_term *term) {
    if (gantry_type_has(term->type, GANTRY_SHAPE_VOID)) {
        if (term->effects & (GANTRY_FLOW_STORES | GANTRY_FLOW_ACTS)) gantry_term_store(self, GANTRY_FLOW_NONE, term);
        return gantry_term_spelled(self, term->type, "(void)0");
    }
    if (term->kind == GANTRY_EXPRESSION_CONSTANT) return gantry_term_copy(self, term, NULL, 0);
    /* A small aggregate stays in pieces. */
    if (term->kind == GANTRY_EXPRESSION_AGGREGATE) {
        gantry_term *whole = gantry_term_copy(self, term, term->operands, term->count);
        whole->effects = 0;
        for (uint32_t i = 0; i < term->count; i++)
            if (term->operands[i]) whole->operands[i] = gantry_term_settle(self, term->operands[i]);
        return whole;
    }
    uint32_t variable = gantry_describer_add_variable(self, term->type);
    gantry_term_store(self, variable, term);
    return gantry_term_variable(self, term->type, variable);
}
