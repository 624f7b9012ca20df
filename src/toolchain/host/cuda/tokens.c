#include "toolchain/host/cuda/tokens.h"

#include <stdlib.h>

enum { EMPTY_BEFORE = 2, EMPTY_AFTER = 3 };

/* Takes `# 12 "file" 1 3`, in which 3 marks a system header, or any other directive. Gives the token after its line. */
static gantry_skim_token read_directive(gantry_skimmer *skimmer, gantry_skim_token name, gantry_cpu_token *place) {
    char *start = skimmer->text.data + (name.text - skimmer->text.data), *end = start + strcspn(start, "\n");
    gantry_skim_token first = gantry_skimmer_next(skimmer), next = first;
    bool is_system = false;
    for (; next.kind != GANTRY_SKIM_END && next.text < end; next = gantry_skimmer_next(skimmer))
        is_system |= gantry_skim_is(next, "3");
    if (first.text == next.text) return next;

    if (*name.text >= '0' && *name.text <= '9') {
        place->is_users = !is_system;
        if (is_system) return next;
        place->file = first;
        place->line = (uint32_t)strtoul(name.text, NULL, 10) - 1;
    } else if (gantry_skim_is(first, "unroll") || gantry_skim_is(first, "nounroll") || !strncmp(first.text, "nv_", 3)) {
        memset(start, ' ', (size_t)(end - start));
        while (*start != '#') start--;
        *start = ' ';
    }
    return next;
}

static void append_empty(gantry_buffer *list, const char *at, int count) {
    const gantry_cpu_token empty = {.is = {GANTRY_SKIM_END, at, 0}};
    for (int i = 0; i < count; i++) gantry_buffer_append(list, &empty, sizeof empty);
}

gantry_status gantry_cpu_tokens_read(const gantry_buffer *preprocessed, gantry_cpu_tokens *tokens) {
    gantry_skimmer *skimmer = &tokens->skimmer;
    GANTRY_TRY(gantry_skimmer_begin(skimmer, gantry_buffer_text(preprocessed), preprocessed->size));
    const char *text = gantry_buffer_text(&skimmer->text), *counted = text;
    append_empty(&tokens->list, text, EMPTY_BEFORE);

    gantry_cpu_token token = {.is = gantry_skimmer_next(skimmer), .file = {GANTRY_SKIM_OTHER, "\"\"", 2}};
    while (token.is.kind != GANTRY_SKIM_END) {
        for (; counted < token.is.text; counted++) token.line += *counted == '\n' && token.is_users;
        if (token.is.kind == GANTRY_SKIM_DIRECTIVE) {
            token.is = read_directive(skimmer, token.is, &token);
            continue;
        }
        if (!gantry_skim_is(token.is, "#")) gantry_buffer_append(&tokens->list, &token, sizeof token);
        token.is = gantry_skimmer_next(skimmer);
    }
    append_empty(&tokens->list, text + skimmer->text.size, EMPTY_AFTER);
    GANTRY_TRY(gantry_buffer_check(&tokens->list));
    const gantry_cpu_token *all = (const gantry_cpu_token *)(void *)tokens->list.data;
    tokens->first = all + EMPTY_BEFORE;
    tokens->end = all + tokens->list.size / sizeof *all - EMPTY_AFTER;
    return GANTRY_OK;
}

void gantry_cpu_tokens_free(gantry_cpu_tokens *tokens) {
    gantry_skimmer_free(&tokens->skimmer);
    gantry_buffer_free(&tokens->list);
}

bool gantry_cpu_tokens_spell(const gantry_cpu_token *token, const char *punctuation) {
    return token->is.length == 1 && strncmp(token->is.text, punctuation, strlen(punctuation)) == 0;
}

const gantry_cpu_token *gantry_cpu_tokens_close(const gantry_cpu_token *token) {
    for (size_t depth = 0; token->is.length; token++) {
        if (token->is.length > 1) continue;
        if (strchr("([{", *token->is.text)) depth++;
        if (strchr(")]}", *token->is.text) && --depth == 0) break;
    }
    return token;
}
