/* What one function's body does with memory, and where its values go. */
#include "base/numbers.h"
#include "language/analysis/analysis.h"

enum { MAX_FOLLOWED_PARAMETERS = 64 };

typedef struct walker {
    gantry_analysis *analysis;
    gantry_symbol *function;
    bool has_stored; /* on some path from the function's start to here */
    bool is_in_loop;
    bool is_in_switch;         /* and in no loop within it */
    uint64_t touched, settled; /* the parameters that it has gone through so far, and had by its latest store */
    bool has_gone_back;        /* through one of those, after a store */
} walker;

static bool walk_expression(walker *self, gantry_expression *expression);
static void walk_statements(walker *self, const gantry_statement *statement);

static void note(const walker *self, bool holds, uint32_t uses) {
    if (holds) self->function->vertex.marks |= uses;
}

/* ---- Indices ----------------------------------------------------------------------------------------------------- */

/* Leads from `user` to each variable and function whose value goes into this one by no more than adding and scaling. */
static void link_index(const walker *self, gantry_vertex *user, const gantry_expression *value) {
    if (!value || !gantry_type_is_integer(value->type)) return;
    if (value->kind == GANTRY_EXPRESSION_ASSIGNMENT) value = value->operands[0];
    if (value->kind == GANTRY_EXPRESSION_NAME || value->kind == GANTRY_EXPRESSION_CALL) {
        if (gantry_vertex_link(&self->analysis->reader->arena, user, &value->symbol->index) != GANTRY_OK)
            gantry_reader_record_memory(self->analysis->reader);
        return;
    }
    for (uint32_t i = 0; i < value->count; i++)
        if (gantry_expression_passes_on(value, i)) link_index(self, user, value->operands[i]);
}

static void link_counters(const walker *self, const gantry_expression *step) {
    if (step && step->kind == GANTRY_EXPRESSION_ASSIGNMENT) link_index(self, &self->analysis->indices, step);
    for (uint32_t i = 0; step && step->kind == GANTRY_EXPRESSION_SEQUENCE && i < step->count; i++)
        link_counters(self, step->operands[i]);
}

/* ---- Pointers ---------------------------------------------------------------------------------------------------- */

/* The bit of the parameter that a pointer points into, or 0. */
static uint64_t find_origin(const gantry_expression *pointer) {
    for (;;) {
        if (pointer->kind == GANTRY_EXPRESSION_ADDRESS) {
            pointer = gantry_expression_root(pointer->operands[0]);
            if (pointer->kind != GANTRY_EXPRESSION_DEREFERENCE && pointer->kind != GANTRY_EXPRESSION_INDEX) return 0;
        } else if (pointer->kind != GANTRY_EXPRESSION_CONVERSION && pointer->kind != GANTRY_EXPRESSION_BINARY &&
                   pointer->kind != GANTRY_EXPRESSION_SEQUENCE) {
            return pointer->kind == GANTRY_EXPRESSION_NAME ? pointer->symbol->origin : 0;
        }
        pointer = pointer->operands[pointer->kind == GANTRY_EXPRESSION_SEQUENCE ? pointer->count - 1 : 0];
    }
}

/* A variable that is ever set from anything else stands for no parameter from then on. */
static void set_variable(const walker *self, gantry_symbol *variable, const gantry_expression *value, bool varies) {
    if (variable->kind == GANTRY_SYMBOL_STATIC) return;
    link_index(self, &variable->index, value);
    gantry_analysis_note_source(variable, value);
    variable->origin = find_origin(value) & (variable->has_origin ? variable->origin : UINT64_MAX);
    variable->has_origin = true;
    variable->varies |= varies;
}

/* ---- Memory ------------------------------------------------------------------------------------------------------ */

/* Whether a compiler may keep such a variable in memory even if its address is never taken. */
static bool is_memory(gantry_c_type type) {
    return !gantry_type_is_item(type) && (type.bare->has_array_or_union || type.bare->has_vendor_part);
}

static bool is_private(const gantry_expression *place) {
    const gantry_expression *root = gantry_expression_root(place);
    if (root->kind == GANTRY_EXPRESSION_NAME) return root->symbol->kind <= GANTRY_SYMBOL_TEMPORARY;
    return root->kind != GANTRY_EXPRESSION_DEREFERENCE && root->kind != GANTRY_EXPRESSION_INDEX;
}

