#include "language/text/directives.h"

#include "base/numbers.h"
#include "language/text/condition.h"
#include "language/text/expander.h"
#include "language/text/macros.h"

/* An #if that is yet to meet its #endif. */
typedef struct conditional {
    gantry_token start;
    bool is_live;
    bool is_settled; /* no later branch can be live */
    bool has_else;
    bool is_vendors; /* this branch is chosen by the target */
} conditional;

typedef struct directive {
    gantry_includes *includes;
    gantry_reader *reader;
    gantry_token name;
    const gantry_token *line; /* what follows the name, up to a GANTRY_TOKEN_END */
    gantry_token *result;     /* the '#', which a pragma replaces */
    gantry_buffer expanded, text;
} directive;

static conditional *innermost_conditional(const gantry_open_file *file) {
    if (file->conditionals.size == 0) return NULL;
    return (conditional *)(void *)(file->conditionals.data + file->conditionals.size) - 1;
}

static bool is_live(const gantry_open_file *file) {
    const conditional *innermost = innermost_conditional(file);
    return !innermost || innermost->is_live;
}

static bool is_vendors(const gantry_open_file *file) {
    const conditional *innermost = innermost_conditional(file);
    return innermost ? innermost->is_vendors : file->is_vendors;
}

static bool tells_target(const gantry_token *token) {
    for (; token->kind != GANTRY_TOKEN_END; token++)
        if (token->word->tells_target || strncmp(token->word->text, "GANTRY_TARGET_", strlen("GANTRY_TARGET_")) == 0)
            return true;
    return false;
}

static bool read_defined(gantry_expander *expander, bool *answer) {
    gantry_token name, closing;
    if (!gantry_expander_next_unexpanded(expander, &name)) return false;
    bool has_parentheses = gantry_token_code(&name) == '(';
    if (has_parentheses &&
        (!gantry_expander_next_unexpanded(expander, &name) || !gantry_expander_next_unexpanded(expander, &closing)))
        return false;
    if (name.kind != GANTRY_TOKEN_NAME || (has_parentheses && gantry_token_code(&closing) != ')'))
        return GANTRY_REFUSE(expander->reader, &name, "'defined' takes a macro's name");
    *answer = gantry_macro_is_defined(name.word);
    return true;
}

/* Appends the expanded tokens within the parentheses that come next, and a GANTRY_TOKEN_END. */
static bool read_header_operand(gantry_expander *expander, gantry_buffer *name) {
    gantry_token token;
    if (!gantry_expander_next(expander, &token)) return false;
    for (bool is_open = gantry_token_code(&token) == '('; is_open && token.kind != GANTRY_TOKEN_END;) {
        if (!gantry_expander_next(expander, &token)) return false;
        bool is_last = gantry_token_code(&token) == ')';
        if (is_last) token.kind = GANTRY_TOKEN_END;
        if (!gantry_reader_append(expander->reader, name, &token, 1)) return false;
        if (is_last) return true;
    }
    return GANTRY_REFUSE(expander->reader, &token, "'__has_include' takes a header's name in parentheses");
}

static bool read_has_include(gantry_includes *includes, gantry_expander *expander, bool *answer) {
    gantry_buffer name = {0};
    bool ok = read_header_operand(expander, &name) && gantry_includes_exists(includes, gantry_tokens(&name), answer);
    gantry_buffer_free(&name);
    return ok;
}

/* Gives the next expanded token of a condition, with 0 or 1 in place of each question. */
static bool next_of_condition(gantry_includes *includes, gantry_expander *expander, gantry_token *token) {
    if (!gantry_expander_next(expander, token)) return false;
    int code = gantry_token_code(token);
    if (code != GANTRY_WORD_DEFINED && code != GANTRY_WORD_HAS_INCLUDE) return true;
    bool answer;
    if (!(code == GANTRY_WORD_DEFINED ? read_defined(expander, &answer)
                                      : read_has_include(includes, expander, &answer)))
        return false;
    token->kind = GANTRY_TOKEN_NUMBER;
    token->word = gantry_reader_intern(includes->reader, answer ? "1" : "0", 1);
    return token->word != NULL;
}

static bool evaluate_expression(directive *current, bool *holds) {
    gantry_expander expander = {.reader = current->reader, .list = current->line};
    gantry_token token;
    bool ok;
    do {
        ok = next_of_condition(current->includes, &expander, &token) &&
             gantry_reader_append(current->reader, &current->expanded, &token, 1);
    } while (ok && token.kind != GANTRY_TOKEN_END);
    gantry_expander_free(&expander);
    return ok && gantry_evaluate_condition(current->reader, gantry_tokens(&current->expanded), holds);
}

/* For #if, #ifdef and #ifndef, and the same three after "el". */
static bool choose_branch(directive *current, conditional *branch) {
    branch->is_live = false;
    branch->is_vendors |= tells_target(current->line);
    if (branch->is_settled) return true;
    const char *suffix = strstr(current->name.word->text, "if") + strlen("if");
    if (*suffix == '\0') {
        if (!evaluate_expression(current, &branch->is_live)) return false;
    } else if (current->line->kind == GANTRY_TOKEN_NAME) {
        branch->is_live = gantry_macro_is_defined(current->line->word) == (strcmp(suffix, "def") == 0);
    } else {
        return GANTRY_REFUSE(current->reader, &current->name, "#%s takes a macro's name", current->name.word->text);
    }
    branch->is_settled = branch->is_live;
    return true;
}

