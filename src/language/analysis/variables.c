/* Static variables: their facts, and their places and first values in a module's storage. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/analysis/analysis.h"
#include "model/storage.h"

static bool add_facts(const gantry_analysis *analysis, const gantry_symbol *variable) {
    gantry_program_facts *facts = analysis->facts;
    gantry_c_type element = gantry_type_element(variable->type);
    facts->variables =
        gantry_arena_grow(analysis->arena, facts->variables, facts->variable_count, sizeof *facts->variables);
    if (!facts->variables) {
        gantry_reader_record_memory(analysis->reader);
        return false;
    }
    facts->variables[facts->variable_count++] = (gantry_variable_facts){
        .name = gantry_analysis_keep_text(analysis, variable->name->word->text),
        .symbol = gantry_analysis_keep_text(analysis, GANTRY_OUTPUT_NAME(variable->name, variable->number)),
        .bytes = variable->type.bare->size,
        .offset = variable->offset,
        .element_type = gantry_type_public(element),
        .element_size = (uint32_t)element.bare->size,
        .is_constant = variable->type.qualifiers & GANTRY_CONST,
        .is_fixed = variable->is_fixed};
    return analysis->reader->status == GANTRY_OK;
}

/* Gives a variable an edge to each one that its first value points into, and marks those. */
static bool link_targets(gantry_reader *reader, gantry_symbol *variable, const gantry_expression *value) {
    gantry_symbol *base;
    uint64_t offset;
    if (value && gantry_constant_address(value, &base, &offset) && base) {
        base->vertex.marks = 1;
        if (gantry_vertex_link(&reader->arena, &variable->vertex, &base->vertex) == GANTRY_OK) return true;
        gantry_reader_record_memory(reader);
        return false;
    }
    for (uint32_t i = 0; value && value->kind == GANTRY_EXPRESSION_AGGREGATE && i < value->count; i++)
        if (!link_targets(reader, variable, value->operands[i])) return false;
    return true;
}

/* PTX has no way to write such values. The last variable of a ring is one that an earlier value has pointed to. */
static bool require_no_ring(gantry_reader *reader, gantry_symbol *variable) {
    if (!link_targets(reader, variable, variable->value)) return false;
    if (!variable->vertex.marks || variable->name->word->is_in_vendor_text) return true;
    gantry_vertex_list_reached(&variable->vertex, 0);
    for (const gantry_vertex *at = &variable->vertex; at; at = at->next) {
        for (const gantry_edge *edge = at->edges; edge; edge = edge->next) {
            if (!gantry_reader_spend(reader, variable->name, 1, 0)) return false;
            if (edge->to == &variable->vertex)
                return GANTRY_REFUSE(reader, variable->name,
                                     "this variable's first value leads back to it by pointers, which not every device "
                                     "allows. Use indices, or set a pointer in a kernel");
        }
    }
    return true;
}