static void add_variable(const walker *self, gantry_symbol *variable) {
    gantry_body *body = self->function->body;
    if (variable->kind == GANTRY_SYMBOL_LOCAL) {
        body->locals = gantry_arena_grow(&self->analysis->reader->arena, (void *)body->locals, body->local_count,
                                         sizeof(gantry_symbol *));
        if (body->locals) body->locals[body->local_count++] = variable;
        if (!body->locals) gantry_reader_record_memory(self->analysis->reader);
        return;
    }
    if (!gantry_type_is_item(variable->type))
        body->private_bytes = gantry_saturating_add(body->private_bytes, variable->type.bare->size);
    note(self, is_memory(variable->type), GANTRY_USES_PRIVATE_MEMORY);
}

/* A vectoriser that is promised independent items joins accesses that have one base, and so moves them past others,
 * which may reach the same address. Those through different parameters keep their order. An `origin` of 0 is any. */
static void note_access(walker *self, uint64_t origin) {
    if (!origin) origin = UINT64_MAX;
    self->has_gone_back |= self->has_stored && origin & self->settled;
    self->touched |= origin;
    self->function->body->accesses = true;
}

/* It follows a note of its access. */
static void note_store(walker *self) {
    note(self, (self->has_stored && self->has_gone_back) || self->is_in_loop, GANTRY_USES_SEVERAL_STORES);
    self->has_stored = self->function->body->stores = true;
    self->settled = self->touched;
}

/* For a loop, or anything else whose paths are not followed: what is in it may run many times, or not at all. */
static void walk_as_loop(walker *self, const gantry_statement *loop) {
    bool was_in_loop = self->is_in_loop, was_in_switch = self->is_in_switch, had_stored = self->has_stored;
    self->is_in_loop = true;
    self->is_in_switch = loop->kind == GANTRY_STATEMENT_SWITCH;
    walk_expression(self, loop->expression);
    walk_statements(self, loop->body);
    walk_expression(self, loop->step);
    link_counters(self, loop->step);
    self->is_in_loop = was_in_loop;
    self->is_in_switch = was_in_switch;
    self->has_stored |= had_stored;
}

/* ---- Expressions ------------------------------------------------------------------------------------------------- */

static void walk_name(walker *self, gantry_symbol *symbol, const gantry_token *at) {
    symbol->is_used = true;
    if (symbol->body) symbol->body->unseen_call = at;
    if (symbol->kind == GANTRY_SYMBOL_LOCAL ||
        (symbol->kind == GANTRY_SYMBOL_STATIC && !(gantry_type_element(symbol->type).qualifiers & GANTRY_CONST)))
        note_access(self, 0);
    note(self, symbol->kind == GANTRY_SYMBOL_STATIC && gantry_variable_is_stored(symbol), GANTRY_USES_STORAGE);
}

/* Vendor's code may do anything to what it names. */
static void walk_vendor_text(walker *self, const gantry_vendor_text *text) {
    for (size_t i = 0; i < text->count; i++) {
        gantry_symbol *symbol = text->symbols[i];
        gantry_function_name found;
        if (symbol) {
            walk_name(self, symbol, &text->tokens[i]);
            if (!symbol->body && !(symbol->type.qualifiers & GANTRY_CONST)) gantry_analysis_note_source(symbol, NULL);
        } else if (self->function->vertex.marks & GANTRY_USES_RANGE_REDUCTION &&
                   gantry_functions_find(text->tokens[i].word->text, &found) &&
                   found.row->uses & GANTRY_USES_RANGE_REDUCTION) {
            self->function->body->unseen_call = &text->tokens[i];
        }
        if (gantry_token_is(&text->tokens[i], "return")) gantry_analysis_note_source(self->function, NULL);
    }
}

