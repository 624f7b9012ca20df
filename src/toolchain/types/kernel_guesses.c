#include "toolchain/types/kernel_guesses.h"

#include "base/numbers.h"
#include "formats/text/skim.h"
#include "language/text/emitter.h"
#include "toolchain/headers/copies.h"

/* ---- One text, with its macros expanded -------------------------------------------------------------------------- */

static bool is_directive(const char *line, const char *name) {
    line += strspn(line, " \t");
    return *line == '#' && strncmp(line + 1 + strspn(line + 1, " \t"), name, strlen(name)) == 0;
}

/* Puts each of the user's headers in the place that first includes it, and leaves out what a preprocessor without the
 * compiler's headers would stop at. */
static void flatten(const char *text, gantry_header_arrays *headers, int depth, gantry_buffer *flat) {
    for (size_t length; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        bool includes = is_directive(text, "include");
        if (!includes && !is_directive(text, "error") && !is_directive(text, "pragma"))
            gantry_buffer_append(flat, text, length);
        for (int i = 0; includes && depth < GANTRY_MAX_INCLUDE_DEPTH && i < headers->count; i++) {
            const char *header = headers->texts[i];
            if (!header || !memmem(text, length, headers->names[i], strlen(headers->names[i]))) continue;
            headers->texts[i] = NULL;
            flatten(header, headers, depth + 1, flat);
        }
    }
}

static gantry_status flatten_source(const gantry_compile_request *request, gantry_buffer *flat) {
    gantry_arena arena = {0};
    gantry_header_arrays headers;
    gantry_status status = gantry_header_copies_list(request->headers, (const char *[]){NULL}, NULL, &arena, &headers);
    if (status == GANTRY_OK) flatten(request->source->data, &headers, 0, flat);
    gantry_arena_free(&arena);
    GANTRY_TRY(status);
    return gantry_buffer_check(flat);
}

/* Text that C's preprocessor can't take is left as it is. */
static gantry_status expand(const gantry_compile_request *request, gantry_buffer *text) {
    static const char *const cuda[] = {"__cplusplus=201703L", "__CUDACC__", "__CUDACC_RTC__", "__CUDA_ARCH__=900",
                                       NULL};
    static const char *const hip[] = {"__cplusplus=201703L", "__HIP__", "__HIPCC__", "__HIPCC_RTC__", NULL};
    gantry_snapshot *files = gantry_snapshot_create(NULL);
    if (!files) return GANTRY_FAIL_MEMORY();
    gantry_source source = *request->source;
    source.data = gantry_buffer_text(text);
    source.size = text->size;
    gantry_reader reader;
    gantry_preprocessed program = {0};
    gantry_buffer expanded = {0};
    bool ok = gantry_reader_start(&reader) &&
              gantry_preprocess(&reader, &source, files, request->format == GANTRY_FORMAT_HIP ? hip : cuda, &program) &&
              gantry_emit(&reader, &program, &expanded);
    gantry_buffer_free(ok ? text : &expanded);
    if (ok) *text = expanded;
    gantry_buffer_free(&program.tokens);
    gantry_buffer_free(&program.pragmas);
    gantry_reader_free(&reader);
    gantry_snapshot_release(files);
    return reader.status == GANTRY_ERROR_MEMORY ? reader.status : GANTRY_OK;
}

/* ---- Its functions ----------------------------------------------------------------------------------------------- */

enum { MAX_SCOPES = 32 };

typedef struct walk {
    gantry_skimmer skimmer;
    gantry_skim_token token;
    gantry_buffer prefix;      /* "blas::" */
    size_t scopes[MAX_SCOPES]; /* the prefix's size outside each open namespace or extern "C" block */
    size_t scope_count;
} walk;

static bool at(const walk *state, const char *text) {
    return gantry_skim_is(state->token, text);
}

/* Passes the #line directives that expansion puts anywhere. */
static void advance(walk *state) {
    state->token = gantry_skimmer_next(&state->skimmer);
    while (state->token.kind == GANTRY_SKIM_DIRECTIVE && at(state, "line")) {
        state->skimmer.cursor += strcspn(state->skimmer.cursor, "\n");
        state->token = gantry_skimmer_next(&state->skimmer);
    }
}

