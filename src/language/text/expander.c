/* A macro's replacement is pushed on a stack and read again from there. The macro is switched off until its replacement
 * has been read, and its name, if met meanwhile, is marked for good. That gives the standard's rescanning at a fixed
 * cost for each token. */
#include "language/text/expander.h"

#include <inttypes.h>

#include "base/heap.h"
#include "language/text/lexer.h"
#include "language/text/macros.h"

typedef struct gantry_expansion {
    struct gantry_expansion *outer;
    gantry_macro *macro;
    gantry_buffer tokens;
    size_t next;
} expansion;

/* Each list ends with a GANTRY_TOKEN_END. `expanded` is filled when it is first needed. */
typedef struct argument {
    gantry_buffer written, expanded;
} argument;

typedef struct invocation {
    gantry_reader *reader;
    const gantry_token *name;
    const gantry_macro *macro;
    argument *arguments;
    gantry_buffer *result;
} invocation;

/* What one item of a macro's body stands for. */
typedef struct operand {
    const gantry_token *tokens;
    size_t count;
    gantry_token own; /* where `tokens` points, unless the item is a parameter */
} operand;

static void pop_expansion(gantry_expander *expander) {
    expansion *finished = expander->innermost;
    finished->macro->is_being_expanded = false;
    expander->innermost = finished->outer;
    gantry_buffer_free(&finished->tokens);
    gantry_heap_free(finished);
}

void gantry_expander_free(gantry_expander *expander) {
    while (expander->innermost) pop_expansion(expander);
}

bool gantry_expander_next_unexpanded(gantry_expander *expander, gantry_token *token) {
    if (expander->has_put_back) {
        expander->has_put_back = false;
        *token = expander->put_back;
        return true;
    }
    while (expander->innermost && expander->innermost->next == gantry_token_count(&expander->innermost->tokens))
        pop_expansion(expander);
    if (expander->innermost) {
        *token = gantry_tokens(&expander->innermost->tokens)[expander->innermost->next++];
    } else if (!expander->read) {
        *token = *expander->list;
        if (token->kind != GANTRY_TOKEN_END) expander->list++;
    } else if (!expander->read(expander->context, token)) {
        return false;
    }
    if (expander->owes_space) token->flags |= GANTRY_TOKEN_AFTER_SPACE;
    expander->owes_space = false;
    if (token->word->macro && token->word->macro->is_being_expanded) token->flags |= GANTRY_TOKEN_NEVER_EXPAND;
    return true;
}

/* Reads up to the comma or parenthesis that ends an argument, and leaves that in `*last`. */
static bool read_argument(gantry_expander *expander, const gantry_token *name, bool takes_commas,
                          gantry_buffer *written, gantry_token *last) {
    for (size_t depth = 0;;) {
        if (!gantry_expander_next_unexpanded(expander, last)) return false;
        if (last->kind == GANTRY_TOKEN_END)
            return GANTRY_REFUSE(expander->reader, name, "the arguments of macro '%s' are never closed",
                                 name->word->text);
        int code = gantry_token_code(last);
        if (depth == 0 && (code == ')' || (code == ',' && !takes_commas))) return true;
        if (code == '(') depth++;
        if (code == ')') depth--;
        if (!gantry_reader_append(expander->reader, written, last, 1)) return false;
    }
}

static bool read_arguments(gantry_expander *expander, const invocation *call) {
    const gantry_macro *macro = call->macro;
    size_t count = 0, wanted = macro->parameter_count;
    gantry_token last;
    do {
        bool takes_commas = macro->is_variadic && count + 1 == wanted;
        /* The surplus goes to the one spare argument. */
        gantry_buffer *written = &call->arguments[count < wanted ? count : wanted].written;
        if (!read_argument(expander, call->name, takes_commas, written, &last)) return false;
        count++;
    } while (gantry_token_code(&last) == ',');

    if (wanted == 0 && count == 1 && call->arguments[0].written.size == 0) count = 0;
    if (count != wanted && !(macro->is_variadic && count + 1 == wanted))
        return GANTRY_REFUSE(call->reader, call->name, "macro '%s' takes %s%zu argument%s, but is given %zu",
                             call->name->word->text, macro->is_variadic ? "at least " : "", wanted - macro->is_variadic,
                             wanted - macro->is_variadic == 1 ? "" : "s", count);
    last.kind = GANTRY_TOKEN_END;
    last.word = call->reader->empty_word;
    for (size_t i = 0; i < wanted; i++)
        if (!gantry_reader_append(call->reader, &call->arguments[i].written, &last, 1)) return false;
    return true;
}

static void append_escaped(gantry_buffer *text, const char *literal) {
    for (; *literal; literal++) {
        if (*literal == '"' || *literal == '\\') gantry_buffer_append_text(text, "\\");
        gantry_buffer_append(text, literal, 1);
    }
}

