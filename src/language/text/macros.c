#include "language/text/macros.h"

#include "language/text/lexer.h"

enum { MAX_PARAMETERS = 4096 };

/* A definition's parameters. Their words are marked while the body is read. */
typedef struct signature {
    gantry_buffer names; /* of tokens */
    bool is_function, is_variadic;
} signature;

static bool check_name(gantry_reader *reader, const gantry_token *name) {
    if (name->kind != GANTRY_TOKEN_NAME) return GANTRY_REFUSE(reader, name, "expected a macro's name");
    const gantry_macro *macro = name->word->macro;
    if (gantry_token_code(name) == GANTRY_WORD_DEFINED || (macro && macro->kind == GANTRY_MACRO_RESERVED))
        return GANTRY_REFUSE(reader, name, "'%s' is part of the kernel language, and can't be defined or undefined",
                             name->word->text);
    return true;
}

static bool add_parameter(gantry_reader *reader, signature *parameters, gantry_token name) {
    if (gantry_token_code(&name) == GANTRY_WORD_ELLIPSIS) {
        name.word = gantry_reader_intern(reader, "__VA_ARGS__", strlen("__VA_ARGS__"));
        if (!name.word) return false;
    } else if (name.kind != GANTRY_TOKEN_NAME) {
        return GANTRY_REFUSE(reader, &name, "expected the name of a macro's parameter");
    }
    if (name.word->parameter) return GANTRY_REFUSE(reader, &name, "two parameters are named '%s'", name.word->text);
    if (gantry_token_count(&parameters->names) == MAX_PARAMETERS)
        return GANTRY_REFUSE(reader, &name, "the macro has more than the limit of %d parameters", MAX_PARAMETERS);
    if (!gantry_reader_append(reader, &parameters->names, &name, 1)) return false;
    name.word->parameter = (uint16_t)gantry_token_count(&parameters->names);
    return true;
}

/* Reads what follows a macro's name, and leaves `*cursor` at the body. */
static bool read_signature(gantry_reader *reader, const gantry_token **cursor, signature *parameters) {
    const gantry_token *token = *cursor;
    parameters->is_function = gantry_token_code(token) == '(' && !(token->flags & GANTRY_TOKEN_AFTER_SPACE);
    if (!parameters->is_function) return true;
    if (gantry_token_code(token + 1) == ')') {
        token++;
    } else {
        do {
            if (!add_parameter(reader, parameters, *++token)) return false;
            if (token->kind == GANTRY_TOKEN_NAME) token++;
            parameters->is_variadic = gantry_token_code(token) == GANTRY_WORD_ELLIPSIS;
            if (parameters->is_variadic) token++;
        } while (gantry_token_code(token) == ',' && !parameters->is_variadic);
    }
    if (gantry_token_code(token) != ')') return GANTRY_REFUSE(reader, token, "expected ')' after a macro's parameters");
    *cursor = token + 1;
    return true;
}

static bool check_body(gantry_reader *reader, const gantry_macro *macro) {
    for (size_t i = 0; i < macro->body_count; i++) {
        const gantry_token *token = &macro->body[i];
        if (gantry_token_code(token) == GANTRY_WORD_PASTE && (i == 0 || i + 1 == macro->body_count))
            return GANTRY_REFUSE(reader, token, "'##' can't begin or end a macro");
        if (gantry_token_code(token) == '#' && macro->kind == GANTRY_MACRO_FUNCTION && !token[1].parameter)
            return GANTRY_REFUSE(reader, token, "'#' must be followed by one of the macro's parameters");
    }
    return true;
}

static bool create_macro(gantry_reader *reader, gantry_word *name, const signature *parameters,
                         const gantry_token *body) {
    size_t count = 0;
    while (body[count].kind != GANTRY_TOKEN_END) count++;
    gantry_macro *macro = gantry_reader_allocate(reader, 1, sizeof *macro + (count + 1) * sizeof *body);
    if (!macro) return false;
    macro->kind = parameters->is_function ? GANTRY_MACRO_FUNCTION : GANTRY_MACRO_OBJECT;
    macro->is_variadic = parameters->is_variadic;
    macro->parameter_count = (uint16_t)gantry_token_count(&parameters->names);
    macro->body_count = count;
    for (size_t i = 0; i <= count; i++) {
        macro->body[i] = body[i];
        macro->body[i].parameter = body[i].word->parameter;
    }
    name->macro = macro;
    name->built_in = NULL;
    return check_body(reader, macro);
}

bool gantry_macro_define(gantry_reader *reader, const gantry_token *line) {
    if (!check_name(reader, line)) return false;
    signature parameters = {0};
    const gantry_token *body = line + 1;
    bool ok = read_signature(reader, &body, &parameters) && create_macro(reader, line->word, &parameters, body);
    for (size_t i = 0; i < gantry_token_count(&parameters.names); i++)
        gantry_tokens(&parameters.names)[i].word->parameter = 0;
    gantry_buffer_free(&parameters.names);
    return ok;
}

bool gantry_macro_undefine(gantry_reader *reader, const gantry_token *line) {
    if (!check_name(reader, line)) return false;
    line->word->macro = NULL;
    line->word->built_in = NULL;
    return true;
}

static bool define_from_text(gantry_reader *reader, const gantry_token *origin, const char *text) {
    gantry_buffer line = {0};
    bool ok = gantry_lex_text(reader, origin, text, &line) && gantry_macro_define(reader, gantry_tokens(&line));
    gantry_buffer_free(&line);
    return ok;
}

static bool define_option(gantry_reader *reader, const gantry_token *origin, const char *option) {
    size_t line_length = strcspn(option, "\r\n"), name_length = strcspn(option, "=");
    if (option[line_length])
        return GANTRY_REFUSE(reader, origin, "the define '%.*s' holds a newline", (int)line_length, option);
    gantry_token_kind kind;
    size_t first_length = gantry_lex_token(option, &kind);
    if (kind != GANTRY_TOKEN_NAME || (first_length != name_length && option[first_length] != '('))
        return GANTRY_REFUSE(reader, origin, "the define '%s' is neither NAME nor NAME=VALUE", option);

    gantry_buffer text = {0};
    gantry_buffer_append(&text, option, name_length);
    gantry_buffer_format(&text, " %s", option[name_length] ? option + name_length + 1 : "1");
    bool ok = gantry_reader_check(reader, &text) && define_from_text(reader, origin, text.data);
    gantry_buffer_free(&text);
    return ok;
}

bool gantry_macro_define_options(gantry_reader *reader, const char *const *options) {
    gantry_token origin = {.file = gantry_reader_intern(reader, "<defines>", strlen("<defines>")), .line = 1};
    if (!origin.file) return false;
    for (; *options; options++, origin.line++)
        if (!define_option(reader, &origin, *options)) return false;
    return true;
}

bool gantry_macro_find(gantry_reader *reader, const gantry_token *name, gantry_macro **macro) {
    if (name->word->built_in && !define_from_text(reader, name, name->word->built_in)) return false;
    *macro = name->word->macro;
    return true;
}