static bool run_if(directive *current) {
    gantry_open_file *file = current->includes->file;
    conditional opened = {.start = current->name, .is_settled = !is_live(file), .is_vendors = is_vendors(file)};
    if (!choose_branch(current, &opened)) return false;
    gantry_buffer_append(&file->conditionals, &opened, sizeof opened);
    return gantry_reader_check(current->reader, &file->conditionals);
}

/* For #else and every kind of #elif. */
static bool run_else(directive *current) {
    conditional *open = innermost_conditional(current->includes->file);
    if (!open || open->has_else)
        return GANTRY_REFUSE(current->reader, &current->name, "#%s %s", current->name.word->text,
                             open ? "after #else" : "without #if");
    if (gantry_token_code(&current->name) != GANTRY_WORD_ELSE) return choose_branch(current, open);
    open->has_else = true;
    open->is_live = !open->is_settled;
    return true;
}

static bool run_endif(directive *current) {
    gantry_buffer *conditionals = &current->includes->file->conditionals;
    if (conditionals->size == 0) return GANTRY_REFUSE(current->reader, &current->name, "#endif without #if");
    gantry_buffer_truncate(conditionals, conditionals->size - sizeof(conditional));
    return true;
}

/* A macro that one target lacks tells the target too, so this runs in dead text. */
static bool run_define(directive *current) {
    const gantry_open_file *file = current->includes->file;
    if (current->line->kind == GANTRY_TOKEN_NAME)
        current->line->word->tells_target |= is_vendors(file) || tells_target(current->line);
    return !is_live(file) || gantry_macro_define(current->reader, current->line);
}

static bool run_undef(directive *current) {
    return gantry_macro_undefine(current->reader, current->line);
}

static bool run_include(directive *current) {
    const gantry_open_file *includer = current->includes->file;
    if (!gantry_expand_list(current->reader, current->line, &current->expanded) ||
        !gantry_includes_open(current->includes, gantry_tokens(&current->expanded)))
        return false;
    if (current->includes->file != includer) current->includes->file->is_vendors = is_vendors(includer);
    return true;
}

static bool read_line_number(const gantry_token *token, uint32_t *line) {
    uint64_t value = 0;
    const char *digit = token->word->text;
    for (; gantry_digit_value(*digit) < 10 && value <= INT32_MAX; digit++)
        value = 10 * value + gantry_digit_value(*digit);
    *line = (uint32_t)value;
    return token->kind == GANTRY_TOKEN_NUMBER && *digit == '\0' && value <= INT32_MAX;
}

/* Takes a line number and perhaps a file's name. */
static bool set_line(directive *current, const gantry_token *number, const gantry_token *name) {
    enum { MAX_NAME_BYTES = 4 * 4096 }; /* the longest path, with every byte escaped */
    gantry_lexer *lexer = &current->includes->file->lexer;
    bool has_name = name->kind == GANTRY_TOKEN_STRING && name->word->text[0] == '"';
    if (!read_line_number(number, &lexer->line) || (!has_name && name->kind != GANTRY_TOKEN_END) ||
        name->word->length > MAX_NAME_BYTES)
        return GANTRY_REFUSE(current->reader, &current->name,
                             "#line takes a number up to %d, and perhaps a file's name in quotes", INT32_MAX);
    current->includes->file->path->source = NULL;
    if (!has_name) return true;
    for (const char *cursor = name->word->text + 1; cursor < name->word->text + name->word->length - 1;) {
        char character = (char)gantry_literal_read_character(&cursor);
        gantry_buffer_append(&current->text, &character, 1);
    }
    gantry_token file = current->name;
    if (!gantry_reader_respell(current->reader, &file, GANTRY_TOKEN_STRING, &current->text)) return false;
    lexer->file = file.word;
    file.word->source = NULL;
    return true;
}

static bool run_line(directive *current) {
    if (!gantry_expand_list(current->reader, current->line, &current->expanded)) return false;
    const gantry_token *number = gantry_tokens(&current->expanded);
    return set_line(current, number, number->kind == GANTRY_TOKEN_END ? number : number + 1);
}

static bool run_error(directive *current) {
    return gantry_spell_list(current->reader, current->line, &current->text) &&
           GANTRY_REFUSE(current->reader, &current->name, "#error %s", gantry_buffer_text(&current->text));
}

/* The library never prints, and the device's compiler sees no directive but #line and #pragma. */
static bool run_warning(directive *current) {
    (void)current;
    return true;
}

static bool run_pragma(directive *current) {
    return gantry_directives_pragma(current->includes, current->line, current->result);
}

