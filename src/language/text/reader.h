/* What the stages of reading one portable program share: its words, its limits and its first failure.
 *
 * A function of any stage that returns false or NULL for a failure has left it in `status`. */
#ifndef GANTRY_LANGUAGE_TEXT_READER_H
#define GANTRY_LANGUAGE_TEXT_READER_H

#include <string.h>

#include "base/arena.h"
#include "language/text/token.h"

/* A fuzzer's build sets it lower, and so reaches the limits as quickly as the library does. */
#ifndef GANTRY_WORK_UNIT
#define GANTRY_WORK_UNIT (1 << 20)
#endif

/* A few lines of macros can ask for any amount of work, so all work is counted. */
enum {
    GANTRY_MAX_NESTING = 256,                 /* of macro arguments, expressions, types or statements */
    GANTRY_MAX_TOKENS = 4 * GANTRY_WORK_UNIT, /* in the expanded program, or any part of it */
    GANTRY_MAX_STEPS = 16 * GANTRY_WORK_UNIT, /* about one for each token that is read or copied */
    GANTRY_MAX_TEXT_BYTES =
        80 * GANTRY_WORK_UNIT /* read from files, as often as they are included, or made by # and ## */
};

enum { GANTRY_MESSAGE_BYTES = 2048 };

typedef struct gantry_reader {
    gantry_status status;
    gantry_arena arena;
    gantry_word **buckets;
    size_t bucket_count, word_count;
    gantry_word *empty_word;
    size_t steps, text_bytes;
    uint32_t nesting;
    uint32_t counter; /* __COUNTER__ */
} gantry_reader;

/* Free the reader whether or not this succeeds. */
bool gantry_reader_start(gantry_reader *reader);
void gantry_reader_free(gantry_reader *reader);

/* Each records a failure, unless there is one already. The message gains the token's "file:line:column: ", and its line
 * with a caret. */
void gantry_reader_record(gantry_reader *reader, const gantry_token *at, const char *format, ...) GANTRY_PRINTF(3);
void gantry_reader_record_memory(gantry_reader *reader);

/* The start of the line that the token is on, as it was saved; or NULL if that is not known. */
const char *gantry_token_find_line(const gantry_token *token);

/* The same, going on from the last line that was found with this bookmark if it can. That starts zeroed. */
typedef struct gantry_bookmark {
    const char *source, *text;
    uint32_t line;
} gantry_bookmark;
const char *gantry_token_find_later_line(const gantry_token *token, gantry_bookmark *bookmark);

/* return GANTRY_REFUSE(reader, token, "#else without #if"); */
#define GANTRY_REFUSE(reader, at, ...) (gantry_reader_record(reader, at, __VA_ARGS__), false)

/* Zeroed memory that lasts as long as the reader. */
void *gantry_reader_allocate(gantry_reader *reader, size_t count, size_t size);

/* Fails if an append to the buffer did. */
bool gantry_reader_check(gantry_reader *reader, const gantry_buffer *buffer);

/* Counts work against the limits. */
bool gantry_reader_spend(gantry_reader *reader, const gantry_token *at, size_t steps, size_t text_bytes);

/* Every recursion passes through these. Leave only if entering succeeded. */
bool gantry_reader_enter(gantry_reader *reader, const gantry_token *at);
static inline void gantry_reader_leave(gantry_reader *reader) {
    reader->nesting--;
}

/* Appends to a list of tokens, counting the work. */
bool gantry_reader_append(gantry_reader *reader, gantry_buffer *list, const gantry_token *tokens, size_t count);

/* The one word with this spelling. */
gantry_word *gantry_reader_intern(gantry_reader *reader, const char *text, size_t length);

/* Gives a token the spelling that was built in `text`, counting the work, and frees `text`. */
bool gantry_reader_respell(gantry_reader *reader, gantry_token *token, gantry_token_kind kind, gantry_buffer *text);

static inline bool gantry_token_is(const gantry_token *token, const char *text) {
    return strcmp(token->word->text, text) == 0;
}

#endif
