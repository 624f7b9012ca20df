/* A subscript bounds the group only if every item may reach it. One under a test of the local id, as in
 * `if (threadIdx.x < 5) weights[threadIdx.x] = ...`, does not: that kernel needs at least 5 items, not at most. One
 * that sums by shuffles needs a whole warp. */
#include "formats/text/arrays.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "formats/text/values.h"

typedef gantry_native_token token;

enum { MAX_RANK = 4, MAX_STATEMENT_TOKENS = 4096, SCALAR_BYTES = 8, UNKNOWN_TYPE_BYTES = 16, WARP_ITEMS = 32 };

/* Of a function, with what it calls, or of a struct. */
typedef struct summary {
    gantry_group_room room;
    uint64_t private_bytes;
    bool has_barrier, has_local_arrays;
} summary;

typedef struct local_array {
    int64_t extents[MAX_RANK];       /* 0 where unknown */
    bool is_declared, is_understood; /* the latter once it is seen how the local id indexes it */
} local_array;

/* The arrays have an element for each name. */
typedef struct walk {
    gantry_native_value *variables, *file_variables;
    local_array *arrays;
    summary *summaries, *current;
    const token *end, *guarded_until, *loop_end;
    const token *counted_until, *sized_until; /* the ends of tests such as `threadIdx.x < 5`, and of the group's size */
    bool declares_local, declares_array, declares_static, declares_type; /* in the present statement */
    uint64_t element_bytes;
} walk;

static bool is_among(const token *word, const char *words) {
    return word->is_word && gantry_native_is_among(word, words);
}

static void lower(uint32_t *bound, int64_t most) {
    if (most >= 1 && (!*bound || most < *bound)) *bound = (uint32_t)most;
}

/* The `;` or `,` that ends what begins here, or the bracket that encloses it. */
static const token *find_end(const walk *state, const token *at, const char *enders) {
    for (int steps = 0; at < state->end && steps < MAX_STATEMENT_TOKENS && !strchr(enders, *at->text); steps++)
        at += at->span + 1;
    return at < state->end ? at : state->end;
}

/* The last token of a statement, with any `else`. */
static const token *find_statement_end(const walk *state, const token *at) {
    for (int steps = 0; steps < MAX_STATEMENT_TOKENS; steps++) {
        at = find_end(state, at, "{;)]}");
        at += at->span;
        if (at >= state->end || !gantry_native_is(at + 1, "else")) break;
        at += 2;
    }
    return at;
}

static bool tests_local_id(const walk *state, const token *first, const token *end) {
    for (const token *at = first; at < end && at < first + MAX_STATEMENT_TOKENS; at++) {
        gantry_native_value value = gantry_native_evaluate(state->variables, at, at + 1);
        if ((value.local_ids && !value.has_group_ids) || is_among(at, "threadIdx get_local_id thread_rank"))
            return true;
    }
    return false;
}

static void extend(const token **until, const token *last) {
    if (last > *until) *until = last;
}

static void require(uint32_t *least, int64_t items) {
    if (items > *least) *least = (uint32_t)items;
}

/* Notes a test of the form `id < constant`, among others that `&&` or `;` part. */
static void read_count(walk *state, const token *first, const token *end, const token *last, bool is_loop) {
    for (const token *stop; first < end; first = stop + 1) {
        stop = find_end(state, first, "&;)]}");
        const token *less = find_end(state, first, "<>&;)]}");
        if (less >= stop || *less->text == '&') continue;
        bool is_even = *less[1].text == '=';
        gantry_native_value id = gantry_native_evaluate(state->variables, first, less);
        gantry_native_value count = gantry_native_evaluate(state->variables, less + 1 + is_even, stop);
        if (!id.local_ids || !gantry_native_is_constant(count)) continue;
        extend(&state->counted_until, last);
        if (is_loop || *less->text != '<' || !id.is_exact || first <= state->sized_until) continue;
        for (int d = 0; d < 3; d++)
            if (id.local_ids == 1 << d && id.step[d] == 1)
                require(&state->current->room.least[d], count.offset + is_even - id.offset);
    }
}

