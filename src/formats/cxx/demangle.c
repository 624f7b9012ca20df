#include "formats/cxx/demangle.h"

#include <string.h>

#include "base/heap.h"
#include "base/text.h"
#include "formats/cxx/type.h"

/* Back-references can double a name at each step, so a short symbol could stand for an enormous one. */
enum { MAX_NAME_BYTES = 4096, MAX_SUBSTITUTIONS = 256, MAX_ARGUMENTS = 64, MAX_DEPTH = 32 };

typedef struct run {
    size_t start, length;
} run;

/* Each function that takes one returns false on what it doesn't understand, or past a limit. */
typedef struct demangler {
    const char *at; /* in a NUL-terminated symbol */
    char name[MAX_NAME_BYTES];
    size_t length;
    run substitutions[MAX_SUBSTITUTIONS]; /* the parts of `name` that S_, S0_ and so on refer back to */
    size_t substitution_count;
    int depth;

    /* The kernel's own template arguments, which T_, T0_ and so on refer to. Each is a run of `elements`, which are
     * parts of `name`. Those past the limit are counted but not kept. */
    run arguments[MAX_ARGUMENTS], elements[MAX_ARGUMENTS];
    size_t argument_count, element_count;
    bool in_parameters;           /* whose text is only for telling types, and so needn't be valid C++ */
    size_t pack_index, pack_size; /* the element that an expansion has reached, of the pack that it last named */
} demangler;

static const char *const builtin_types['z' + 1] = {['a'] = "signed char",
                                                   ['b'] = "bool",
                                                   ['c'] = "char",
                                                   ['d'] = "double",
                                                   ['e'] = "long double",
                                                   ['f'] = "float",
                                                   ['h'] = "unsigned char",
                                                   ['i'] = "int",
                                                   ['j'] = "unsigned int",
                                                   ['l'] = "long",
                                                   ['m'] = "unsigned long",
                                                   ['n'] = "__int128",
                                                   ['o'] = "unsigned __int128",
                                                   ['s'] = "short",
                                                   ['t'] = "unsigned short",
                                                   ['v'] = "void",
                                                   ['w'] = "wchar_t",
                                                   ['x'] = "long long",
                                                   ['y'] = "unsigned long long"};

static bool read_type(demangler *state);
static bool read_arguments(demangler *state, size_t list_start);

static bool accept(demangler *state, const char *code) {
    if (strncmp(state->at, code, strlen(code)) != 0) return false;
    state->at += strlen(code);
    return true;
}

static bool emit_bytes(demangler *state, const char *bytes, size_t length) {
    if (length > MAX_NAME_BYTES - state->length) return false;
    memcpy(state->name + state->length, bytes, length);
    state->length += length;
    return true;
}

static bool emit(demangler *state, const char *text) {
    return emit_bytes(state, text, strlen(text));
}

/* Makes what was emitted since `start` the next substitution. */
static bool remember(demangler *state, size_t start) {
    if (state->substitution_count == MAX_SUBSTITUTIONS) return false;
    state->substitutions[state->substitution_count].start = start;
    state->substitutions[state->substitution_count++].length = state->length - start;
    return true;
}

/* After the S: _ is the first, and then they count from 0_ in base 36. */
static bool read_substitution(demangler *state) {
    size_t index = 0;
    if (!accept(state, "_")) {
        for (; !accept(state, "_"); state->at++) {
            char c = *state->at;
            if (index > MAX_SUBSTITUTIONS || !(gantry_is_digit(c) || (c >= 'A' && c <= 'Z'))) return false;
            index = 36 * index + (size_t)(gantry_is_digit(c) ? c - '0' : c - 'A' + 10);
        }
        index++;
    }
    return index < state->substitution_count &&
           emit_bytes(state, state->name + state->substitutions[index].start, state->substitutions[index].length);
}

/* After the T: _ is the first, and then they count from 0_. */
static bool read_template_parameter(demangler *state) {
    size_t index = 0;
    for (; gantry_is_digit(*state->at) && index < MAX_ARGUMENTS; state->at++)
        index = 10 * index + (size_t)(*state->at - '0');
    index += gantry_is_digit(state->at[-1]);
    if (!accept(state, "_") || index >= state->argument_count || index >= MAX_ARGUMENTS) return false;
    run argument = state->arguments[index];
    if (argument.length != 1) state->pack_size = argument.length;
    if (argument.length == 0) return emit(state, "void");
    size_t element = argument.start + (argument.length == 1 ? 0 : state->pack_index);
    return element < argument.start + argument.length && element < MAX_ARGUMENTS &&
           emit_bytes(state, state->name + state->elements[element].start, state->elements[element].length);
}

static size_t read_length(demangler *state) {
    size_t length = 0;
    while (gantry_is_digit(*state->at) && length <= MAX_NAME_BYTES) length = 10 * length + (size_t)(*state->at++ - '0');
    return length;
}

static bool skip(demangler *state, size_t length) {
    if (length == 0 || strnlen(state->at, length) < length) return false;
    state->at += length;
    return true;
}

