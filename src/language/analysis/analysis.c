/* The call graph: what each kernel reaches, and what follows from that. */
#include "language/analysis/analysis.h"

#include <inttypes.h>

#include "base/numbers.h"

enum { MAX_LOCAL_ALIGNMENT = 128 };

typedef struct frame {
    gantry_symbol *function;
    const gantry_mention *call; /* the one that is being followed */
} frame;

const char *gantry_analysis_keep_text(const gantry_analysis *analysis, const char *text) {
    const char *copy =
        gantry_reader_spend(analysis->reader, &(gantry_token){.file = analysis->reader->empty_word}, 0, strlen(text))
            ? gantry_arena_copy(analysis->arena, text, strlen(text))
            : NULL;
    if (!copy) gantry_reader_record_memory(analysis->reader);
    return copy;
}

/* The latest call leads back to a function on the stack. Vendor's code may recurse. */
static bool allow_cycle(gantry_reader *reader, const frame *top) {
    const gantry_mention *closing = top->call;
    for (; gantry_reader_spend(reader, closing->at, 1, 0); top--) {
        if (top->call->at->flags & GANTRY_TOKEN_VENDORS || top->function->body->is_vendors) return true;
        if (top->function == closing->callee) break;
    }
    return GANTRY_REFUSE(
        reader, closing->at,
        "this call makes '%s' recursive, and not every device has recursion. Write a loop, or put the call under "
        "#ifdef GANTRY_TARGET_CUDA, or the like",
        closing->callee->name->word->text);
}

/* Walks all that `root` reaches, each function after those that it calls. A chain of calls can be of any length. */
static bool visit(gantry_analysis *analysis, gantry_symbol *root, gantry_buffer *stack) {
    gantry_reader *reader = analysis->reader;
    for (gantry_symbol *entered = root->body->progress ? NULL : root; entered || stack->size;) {
        if (entered) {
            entered->body->progress = GANTRY_ENTERED;
            gantry_buffer_append(stack, &(frame){entered, entered->body->calls}, sizeof(frame));
            entered = NULL;
        }
        if (!gantry_reader_check(reader, stack)) return false;
        frame *top = (frame *)(void *)(stack->data + stack->size) - 1;
        if (!top->call) {
            gantry_analysis_walk(analysis, top->function);
            top->function->body->progress = GANTRY_REACHED;
            gantry_buffer_truncate(stack, stack->size - sizeof *top);
            continue;
        }
        gantry_symbol *callee = top->call->callee;
        if (!callee->definition && !callee->body->is_vendors)
            return GANTRY_REFUSE(reader, top->call->at, "'%s' is declared, but never defined",
                                 callee->name->word->text);
        if (callee->body->progress == GANTRY_ENTERED && !allow_cycle(reader, top)) return false;
        if (callee->body->progress == GANTRY_UNREACHED)
            entered = callee;
        else
            top->call = top->call->next;
    }
    return reader->status == GANTRY_OK;
}

static bool is_kernel(const gantry_statement *statement) {
    return statement->kind == GANTRY_STATEMENT_DECLARATION && statement->symbol && statement->symbol->body &&
           statement->symbol->body->kernel;
}

static bool visit_all(gantry_analysis *analysis) {
    gantry_buffer stack = {0};
    bool ok = true;
    for (const gantry_statement *at = analysis->tree->statements; at && ok; at = at->next)
        if (is_kernel(at) || (at->kind == GANTRY_STATEMENT_VENDORS && at->symbol))
            ok = visit(analysis, at->symbol, &stack);
    gantry_buffer_free(&stack);
    for (const gantry_statement *at = analysis->tree->statements; at && ok; at = at->next)
        if (at->symbol && at->symbol->body && at->kind != GANTRY_STATEMENT_PROMISE)
            gantry_vertex_spread(&at->symbol->vertex);
    for (const gantry_statement *at = analysis->tree->statements; at && ok; at = at->next)
        if (at->symbol && at->symbol->body && at->symbol->body->progress)
            ok = gantry_analysis_check_reductions(analysis, at->symbol);
    analysis->indices.marks = 1;
    gantry_vertex_spread(&analysis->indices);
    return ok;
}

/* A variable has one offset in the local memory of every kernel that reaches it, past all that any of them has. */
static bool place_locals(gantry_reader *reader, gantry_symbol *function, uint64_t gap) {
    uint64_t end = 0;
    gantry_vertex_list_reached(&function->vertex, 0);
    for (const gantry_vertex *caller = &function->vertex; caller; caller = caller->next) {
        if (!gantry_reader_spend(reader, function->name, 1, 0)) return false;
        end = gantry_max(end, ((const gantry_symbol *)caller)->body->local_bytes);
    }
    for (uint32_t i = 0; i < function->body->local_count; i++) {
        gantry_symbol *variable = function->body->locals[i];
        if (gantry_variable_alignment(variable) > MAX_LOCAL_ALIGNMENT)
            return GANTRY_REFUSE(reader, variable->name, "a GANTRY_LOCAL variable can be aligned to at most %d bytes",
                                 MAX_LOCAL_ALIGNMENT);
        variable->offset = gantry_round_up(end, gantry_variable_alignment(variable));
        end = gantry_saturating_add(variable->offset, gantry_saturating_add(variable->type.bare->size, gap));
    }
    for (const gantry_vertex *caller = &function->vertex; caller; caller = caller->next) {
        gantry_body *body = ((const gantry_symbol *)caller)->body;
        if (body->kernel) body->local_bytes = end;
    }
    return true;
}