bool gantry_analysis_describe_variable(gantry_analysis *analysis, gantry_symbol *variable) {
    const char *name = variable->name->word->text;
    if (!variable->definition)
        return !variable->is_mentioned ||
               GANTRY_REFUSE(analysis->reader, variable->name, "'%s' is declared, but never defined", name);
    if (variable->is_in_function && !variable->is_fixed) {
        if ((variable->is_assigned || variable->is_addressed) && !variable->name->word->is_in_vendor_text)
            return GANTRY_REFUSE(analysis->reader, variable->name,
                                 "'%s' is static, so all groups would share one copy, and the function may write it. "
                                 "For an item's own variable, "
                                 "leave out 'static'; for a group's, write GANTRY_LOCAL; for the program's, move it to "
                                 "file scope; and for a table, add 'const'",
                                 name);
        variable->is_fixed = !variable->is_assigned && !variable->is_addressed;
    }
    if (variable->type.bare->has_vendor_part || variable->type.space == GANTRY_SPACE_CONSTANT) {
        variable->is_named_to_host = false;
        variable->type.space = GANTRY_SPACE_CONSTANT;
    }
    if (gantry_variable_is_needed(variable) && !require_no_ring(analysis->reader, variable)) return false;
    if (!gantry_variable_is_needed(variable) || !gantry_variable_is_stored(variable)) return true;
    if (gantry_variable_alignment(variable) > GANTRY_STORAGE_ALIGNMENT)
        return GANTRY_REFUSE(analysis->reader, variable->name, "a static variable can be aligned to at most %d bytes",
                             GANTRY_STORAGE_ALIGNMENT);
    variable->offset = gantry_round_up(analysis->storage_bytes, gantry_variable_alignment(variable));
    analysis->storage_bytes = variable->offset + gantry_max(variable->type.bare->size, 1);
    if (analysis->storage_bytes > GANTRY_MAX_STORAGE_BYTES)
        return GANTRY_REFUSE(
            analysis->reader, variable->name,
            "with this, the static variables take more than the limit of %d bytes; pass an array as an argument",
            GANTRY_MAX_STORAGE_BYTES);
    return !variable->is_named_to_host || add_facts(analysis, variable);
}

/* ---- First values ------------------------------------------------------------------------------------------------ */

typedef struct painter {
    gantry_buffer image, pointers;
} painter;

/* Devices are little-endian, as every host of theirs is. */
static void paint_bits(painter *self, uint64_t first_bit, uint64_t count, uint64_t bits) {
    uint64_t end = gantry_divide_up(first_bit + count, 8);
    if (!bits) return;
    if (end > self->image.size) {
        size_t more = end - self->image.size;
        char *room = gantry_buffer_extend(&self->image, more);
        if (!room) return;
        memset(room, 0, more);
    }
    unsigned char *image = (unsigned char *)self->image.data;
    for (uint64_t bit = 0; image && bit < count; bit++)
        image[(first_bit + bit) / 8] |= (unsigned char)((bits >> bit & 1) << (first_bit + bit) % 8);
}

static void paint(painter *self, uint64_t offset, const gantry_expression *value) {
    const gantry_bare_type *type = value->type.bare;
    gantry_symbol *base;
    uint64_t bits;
    if (gantry_constant_address(value, &base, &bits)) {
        paint_bits(self, 8 * offset, 8 * type->size, bits + (base ? base->offset : 0));
        if (base) gantry_buffer_append(&self->pointers, &offset, sizeof offset);
        return;
    }
    for (uint32_t i = 0; i < value->count; i++) {
        const gantry_expression *part = value->operands[i];
        const gantry_member *member = gantry_aggregate_member(value, i);
        if (!part) continue;
        if (member && member->is_bit_field)
            paint_bits(self, 8 * (offset + member->offset) + member->first_bit, member->width, part->bits);
        else
            paint(self, offset + (member ? member->offset : i * type->target.bare->size), part);
    }
}

bool gantry_analysis_write_storage(const gantry_analysis *analysis, gantry_buffer *content) {
    painter self = {.image = {0}};
    if (!analysis->storage_bytes) return true;
    for (const gantry_statement *at = analysis->tree->statements; at; at = at->next) {
        const gantry_symbol *variable = at->symbol;
        if (at->kind == GANTRY_STATEMENT_DECLARATION && variable->value && gantry_variable_is_needed(variable) &&
            gantry_variable_is_stored(variable))
            paint(&self, variable->offset, variable->value);
    }
    gantry_storage_header header = {analysis->storage_bytes, self.pointers.size / sizeof(uint64_t)};
    gantry_buffer_append(content, &header, sizeof header);
    gantry_buffer_append(content, self.pointers.data, self.pointers.size);
    gantry_buffer_append(content, self.image.data, self.image.size);
    content->failed |= self.pointers.failed || self.image.failed;
    gantry_buffer_free(&self.pointers);
    gantry_buffer_free(&self.image);
    return gantry_reader_check(analysis->reader, content);
}
