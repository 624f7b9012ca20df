#include "language/atomics.h"

enum { MAX_PARAMETERS = 64, MAX_NAMES = 128, MAX_DEPTH = 32 };

/* A function's parameters, and the variables that were set from them. Scopes are ignored: a name that is ever set from
 * anything else stands for no parameter from then on. */
typedef struct names {
    const gantry_word *words[MAX_NAMES];
    uint64_t parameters[MAX_NAMES];
    uint32_t count;
} names;

static uint64_t *find(names *known, const gantry_token *token) {
    for (uint32_t i = 0; i < known->count; i++)
        if (known->words[i] == token->word) return &known->parameters[i];
    return NULL;
}

static void add(names *known, const gantry_token *name, uint64_t parameter) {
    if (known->count == MAX_NAMES) return;
    known->words[known->count] = name->word;
    known->parameters[known->count++] = parameter;
}

static const gantry_token *after(const gantry_token *token) {
    return token + token->span + 1;
}

static bool is_one_of(const gantry_token *token, const char *characters) {
    int code = gantry_token_code(token);
    return code > GANTRY_CODE_NONE && code <= GANTRY_CODE_LAST_CHARACTER && strchr(characters, code);
}

static const gantry_token *find_end(const gantry_token *token, const char *ends) {
    while (token->kind != GANTRY_TOKEN_END && !is_one_of(token, ends)) token = after(token);
    return token;
}

static bool is_access(const gantry_token *token) {
    return is_one_of(token, "[.") || gantry_token_code(token) == GANTRY_CODE_ARROW;
}

/* Whether the accesses after a pointer stay in its memory, as those of `&p[i].count` do, and `&p->next->count` don't.
 * A later subscript may be of a pointer. */
static bool stays_inside(const gantry_token *access) {
    access = gantry_token_code(access) == '[' ? after(access) : access + 2;
    while (gantry_token_code(access) == '.' && gantry_token_is_identifier(access + 1)) access += 2;
    return !is_access(access);
}

/* The parameter that the expression which begins here points into, or 0. */
static uint64_t find_origin(names *known, const gantry_token *token) {
    bool takes_address = false;
    for (bool is_start = true;; token++) {
        if (is_start && !is_one_of(find_end(token, ",;)]}?="), ",;)]}")) return 0;
        is_start = gantry_token_code(token) == '(' && !gantry_begins_type(token + 1);
        if (is_start && is_access(after(token)) != takes_address) return 0;
        if (gantry_token_code(token) == '&')
            takes_address = true;
        else if (gantry_token_code(token) != '(')
            break;
        else if (!is_start)
            token += token->span;
        else if (takes_address && !stays_inside(after(token)))
            return 0;
        else
            takes_address = false;
    }
    const uint64_t *parameter = find(known, token);
    if (!parameter || is_access(token + 1) != takes_address) return 0;
    return !takes_address || stays_inside(token + 1) ? *parameter : 0;
}

/* Whether `name =` sets the variable itself, unlike `*name =` or `a.name =`. */
static bool sets_variable(const gantry_token *name) {
    if (gantry_token_is_in_other_name_space(name)) return false;
    if (gantry_token_code(name - 1) != '*') return true;
    return gantry_begins_type(name - 2) || gantry_token_is_identifier(name - 2);
}

static void follow_assignment(names *known, const gantry_token *name) {
    uint64_t *old = find(known, name), origin = find_origin(known, name + 2);
    if (old)
        *old &= origin;
    else if (origin)
        add(known, name, origin);
}

/* A parameter's name is the last identifier before its brackets, if it has any. */
static void add_parameters(names *known, const gantry_token *opening) {
    const gantry_token *token = opening + 1;
    for (int i = 0; i < MAX_PARAMETERS && token < opening + opening->span; i++, token++) {
        const gantry_token *name = NULL;
        for (const gantry_token *end = find_end(token, ",)"); token < end; token = after(token))
            if (gantry_token_is_identifier(token)) name = token;
        if (name) add(known, name, 1ULL << i);
    }
}

static uint64_t find_targets(gantry_node *function, int depth);

static uint64_t follow_call(names *known, const gantry_token *callee, int depth) {
    gantry_node *node = callee->word->node;
    if (!node || gantry_token_is_in_other_name_space(callee) || find(known, callee)) return 0;
    bool is_atomic = !node->definition && strncmp(callee->word->text, "gantry_atomic_", strlen("gantry_atomic_")) == 0;
    uint64_t arguments = is_atomic ? 1 : find_targets(node, depth + 1), targets = 0;
    const gantry_token *opening = callee + 1, *argument = opening + 1;
    for (; arguments && argument < opening + opening->span; arguments >>= 1, argument = find_end(argument, ",)") + 1)
        if (arguments & 1) targets |= find_origin(known, argument);
    return targets;
}

static uint64_t find_targets(gantry_node *function, int depth) {
    if (function->is_followed || !function->body || !(function->uses & GANTRY_USES_ATOMICS) || depth > MAX_DEPTH)
        return function->atomic_targets;
    function->is_followed = true;
    names known = {.count = 0};
    add_parameters(&known, function->parameters);
    for (const gantry_token *token = function->body; token < function->body + function->body->span; token++) {
        if (!gantry_token_is_identifier(token)) continue;
        if (gantry_token_code(token + 1) == '=' && sets_variable(token)) follow_assignment(&known, token);
        if (gantry_token_code(token + 1) == '(') function->atomic_targets |= follow_call(&known, token, depth);
    }
    return function->atomic_targets;
}

void gantry_atomics_mark_targets(gantry_node *function, gantry_kernel_facts *kernel) {
    uint64_t targets = find_targets(function, 0) >> 1; /* past the item */
    for (uint32_t i = 0; i < kernel->parameter_count; i++, targets >>= 1)
        kernel->parameters[i].is_atomic_target = targets & 1 && kernel->parameters[i].type == GANTRY_TYPE_POINTER;
}
