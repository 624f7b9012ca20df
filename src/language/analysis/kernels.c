/* One kernel's facts. */
#include <inttypes.h>

#include "base/numbers.h"
#include "language/analysis/analysis.h"
#include "model/log.h"

gantry_type gantry_type_public(gantry_c_type type) {
    switch (type.bare->shape) {
    case GANTRY_SHAPE_SIGNED: return GANTRY_TYPE_SIGNED;
    case GANTRY_SHAPE_BOOL:
    case GANTRY_SHAPE_UNSIGNED: return GANTRY_TYPE_UNSIGNED;
    case GANTRY_SHAPE_FLOAT: return GANTRY_TYPE_FLOAT;
    case GANTRY_SHAPE_BFLOAT: return GANTRY_TYPE_BFLOAT;
    case GANTRY_SHAPE_POINTER: return GANTRY_TYPE_POINTER;
    case GANTRY_SHAPE_RECORD: return gantry_type_is_item(type) ? GANTRY_TYPE_UNKNOWN : GANTRY_TYPE_STRUCT;
    default: return GANTRY_TYPE_UNKNOWN;
    }
}

/* A pointer to rows, as in `float (*matrix)[4]`, is described by the numbers that they hold. */
static void describe_target(gantry_c_type target, gantry_parameter_facts *facts) {
    gantry_c_type element = gantry_type_element(target);
    facts->element_type = gantry_type_public(element);
    if (!element.bare->obstacle && element.bare->size <= UINT32_MAX) facts->element_size = (uint32_t)element.bare->size;
    if (facts->element_type == GANTRY_TYPE_STRUCT && facts->element_size)
        facts->element_alignment = (uint32_t)gantry_type_alignment(element);
    if (target.qualifiers & GANTRY_CONST)
        facts->read_only = GANTRY_FACT_YES;
    else if (!gantry_type_has(element, GANTRY_SHAPE_VENDORS))
        facts->read_only = GANTRY_FACT_NO;
}

static bool check_passable(gantry_reader *reader, const char *kernel, const gantry_symbol *parameter,
                           const char *name) {
    const gantry_bare_type *type = parameter->type.bare;
    const gantry_token *culprit = type->culprit;
    if (type->obstacle && !culprit)
        return GANTRY_REFUSE(reader, parameter->name,
                             "parameter '%s' of kernel '%s' can't be passed by value: it holds %s", name, kernel,
                             type->obstacle);
    if (type->obstacle)
        return GANTRY_REFUSE(reader, parameter->name,
                             "parameter '%s' of kernel '%s' can't be passed by value: it holds %s '%s' (%s:%" PRIu32
                             ")",
                             name, kernel, type->obstacle, culprit->word->text, culprit->file->text, culprit->line);
    if (type->shape == GANTRY_SHAPE_POINTER && type->target.space == GANTRY_SPACE_LOCAL)
        return GANTRY_REFUSE(reader, parameter->name,
                             "parameter '%s' of kernel '%s' points to GANTRY_LOCAL memory, which a launch can't pass; "
                             "call gantry_scratch(item) in the kernel",
                             name, kernel);
    if (gantry_type_points_to(parameter->type, GANTRY_SHAPE_FUNCTION))
        return GANTRY_REFUSE(reader, parameter->name,
                             "parameter '%s' of kernel '%s' points to a function, which a launch can't pass", name,
                             kernel);
    return true;
}

static bool describe_parameter(const gantry_analysis *analysis, gantry_kernel_facts *kernel,
                               const gantry_symbol *parameter, gantry_parameter_facts *facts) {
    gantry_c_type type = parameter->type;
    facts->name = gantry_analysis_keep_text(analysis, parameter->is_anonymous ? "" : parameter->name->word->text);
    if (!facts->name || !check_passable(analysis->reader, kernel->name, parameter, facts->name)) return false;
    facts->type = gantry_type_public(type);
    facts->flags = GANTRY_PARAMETER_SIGN_KNOWN;
    uint64_t offset = gantry_round_up(kernel->argument_bytes, gantry_type_alignment(type));
    if (offset + type.bare->size > UINT32_MAX)
        return GANTRY_REFUSE(analysis->reader, parameter->name, "the parameters of kernel '%s' take 4 GiB or more",
                             kernel->name);
    facts->offset = (uint32_t)offset;
    facts->size = (uint32_t)type.bare->size;
    kernel->argument_bytes = facts->offset + facts->size;
    if (facts->type == GANTRY_TYPE_POINTER) describe_target(type = type.bare->target, facts);
    return gantry_analysis_describe_fields(analysis, parameter->name, gantry_type_element(type), facts);
}

