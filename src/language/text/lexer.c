#include "language/text/lexer.h"

#include "model/facts.h"

static bool is_digit(char character) {
    return character >= '0' && character <= '9';
}

static bool is_blank(char character) {
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

/* Not isalnum, whose answer depends on the caller's locale. Any byte past ASCII may be part of a name. */
static bool is_name_character(char character) {
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || is_digit(character) ||
           character == '_' || character == '$' || (unsigned char)character >= 0x80;
}

static bool begins_with(const char *text, size_t size, const char *prefix) {
    return size >= strlen(prefix) && memcmp(text, prefix, strlen(prefix)) == 0;
}

static bool is_utf16(const char *text, size_t size) {
    if (begins_with(text, size, "\xff\xfe") || begins_with(text, size, "\xfe\xff")) return true;
    return size >= 4 && !text[0] != !text[1] && !text[0] == !text[2] && !text[1] == !text[3];
}

static size_t line_ending_length(const char *text, const char *end) {
    if (text == end || (*text != '\r' && *text != '\n')) return 0;
    return *text == '\r' && text + 1 < end && text[1] == '\n' ? 2 : 1;
}

/* Blanks after the backslash can't be seen in an editor, and compilers forgive them. */
static size_t splice_length(const char *backslash, const char *end) {
    const char *next = backslash + 1;
    while (next < end && is_blank(*next)) next++;
    size_t ending = line_ending_length(next, end);
    return ending ? (size_t)(next - backslash) + ending : 0;
}

static bool join_lines(gantry_lexer *lexer, gantry_token at, const char *text, const char *end) {
    char *joined = gantry_buffer_extend(&lexer->text, (size_t)(end - text));
    if (!joined) return gantry_reader_check(lexer->reader, &lexer->text);
    uint32_t size = 0;
    while (text < end) {
        size_t ending = line_ending_length(text, end), splice = *text == '\\' ? splice_length(text, end) : 0;
        if (ending) {
            joined[size++] = '\n';
        } else if (splice) {
            gantry_buffer_append(&lexer->splices, &size, sizeof size);
        } else if (*text) {
            joined[size++] = *text++;
            continue;
        } else {
            return GANTRY_REFUSE(lexer->reader, &at, "the file holds a NUL byte, so it is not source text");
        }
        text += ending + splice;
        at.line++;
    }
    gantry_buffer_truncate(&lexer->text, size);
    return gantry_reader_check(lexer->reader, &lexer->splices);
}

bool gantry_lexer_start(gantry_lexer *lexer, gantry_reader *reader, const gantry_token *origin, const char *text,
                        size_t size) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    *lexer = (gantry_lexer){.reader = reader, .file = origin->file, .line = origin->line};
    if (size > GANTRY_MAX_SOURCE_BYTES)
        return GANTRY_REFUSE(reader, origin, "the source is larger than the limit of %d bytes",
                             GANTRY_MAX_SOURCE_BYTES);
    if (is_utf16(text, size)) return GANTRY_REFUSE(reader, origin, "the file is UTF-16; save it as UTF-8");
    size_t skipped = begins_with(text, size, byte_order_mark) ? strlen(byte_order_mark) : 0;
    return gantry_reader_spend(reader, origin, 1, size) && join_lines(lexer, *origin, text + skipped, text + size);
}

void gantry_lexer_free(gantry_lexer *lexer) {
    gantry_buffer_free(&lexer->text);
    gantry_buffer_free(&lexer->splices);
}

static size_t name_length(const char *text) {
    size_t length = 0;
    while (is_name_character(text[length]) ||
           (text[length] == '\\' && (text[length + 1] == 'u' || text[length + 1] == 'U')))
        length++;
    return length;
}

static size_t number_length(const char *text) {
    for (size_t length = 1;; length++) {
        char next = text[length];
        bool is_exponent_sign = (next == '+' || next == '-') && strchr("eEpP", text[length - 1]);
        if (!is_name_character(next) && next != '.' && !is_exponent_sign) return length;
    }
}

/* An unclosed literal takes the rest of its line, as it does in compilers. */
static size_t literal_length(const char *text, gantry_token_kind *kind) {
    size_t length = 1;
    for (; text[length] != text[0]; length++) {
        if (text[length] == '\\') length++;
        if (text[length] == '\0' || text[length] == '\n') {
            *kind = GANTRY_TOKEN_UNCLOSED;
            return length;
        }
    }
    *kind = text[0] == '"' ? GANTRY_TOKEN_STRING : GANTRY_TOKEN_CHARACTER;
    return length + 1;
}

