/* Calls of the functions in language/functions.h, whose rows give their types as text. */
#include "language/tree/nodes.h"
#include "model/facts.h"

enum { MAX_PARAMETERS = 4 };

/* One of a row's types: "const T *pointer". */
typedef struct pattern {
    const char *base;
    size_t length;
    bool is_pointer, is_const, is_local;
} pattern;

typedef struct signature {
    const gantry_token *at;
    const gantry_function_name *found;
    pattern result, parameters[MAX_PARAMETERS];
    uint32_t count;
} signature;

static bool take(const char **text, const char *word) {
    bool begins = strncmp(*text, word, strlen(word)) == 0;
    if (begins) *text += strlen(word);
    return begins;
}

static pattern read_pattern(const char *text) {
    pattern read = {.is_local = take(&text, "GANTRY_LOCAL ")};
    read.is_const = take(&text, "const ");
    read.base = text;
    read.length = strcspn(text, " ");
    read.is_pointer = text[read.length] && text[read.length + 1] == '*';
    return read;
}

static signature read_signature(const gantry_token *at, const gantry_function_name *found) {
    signature read = {.at = at, .found = found, .result = read_pattern(found->row->result)};
    for (const char *text = found->row->parameters; text; text = strchr(text + 1, ','))
        read.parameters[read.count++] = read_pattern(text + (*text == ',' ? 2 : 1));
    return read;
}

static bool follows(const pattern *part) {
    return part->length == 1 && part->base[0] == 'T';
}

static gantry_c_type fill(gantry_parser *parser, const pattern *part, gantry_c_type chosen) {
    gantry_c_type type = follows(part) ? chosen : gantry_parser_named_type(parser, part->base, part->length);
    if (!part->is_pointer) return type;
    type.qualifiers = part->is_const ? GANTRY_CONST : 0;
    type.space = part->is_local ? GANTRY_SPACE_LOCAL : GANTRY_SPACE_ANY;
    return gantry_make_pointer_type(parser, type);
}

/* T is what a pointer to T points to, or else the type of the sum of the arguments that are T. */
static gantry_c_type choose_type(gantry_parser *parser, const signature *call, gantry_expression **arguments) {
    const gantry_function_row *row = call->found->row;
    if (call->found->type) return gantry_parser_named_type(parser, call->found->type, strlen(call->found->type));
    gantry_c_type type = GANTRY_BASIC(parser, INT);
    for (uint32_t i = 0; i < call->count; i++) {
        const pattern *part = &call->parameters[i];
        if (!follows(part)) continue;
        gantry_c_type given = (arguments[i] = gantry_make_promoted(parser, arguments[i]))->type;
        if (part->is_pointer && gantry_type_has(given, GANTRY_SHAPE_POINTER)) given = given.bare->target;
        if (!gantry_type_is_number(given) || given.bare->size < sizeof(int32_t) ||
            (row->types == GANTRY_FOR_INTEGERS && gantry_type_is_real(given)))
            gantry_parser_fail(parser, arguments[i]->at, "'%s' doesn't take '%s'%s", call->at->word->text,
                               GANTRY_SPELL(arguments[i]->type),
                               gantry_type_has(given, GANTRY_SHAPE_VENDORS) ? "; cast it" : "");
        if (part->is_pointer) return gantry_type_unqualified(given);
        type = gantry_common_type(parser, type, given);
    }
    return row->types == GANTRY_FOR_REALS && gantry_type_is_integer(type) ? GANTRY_BASIC(parser, DOUBLE) : type;
}

static void check_reduced(gantry_parser *parser, const signature *call, const gantry_expression *argument) {
    if (gantry_type_is_record(argument->type, GANTRY_RECORD_GROUP_ITEM))
        gantry_parser_fail(parser, call->at,
                           "%s is for range kernels; in a group kernel, use a group or grid reduction, or an atomic",
                           call->at->word->text);
    if (gantry_type_has(argument->type, GANTRY_SHAPE_POINTER) &&
        (argument->type.bare->target.space == GANTRY_SPACE_PRIVATE ||
         argument->type.bare->target.space == GANTRY_SPACE_LOCAL))
        gantry_parser_fail(parser, argument->at, "%s needs a pointer to global memory", call->at->word->text);
}

