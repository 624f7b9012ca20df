#include "language/text/emitter.h"

#include <inttypes.h>

#include "base/numbers.h"
#include "language/text/lexer.h"

enum { MAX_BLANK_LINES = 8, MAX_BLANK_LINES_IN_PARENTHESES = 1000, MAX_PADDED_COLUMN = 1000 };

typedef struct emitter {
    gantry_buffer *text;
    const gantry_word *file; /* where a compiler will think that it is */
    uint32_t line;
    size_t column;
    const gantry_token *previous; /* on this line */
    size_t open_parentheses;
} emitter;

static void repeat(gantry_buffer *text, char character, size_t count) {
    char *room = gantry_buffer_extend(text, count);
    if (room) memset(room, character, count);
}

static void end_lines(emitter *state, uint32_t count) {
    repeat(state->text, '\n', count);
    state->line += count;
    state->column = 0;
    state->previous = NULL;
}

static void write_line_directive(emitter *state, const gantry_token *token) {
    if (state->column) end_lines(state, 1);
    gantry_buffer_format(state->text, "#line %" PRIu64, gantry_min(gantry_max(token->line, 1), INT32_MAX));
    if (token->file != state->file) {
        gantry_buffer_append_text(state->text, " ");
        gantry_literal_append(state->text, token->file->text);
    }
    gantry_buffer_append_text(state->text, "\n");
    state->file = token->file;
    state->line = token->line;
}

/* Parentheses may hold the arguments of a device's macro, such as sin, among which C allows no directive. There a token
 * from an earlier line, which only a macro call of several lines can bring, stays on the present one. */
static void move_to_line(emitter *state, const gantry_token *token) {
    uint32_t most_blank_lines = state->open_parentheses ? MAX_BLANK_LINES_IN_PARENTHESES : MAX_BLANK_LINES;
    if (token->file == state->file) {
        if (token->line == state->line || (token->line < state->line && state->open_parentheses && state->column))
            return;
        if (token->line > state->line && token->line - state->line <= most_blank_lines) {
            end_lines(state, token->line - state->line);
            return;
        }
    }
    write_line_directive(state, token);
}

static void write_token(emitter *state, const gantry_token *token) {
    move_to_line(state, token);
    size_t spaces = 0;
    if (token->column > state->column && token->column <= MAX_PADDED_COLUMN)
        spaces = token->column - state->column;
    else if (state->previous)
        spaces = token->flags & GANTRY_TOKEN_AFTER_SPACE || gantry_tokens_need_space(state->previous, token);
    repeat(state->text, ' ', spaces);
    gantry_buffer_append(state->text, token->word->text, token->word->length);
    state->column += spaces + token->word->length;
    state->previous = token;
    if (gantry_token_code(token) == '(') state->open_parentheses++;
    if (gantry_token_code(token) == ')' && state->open_parentheses) state->open_parentheses--;
}

static void write_pragma(emitter *state, const gantry_token *pragma) {
    if (state->column) end_lines(state, 1);
    move_to_line(state, pragma);
    gantry_buffer_append(state->text, pragma->word->text, pragma->word->length);
    end_lines(state, 1);
}

bool gantry_emit(gantry_reader *reader, const gantry_preprocessed *program, gantry_buffer *text) {
    const gantry_token *tokens = gantry_tokens(&program->tokens);
    const gantry_pragma *pragmas = (const gantry_pragma *)(void *)program->pragmas.data;
    size_t pragma_count = program->pragmas.size / sizeof *pragmas, start = text->size;
    emitter state = {.text = text, .column = text->size && text->data[text->size - 1] != '\n'};

    for (size_t position = 0, pragma = 0;;) {
        const gantry_token *token = &tokens[position];
        if (pragma < pragma_count && pragmas[pragma].position == position) {
            token = &pragmas[pragma++].token;
            write_pragma(&state, token);
        } else if (token->kind == GANTRY_TOKEN_END) {
            break;
        } else {
            write_token(&state, token);
            position++;
        }
        if (!gantry_reader_check(reader, text)) return false;
        if (text->size - start > GANTRY_MAX_SOURCE_BYTES)
            return GANTRY_REFUSE(reader, token, "the program expands to more than the limit of %d bytes",
                                 GANTRY_MAX_SOURCE_BYTES);
    }
    end_lines(&state, state.column > 0);
    return gantry_reader_check(reader, text);
}
