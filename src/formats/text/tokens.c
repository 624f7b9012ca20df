#include "formats/text/tokens.h"

enum { MAX_TOKENS = 1 << 20, MAX_EXPANSION_DEPTH = 8, MAX_MACRO_TOKENS = 64, MARGIN = 3 };

typedef struct gantry_native_macro {
    const char *spelling;
    gantry_native_token *body;
    uint32_t length;
    bool is_defined, is_given, is_unclear, is_expanding;
} macro;

static const gantry_native_token margin[MARGIN] = {{"", 0, 0, false}, {"", 0, 0, false}, {"", 0, 0, false}};

static gantry_status intern(gantry_native_tokens *tokens, gantry_skim_token word, gantry_native_token *token) {
    *token = (gantry_native_token){.is_word = word.kind == GANTRY_SKIM_WORD};
    if (!gantry_name_index_find(&tokens->names, word.text, word.length, &token->name)) {
        const char *spelling = gantry_arena_copy(&tokens->arena, word.text, word.length);
        tokens->macros = gantry_arena_grow(&tokens->arena, tokens->macros, tokens->names.count, sizeof(macro));
        if (!spelling || !tokens->macros) return GANTRY_FAIL_MEMORY();
        GANTRY_TRY(gantry_name_index_add(&tokens->names, &tokens->arena, spelling, word.length, &token->name));
        tokens->macros[token->name] = (macro){.spelling = spelling};
    }
    token->text = tokens->macros[token->name].spelling;
    return GANTRY_OK;
}

/* `budget` bounds the work, which macros that expand to nothing could otherwise make endless. */
static void append(gantry_native_tokens *tokens, gantry_native_token token, int depth, int *budget) {
    macro *named = &tokens->macros[token.name];
    if (--*budget < 0) return;
    if (!named->is_defined || named->is_unclear || named->is_expanding || depth == MAX_EXPANSION_DEPTH) {
        if (tokens->list.size == 0) gantry_buffer_append(&tokens->list, margin, sizeof margin);
        if (tokens->list.size < MAX_TOKENS * sizeof token) gantry_buffer_append(&tokens->list, &token, sizeof token);
        return;
    }
    named->is_expanding = true;
    for (uint32_t i = 0; i < named->length; i++) append(tokens, named->body[i], depth + 1, budget);
    named->is_expanding = false;
}

static bool are_alike(const macro *a, const macro *b) {
    for (uint32_t i = 0; i < a->length && i < b->length; i++)
        if (a->body[i].name != b->body[i].name) return false;
    return a->length == b->length;
}

/* Takes the rest of a directive's line, and leaves the token after it in `next`. */
static gantry_status take_directive(gantry_native_tokens *tokens, gantry_skimmer *skimmer, bool is_given,
                                    gantry_skim_token *next) {
    bool defines = gantry_skim_is(*next, "define");
    const char *end = next->text + strcspn(next->text, "\n");
    gantry_native_token name = {0};
    macro found = {.is_defined = true, .is_given = is_given};
    while ((*next = gantry_skimmer_next(skimmer)).kind != GANTRY_SKIM_END && next->text < end) {
        if (!defines) continue;
        if (!name.text) {
            found.is_unclear = next->text[next->length] == '(';
            GANTRY_TRY(intern(tokens, *next, &name));
        } else if (found.length < MAX_MACRO_TOKENS) {
            found.body = gantry_arena_grow(&tokens->arena, found.body, found.length, sizeof name);
            if (!found.body) return GANTRY_FAIL_MEMORY();
            GANTRY_TRY(intern(tokens, *next, &found.body[found.length++]));
        } else {
            found.is_unclear = true;
        }
    }
    macro *known = name.text ? &tokens->macros[name.name] : NULL;
    if (!known || known->is_given) return GANTRY_OK;
    found.spelling = known->spelling;
    found.is_unclear |= known->is_unclear || (known->is_defined && !are_alike(known, &found));
    *known = found;
    return GANTRY_OK;
}

static gantry_status add_text(gantry_native_tokens *tokens, const char *data, size_t size, bool is_given) {
    gantry_skimmer skimmer;
    gantry_status status = gantry_skimmer_begin(&skimmer, data, size);
    gantry_skim_token next = status == GANTRY_OK ? gantry_skimmer_next(&skimmer) : (gantry_skim_token){0};
    while (status == GANTRY_OK && next.kind != GANTRY_SKIM_END) {
        if (next.kind == GANTRY_SKIM_DIRECTIVE) {
            status = take_directive(tokens, &skimmer, is_given, &next);
            continue;
        }
        gantry_native_token token;
        status = intern(tokens, next, &token);
        if (status == GANTRY_OK) append(tokens, token, 0, &(int){4 * MAX_MACRO_TOKENS});
        next = gantry_skimmer_next(&skimmer);
    }
    gantry_skimmer_free(&skimmer);
    return status;
}

gantry_status gantry_native_tokens_add(gantry_native_tokens *tokens, const char *data, size_t size) {
    return add_text(tokens, data, size, false);
}

gantry_status gantry_native_tokens_define(gantry_native_tokens *tokens, const char *define) {
    gantry_buffer line = {0};
    size_t length = strcspn(define, "=");
    gantry_buffer_format(&line, "#define %.*s %s", (int)length, define, define[length] ? define + length + 1 : "1");
    gantry_status status = line.failed ? GANTRY_FAIL_MEMORY() : add_text(tokens, line.data, line.size, true);
    gantry_buffer_free(&line);
    return status;
}

/* While a bracket is open, its span holds the distance back to the one around it. Any closing bracket closes the
 * latest, and the end closes the rest. */
gantry_status gantry_native_tokens_finish(gantry_native_tokens *tokens, const gantry_native_token **first,
                                          const gantry_native_token **end) {
    if (tokens->list.size == 0) gantry_buffer_append(&tokens->list, margin, sizeof margin);
    for (int i = 0; i < 2; i++) gantry_buffer_append(&tokens->list, margin, sizeof margin);
    GANTRY_TRY(gantry_buffer_check(&tokens->list));
    gantry_native_token *list = (gantry_native_token *)(void *)tokens->list.data, *open = NULL;
    gantry_native_token *last = list + tokens->list.size / sizeof *list - (size_t)2 * MARGIN;
    for (gantry_native_token *token = list + MARGIN; token < last || open; token += token < last) {
        if (token < last && strchr("([{", *token->text)) {
            token->span = open ? (uint32_t)(token - open) : 0;
            open = token;
        } else if (open && (token == last || strchr(")]}", *token->text))) {
            gantry_native_token *outer = open->span ? open - open->span : NULL;
            open->span = (uint32_t)(token - open);
            open = outer;
        }
    }
    *first = list + MARGIN;
    *end = last;
    return GANTRY_OK;
}

void gantry_native_tokens_free(gantry_native_tokens *tokens) {
    gantry_buffer_free(&tokens->list);
    gantry_arena_free(&tokens->arena);
}
