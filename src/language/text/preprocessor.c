#include "language/text/preprocessor.h"

#include "language/text/built_in.h"
#include "language/text/directives.h"
#include "language/text/expander.h"
#include "language/text/macros.h"

typedef struct preprocessor {
    gantry_reader *reader;
    gantry_includes includes;
    gantry_expander expander;
    gantry_preprocessed *program;
} preprocessor;

static bool read_live_token(void *includes, gantry_token *token) {
    return gantry_directives_next(includes, token);
}

static bool run_pragma_string(preprocessor *state, const gantry_word *string, gantry_token *token) {
    gantry_buffer text = {0}, line = {0};
    for (const char *cursor = strchr(string->text, '"') + 1; cursor < string->text + string->length - 1; cursor++) {
        if (cursor[0] == '\\' && (cursor[1] == '"' || cursor[1] == '\\')) cursor++;
        gantry_buffer_append(&text, cursor, 1);
    }
    bool ok = gantry_reader_check(state->reader, &text) &&
              gantry_lex_text(state->reader, token, gantry_buffer_text(&text), &line) &&
              gantry_directives_pragma(&state->includes, gantry_tokens(&line), token);
    gantry_buffer_free(&text);
    gantry_buffer_free(&line);
    return ok;
}

/* `token` is the _Pragma, and becomes what the matching directive would give. */
static bool run_pragma_operator(preprocessor *state, gantry_token *token) {
    gantry_token opening, string, closing;
    if (!gantry_expander_next(&state->expander, &opening) || !gantry_expander_next(&state->expander, &string) ||
        !gantry_expander_next(&state->expander, &closing))
        return false;
    if (gantry_token_code(&opening) != '(' || string.kind != GANTRY_TOKEN_STRING || gantry_token_code(&closing) != ')')
        return GANTRY_REFUSE(state->reader, token, "_Pragma takes one string in parentheses");
    return run_pragma_string(state, string.word, token);
}

static bool keep_pragma(preprocessor *state, const gantry_token *token) {
    gantry_pragma pragma = {*token, gantry_token_count(&state->program->tokens)};
    gantry_buffer_append(&state->program->pragmas, &pragma, sizeof pragma);
    return gantry_reader_check(state->reader, &state->program->pragmas) &&
           gantry_reader_spend(state->reader, token, 1, token->word->length);
}

/* Vendor's code is preprocessed again, which would take what is refused here for a directive or a splice. */
static bool keep_token(preprocessor *state, gantry_token *token) {
    int code = gantry_token_code(token);
    if (code == '#' || code == GANTRY_WORD_PASTE || code == '\\')
        return GANTRY_REFUSE(state->reader, token, "stray '%s' in the program", token->word->text);
    if (token->kind == GANTRY_TOKEN_UNCLOSED || token->kind == GANTRY_TOKEN_HEADER)
        return GANTRY_REFUSE(state->reader, token, "%s: %s",
                             token->kind == GANTRY_TOKEN_HEADER ? "a header's name is out of place"
                                                                : "this quote is never closed",
                             token->word->text);
    return gantry_reader_append(state->reader, &state->program->tokens, token, 1);
}

static bool collect_tokens(preprocessor *state) {
    gantry_token token;
    do {
        if (!gantry_expander_next(&state->expander, &token)) return false;
        bool is_operator = gantry_token_code(&token) == GANTRY_WORD_PRAGMA;
        if (is_operator && !run_pragma_operator(state, &token)) return false;
        if (token.kind == GANTRY_TOKEN_PRAGMA) {
            if (!keep_pragma(state, &token)) return false;
        } else if (!is_operator && !keep_token(state, &token)) {
            return false;
        }
    } while (token.kind != GANTRY_TOKEN_END);
    return true;
}

bool gantry_preprocess(gantry_reader *reader, const gantry_source *source, gantry_snapshot *files,
                       const char *const *predefined, gantry_preprocessed *program) {
    preprocessor state = {
        .reader = reader, .includes = {.reader = reader, .source = source, .files = files}, .program = program};
    state.expander = (gantry_expander){.reader = reader, .read = read_live_token, .context = &state.includes};
    bool ok = gantry_built_in_define_macros(reader) && gantry_macro_define_options(reader, predefined) &&
              gantry_macro_define_options(reader, source->defines) && gantry_includes_start(&state.includes) &&
              collect_tokens(&state);
    gantry_expander_free(&state.expander);
    while (state.includes.file) gantry_includes_close(&state.includes);
    return ok;
}
