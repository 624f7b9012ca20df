#include "language/preprocessor.h"

#include "language/built_in.h"
#include "language/directives.h"
#include "language/expander.h"
#include "language/macros.h"

typedef struct preprocessor {
    gantry_reader *reader;
    gantry_includes includes;
    gantry_expander expander;
    gantry_preprocessed *program;
    bool is_packing;             /* #pragma pack is in force */
    gantry_buffer outer_packing; /* a byte for each #pragma pack(push) */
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

/* Only whether packing is in force matters, as no struct is laid out under it. */
static bool track_packing(preprocessor *state, const char *pragma) {
    static const char prefix[] = "#pragma pack";
    if (strncmp(pragma, prefix, strlen(prefix)) != 0) return true;
    const char *operands = pragma + strlen(prefix);
    if (*operands == ' ') operands++;
    if (*operands != '(') return true;

    gantry_buffer *outer = &state->outer_packing;
    bool sets_alignment = strpbrk(operands, "123456789") != NULL;
    if (strstr(operands, "push")) {
        gantry_buffer_append(outer, &(char){(char)state->is_packing}, 1);
    } else if (!strstr(operands, "pop")) {
        state->is_packing = false;
    } else if (outer->size) {
        state->is_packing = outer->data[outer->size - 1];
        gantry_buffer_truncate(outer, outer->size - 1);
    }
    if (sets_alignment) state->is_packing = true;
    return gantry_reader_check(state->reader, outer);
}

static bool keep_pragma(preprocessor *state, const gantry_token *token) {
    gantry_pragma pragma = {*token, gantry_token_count(&state->program->tokens)};
    gantry_buffer_append(&state->program->pragmas, &pragma, sizeof pragma);
    return gantry_reader_check(state->reader, &state->program->pragmas) &&
           gantry_reader_spend(state->reader, token, 1, token->word->length) && track_packing(state, token->word->text);
}

/* The device's compiler preprocesses the text again, and would take what is refused here for a directive or a splice.
 */
static bool keep_token(preprocessor *state, gantry_token *token) {
    int code = gantry_token_code(token);
    if (code == '#' || code == GANTRY_CODE_PASTE || code == '\\')
        return GANTRY_REFUSE(state->reader, token, "stray '%s' in the program", token->word->text);
    if (token->kind == GANTRY_TOKEN_UNCLOSED || token->kind == GANTRY_TOKEN_HEADER)
        return GANTRY_REFUSE(state->reader, token, "%s: %s",
                             token->kind == GANTRY_TOKEN_HEADER ? "a header's name is out of place"
                                                                : "this quote is never closed",
                             token->word->text);
    if (state->is_packing) token->flags |= GANTRY_TOKEN_PACKED;
    return gantry_reader_append(state->reader, &state->program->tokens, token, 1);
}

static bool collect_tokens(preprocessor *state) {
    gantry_token token;
    do {
        if (!gantry_expander_next(&state->expander, &token)) return false;
        bool is_operator = gantry_token_code(&token) == GANTRY_CODE_PRAGMA;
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
    gantry_buffer_free(&state.outer_packing);
    return ok;
}