static void read_condition(walk *state, const token *word) {
    const token *first = word + 2, *end = word + 1 + word[1].span, *last = find_statement_end(state, end + 1);
    bool is_loop = *word->text != 'i';
    if (is_loop) extend(&state->loop_end, last);
    for (const token *at = first; !is_loop && at < end && at < first + MAX_STATEMENT_TOKENS; at++)
        if (is_among(at, "blockDim get_local_size")) extend(&state->sized_until, last);
    if (!tests_local_id(state, first, end)) return;
    extend(&state->guarded_until, last);
    if (end - first < MAX_STATEMENT_TOKENS) read_count(state, first, end, last, is_loop);
}

/* ---- Local arrays ------------------------------------------------------------------------------------------------ */

static void bound_by_index(gantry_group_room *room, gantry_native_value index, int64_t extent) {
    if (!index.is_exact && index.local_ids > 1 && index.step[0]) lower(&room->items, extent / index.step[0]);
    for (int d = 0; d < 3; d++) {
        if (!index.step[d] || !(index.local_ids >> d & 1)) continue;
        lower(&room->size[d], (extent - 1 - index.offset) / index.step[d] + 1);
        /* As in y * 16 + x, where a row ends at the next. */
        for (int other = d + 1; other < 3; other++) lower(&room->size[d], index.step[other] / index.step[d]);
    }
}

static void read_subscripts(walk *state, const token *name) {
    local_array *array = &state->arrays[name->name];
    const token *open = name + 1;
    for (int rank = 0; rank < MAX_RANK && *open->text == '['; rank++, open += open->span + 1) {
        gantry_native_value index = gantry_native_evaluate(state->variables, open + 1, open + open->span);
        bool is_guarded = name <= state->guarded_until, is_direct = index.step[0] || index.step[1] || index.step[2];
        array->is_understood |=
            index.local_ids && !index.has_group_ids && !(is_direct && is_guarded && name > state->counted_until);
        if (array->extents[rank] && !index.has_group_ids && !is_guarded)
            bound_by_index(&state->current->room, index, array->extents[rank]);
    }
}

/* ---- Declarations ------------------------------------------------------------------------------------------------ */

static uint64_t measure_type(const walk *state, const token *type) {
    static const struct {
        const char *name;
        uint64_t bytes;
    } scalars[] = {{"char", 1},  {"bool", 1},    {"short", 2}, {"half", 2},  {"int", 4},
                   {"float", 4}, {"nsigned", 4}, {"long", 8},  {"double", 8}};
    if (state->summaries[type->name].private_bytes) return state->summaries[type->name].private_bytes;
    const char *name = type->text + (*type->text == 'u');
    for (size_t i = 0; i < GANTRY_COUNT_OF(scalars); i++) {
        size_t length = strlen(scalars[i].name);
        if (strncmp(name, scalars[i].name, length) != 0 || name[length + strspn(name + length, "0123456789")]) continue;
        uint64_t lanes = gantry_min(strtoull(name + length, NULL, 10), 16);
        return scalars[i].bytes * gantry_max(lanes + (lanes == 3), 1);
    }
    return UNKNOWN_TYPE_BYTES;
}

static void declare_array(walk *state, const token *name) {
    if (name[-1].is_word) state->element_bytes = measure_type(state, name - 1);
    state->declares_array = true;
    local_array array = {.is_declared = state->declares_local};
    uint64_t bytes = state->element_bytes;
    const token *open = name + 1;
    for (int rank = 0; rank < MAX_RANK && *open->text == '['; rank++, open += open->span + 1) {
        gantry_native_value extent = gantry_native_evaluate(state->variables, open + 1, open + open->span);
        array.extents[rank] = gantry_native_is_constant(extent) && extent.offset > 0 ? extent.offset : 0;
        bytes = gantry_saturating_multiply(bytes, (uint64_t)array.extents[rank]);
    }
    state->arrays[name->name] = array;
    summary *current = state->current;
    bool is_unsized = !bytes && name[1].span > 1;
    if (state->declares_type) current = &state->summaries[name->name];
    if (state->declares_local) {
        current->has_local_arrays |= bytes != 0;
        current->room.unsized_arrays += is_unsized;
    } else if (!state->declares_static) {
        current->private_bytes = gantry_saturating_add(current->private_bytes, bytes);
        current->room.has_unsized_private |= is_unsized;
    }
}

