#include "language/kernels.h"

#include <inttypes.h>

#include "base/numbers.h"
#include "language/expression.h"
#include "language/fields.h"

typedef struct describer {
    gantry_reader *reader;
    gantry_arena *arena;
    gantry_kernel_facts *kernel;
} describer;

static const char *keep_text(const describer *state, const char *text, size_t length) {
    const char *copy = gantry_arena_copy(state->arena, text, length);
    if (!copy) gantry_reader_record_memory(state->reader);
    return copy;
}

/* A pointer to rows, as in `float (*matrix)[4]`, is described by the numbers that they hold. */
static void describe_target(gantry_c_type target, gantry_parameter_facts *facts) {
    gantry_c_type element = gantry_type_element(target);
    facts->element_type = gantry_type_public(element);
    facts->element_size = (uint32_t)gantry_type_layout(element).size;
    if (facts->element_type == GANTRY_TYPE_STRUCT && facts->element_size)
        facts->element_alignment = (uint32_t)gantry_type_layout(element).alignment;
    if (target.is_const)
        facts->read_only = GANTRY_FACT_YES;
    else if (element.bare->shape != GANTRY_SHAPE_UNKNOWN)
        facts->read_only = GANTRY_FACT_NO;
}

/* Leaves out what a type's name can't hold: `register`, attributes, and parentheses around a plain value's name. */
static bool spell_declaration(gantry_reader *reader, const gantry_token *token, const gantry_token *end,
                              bool keeps_parentheses, gantry_buffer *text) {
    for (const gantry_token *previous = NULL; token < end; token++) {
        int code = gantry_token_code(token);
        if (code == GANTRY_CODE_ATTRIBUTE || code == GANTRY_CODE_ALIGNAS) {
            token += token[1].span + 1;
        } else if (code != GANTRY_CODE_STORAGE && (keeps_parentheses || code != '(' || token + token->span < end)) {
            if (!gantry_reader_spend(reader, token, 0, token->word->length)) return false;
            if (previous) gantry_buffer_append_text(text, " ");
            gantry_buffer_append(text, token->word->text, token->word->length);
            previous = token;
        }
    }
    return gantry_reader_check(reader, text);
}

static bool describe_text(const describer *state, const gantry_parameter *parameter, gantry_parameter_facts *facts) {
    const gantry_declarator *declarator = &parameter->declarator;
    const gantry_token *name = declarator->name, *rest = declarator->has_name ? name + 1 : name;
    bool is_pointer = facts->type == GANTRY_TYPE_POINTER;
    gantry_buffer head = {0}, tail = {0};
    /* An array parameter's length means nothing, and may name another parameter, which the entry point renames. */
    if (gantry_token_code(rest) == '[') {
        gantry_buffer_append_text(&tail, "[]");
        rest += rest->span + 1;
    }
    if (spell_declaration(state->reader, parameter->first, name, is_pointer, &head) &&
        (!is_pointer || spell_declaration(state->reader, rest, parameter->end, true, &tail)) &&
        gantry_reader_spend(state->reader, name, 0, name->word->length)) {
        facts->name = keep_text(state, name->word->text, declarator->has_name ? name->word->length : 0);
        facts->head = keep_text(state, head.data, head.size);
        facts->tail = keep_text(state, tail.data, tail.size);
    }
    gantry_buffer_free(&head);
    gantry_buffer_free(&tail);
    return state->reader->status == GANTRY_OK;
}

static bool refuse_layout(const describer *state, const gantry_token *at, const char *name, gantry_layout layout) {
    const gantry_token *culprit = layout.culprit;
    if (!culprit)
        return GANTRY_REFUSE(state->reader, at, "parameter '%s' of kernel '%s' can't be passed by value: it holds %s",
                             name, state->kernel->name, layout.obstacle);
    return GANTRY_REFUSE(
        state->reader, at, "parameter '%s' of kernel '%s' can't be passed by value: it holds %s '%s' (%s:%" PRIu32 ")",
        name, state->kernel->name, layout.obstacle, culprit->word->text, culprit->file->text, culprit->line);
}

static bool describe_parameter(const describer *state, const gantry_parameter *parameter,
                               gantry_parameter_facts *facts) {
    gantry_kernel_facts *kernel = state->kernel;
    const gantry_declarator *declarator = &parameter->declarator;
    const gantry_token *at = parameter->first;
    if (!parameter->is_understood)
        return GANTRY_REFUSE(state->reader, at, "cannot read the parameter of kernel '%s' that begins with '%s'",
                             kernel->name, at->word->text);
    facts->type = gantry_type_public(declarator->type);
    facts->flags = GANTRY_PARAMETER_SIGN_KNOWN;
    if (!describe_text(state, parameter, facts)) return false;

    gantry_layout layout = gantry_type_layout(declarator->type);
    if (declarator->attributes.unreadable)
        gantry_layout_obstruct(&layout, GANTRY_UNREADABLE_ATTRIBUTE, declarator->attributes.unreadable);
    if (layout.obstacle) return refuse_layout(state, at, facts->name, layout);
    if (facts->type == GANTRY_TYPE_POINTER) {
        if (declarator->type.bare->target.is_local)
            return GANTRY_REFUSE(state->reader, at,
                                 "parameter '%s' of kernel '%s' points to GANTRY_LOCAL memory, which a launch can't "
                                 "pass; call gantry_scratch(item) in the kernel",
                                 facts->name, kernel->name);
        describe_target(declarator->type.bare->target, facts);
    }
    uint64_t offset = gantry_round_up(kernel->argument_bytes, layout.alignment);
    if (offset + layout.size > UINT32_MAX)
        return GANTRY_REFUSE(state->reader, at, "the parameters of kernel '%s' take 4 GiB or more", kernel->name);
    facts->offset = (uint32_t)offset;
    facts->size = (uint32_t)layout.size;
    kernel->argument_bytes = facts->offset + facts->size;
    gantry_c_type whole = facts->type == GANTRY_TYPE_POINTER ? declarator->type.bare->target : declarator->type;
    return gantry_fields_describe(state->reader, at, gantry_type_element(whole), state->arena, facts);
}

