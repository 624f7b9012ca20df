#include "toolchain/host/cuda/declarators.h"

typedef const gantry_cpu_token *cursor;

static bool is(cursor token, const char *text) {
    return gantry_skim_is(token->is, text);
}

static bool is_word(cursor token) {
    return token->is.length && token->is.kind == GANTRY_SKIM_WORD;
}

static bool takes_parentheses(cursor word) {
    return is(word, "__attribute__") || is(word, "alignas") || is(word, "decltype") || is(word, "__typeof__");
}

/* The last token of a template's arguments, or the empty one at the end. */
static cursor close_angle(cursor token) {
    for (int depth = 0; token->is.length && !is(token, ";"); token++) {
        if (is(token, "(") || is(token, "{")) token = gantry_cpu_tokens_close(token);
        depth += is(token, "<") - is(token, ">");
        if (!depth || !token->is.length) break;
    }
    return token;
}

/* `words` counts the names since struct or its like: a brace after fewer than two opens the type's body. */
static gantry_cpu_declarator read_declarator(cursor token) {
    cursor name = NULL;
    for (int words = 2; token->is.length; token += token->is.length != 0) {
        if (is(token, "operator") || is(token, "__shared__") || is(token, ")") || is(token, "}")) break;
        if (takes_parentheses(token) && is(token + 1, "(")) {
            token = gantry_cpu_tokens_close(token + 1);
        } else if (is_word(token)) {
            words =
                is(token, "struct") || is(token, "class") || is(token, "union") || is(token, "enum") ? 0 : words + 1;
            name = token;
        } else if (is(token, "(")) {
            /* A pointer to a function or to rows, as (*name)(int) is, or else a function's parameters. */
            if (!is(token + 1, "*") || !is_word(token + 2) || !(is(token + 3, ")") || is(token + 3, "["))) break;
            name = token + 2;
            token = gantry_cpu_tokens_close(token);
            if (token->is.length && is(token + 1, "(")) token = gantry_cpu_tokens_close(token + 1);
        } else if (is(token, "<")) {
            token = close_angle(token);
        } else if (is(token, "[") || (is(token, "{") && words < 2)) {
            if (is(token, "{")) words = 2;
            token = gantry_cpu_tokens_close(token);
        } else if (is(token, "=") || is(token, "{") || is(token, ",") || is(token, ";")) {
            return (gantry_cpu_declarator){name, name ? token : NULL};
        }
    }
    return (gantry_cpu_declarator){0};
}

gantry_cpu_declarator gantry_cpu_declarator_first(const gantry_cpu_token *keyword) {
    bool is_lambda = is(keyword - 1, "]") && !is(keyword - 2, "]");
    return is_lambda || is(keyword - 1, "__shared__") ? (gantry_cpu_declarator){0} : read_declarator(keyword + 1);
}

/* A less-than sign in an initialiser may start a template's arguments, whose commas part nothing. */
gantry_cpu_declarator gantry_cpu_declarator_next(gantry_cpu_declarator declarator) {
    for (cursor token = declarator.end; token->is.length && !is(token, ";"); token += token->is.length != 0) {
        if (is(token, ",")) return read_declarator(token + 1);
        if (is(token, "(") || is(token, "[") || is(token, "{")) token = gantry_cpu_tokens_close(token);
        if (is(token, "<") && is_word(token - 1) && is(close_angle(token), ">")) token = close_angle(token);
    }
    return (gantry_cpu_declarator){0};
}