/* Of a function that is called, or of a struct that a variable has. */
static void take_in(walk *state, const token *name) {
    summary *current = state->current;
    const summary *other = &state->summaries[name->name];
    if (other == current || strchr("*)", *name[1].text) || *name[2].text == '[') return;
    if (!state->declares_local)
        current->private_bytes = gantry_saturating_add(current->private_bytes, other->private_bytes);
    current->has_barrier |= other->has_barrier;
    current->has_local_arrays |= other->has_local_arrays;
    current->room.has_unsized_private |= other->room.has_unsized_private;
    require(&current->room.unsized_arrays, other->room.unsized_arrays);
    for (int d = 0; d < 3 && name > state->sized_until; d++) require(&current->room.least[d], other->room.least[d]);
    if (name <= state->guarded_until) return;
    lower(&current->room.items, other->room.items);
    for (int d = 0; d < 3; d++) lower(&current->room.size[d], other->room.size[d]);
}

/* ---- Statements -------------------------------------------------------------------------------------------------- */

static void read_assignment(walk *state, const token *name) {
    gantry_native_value *variable = &state->variables[name->name];
    if (*name[1].text == '=' && *name[2].text != '=') {
        *variable = gantry_native_evaluate(state->variables, name + 2, find_end(state, name + 2, ",;)]}"));
    } else if ((strchr("+-*/<>", *name[1].text) && *name[2].text == *name[1].text) ||
               (strchr("+-*/", *name[1].text) && *name[2].text == '=') ||
               (strchr("+-", *name[-1].text) && *name[-2].text == *name[-1].text)) {
        variable->is_exact &= strchr("<>", *name[1].text) && *name[3].text != '=';
    }
}

static void read_word(walk *state, const token *word) {
    state->declares_local |= is_among(word, "__shared__ __local local");
    state->declares_static |= is_among(word, "static constant __constant __constant__");
    state->declares_type |= gantry_native_is(word, "typedef");
    state->current->has_barrier |=
        is_among(word, "__syncthreads __syncthreads_count __syncthreads_and __syncthreads_or "
                       "barrier work_group_barrier sync");
    if (is_among(word, "__shfl_down __shfl_down_sync __shfl_xor __shfl_xor_sync") && word > state->sized_until) {
        state->current->has_barrier = true;
        require(&state->current->room.least[0], WARP_ITEMS);
    }
    if (is_among(word, "if for while") && *word[1].text == '(') read_condition(state, word);
    if (word <= state->guarded_until && is_among(word, "return continue break goto")) {
        const token *last = is_among(word, "return goto") ? state->end : state->loop_end;
        if (word <= state->counted_until) extend(&state->counted_until, last);
        extend(&state->guarded_until, last);
    }
    if (*word[-1].text == '.') return;

    bool follows_type = word[-1].is_word && !is_among(word - 1, "return else do");
    if (*word[1].text != '[')
        read_assignment(state, word);
    else if (follows_type || (state->declares_array && *word[-1].text == ',' && *word[-2].text == ']'))
        declare_array(state, word);
    else if (state->arrays[word->name].is_declared)
        read_subscripts(state, word);
    take_in(state, word);
}

static void read_token(walk *state, const token *at, const token **statement) {
    if (at->is_word) {
        read_word(state, at);
    } else if (strchr(";{}", *at->text)) {
        state->declares_local = state->declares_array = state->declares_static = state->declares_type = false;
        *statement = at + 1;
    } else if (*at->text == '?' || (strchr("&|", *at->text) && *at[1].text == *at->text)) {
        if (at > state->guarded_until && tests_local_id(state, *statement, at))
            extend(&state->guarded_until, find_end(state, at, ";)]}"));
    }
}

/* An array whose use wasn't followed, as through a pointer, most likely has an element for each item. */
static void close_arrays(walk *state, const token *first, const token *end) {
    for (const token *at = first; at < end; at++) {
        local_array *array = &state->arrays[at->name];
        if (!at->is_word) continue;
        if (array->is_declared && !array->is_understood && !array->extents[1] &&
            array->extents[0] >= GANTRY_LEAST_GUESSED_ROOM)
            lower(&state->current->room.items, array->extents[0]);
        state->variables[at->name] = state->file_variables[at->name];
    }
    for (const token *at = first; at < end; at++)
        if (at->is_word && at[-1].is_word && *at[1].text == '[') state->arrays[at->name] = (local_array){0};
}

