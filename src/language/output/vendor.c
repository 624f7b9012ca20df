/* Tokens that are passed on, with the program's own names in them as the output has those. */
#include "language/output/writer.h"
#include "language/text/lexer.h"

static bool is_constant_variable(const gantry_symbol *symbol) {
    bool is_settled = symbol->kind == GANTRY_SYMBOL_STATIC ? symbol->is_fixed : symbol->type.qualifiers == GANTRY_CONST;
    return is_settled && symbol->value && symbol->value->kind == GANTRY_EXPRESSION_CONSTANT &&
           gantry_type_is_integer(symbol->type);
}

/* Gives how many tokens it has dealt with. */
static size_t write_symbol(gantry_writer *writer, const gantry_symbol *symbol, const gantry_token *token,
                           const gantry_token *first, size_t left) {
    if (symbol->kind == GANTRY_SYMBOL_TYPEDEF || symbol->kind == GANTRY_SYMBOL_TAG) {
        const char *space = writer->dialect->has_address_spaces ? gantry_space_spell(symbol->type.space) : NULL;
        GANTRY_WRITE(writer, "%s%s %s%s", space ? "__" : "", space ? space : "",
                     gantry_qualifiers_spell(symbol->type.qualifiers), gantry_writer_name_type(writer, symbol->type));
    } else if (symbol->kind == GANTRY_SYMBOL_CONSTANT ||
               (is_constant_variable(symbol) && (token == first || gantry_token_code(token - 1) != '&'))) {
        gantry_write_constant(writer, symbol->value);
    } else {
        gantry_write_object(writer, symbol);
    }
    if (!symbol->body || !gantry_writer_passes_context(writer, symbol) || left < 3 ||
        gantry_token_code(token + 1) != '(')
        return 1;
    gantry_write(writer, gantry_token_code(token + 2) == ')' ? "(gantry_here" : "(gantry_here, ");
    return 2;
}

/* OpenCL C has none of C's functions whose names end in f. */
static void write_token(gantry_writer *writer, const gantry_token *token, bool has_next) {
    gantry_function_name found;
    if (writer->dialect->has_address_spaces && has_next && gantry_token_code(token + 1) == '(' &&
        gantry_functions_find(token->word->text, &found) && found.is_c && found.type &&
        strcmp(found.type, "float") == 0)
        GANTRY_WRITE(writer, found.row->is_native ? "%s" : "gantry_%s_f32", found.row->stem);
    else
        gantry_write(writer, token->word->text);
}

void gantry_write_vendor_text(gantry_writer *writer, const gantry_vendor_text *text) {
    bool is_in_pragma = false;
    for (size_t i = 0, taken, open_until = 0; i < text->count; i += taken) {
        const gantry_token *token = &text->tokens[i];
        taken = 1;
        if (token->kind == GANTRY_TOKEN_PRAGMA || token->kind == GANTRY_TOKEN_NEWLINE) {
            is_in_pragma = token->kind == GANTRY_TOKEN_PRAGMA;
            gantry_write(writer, is_in_pragma ? "\n#pragma " : "\n");
            writer->file = NULL;
            continue;
        }
        if (!is_in_pragma)
            gantry_write_place(writer, token,
                               i > open_until && (token->file != writer->file || token->line > writer->line));
        if (gantry_token_code(token) == '(' && i >= open_until) open_until = i + token->span;
        if (i == 0 || token->flags & GANTRY_TOKEN_AFTER_SPACE || gantry_tokens_need_space(token - 1, token) ||
            text->symbols[i] || text->symbols[i - 1])
            gantry_write(writer, " ");
        if (text->symbols[i])
            taken = write_symbol(writer, text->symbols[i], token, text->tokens, text->count - i);
        else if (i + 1 == text->count || !text->symbols[i + 1] || text->symbols[i + 1]->kind != GANTRY_SYMBOL_TAG)
            write_token(writer, token, i + 1 < text->count);
    }
    gantry_write(writer, " ");
}