static const struct {
    const char *name;
    bool (*run)(directive *current);
    bool runs_in_dead_text;
} handlers[] = {
    {"define", run_define, true}, {"include", run_include, false}, {"if", run_if, true},
    {"ifdef", run_if, true},      {"ifndef", run_if, true},        {"elif", run_else, true},
    {"elifdef", run_else, true},  {"elifndef", run_else, true},    {"else", run_else, true},
    {"endif", run_endif, true},   {"undef", run_undef, false},     {"pragma", run_pragma, false},
    {"line", run_line, false},    {"error", run_error, false},     {"warning", run_warning, false},
};

static bool dispatch(directive *current) {
    bool live = is_live(current->includes->file);
    for (size_t i = 0; i < GANTRY_COUNT_OF(handlers); i++)
        if (gantry_token_is(&current->name, handlers[i].name))
            return (!live && !handlers[i].runs_in_dead_text) || handlers[i].run(current);
    if (!live) return true;
    /* Other preprocessors write #line as # 12 "file". */
    if (current->name.kind == GANTRY_TOKEN_NUMBER) return set_line(current, &current->name, current->line);
    return GANTRY_REFUSE(current->reader, &current->name, "unknown directive #%s", current->name.word->text);
}

static bool run_directive(gantry_includes *includes, gantry_token *hash) {
    gantry_lexer *lexer = &includes->file->lexer;
    directive current = {.includes = includes, .reader = includes->reader, .result = hash};
    if (!gantry_lexer_next(lexer, &current.name)) return false;
    if (current.name.kind == GANTRY_TOKEN_NEWLINE || current.name.kind == GANTRY_TOKEN_END) return true;

    gantry_buffer line = {0};
    bool ok = gantry_lexer_read_line(lexer, gantry_token_is(&current.name, "include"), &line);
    current.line = gantry_tokens(&line);
    for (size_t i = 0; is_vendors(includes->file) && i < gantry_token_count(&line); i++)
        gantry_tokens(&line)[i].flags |= GANTRY_TOKEN_VENDORS;
    ok = ok && dispatch(&current);
    gantry_buffer_free(&line);
    gantry_buffer_free(&current.expanded);
    gantry_buffer_free(&current.text);
    return ok;
}

bool gantry_directives_next(gantry_includes *includes, gantry_token *token) {
    for (;;) {
        gantry_open_file *file = includes->file;
        if (!gantry_lexer_next(&file->lexer, token)) return false;
        if (token->kind == GANTRY_TOKEN_END) {
            const conditional *open = innermost_conditional(file);
            if (open)
                return GANTRY_REFUSE(includes->reader, &open->start, "#%s without #endif", open->start.word->text);
            if (!file->includer) return true;
            gantry_includes_close(includes);
        } else if (gantry_token_code(token) == '#' && !file->is_within_line) {
            if (!run_directive(includes, token)) return false;
            if (token->kind == GANTRY_TOKEN_PRAGMA) return true;
        } else {
            file->is_within_line = token->kind != GANTRY_TOKEN_NEWLINE;
            if (is_vendors(file)) token->flags |= GANTRY_TOKEN_VENDORS;
            if (file->is_within_line && is_live(file)) return true;
        }
    }
}

/* Tokens that macros brought together must not run into one. */
static void separate_tokens(const gantry_buffer *list) {
    gantry_token *tokens = gantry_tokens(list);
    for (size_t i = 1; i < gantry_token_count(list); i++)
        if (gantry_tokens_need_space(&tokens[i - 1], &tokens[i])) tokens[i].flags |= GANTRY_TOKEN_AFTER_SPACE;
}

static bool spell_pragma(gantry_reader *reader, const gantry_token *line, gantry_buffer *text) {
    gantry_buffer_append_text(text, "#pragma ");
    /* The first word says whose pragma it is, and the standard's own are never expanded. */
    if (line->kind == GANTRY_TOKEN_END || gantry_token_is(line, "STDC")) return gantry_spell_list(reader, line, text);
    gantry_buffer expanded = {0};
    bool ok = gantry_reader_append(reader, &expanded, line, 1) && gantry_expand_list(reader, line + 1, &expanded);
    if (ok) separate_tokens(&expanded);
    ok = ok && gantry_spell_list(reader, gantry_tokens(&expanded), text);
    gantry_buffer_free(&expanded);
    return ok;
}

bool gantry_directives_pragma(gantry_includes *includes, const gantry_token *line, gantry_token *token) {
    gantry_reader *reader = includes->reader;
    if (gantry_token_is(line, "once")) return gantry_includes_mark_once(includes);
    /* Passed on, these would reach a compiler that has none of the user's macros, and silently do nothing. */
    if (gantry_token_is(line, "push_macro") || gantry_token_is(line, "pop_macro"))
        return GANTRY_REFUSE(reader, token, "#pragma %s is not supported; use #undef and #define", line->word->text);

    gantry_buffer text = {0};
    bool ok = spell_pragma(reader, line, &text);
    if (ok && text.data[text.size - 1] == '\\') ok = GANTRY_REFUSE(reader, token, "stray '\\' at the end of a pragma");
    ok = ok && gantry_reader_respell(reader, token, GANTRY_TOKEN_PRAGMA, &text);
    gantry_buffer_free(&text);
    return ok;
}