static size_t punctuator_length(const char *text) {
    static const char longest_first[][5] = {
        "%:%:", "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "*=",   "/=",  "%=",  "+=",  "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:", ""};
    for (const char(*known)[5] = longest_first; **known; known++)
        if (**known == text[0] && strncmp(text, *known, strlen(*known)) == 0) return strlen(*known);
    return 1;
}

size_t gantry_lex_token(const char *text, gantry_token_kind *kind) {
    if (text[0] == '\0' || text[0] == '\n') {
        *kind = text[0] ? GANTRY_TOKEN_NEWLINE : GANTRY_TOKEN_END;
        return text[0] ? 1 : 0;
    }
    if (is_digit(text[0]) || (text[0] == '.' && is_digit(text[1]))) {
        *kind = GANTRY_TOKEN_NUMBER;
        return number_length(text);
    }
    size_t length = name_length(text);
    bool is_prefix = length == 0 || (length == 1 && strchr("LuU", text[0])) || (length == 2 && !memcmp(text, "u8", 2));
    if ((text[length] == '"' || text[length] == '\'') && is_prefix) return length + literal_length(text + length, kind);
    *kind = length ? GANTRY_TOKEN_NAME : GANTRY_TOKEN_PUNCTUATOR;
    return length ? length : punctuator_length(text);
}

/* Starts a token at the lexer's place, in the lines of the file as it was saved. */
static void locate(gantry_lexer *lexer, gantry_token *token) {
    const uint32_t *splices = (const uint32_t *)(void *)lexer->splices.data;
    size_t count = lexer->splices.size / sizeof *splices;
    for (; lexer->splices_passed < count && splices[lexer->splices_passed] <= lexer->offset; lexer->splices_passed++) {
        lexer->line++;
        if (splices[lexer->splices_passed] > lexer->line_offset) lexer->line_offset = splices[lexer->splices_passed];
    }
    *token = (gantry_token){.word = lexer->reader->empty_word,
                            .file = lexer->file,
                            .line = lexer->line,
                            .column = (uint32_t)(lexer->offset - lexer->line_offset)};
}

static void pass_newline(gantry_lexer *lexer) {
    lexer->line++;
    lexer->line_offset = ++lexer->offset;
}

static bool skip_block_comment(gantry_lexer *lexer) {
    const char *text = lexer->text.data;
    gantry_token start;
    locate(lexer, &start);
    for (lexer->offset += 2; text[lexer->offset] != '*' || text[lexer->offset + 1] != '/';) {
        if (text[lexer->offset] == '\0') return GANTRY_REFUSE(lexer->reader, &start, "this comment is never closed");
        if (text[lexer->offset] == '\n')
            pass_newline(lexer);
        else
            lexer->offset++;
    }
    lexer->offset += 2;
    return true;
}

static bool skip_space(gantry_lexer *lexer) {
    for (;;) {
        const char *text = lexer->text.data + lexer->offset;
        if (is_blank(text[0]))
            lexer->offset++;
        else if (text[0] != '/' || (text[1] != '/' && text[1] != '*'))
            return true;
        else if (text[1] == '/')
            lexer->offset += strcspn(text, "\n");
        else if (!skip_block_comment(lexer))
            return false;
    }
}

/* Neither comments nor escapes mean anything in a header's name. */
static size_t header_length(const char *text, gantry_token_kind *kind) {
    if (text[0] != '<' && text[0] != '"') return gantry_lex_token(text, kind);
    size_t length = 1 + strcspn(text + 1, text[0] == '<' ? ">\n" : "\"\n");
    bool is_closed = text[length] != '\0' && text[length] != '\n';
    *kind = is_closed ? GANTRY_TOKEN_HEADER : GANTRY_TOKEN_UNCLOSED;
    return length + is_closed;
}

static bool read_token(gantry_lexer *lexer, bool header_is_due, gantry_token *token) {
    size_t start = lexer->offset;
    if (!skip_space(lexer)) return false;
    locate(lexer, token);
    const char *text = lexer->text.data + lexer->offset;
    if (lexer->offset == 0 || lexer->offset > start || text[-1] == '\n') token->flags = GANTRY_TOKEN_AFTER_SPACE;

    gantry_token_kind kind;
    size_t length = header_is_due ? header_length(text, &kind) : gantry_lex_token(text, &kind);
    token->kind = (uint8_t)kind;
    if (kind == GANTRY_TOKEN_NEWLINE) {
        pass_newline(lexer);
    } else {
        token->word = gantry_reader_intern(lexer->reader, text, length);
        lexer->offset += length;
    }
    return token->word && gantry_reader_spend(lexer->reader, token, 1, 0);
}

bool gantry_lexer_next(gantry_lexer *lexer, gantry_token *token) {
    return read_token(lexer, false, token);
}

bool gantry_lexer_read_line(gantry_lexer *lexer, bool header_first, gantry_buffer *line) {
    gantry_token token;
    bool header_is_due = header_first;
    int previous = GANTRY_WORD_NONE;
    do {
        if (!read_token(lexer, header_is_due, &token)) return false;
        if (token.kind == GANTRY_TOKEN_NEWLINE) token.kind = GANTRY_TOKEN_END;
        if (!gantry_reader_append(lexer->reader, line, &token, 1)) return false;
        header_is_due = previous == GANTRY_WORD_HAS_INCLUDE && gantry_token_code(&token) == '(';
        previous = gantry_token_code(&token);
    } while (token.kind != GANTRY_TOKEN_END);
    return true;
}

bool gantry_lex_text(gantry_reader *reader, const gantry_token *origin, const char *text, gantry_buffer *line) {
    gantry_lexer lexer;
    bool ok =
        gantry_lexer_start(&lexer, reader, origin, text, strlen(text)) && gantry_lexer_read_line(&lexer, false, line);
    gantry_lexer_free(&lexer);
    return ok;
}

static bool joins_nothing(const gantry_token *token) {
    return token->word->length == 1 && strchr("()[]{},;", token->word->text[0]);
}

bool gantry_tokens_need_space(const gantry_token *left, const gantry_token *right) {
    if (joins_nothing(left) || joins_nothing(right)) return false;
    if (gantry_token_code(left) == '?' && gantry_token_code(right) == '?') return true; /* lest they begin a trigraph */
    bool were_neighbours = !((left->flags | right->flags) & GANTRY_TOKEN_FROM_MACRO) && left->line == right->line &&
                           left->column + left->word->length == right->column;
    return !were_neighbours;
}

unsigned gantry_digit_value(char character) {
    if (is_digit(character)) return (unsigned)(character - '0');
    if (character >= 'a' && character <= 'f') return (unsigned)(character - 'a' + 10);
    return character >= 'A' && character <= 'F' ? (unsigned)(character - 'A' + 10) : 16;
}

bool gantry_literal_read_integer(const char *text, gantry_integer_literal *literal) {
    unsigned base = text[0] == '0' ? 8 : 10;
    if (base == 8 && text[1] && strchr("xXbB", text[1])) {
        base = text[1] == 'x' || text[1] == 'X' ? 16 : 2;
        text += 2;
    }
    *literal = (gantry_integer_literal){.is_decimal = base == 10};
    if (gantry_digit_value(*text) >= base) return false;
    for (uint64_t *value = &literal->value; gantry_digit_value(*text) < base; text++)
        if (__builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, gantry_digit_value(*text), value))
            return false;

    literal->is_unsigned = *text == 'u' || *text == 'U';
    text += literal->is_unsigned;
    if (*text == 'l' || *text == 'L') literal->longs = text[1] == text[0] ? 2 : 1;
    text += literal->longs;
    if (!literal->is_unsigned && (*text == 'u' || *text == 'U')) {
        literal->is_unsigned = true;
        text++;
    }
    return *text == '\0';
}