static bool spell(gantry_reader *reader, const gantry_token *list, bool escape_literals, gantry_buffer *text) {
    for (const gantry_token *token = list; token->kind != GANTRY_TOKEN_END; token++) {
        if (!gantry_reader_spend(reader, token, 1, token->word->length)) return false;
        if (token > list && token->flags & GANTRY_TOKEN_AFTER_SPACE) gantry_buffer_append_text(text, " ");
        if (escape_literals && (token->kind == GANTRY_TOKEN_STRING || token->kind == GANTRY_TOKEN_CHARACTER))
            append_escaped(text, token->word->text);
        else
            gantry_buffer_append(text, token->word->text, token->word->length);
    }
    return gantry_reader_check(reader, text);
}

bool gantry_spell_list(gantry_reader *reader, const gantry_token *list, gantry_buffer *text) {
    return spell(reader, list, false, text);
}

/* Makes `token` the one token that `text` spells, and frees `text`. */
static bool respell_whole(gantry_reader *reader, gantry_token *token, const char *operation, gantry_buffer *text) {
    gantry_token_kind kind;
    size_t length = gantry_lex_token(gantry_buffer_text(text), &kind);
    if (text->failed || (length == text->size && kind != GANTRY_TOKEN_UNCLOSED))
        return gantry_reader_respell(reader, token, kind, text);
    gantry_reader_record(reader, token, "'%s' makes '%s', which is not one token", operation, text->data);
    gantry_buffer_free(text);
    return false;
}

static bool stringize(gantry_reader *reader, const gantry_token *list, gantry_token *string) {
    gantry_buffer text = {0};
    gantry_buffer_append_text(&text, "\"");
    if (!spell(reader, list, true, &text)) {
        gantry_buffer_free(&text);
        return false;
    }
    gantry_buffer_append_text(&text, "\"");
    return respell_whole(reader, string, "#", &text);
}

static bool paste(gantry_reader *reader, gantry_token *left, const gantry_token *right) {
    gantry_buffer text = {0};
    gantry_buffer_append(&text, left->word->text, left->word->length);
    gantry_buffer_append(&text, right->word->text, right->word->length);
    return respell_whole(reader, left, "##", &text);
}

/* Reads one item of the body. A parameter beside ## stands for its argument as it was written. */
static bool read_operand(const invocation *call, const gantry_token **cursor, bool follows_paste, operand *item) {
    const gantry_token *token = (*cursor)++;
    if (token->parameter) {
        argument *given = &call->arguments[token->parameter - 1];
        const gantry_buffer *list = &given->written;
        if (!follows_paste && gantry_token_code(*cursor) != GANTRY_WORD_PASTE) {
            if (given->expanded.size == 0 && !gantry_expand_list(call->reader, gantry_tokens(list), &given->expanded))
                return false;
            list = &given->expanded;
        }
        *item = (operand){.tokens = gantry_tokens(list), .count = gantry_token_count(list) - 1};
        return true;
    }
    /* The body's own tokens stand where the macro is used, which is where a compiler's message should point. */
    *item = (operand){.tokens = &item->own, .count = 1, .own = *call->name};
    item->own.word = token->word;
    item->own.kind = token->kind;
    item->own.flags = (token->flags | call->name->flags) & GANTRY_TOKEN_VENDORS;
    if (gantry_token_code(token) != '#' || call->macro->kind != GANTRY_MACRO_FUNCTION) return true;
    return stringize(call->reader, gantry_tokens(&call->arguments[(*cursor)++->parameter - 1].written), &item->own);
}

static bool append_operand(const invocation *call, const operand *item, bool after_space) {
    size_t start = gantry_token_count(call->result);
    if (!gantry_reader_append(call->reader, call->result, item->tokens, item->count)) return false;
    gantry_token *first = &gantry_tokens(call->result)[start];
    first->flags = (uint8_t)((first->flags & ~GANTRY_TOKEN_AFTER_SPACE) | (after_space ? GANTRY_TOKEN_AFTER_SPACE : 0));
    return true;
}

static bool paste_operand(const invocation *call, const operand *item) {
    gantry_token *left = &gantry_tokens(call->result)[gantry_token_count(call->result) - 1];
    return paste(call->reader, left, item->tokens) &&
           gantry_reader_append(call->reader, call->result, item->tokens + 1, item->count - 1);
}

/* In ", ## __VA_ARGS__", every compiler pastes nothing, and drops the comma if no argument follows it. */
static bool follows_optional_comma(const gantry_macro *macro, const gantry_token *token) {
    return macro->is_variadic && token->parameter == macro->parameter_count && gantry_token_code(token - 2) == ',';
}