static void skip_brackets(walk *state, const char *open, const char *close) {
    size_t depth = 0;
    do {
        depth += (size_t)at(state, open) - (size_t)at(state, close);
        advance(state);
    } while (depth && state->token.kind != GANTRY_SKIM_END);
}

static bool is_name(gantry_skim_token word) {
    static const char *const keywords[] = {"alignas", "asm", "decltype", "noexcept", "requires", "throw"};
    for (size_t i = 0; i < GANTRY_COUNT_OF(keywords); i++)
        if (gantry_skim_is(word, keywords[i])) return false;
    return (*word.text < '0' || *word.text > '9') && strncmp(word.text, "__", 2) != 0;
}

/* After `void`. Any word that parentheses follow may be the name, or else a macro's. */
static void list_declared(walk *state, gantry_buffer *names) {
    while (state->token.kind == GANTRY_SKIM_WORD && !at(state, "operator")) {
        gantry_skim_token word = state->token;
        advance(state);
        if (!at(state, "(")) continue;
        if (is_name(word))
            gantry_buffer_format(names, "%s%.*s\n", gantry_buffer_text(&state->prefix), (int)word.length, word.text);
        skip_brackets(state, "(", ")");
    }
}

/* After `namespace`, or after `extern`. */
static void enter_scope(walk *state, bool is_namespace) {
    size_t outer = state->prefix.size;
    if (!is_namespace && *state->token.text == '"') advance(state);
    for (; is_namespace && (state->token.kind == GANTRY_SKIM_WORD || at(state, ":")); advance(state))
        if (!at(state, ":"))
            gantry_buffer_format(&state->prefix, "%.*s::", (int)state->token.length, state->token.text);
    if (at(state, "{") && state->scope_count < MAX_SCOPES) {
        state->scopes[state->scope_count++] = outer;
        advance(state);
    } else if (state->prefix.size > outer) {
        gantry_buffer_truncate(&state->prefix, outer);
    }
}

static void leave_scope(walk *state) {
    size_t outer = state->scope_count ? state->scopes[--state->scope_count] : 0;
    if (state->prefix.size > outer) gantry_buffer_truncate(&state->prefix, outer);
}

static void list_all(walk *state, gantry_buffer *names) {
    bool may_be_kernel = true;
    for (advance(state); state->token.kind != GANTRY_SKIM_END;) {
        gantry_skim_token token = state->token;
        if (at(state, ";") || at(state, "{") || token.kind == GANTRY_SKIM_DIRECTIVE) may_be_kernel = true;
        if (at(state, "template") || at(state, "__device__") || at(state, "typedef")) may_be_kernel = false;
        if (at(state, "{")) {
            skip_brackets(state, "{", "}");
            continue;
        }
        advance(state);
        if (gantry_skim_is(token, "}")) leave_scope(state);
        if (gantry_skim_is(token, "namespace")) enter_scope(state, true);
        if (gantry_skim_is(token, "extern")) enter_scope(state, false);
        if (gantry_skim_is(token, "void") && may_be_kernel) list_declared(state, names);
    }
}

gantry_status gantry_kernels_guess(const gantry_compile_request *request, gantry_buffer *names) {
    walk state = {0};
    gantry_buffer text = {0};
    gantry_status status = flatten_source(request, &text);
    if (status == GANTRY_OK) status = expand(request, &text);
    if (status == GANTRY_OK) status = gantry_skimmer_begin(&state.skimmer, gantry_buffer_text(&text), text.size);
    gantry_buffer_free(&text);
    if (status == GANTRY_OK) list_all(&state, names);
    if (status == GANTRY_OK) status = gantry_buffer_check(&state.prefix);
    gantry_skimmer_free(&state.skimmer);
    gantry_buffer_free(&state.prefix);
    GANTRY_TRY(status);
    return gantry_buffer_check(names);
}