static void read_body(walk *state, const token *name, const token *open) {
    const token *file_end = state->end, *statement = open + 1;
    summary *file = state->current;
    state->current = &state->summaries[name->name];
    state->guarded_until = state->counted_until = state->sized_until = state->loop_end = open;
    state->end = open + open->span;
    state->declares_local = state->declares_array = state->declares_static = state->declares_type = false;
    for (const token *at = name + 1; at < open; at++) state->variables[at->name] = (gantry_native_value){0};
    for (const token *at = open + 1; at < state->end; at++) read_token(state, at, &statement);
    close_arrays(state, name + 1, state->end);
    state->current = file;
    state->end = file_end;
}

/* Its name is the tag, and else that of its typedef. */
static void read_struct(walk *state, const token *open) {
    const token *after = open + open->span + 1, *name = gantry_native_is(open - 1, "struct") ? after : open - 1;
    if (!name->is_word) return;
    summary *members = &state->summaries[name->name];
    read_body(state, name, open);
    for (const token *at = open + 1; at < after - 1; at += at->span + 1)
        if (strchr(",;", *at->text) && *at[-1].text != ']')
            members->private_bytes = gantry_saturating_add(members->private_bytes, SCALAR_BYTES);
    if (after->is_word) state->summaries[after->name] = *members;
}

static void read_file(walk *state, const token *first) {
    const token *function = NULL, *statement = first;
    for (const token *at = first; at < state->end; at++) {
        if (*at->text == '(') {
            if (at[-1].is_word && strncmp(at[-1].text, "__", 2) != 0) function = at - 1;
            at += at->span;
        } else if (*at->text == '{' && function) {
            read_body(state, function, at);
            at += at->span - 1;
        } else if (*at->text == '{' && (gantry_native_is(at - 1, "struct") || gantry_native_is(at - 2, "struct"))) {
            read_struct(state, at);
            at += at->span - 1;
        } else {
            read_token(state, at, &statement);
            if (at->is_word) state->file_variables[at->name] = state->variables[at->name];
            if (statement > at) function = NULL;
        }
    }
}

/* A kernel's name is as in "blas::scale<float>". */
static void describe(const walk *state, const gantry_native_tokens *tokens, gantry_kernel_facts *kernel) {
    const char *end = kernel->name + strcspn(kernel->name, "<"), *start = end;
    while (start > kernel->name && start[-1] != ':') start--;
    uint32_t name;
    if (!gantry_name_index_find(&tokens->names, start, (size_t)(end - start), &name)) return;
    const summary *found = &state->summaries[name];
    kernel->room = found->room;
    kernel->room.is_known = found->has_local_arrays && !found->room.unsized_arrays;
    kernel->private_bytes = found->private_bytes;
    kernel->has_own_barrier |= found->has_barrier;
}

gantry_status gantry_native_arrays_read(gantry_native_tokens *tokens, gantry_program_facts *facts) {
    summary file = {0};
    walk state = {.current = &file};
    const token *first;
    GANTRY_TRY(gantry_native_tokens_finish(tokens, &first, &state.end));
    size_t count = (size_t)tokens->names.count + 1;
    state.variables = gantry_arena_allocate(&tokens->arena, count, sizeof *state.variables);
    state.file_variables = gantry_arena_allocate(&tokens->arena, count, sizeof *state.variables);
    state.arrays = gantry_arena_allocate(&tokens->arena, count, sizeof *state.arrays);
    state.summaries = gantry_arena_allocate(&tokens->arena, count, sizeof *state.summaries);
    if (!state.variables || !state.file_variables || !state.arrays || !state.summaries) return GANTRY_FAIL_MEMORY();
    state.guarded_until = state.counted_until = state.sized_until = state.loop_end = first - 1;
    read_file(&state, first);
    for (uint32_t i = 0; i < facts->kernel_count; i++) describe(&state, tokens, &facts->kernels[i]);
    return GANTRY_OK;
}
