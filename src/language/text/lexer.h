/* Cutting text into tokens, and the spelling of literals. */
#ifndef GANTRY_LANGUAGE_TEXT_LEXER_H
#define GANTRY_LANGUAGE_TEXT_LEXER_H

#include "language/text/reader.h"

typedef struct gantry_lexer {
    gantry_reader *reader;
    const gantry_word *file; /* #line may change these two */
    uint32_t line;
    gantry_buffer text;    /* with each line ending in "\n", and spliced lines joined */
    gantry_buffer splices; /* the offset of each join in `text`, as a uint32_t */
    size_t offset, line_offset, splices_passed;
} gantry_lexer;

/* Copies the text, whose first line is that of `origin`. Free the lexer whether or not this succeeds. */
bool gantry_lexer_start(gantry_lexer *lexer, gantry_reader *reader, const gantry_token *origin, const char *text,
                        size_t size);
void gantry_lexer_free(gantry_lexer *lexer);

/* Gives GANTRY_TOKEN_END for ever once the text runs out. */
bool gantry_lexer_next(gantry_lexer *lexer, gantry_token *token);

/* Appends the rest of the line and a GANTRY_TOKEN_END. A header's name is one token after "__has_include(", and at
 * the start if `header_first`. */
bool gantry_lexer_read_line(gantry_lexer *lexer, bool header_first, gantry_buffer *line);

/* The same for a text of one line. */
bool gantry_lex_text(gantry_reader *reader, const gantry_token *origin, const char *text, gantry_buffer *line);

/* The length of the token that begins a text. */
size_t gantry_lex_token(const char *text, gantry_token_kind *kind);

/* Whether two tokens might read differently with nothing between them. */
bool gantry_tokens_need_space(const gantry_token *left, const gantry_token *right);

/* The value of a hexadecimal digit, or 16 for any other character. */
unsigned gantry_digit_value(char character);

/* An integer's value, and what its spelling says of its type. */
typedef struct gantry_integer_literal {
    uint64_t value;
    bool is_decimal, is_unsigned;
    uint8_t longs;
} gantry_integer_literal;

/* False for any other number, and for one that 64 bits can't hold. */
bool gantry_literal_read_integer(const char *text, gantry_integer_literal *literal);

/* Reads one character or escape sequence from the inside of a literal. */
uint32_t gantry_literal_read_character(const char **cursor);

/* How tightly a binary operator binds, from 1; 0 for anything else. */
int gantry_operator_precedence(int code);

/* Appends a string literal of plain ASCII that holds the bytes of `text`. */
void gantry_literal_append(gantry_buffer *buffer, const char *text);

#endif