/* One more part of the qualified name that began at `start`. */
static bool read_identifier(demangler *state, size_t start) {
    accept(state, "L"); /* static */
    size_t length = read_length(state);
    const char *identifier = state->at;
    if (!skip(state, length)) return false;

    /* An anonymous namespace, and the one in which nvcc puts what is static: the user names neither. */
    if (strncmp(identifier, "_GLOBAL__N", 10) == 0 || strncmp(identifier, "_INTERNAL_", 10) == 0) return true;
    return (state->length == start || emit(state, "::")) && emit_bytes(state, identifier, length);
}

static bool read_template_arguments(demangler *state) {
    if (state->depth == 0) state->argument_count = state->element_count = 0;
    return emit(state, "<") && read_arguments(state, state->length) && emit(state, ">");
}

/* Remembers each new prefix of the name, but not the whole, which counts only if it is a type. */
static bool read_name(demangler *state) {
    size_t start = state->length;
    bool is_nested = accept(state, "N");
    if (accept(state, "St") && !emit(state, "std")) return false;
    bool is_new = !accept(state, "S");
    if (!(!is_new                                      ? read_substitution(state)
          : state->in_parameters && accept(state, "T") ? read_template_parameter(state)
                                                       : read_identifier(state, start)))
        return false;

    while (is_nested ? !accept(state, "E") : *state->at == 'I') {
        if (is_new && !remember(state, start)) return false;
        is_new = true;
        if (!(accept(state, "I") ? read_template_arguments(state) : read_identifier(state, start))) return false;
        if (!is_nested) break;
    }
    return true;
}

/* Several qualifiers together make one substitution. They follow a pointer, and precede anything else. */
static bool read_qualified_type(demangler *state) {
    if (accept(state, "r") && *state->at != 'V' && *state->at != 'K') return read_type(state);
    bool is_volatile = accept(state, "V"), is_const = accept(state, "K");
    const char *qualifiers = is_volatile && is_const ? "const volatile" : is_const ? "const" : "volatile";
    size_t start = state->length;
    if (!read_type(state) || state->length == start) return false;
    if (state->name[state->length - 1] == '*') return emit(state, " ") && emit(state, qualifiers);

    size_t shift = strlen(qualifiers) + 1, length = state->length - start;
    if (shift > MAX_NAME_BYTES - state->length) return false;
    memmove(state->name + start + shift, state->name + start, length);
    memcpy(state->name + start, qualifiers, shift - 1);
    state->name[start + shift - 1] = ' ';
    state->length += shift;
    for (size_t i = 0; i < state->substitution_count; i++)
        if (state->substitutions[i].start >= start) state->substitutions[i].start += shift;
    return true;
}

static bool read_function_type(demangler *state) {
    while (!accept(state, "E"))
        if (!read_type(state)) return false;
    return emit(state, "()");
}

/* A pointer to rows is described by what they hold. */
static bool read_array_type(demangler *state) {
    read_length(state);
    return accept(state, "_") && read_type(state);
}

static bool read_compound_type(demangler *state) {
    if (state->in_parameters) {
        if (accept(state, "A")) return read_array_type(state);
        if (accept(state, "F")) return read_function_type(state);
        if (accept(state, "u")) return read_identifier(state, state->length); /* a compiler's own type */
        if (*state->at == 'r') return read_qualified_type(state);
    }
    if (accept(state, "P")) return read_type(state) && emit(state, "*");
    if (accept(state, "R")) return read_type(state) && emit(state, "&");
    if (*state->at == 'K' || *state->at == 'V') return read_qualified_type(state);
    return read_name(state);
}

static bool read_type(demangler *state) {
    unsigned char code = (unsigned char)*state->at;
    if (code <= 'z' && builtin_types[code]) {
        state->at++;
        return emit(state, builtin_types[code]);
    }
    if (accept(state, "DF16_")) return emit(state, "_Float16");
    if (accept(state, "DF16b")) return emit(state, "__bf16");
    size_t start = state->length;
    bool is_substitution = code == 'S' && state->at[1] != 't';
    if (++state->depth > MAX_DEPTH || !read_compound_type(state)) return false;
    state->depth--;
    bool is_repeat = is_substitution && state->at[-1] == '_'; /* with no template arguments after it */
    return is_repeat || remember(state, start);
}

/* After the L. An enumerator's name isn't kept, so it comes out as a cast. */
static bool read_literal(demangler *state) {
    if (accept(state, "b0E")) return emit(state, "false");
    if (accept(state, "b1E")) return emit(state, "true");
    if (*state->at && strchr("achijlmstxy", *state->at))
        state->at++;
    else if (!(gantry_is_digit(*state->at) || *state->at == 'N' || *state->at == 'S') ||
             !(emit(state, "(") && read_type(state) && emit(state, ")")))
        return false;

    if (accept(state, "n") && !emit(state, "-")) return false;
    const char *digits = state->at;
    while (gantry_is_digit(*state->at)) state->at++;
    return state->at > digits && emit_bytes(state, digits, (size_t)(state->at - digits)) && accept(state, "E");
}