/* Reads up to `most` sizes from the parentheses after `mark`, leaving the others as they are. */
static bool read_sizes(gantry_parser parser, gantry_token *mark, uint32_t *sizes, size_t most) {
    parser.at = mark + 1;
    /* One prototype can lend its mark to any number of kernels. */
    if (!gantry_reader_spend(parser.reader, mark, parser.at->span, 0)) return false;
    for (size_t i = 0; i < most && gantry_parser_accept(&parser, i == 0 ? '(' : ','); i++) {
        int64_t size;
        if (!gantry_evaluate_constant(&parser, &size) || size < 1 || size > UINT32_MAX) break;
        sizes[i] = (uint32_t)size;
        if (gantry_parser_code(&parser) == ')') return true;
    }
    return GANTRY_REFUSE(parser.reader, mark, "%s takes %s from 1 to %" PRIu32, mark->word->text,
                         most == 1 ? "one integer constant" : "one to three integer constants", UINT32_MAX);
}

static bool describe_bounds(const gantry_parser *parser, const gantry_kernel_marks *marks,
                            gantry_kernel_facts *kernel) {
    if (marks->max_group_items && !read_sizes(*parser, marks->max_group_items, &kernel->bound_group_items, 1))
        return false;
    if (!marks->required_group_size) return true;
    uint32_t *size = kernel->required_group_size;
    size[1] = size[2] = 1;
    if (!read_sizes(*parser, marks->required_group_size, size, 3)) return false;
    uint32_t most = kernel->bound_group_items ? kernel->bound_group_items : UINT32_MAX;
    if (gantry_volume_32(size) <= most) return true;
    return GANTRY_REFUSE(parser->reader, marks->required_group_size,
                         "kernel '%s' requires groups of %" PRIu64 " items, but can have at most %" PRIu32,
                         kernel->name, gantry_volume_32(size), most);
}

bool gantry_kernel_describe(gantry_parser *parser, const gantry_declarator *function, const gantry_kernel_marks *marks,
                            const gantry_parameter *parameters, size_t parameter_count, gantry_arena *arena,
                            gantry_kernel_facts *kernel) {
    describer state = {.reader = parser->reader, .arena = arena, .kernel = kernel};
    const gantry_token *name = function->name;
    kernel->name = kernel->symbol = keep_text(&state, name->word->text, name->word->length);
    if (!kernel->name) return false;
    if (function->type.bare->target.bare->shape != GANTRY_SHAPE_VOID)
        return GANTRY_REFUSE(state.reader, name, "kernel '%s' must return void; write results through a pointer",
                             kernel->name);
    gantry_shape item = parameter_count ? parameters[0].declarator.type.bare->shape : GANTRY_SHAPE_UNKNOWN;
    if (item != GANTRY_SHAPE_ITEM && item != GANTRY_SHAPE_GROUP_ITEM)
        return GANTRY_REFUSE(state.reader, name,
                             "the first parameter of kernel '%s' must be a gantry_item or a gantry_group_item",
                             kernel->name);
    if (!parameters[0].is_understood)
        return GANTRY_REFUSE(state.reader, parameters[0].first, "expected ',' or ')' after the item of kernel '%s'",
                             kernel->name);
    kernel->kind = item == GANTRY_SHAPE_ITEM ? GANTRY_KERNEL_RANGE : GANTRY_KERNEL_GROUP;

    kernel->parameter_count = (uint32_t)parameter_count - 1;
    kernel->parameters = gantry_arena_allocate(arena, kernel->parameter_count, sizeof *kernel->parameters);
    if (!kernel->parameters) {
        gantry_reader_record_memory(state.reader);
        return false;
    }
    for (uint32_t i = 0; i < kernel->parameter_count; i++)
        if (!describe_parameter(&state, &parameters[i + 1], &kernel->parameters[i])) return false;
    return describe_bounds(parser, marks, kernel);
}

bool gantry_kernel_describe_uses(gantry_reader *reader, const gantry_node *node, gantry_kernel_facts *kernel) {
    if (kernel->kind == GANTRY_KERNEL_RANGE && node->group_call)
        return GANTRY_REFUSE(reader, node->group_call,
                             "kernel '%s' reaches %s, but it takes a gantry_item and so has no group; make its first "
                             "parameter a gantry_group_item",
                             kernel->name, node->group_call->word->text);
    kernel->uses = node->uses;
    kernel->uses_scratch = node->uses & GANTRY_USES_SCRATCH ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    kernel->uses_grid_barrier = node->uses & GANTRY_USES_GRID_BARRIER ? GANTRY_FACT_YES : GANTRY_FACT_NO;
    return true;
}