/* A compiler that inlines a function gives each call variables of its own. */
static void walk_call(walker *self, gantry_expression *call) {
    gantry_body *own = self->function->body, *callee = call->symbol->body;
    own->private_bytes = gantry_saturating_add(own->private_bytes, callee->private_bytes);
    if (callee->progress == GANTRY_REACHED)
        gantry_analysis_note_reductions(self->analysis, own, call);
    else
        callee->unseen_call = call->at;
    if (callee->accesses) note_access(self, 0);
    if (callee->stores) note_store(self);
    note(self, is_memory(call->type), GANTRY_USES_PRIVATE_MEMORY);
    for (uint32_t i = 0; i < call->count && callee->parameters; i++) {
        link_index(self, &callee->parameters[i]->index, call->operands[i]);
        if (i < MAX_FOLLOWED_PARAMETERS && callee->atomic_targets >> i & 1)
            own->atomic_targets |= find_origin(call->operands[i]);
    }
}

static void walk_library_call(walker *self, gantry_expression *call) {
    const gantry_function_row *row = call->function->row;
    if (gantry_expression_is_reduction(call)) {
        gantry_analysis_note_reductions(self->analysis, self->function->body, call);
        self->function->body->atomic_targets |= find_origin(call->operands[1]);
        return;
    }
    if (row && row->uses & GANTRY_USES_ATOMICS) {
        self->function->body->atomic_targets |= find_origin(call->operands[0]);
        return;
    }
    for (uint32_t i = 0; i < call->count; i++) {
        if (!gantry_type_has(call->operands[i]->type, GANTRY_SHAPE_POINTER)) continue;
        note_access(self, 0);
        if (!(call->operands[i]->type.bare->target.qualifiers & GANTRY_CONST)) note_store(self);
    }
}

static void walk_index(const walker *self, const gantry_expression *element, bool index_varies) {
    const gantry_expression *base = element->operands[0], *index = element->operands[1];
    link_index(self, &self->analysis->indices, index);
    if (!gantry_type_has(base->type, GANTRY_SHAPE_ARRAY)) return;
    gantry_symbol *variable = gantry_expression_variable(base);
    if (variable) variable->is_indexed_freely |= index_varies;
    bool is_items_field = base->kind == GANTRY_EXPRESSION_MEMBER && gantry_type_is_item(base->operands[0]->type);
    note(self, is_private(base) && !(is_items_field && index->kind == GANTRY_EXPRESSION_CONSTANT),
         GANTRY_USES_PRIVATE_MEMORY);
}

static void walk_assignment(walker *self, const gantry_expression *assignment, bool varies) {
    const gantry_expression *place = assignment->operands[0];
    if (place->kind == GANTRY_EXPRESSION_NAME) set_variable(self, place->symbol, assignment->operands[1], varies);
    gantry_symbol *whole = gantry_expression_variable(place);
    if (whole && place->kind != GANTRY_EXPRESSION_NAME) gantry_analysis_note_source(whole, NULL);
    if (is_private(place)) return;
    const gantry_expression *root = gantry_expression_root(place);
    note_access(self, root->kind == GANTRY_EXPRESSION_NAME ? 0 : find_origin(root->operands[0]));
    note_store(self);
}