/* `is_own` is for the kernel's own template arguments. */
static bool read_argument(demangler *state, size_t list_start, bool is_own) {
    if (state->length > list_start && !emit(state, ", ")) return false;
    size_t start = state->length;
    if (!(accept(state, "L") ? read_literal(state) : read_type(state))) return false;
    if (is_own && state->element_count++ < MAX_ARGUMENTS)
        state->elements[state->element_count - 1] = (run){start, state->length - start};
    return true;
}

/* Up to and with the closing E. A pack's elements join the list that began at `list_start`. */
static bool read_arguments(demangler *state, size_t list_start) {
    bool is_own = state->depth == 0;
    if (++state->depth > MAX_DEPTH) return false;
    while (!accept(state, "E")) {
        size_t first = state->element_count;
        bool is_pack = accept(state, "J");
        while (is_pack && !accept(state, "E"))
            if (!read_argument(state, list_start, is_own)) return false;
        if (!is_pack && !read_argument(state, list_start, is_own)) return false;
        if (is_own && state->argument_count++ < MAX_ARGUMENTS)
            state->arguments[state->argument_count - 1] = (run){first, state->element_count - first};
    }
    state->depth--;
    return true;
}

static bool read_mangled_name(demangler *state) {
    /* Under -rdc, a static symbol starts with __nv_static_<length>_<the file's id>_. */
    if (accept(state, "__nv_static_") && !skip(state, read_length(state) + 2)) return false;
    return accept(state, "_Z") && read_name(state) && state->length > 0;
}

/* Parameter types must follow a kernel's name. B would start an ABI tag. */
static bool read_symbol(demangler *state) {
    return read_mangled_name(state) && *state->at && *state->at != 'B';
}

gantry_status gantry_variable_facts_set_symbol(gantry_variable_facts *variable, gantry_arena *arena, const char *symbol,
                                               size_t length) {
    variable->name = variable->symbol = gantry_arena_copy(arena, symbol, length);
    if (!variable->symbol) return GANTRY_FAIL_MEMORY();

    demangler state = {.at = variable->symbol};
    if (read_mangled_name(&state) && !*state.at) variable->name = gantry_arena_copy(arena, state.name, state.length);
    return variable->name ? GANTRY_OK : GANTRY_FAIL_MEMORY();
}

gantry_status gantry_kernel_facts_set_symbol(gantry_kernel_facts *kernel, gantry_arena *arena, const char *symbol,
                                             size_t length) {
    kernel->name = kernel->symbol = gantry_arena_copy(arena, symbol, length);
    if (!kernel->symbol) return GANTRY_FAIL_MEMORY();

    demangler state = {.at = kernel->symbol};
    if (read_symbol(&state)) kernel->name = gantry_arena_copy(arena, state.name, state.length);
    return kernel->name ? GANTRY_OK : GANTRY_FAIL_MEMORY();
}

typedef struct type_list {
    gantry_cxx_type *types;
    size_t count, capacity;
} type_list;

/* An expansion of a pack is read once for each element, but makes its substitutions once. */
static bool read_parameter(demangler *state, type_list *list) {
    bool expands = accept(state, "Dp");
    const char *pattern = state->at;
    size_t start = state->length, known = state->substitution_count;
    state->pack_size = 1;
    for (state->pack_index = 0; state->pack_index < state->pack_size; state->pack_index++) {
        state->at = pattern;
        state->length = start;
        state->substitution_count = known;
        if (!read_type(state) || (state->pack_size != 1 && !expands)) return false;
        if (state->pack_size == 0) break;
        if (list->count == list->capacity) return false;
        list->types[list->count++] = gantry_cxx_type_of_text(state->name + start, state->length - start);
    }
    if (state->substitution_count == known) state->length = start;
    return !expands || remember(state, start);
}

static bool read_parameters(demangler *state, type_list *list) {
    state->in_parameters = true;
    bool has_result = state->name[state->length - 1] == '>'; /* as only a template's symbol has */
    if (has_result && !read_type(state)) return false;
    while (*state->at)
        if (!read_parameter(state, list)) return false;
    return true;
}

gantry_status gantry_kernel_facts_read_symbol_types(gantry_kernel_facts *kernel, gantry_arena *arena) {
    if (!kernel->parameter_count || kernel->name == kernel->symbol) return GANTRY_OK;
    type_list list = {gantry_heap_allocate(kernel->parameter_count, sizeof *list.types), 0, kernel->parameter_count};
    if (!list.types) return GANTRY_FAIL_MEMORY();
    demangler state = {.at = kernel->symbol};
    bool is_read = read_symbol(&state) && read_parameters(&state, &list);
    gantry_status status = is_read ? gantry_cxx_types_apply(list.types, list.count, arena, kernel) : GANTRY_OK;
    gantry_heap_free(list.types);
    return status;
}