static bool substitute(const invocation *call) {
    const gantry_macro *macro = call->macro;
    bool has_left = false, after_space = false;
    for (const gantry_token *cursor = macro->body; cursor->kind != GANTRY_TOKEN_END;) {
        bool follows_paste = gantry_token_code(cursor) == GANTRY_WORD_PASTE;
        while (gantry_token_code(cursor) == GANTRY_WORD_PASTE) cursor++;
        if (!follows_paste && cursor > macro->body && cursor->flags & GANTRY_TOKEN_AFTER_SPACE) after_space = true;
        bool comma_is_optional = follows_paste && follows_optional_comma(macro, cursor);
        if (!follows_paste || comma_is_optional) has_left = false;

        operand item;
        if (!read_operand(call, &cursor, follows_paste, &item)) return false;
        if (item.count == 0) {
            if (comma_is_optional) gantry_buffer_truncate(call->result, call->result->size - sizeof(gantry_token));
            continue;
        }
        if (!(has_left ? paste_operand(call, &item) : append_operand(call, &item, after_space))) return false;
        has_left = true;
        after_space = false;
    }
    for (size_t i = 0; i < gantry_token_count(call->result); i++)
        gantry_tokens(call->result)[i].flags |= GANTRY_TOKEN_FROM_MACRO;
    return true;
}

static bool replace(gantry_expander *expander, const gantry_token *name, const gantry_macro *macro,
                    gantry_buffer *result) {
    invocation call = {.reader = expander->reader, .name = name, .macro = macro, .result = result};
    if (!gantry_reader_spend(call.reader, name, macro->body_count + macro->parameter_count + 1, 0)) return false;
    call.arguments = gantry_heap_allocate(macro->parameter_count + 1U, sizeof *call.arguments);
    if (!call.arguments) {
        gantry_reader_record_memory(call.reader);
        return false;
    }
    bool ok = (macro->kind == GANTRY_MACRO_OBJECT || read_arguments(expander, &call)) && substitute(&call);
    for (size_t i = 0; i <= macro->parameter_count; i++) {
        gantry_buffer_free(&call.arguments[i].written);
        gantry_buffer_free(&call.arguments[i].expanded);
    }
    gantry_heap_free(call.arguments);
    return ok;
}

static bool push_expansion(gantry_expander *expander, const gantry_token *name, gantry_macro *macro) {
    expansion *pushed = gantry_heap_allocate(1, sizeof *pushed);
    if (!pushed) {
        gantry_reader_record_memory(expander->reader);
        return false;
    }
    bool ok = replace(expander, name, macro, &pushed->tokens);
    pushed->macro = macro;
    pushed->outer = expander->innermost;
    expander->innermost = pushed;
    expander->owes_space = name->flags & GANTRY_TOKEN_AFTER_SPACE;
    macro->is_being_expanded = true;
    return ok;
}

static bool expand_computed(gantry_reader *reader, gantry_macro_kind kind, gantry_token *token) {
    gantry_buffer text = {0};
    if (kind == GANTRY_MACRO_FILE)
        gantry_literal_append(&text, token->file->text);
    else
        gantry_buffer_format(&text, "%" PRIu32, kind == GANTRY_MACRO_LINE ? token->line : reader->counter++);
    token->flags |= GANTRY_TOKEN_FROM_MACRO;
    return gantry_reader_respell(reader, token, kind == GANTRY_MACRO_FILE ? GANTRY_TOKEN_STRING : GANTRY_TOKEN_NUMBER,
                                 &text);
}

/* `assert` is no macro, so that a program may have a function of that name. The parser needs to know of NDEBUG. */
static bool mark_assertion(gantry_reader *reader, gantry_token *token) {
    if (token->word->length != strlen("assert") || !gantry_token_is(token, "assert")) return true;
    const gantry_word *setting = gantry_reader_intern(reader, "NDEBUG", strlen("NDEBUG"));
    if (setting && setting->macro) token->flags |= GANTRY_TOKEN_UNDER_NDEBUG;
    return setting;
}

bool gantry_expander_next(gantry_expander *expander, gantry_token *token) {
    for (;;) {
        gantry_macro *macro;
        if (!gantry_expander_next_unexpanded(expander, token) || !gantry_macro_find(expander->reader, token, &macro))
            return false;
        if (!macro || token->flags & GANTRY_TOKEN_NEVER_EXPAND) return mark_assertion(expander->reader, token);
        switch (macro->kind) {
        case GANTRY_MACRO_DEVICE:
        case GANTRY_MACRO_RESERVED: return true;
        case GANTRY_MACRO_LINE:
        case GANTRY_MACRO_FILE:
        case GANTRY_MACRO_COUNTER: return expand_computed(expander->reader, macro->kind, token);
        case GANTRY_MACRO_FUNCTION:
            if (!gantry_expander_next_unexpanded(expander, &expander->put_back)) return false;
            expander->has_put_back = gantry_token_code(&expander->put_back) != '(';
            if (expander->has_put_back) return true;
            break;
        case GANTRY_MACRO_OBJECT: break;
        }
        if (!push_expansion(expander, token, macro)) return false;
    }
}

bool gantry_expand_list(gantry_reader *reader, const gantry_token *list, gantry_buffer *expanded) {
    if (!gantry_reader_enter(reader, list)) return false;
    gantry_expander expander = {.reader = reader, .list = list};
    gantry_token token;
    bool ok;
    do {
        ok = gantry_expander_next(&expander, &token) && gantry_reader_append(reader, expanded, &token, 1);
    } while (ok && token.kind != GANTRY_TOKEN_END);
    gantry_expander_free(&expander);
    gantry_reader_leave(reader);
    return ok;
}