/* Gives whether the value is likely to differ among items. Only speed depends on that. */
static bool walk_expression(walker *self, gantry_expression *expression) {
    if (!expression) return false;
    bool varies = false, last_varies = false;
    for (uint32_t i = 0; i < expression->count; i++)
        varies |= last_varies = walk_expression(self, expression->operands[i]);
    bool is_pointer = gantry_type_has(expression->type, GANTRY_SHAPE_POINTER) &&
                      !gantry_type_points_to(expression->type, GANTRY_SHAPE_FUNCTION);
    if ((expression->kind == GANTRY_EXPRESSION_INDEX || expression->kind == GANTRY_EXPRESSION_DEREFERENCE) &&
        !gantry_type_has(expression->operands[0]->type, GANTRY_SHAPE_ARRAY))
        note_access(self, find_origin(expression->operands[0]));
    switch (expression->kind) {
    case GANTRY_EXPRESSION_NAME: walk_name(self, expression->symbol, expression->at); return expression->symbol->varies;
    case GANTRY_EXPRESSION_INDEX:
        walk_index(self, expression, last_varies);
        /* fall through */
    case GANTRY_EXPRESSION_MEMBER:
    case GANTRY_EXPRESSION_DEREFERENCE: note(self, expression->type.bare->has_pointer, GANTRY_USES_ADDRESSES); break;
    case GANTRY_EXPRESSION_ADDRESS: note(self, is_private(expression->operands[0]), GANTRY_USES_PRIVATE_MEMORY); break;
    case GANTRY_EXPRESSION_CONSTANT: note(self, is_pointer && expression->bits, GANTRY_USES_ADDRESSES); break;
    case GANTRY_EXPRESSION_CONVERSION:
        note(self, is_pointer && !gantry_type_has(expression->operands[0]->type, GANTRY_SHAPE_POINTER),
             GANTRY_USES_ADDRESSES);
        break;
    case GANTRY_EXPRESSION_BINARY:
        if (is_pointer) link_index(self, &self->analysis->indices, expression->operands[1]);
        break;
    case GANTRY_EXPRESSION_ASSIGNMENT: walk_assignment(self, expression, last_varies); break;
    case GANTRY_EXPRESSION_CALL: walk_call(self, expression); break;
    case GANTRY_EXPRESSION_LIBRARY: walk_library_call(self, expression); break;
    case GANTRY_EXPRESSION_BLOCK: walk_as_loop(self, &(gantry_statement){.body = expression->statements}); return true;
    case GANTRY_EXPRESSION_VENDORS: walk_vendor_text(self, expression->text); return true;
    default: break;
    }
    return varies;
}

/* ---- Statements -------------------------------------------------------------------------------------------------- */

static void walk_if(walker *self, const gantry_statement *branch) {
    bool some_branch_has_stored = false;
    for (; branch && branch->kind == GANTRY_STATEMENT_IF; branch = branch->otherwise) {
        walk_expression(self, branch->expression);
        bool had_stored = self->has_stored;
        walk_statements(self, branch->body);
        some_branch_has_stored |= self->has_stored;
        self->has_stored = had_stored;
    }
    walk_statements(self, branch);
    self->has_stored |= some_branch_has_stored;
}

static void walk_statement(walker *self, const gantry_statement *statement) {
    gantry_symbol *symbol = statement->symbol;
    switch (statement->kind) {
    case GANTRY_STATEMENT_BLOCK: walk_statements(self, statement->body); break;
    case GANTRY_STATEMENT_EXPRESSION: walk_expression(self, gantry_discard(statement->expression)); break;
    case GANTRY_STATEMENT_DECLARATION:
        add_variable(self, symbol);
        if (symbol->value) set_variable(self, symbol, symbol->value, walk_expression(self, symbol->value));
        break;
    case GANTRY_STATEMENT_IF: walk_if(self, statement); break;
    case GANTRY_STATEMENT_LOOP:
    case GANTRY_STATEMENT_DO:
    case GANTRY_STATEMENT_SWITCH: walk_as_loop(self, statement); break;
    case GANTRY_STATEMENT_GOTO: note(self, true, GANTRY_USES_SEVERAL_STORES | GANTRY_USES_JUMPS); break;
    case GANTRY_STATEMENT_CASE: note(self, !self->is_in_switch, GANTRY_USES_JUMPS); break;
    case GANTRY_STATEMENT_RETURN:
        walk_expression(self, statement->expression);
        link_index(self, &self->function->index, statement->expression);
        gantry_analysis_note_source(self->function, statement->expression);
        self->has_stored = false;
        break;
    default: walk_expression(self, statement->expression); break;
    }
}

static void walk_statements(walker *self, const gantry_statement *statement) {
    for (; statement; statement = statement->next) walk_statement(self, statement);
}

void gantry_analysis_walk(gantry_analysis *analysis, gantry_symbol *function) {
    walker self = {.analysis = analysis, .function = function};
    gantry_body *body = function->body;
    for (uint32_t i = 0; body->parameters && i < function->type.bare->member_count; i++) {
        gantry_symbol *parameter = body->parameters[i];
        add_variable(&self, parameter);
        gantry_analysis_note_parameter(parameter, i);
        parameter->origin = i < MAX_FOLLOWED_PARAMETERS ? UINT64_C(1) << i : 0;
        parameter->has_origin = true;
        parameter->varies = !body->kernel || i == 0;
    }
    walk_statements(&self, body->statements);
    gantry_analysis_list_reductions(analysis, body);
}