/* An atomic's pointer keeps its mark, as OpenCL C has one for each kind of memory. */
static gantry_expression *convert_argument(gantry_parser *parser, const signature *call, uint32_t index,
                                           gantry_expression *argument, gantry_c_type chosen) {
    const pattern *part = &call->parameters[index];
    gantry_c_type type = fill(parser, part, chosen);
    argument = gantry_make_value(parser, argument);
    if (part->is_pointer && gantry_type_has(argument->type, GANTRY_SHAPE_POINTER) &&
        call->found->row->uses & GANTRY_USES_ATOMICS) {
        gantry_c_type target = type.bare->target;
        gantry_space space = argument->type.bare->target.space;
        if (space == GANTRY_SPACE_PRIVATE)
            gantry_parser_fail(parser, argument->at,
                               "an atomic needs memory that items share, and this is an item's own");
        target.space = (uint8_t)(space == GANTRY_SPACE_CONSTANT ? GANTRY_SPACE_GLOBAL : space);
        type = gantry_make_pointer_type(parser, target);
    }
    if (call->found->row->uses & GANTRY_USES_RANGE_REDUCTION) check_reduced(parser, call, argument);
    if (gantry_type_is_record(type, GANTRY_RECORD_GROUP_ITEM) &&
        gantry_type_is_record(argument->type, GANTRY_RECORD_ITEM))
        gantry_parser_fail(
            parser, call->at,
            "%s needs a group, and a gantry_item has none; make the kernel's first parameter a gantry_group_item",
            call->at->word->text);
    return gantry_make_converted(parser, argument, type, call->at->word->text);
}

static gantry_expression *make_call(gantry_parser *parser, gantry_expression **arguments, const void *user) {
    const signature *call = user;
    const gantry_function_row *row = call->found->row;
    gantry_c_type chosen = choose_type(parser, call, arguments);
    if (chosen.bare->basic == GANTRY_BASIC_LLONG || chosen.bare->basic == GANTRY_BASIC_ULLONG)
        chosen = gantry_basic_type(parser, chosen.bare->basic - GANTRY_BASIC_LLONG + GANTRY_BASIC_LONG);
    bool writes = gantry_function_takes_group(row) && row->uses & ~(uint32_t)GANTRY_USES_SCRATCH;
    for (uint32_t i = 0; i < call->count; i++) {
        arguments[i] = convert_argument(parser, call, i, arguments[i], chosen);
        writes |= call->parameters[i].is_pointer;
    }
    gantry_prologue prologue = {0};
    gantry_keep_order(parser, &prologue, arguments, call->count);
    gantry_expression *node =
        gantry_make_library_call(parser, call->at, row->stem, row->types == GANTRY_FOR_ONE ? "" : chosen.bare->suffix,
                                 fill(parser, &call->result, chosen), arguments, call->count);
    node->function->row = row;
    node->function->acts = writes;
    if (writes) node->effects |= GANTRY_READS_MEMORY | GANTRY_WRITES_MEMORY;
    if (writes && parser->place.function && !parser->place.is_unevaluated)
        parser->place.function->body->writes_memory = true;
    gantry_parser_note_use(parser, row->uses, gantry_function_takes_group(row) ? call->at : NULL);
    return gantry_prologue_finish(parser, &prologue, node);
}

gantry_expression *gantry_parse_function_call(gantry_parser *parser, const gantry_token *name,
                                              const gantry_function_name *found) {
    signature call = read_signature(name, found);
    uint32_t count;
    gantry_expression **arguments = gantry_parse_arguments(parser, &count);
    gantry_parser_require_count(parser, name, call.count, count);
    bool takes_vectors = follows(&call.result);
    for (uint32_t i = 0; i < count; i++)
        takes_vectors &= follows(&call.parameters[i]) && !call.parameters[i].is_pointer;
    for (uint32_t i = 0; takes_vectors && i < count; i++) arguments[i] = gantry_make_value(parser, arguments[i]);
    gantry_c_type vector = takes_vectors ? gantry_common_vector(parser, name, arguments, count) : (gantry_c_type){0};
    return vector.bare ? gantry_make_elementwise(parser, name, vector, arguments, count, make_call, &call)
                       : make_call(parser, arguments, &call);
}
