/* The variables that a statement can name. Inline assembly often declares a register that hides another. */
#include "ptx/parser.h"

typedef struct gantry_ptx_binding {
    const gantry_ptx_variable *variable;
    struct gantry_ptx_binding *hidden, *earlier;
    uint32_t number, depth;
} binding;

gantry_status gantry_ptx_scope_add(gantry_ptx_scope *scope, gantry_arena *arena, const gantry_ptx_variable *variables) {
    for (const gantry_ptx_variable *variable = variables; variable; variable = variable->next) {
        uint32_t count = scope->names.count, number;
        GANTRY_TRY(gantry_name_index_add(&scope->names, arena, variable->name.text, variable->name.length, &number));
        if (number == count) scope->innermost = gantry_arena_grow(arena, scope->innermost, count, sizeof(binding *));
        binding *added = gantry_arena_allocate(arena, 1, sizeof *added);
        if (!scope->innermost || !added) return GANTRY_FAIL_MEMORY();
        *added = (binding){variable, scope->innermost[number], scope->latest, number, scope->depth};
        scope->latest = scope->innermost[number] = added;
    }
    return GANTRY_OK;
}

void gantry_ptx_scope_close(gantry_ptx_scope *scope) {
    for (; scope->latest && scope->latest->depth == scope->depth; scope->latest = scope->latest->earlier)
        scope->innermost[scope->latest->number] = scope->latest->hidden;
    scope->depth--;
}

/* `index` is NULL but for the stem of a numbered name. %r<2> doesn't hide %r, or the %r5 of an outer %r<8>. */
static const binding *find(const gantry_ptx_scope *scope, const char *name, size_t length, const uint64_t *index) {
    enum { MAX_PASSED = 64 }; /* keeps the time linear */
    uint32_t number;
    const binding *at = gantry_name_index_find(&scope->names, name, length, &number) ? scope->innermost[number] : NULL;
    for (int passed = 0; at && passed < MAX_PASSED; at = at->hidden, passed++)
        if (index ? *index < at->variable->numbered : !at->variable->numbered) return at;
    return NULL;
}

const gantry_ptx_variable *gantry_ptx_find_variable(const gantry_ptx_scope *scope, gantry_ptx_span name) {
    size_t stem = name.length;
    while (stem && name.text[stem - 1] >= '0' && name.text[stem - 1] <= '9') stem--;
    uint64_t index;
    bool has_index = gantry_ptx_integer(gantry_ptx_between(name.text + stem, gantry_ptx_end(name)), &index);
    for (; scope; scope = scope->outer) {
        const binding *whole = find(scope, name.text, name.length, NULL);
        const binding *run = has_index ? find(scope, name.text, stem, &index) : NULL;
        if (run && (!whole || run->depth > whole->depth)) return run->variable;
        if (whole) return whole->variable;
    }
    return NULL;
}