static uint32_t read_digits(const char **cursor, unsigned base, size_t most) {
    uint32_t value = 0;
    for (size_t i = 0; i < most && gantry_digit_value(**cursor) < base; i++)
        value = value * base + gantry_digit_value(*(*cursor)++);
    return value;
}

uint32_t gantry_literal_read_character(const char **cursor) {
    static const char letters[] = "abefnrtv", meanings[] = "\a\b\033\f\n\r\t\v";
    char character = *(*cursor)++;
    if (character != '\\' || **cursor == '\0') return (unsigned char)character;
    if (gantry_digit_value(**cursor) < 8) return read_digits(cursor, 8, 3);
    character = *(*cursor)++;
    if (character == 'x') return read_digits(cursor, 16, SIZE_MAX);
    if (character == 'u' || character == 'U') return read_digits(cursor, 16, character == 'u' ? 4 : 8);
    const char *letter = strchr(letters, character);
    return (unsigned char)(letter ? meanings[letter - letters] : character);
}

int gantry_operator_precedence(int code) {
    switch (code) {
    case GANTRY_WORD_OR: return 1;
    case GANTRY_WORD_AND: return 2;
    case '|': return 3;
    case '^': return 4;
    case '&': return 5;
    case GANTRY_WORD_EQUAL:
    case GANTRY_WORD_NOT_EQUAL: return 6;
    case '<':
    case '>':
    case GANTRY_WORD_LESS_EQUAL:
    case GANTRY_WORD_GREATER_EQUAL: return 7;
    case GANTRY_WORD_SHIFT_LEFT:
    case GANTRY_WORD_SHIFT_RIGHT: return 8;
    case '+':
    case '-': return 9;
    case '*':
    case '/':
    case '%': return 10;
    default: return 0;
    }
}

void gantry_literal_append(gantry_buffer *buffer, const char *text) {
    gantry_buffer_append_text(buffer, "\"");
    for (; *text; text++) {
        unsigned char byte = (unsigned char)*text;
        if (byte == '"' || byte == '\\') gantry_buffer_append_text(buffer, "\\");
        if (byte < ' ' || byte > '~' || byte == '?') { /* two question marks could begin a trigraph */
            char octal[] = {'\\', (char)('0' + (byte >> 6)), (char)('0' + (byte >> 3 & 7)), (char)('0' + (byte & 7))};
            gantry_buffer_append(buffer, octal, sizeof octal);
        } else {
            gantry_buffer_append(buffer, text, 1);
        }
    }
    gantry_buffer_append_text(buffer, "\"");
}