/* A group's collectives have room for 32 sub-groups. */
static bool describe_sub_groups(gantry_reader *reader, const gantry_symbol *function, gantry_kernel_facts *kernel) {
    const gantry_body *body = function->body;
    uint32_t lanes = kernel->required_sub_group_size = body->required_sub_group_size;
    if (!lanes) return true;
    if (kernel->kind == GANTRY_KERNEL_RANGE)
        return GANTRY_REFUSE(reader, body->bounds,
                             "kernel '%s' takes a gantry_item and so has no sub-groups; make its first parameter a "
                             "gantry_group_item",
                             kernel->name);
    if (lanes > 64 || lanes & (lanes - 1))
        return GANTRY_REFUSE(reader, body->bounds, "GANTRY_REQUIRED_SUB_GROUP_SIZE takes a power of two up to 64");
    if (lanes < 32 && function->vertex.marks & GANTRY_USES_GROUP_REDUCTION &&
        (!kernel->bound_group_items || kernel->bound_group_items > 32 * lanes))
        kernel->bound_group_items = 32 * lanes;
    return true;
}

static bool describe_bounds(gantry_reader *reader, const gantry_body *body, gantry_kernel_facts *kernel) {
    memcpy(kernel->required_group_size, body->required_group_size, sizeof kernel->required_group_size);
    uint64_t items = gantry_volume_32(kernel->required_group_size);
    uint32_t most = kernel->bound_group_items ? kernel->bound_group_items : UINT32_MAX;
    return items <= most ||
           GANTRY_REFUSE(reader, body->bounds,
                         "kernel '%s' requires groups of %" PRIu64 " items, but can have at most %" PRIu32,
                         kernel->name, items, most);
}

static void add_log_parameters(gantry_kernel_facts *kernel) {
    static const gantry_type types[GANTRY_LOG_PARAMETERS] = {GANTRY_TYPE_POINTER, GANTRY_TYPE_POINTER,
                                                             GANTRY_TYPE_UNSIGNED};
    for (uint32_t i = 0; i < GANTRY_LOG_PARAMETERS; i++) {
        uint64_t offset = gantry_round_up(kernel->argument_bytes, sizeof(uint64_t));
        kernel->parameters[kernel->parameter_count++] = (gantry_parameter_facts){
            .name = "", .size = sizeof(uint64_t), .offset = (uint32_t)offset, .type = types[i]};
        kernel->argument_bytes = gantry_saturate_32(offset + sizeof(uint64_t));
    }
}

static bool describe_uses(gantry_reader *reader, const gantry_symbol *function, gantry_kernel_facts *kernel) {
    const gantry_token *needs_group = function->vertex.cause;
    if (kernel->kind == GANTRY_KERNEL_RANGE && needs_group)
        return GANTRY_REFUSE(reader, needs_group,
                             "kernel '%s' reaches '%s', but it takes a gantry_item and so has no group; make its first "
                             "parameter a gantry_group_item",
                             kernel->name, needs_group->word->text);
    kernel->uses = function->vertex.marks;
    kernel->uses_scratch = kernel->uses & GANTRY_USES_SCRATCH ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    kernel->uses_grid_barrier = kernel->uses & GANTRY_USES_GRID_BARRIER ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    kernel->has_own_barrier = kernel->uses & GANTRY_USES_OWN_BARRIER;
    kernel->private_bytes = function->body->private_bytes;
    kernel->static_local_bytes = kernel->local_variable_bytes = gantry_saturate_32(function->body->local_bytes);
    uint64_t targets = function->body->atomic_targets >> 1; /* past the item */
    for (uint32_t i = 0; i < kernel->parameter_count; i++, targets >>= 1)
        kernel->parameters[i].is_atomic_target = targets & 1 && kernel->parameters[i].type == GANTRY_TYPE_POINTER;
    if (kernel->uses & GANTRY_USES_LOG) add_log_parameters(kernel);
    return true;
}

bool gantry_analysis_describe_kernel(const gantry_analysis *analysis, const gantry_symbol *function,
                                     gantry_kernel_facts *kernel) {
    gantry_reader *reader = analysis->reader;
    const gantry_token *name = function->definition->at;
    const gantry_bare_type *type = function->type.bare;
    kernel->name = kernel->symbol = gantry_analysis_keep_text(analysis, name->word->text);
    if (!kernel->name) return false;
    if (!gantry_type_has(type->target, GANTRY_SHAPE_VOID))
        return GANTRY_REFUSE(reader, name, "kernel '%s' must return void; write results through a pointer",
                             kernel->name);
    if (!type->member_count || !gantry_type_is_item(type->members[0].type))
        return GANTRY_REFUSE(reader, name,
                             "the first parameter of kernel '%s' must be a gantry_item or a gantry_group_item",
                             kernel->name);
    kernel->kind =
        gantry_type_is_record(type->members[0].type, GANTRY_RECORD_ITEM) ? GANTRY_KERNEL_RANGE : GANTRY_KERNEL_GROUP;

    kernel->parameter_count = type->member_count - 1;
    kernel->parameters = gantry_arena_allocate(analysis->arena, kernel->parameter_count + GANTRY_LOG_PARAMETERS,
                                               sizeof *kernel->parameters);
    if (!kernel->parameters) {
        gantry_reader_record_memory(reader);
        return false;
    }
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (!describe_parameter(analysis, kernel, function->body->parameters[i + 1], &kernel->parameters[i]))
            return false;
    kernel->bound_group_items = function->body->max_group_items;
    return describe_sub_groups(reader, function, kernel) && describe_bounds(reader, function->body, kernel) &&
           describe_uses(reader, function, kernel) && gantry_analysis_describe_reductions(analysis, function, kernel);
}