static bool add_kernel(const gantry_analysis *analysis, const gantry_symbol *function) {
    gantry_program_facts *facts = analysis->facts;
    facts->kernels = gantry_arena_grow(analysis->arena, facts->kernels, facts->kernel_count, sizeof *facts->kernels);
    if (!facts->kernels) {
        gantry_reader_record_memory(analysis->reader);
        return false;
    }
    function->body->kernel_index = facts->kernel_count;
    gantry_kernel_facts *kernel = &facts->kernels[facts->kernel_count++];
    if (!gantry_analysis_describe_kernel(analysis, function, kernel)) return false;
    uint64_t most = GANTRY_MAX_STATIC_LOCAL_BYTES - gantry_collectives_local_bytes(kernel->uses);
    if (function->body->local_bytes <= most) return true;
    return GANTRY_REFUSE(analysis->reader, function->definition->at,
                         "kernel '%s' has %" PRIu64
                         " bytes of GANTRY_LOCAL variables, and the limit on every device is %" PRIu64
                         ". For more, launch it with scratch, and use gantry_scratch(item)",
                         kernel->name, function->body->local_bytes, most);
}

static bool has_locals(const gantry_statement *statement) {
    return statement->kind == GANTRY_STATEMENT_DECLARATION && statement->symbol && statement->symbol->body &&
           statement->symbol->body->local_count;
}

static bool list_locals(const gantry_analysis *analysis, const gantry_body *owner, gantry_kernel_facts *kernel) {
    for (uint32_t i = 0; i < owner->local_count; i++) {
        const gantry_symbol *variable = owner->locals[i];
        gantry_local_facts facts = {(uint32_t)variable->offset, (uint32_t)variable->type.bare->size};
        if (variable->offset > GANTRY_MAX_LOCAL_OFFSET)
            return GANTRY_REFUSE(analysis->reader, variable->name,
                                 "there are too many GANTRY_LOCAL variables to check");
        if (GANTRY_ARENA_APPEND(analysis->arena, kernel->locals, kernel->local_count, facts) != GANTRY_OK)
            gantry_reader_record_memory(analysis->reader);
    }
    return analysis->reader->status == GANTRY_OK;
}

/* Places the variables again, with gaps. The kernels' limits have been judged without those. */
static bool spread_locals(const gantry_analysis *analysis) {
    const gantry_statement *first = analysis->tree->statements;
    for (const gantry_statement *at = first; at; at = at->next)
        if (is_kernel(at)) at->symbol->body->local_bytes = 0;
    for (const gantry_statement *at = first; at; at = at->next) {
        if (!has_locals(at)) continue;
        if (!place_locals(analysis->reader, at->symbol, GANTRY_LOCAL_GAP_BYTES)) return false;
        for (const gantry_vertex *caller = &at->symbol->vertex; caller; caller = caller->next) {
            const gantry_symbol *function = (const gantry_symbol *)caller;
            if (function->body->kernel && function->definition &&
                !list_locals(analysis, at->symbol->body, &analysis->facts->kernels[function->body->kernel_index]))
                return false;
        }
    }
    return true;
}

static bool keep_sites(const gantry_analysis *analysis) {
    const gantry_tree *tree = analysis->tree;
    if (!tree->site_count) return true;
    gantry_site_facts *sites = gantry_arena_allocate(analysis->arena, tree->site_count, sizeof *sites);
    if (!sites) gantry_reader_record_memory(analysis->reader);
    for (uint32_t i = 0; sites && i < tree->site_count; i++) {
        const gantry_site_facts *site = &tree->sites[i];
        sites[i] = (gantry_site_facts){site->text ? gantry_analysis_keep_text(analysis, site->text) : NULL,
                                       gantry_analysis_keep_text(analysis, site->file), site->line};
    }
    analysis->facts->sites = sites;
    analysis->facts->site_count = tree->site_count;
    return analysis->reader->status == GANTRY_OK;
}

bool gantry_analyse(gantry_analysis *analysis) {
    const gantry_statement *first = analysis->tree->statements;
    for (const gantry_statement *at = first; at; at = at->next)
        if (at->symbol && at->symbol->kind == GANTRY_SYMBOL_STATIC &&
            (at == at->symbol->definition || !at->symbol->definition) &&
            !gantry_analysis_describe_variable(analysis, at->symbol))
            return false;
    if (!visit_all(analysis)) return false;
    for (const gantry_statement *at = first; at; at = at->next)
        if (has_locals(at) && !place_locals(analysis->reader, at->symbol, 0)) return false;
    for (const gantry_statement *at = first; at; at = at->next)
        if (is_kernel(at) && !add_kernel(analysis, at->symbol)) return false;
    return (!analysis->spreads_locals || spread_locals(analysis)) && keep_sites(analysis);
}
