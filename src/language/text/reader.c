#include "language/text/reader.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/heap.h"
#include "base/numbers.h"

enum { FIRST_BUCKET_COUNT = 1024, STEPS_PER_NEW_WORD = 4, QUOTE_REACH = 100, QUOTE_BYTES = 3 * QUOTE_REACH + 16 };

static const struct {
    uint8_t code;
    const char *spellings[9];
} codes[] = {{'[', {"<:"}},      {']', {":>"}}, {'{', {"<%"}}, {'}', {"%>"}}, {'#', {"%:"}},
#define ENTRY(code, ...) {GANTRY_WORD_##code, {__VA_ARGS__}},
             GANTRY_WORDS(ENTRY)
#undef ENTRY
};

bool gantry_reader_start(gantry_reader *reader) {
    *reader = (gantry_reader){0};
    reader->empty_word = gantry_reader_intern(reader, "", 0);
    if (!reader->empty_word) return false;
    for (size_t i = 0; i < GANTRY_COUNT_OF(codes); i++) {
        for (const char *const *spelling = codes[i].spellings; *spelling; spelling++) {
            gantry_word *word = gantry_reader_intern(reader, *spelling, strlen(*spelling));
            if (!word) return false;
            word->code = codes[i].code;
        }
    }
    return true;
}

void gantry_reader_free(gantry_reader *reader) {
    gantry_heap_free((void *)reader->buckets);
    gantry_arena_free(&reader->arena);
}

static const char *next_line(const char *text) {
    text += strcspn(text, "\r\n");
    return text + (*text != '\0') + (text[0] == '\r' && text[1] == '\n');
}

const char *gantry_token_find_later_line(const gantry_token *token, gantry_bookmark *bookmark) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    const char *text = token->file->source;
    if (!text) return NULL;
    if (strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0) text += strlen(byte_order_mark);
    if (bookmark->source != text || bookmark->line > token->line) *bookmark = (gantry_bookmark){text, text, 1};
    for (; bookmark->line < token->line && *bookmark->text; bookmark->line++)
        bookmark->text = next_line(bookmark->text);
    return strcspn(bookmark->text, "\r\n") >= token->column ? bookmark->text : NULL;
}

const char *gantry_token_find_line(const gantry_token *token) {
    return gantry_token_find_later_line(token, &(gantry_bookmark){0});
}

static bool continues_character(char byte) {
    return ((unsigned char)byte & 0xc0) == 0x80;
}

/* The part of the token's line that is round it, and a caret beneath. */
static void quote_line(const gantry_token *at, char quote[static QUOTE_BYTES]) {
    const char *line = gantry_token_find_line(at);
    *quote = '\0';
    if (!line) return;
    const char *token = line + at->column, *start = token - gantry_min(at->column, QUOTE_REACH);
    const char *end = token + gantry_min(strcspn(token, "\r\n"), QUOTE_REACH);
    while (start < token && continues_character(*start)) start++;
    while (end > token && continues_character(*end)) end--;
    quote = stpcpy(quote, "\n    ");
    for (const char *byte = start; byte < end; byte++) *quote++ = (char)((unsigned char)*byte < ' ' ? ' ' : *byte);
    quote = stpcpy(quote, "\n    ");
    for (const char *byte = start; byte < token; byte++)
        if (!continues_character(*byte)) *quote++ = ' ';
    stpcpy(quote, "^");
}

void gantry_reader_record(gantry_reader *reader, const gantry_token *at, const char *format, ...) {
    if (reader->status != GANTRY_OK) return;
    char message[GANTRY_MESSAGE_BYTES], quote[QUOTE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    quote_line(at, quote);
    reader->status = GANTRY_FAIL(INVALID_PROGRAM, "%s:%" PRIu32 ":%" PRIu32 ": %s%s", at->file->text, at->line,
                                 at->column + 1, message, quote);
}

void gantry_reader_record_memory(gantry_reader *reader) {
    if (reader->status == GANTRY_OK) reader->status = GANTRY_FAIL_MEMORY();
}

void *gantry_reader_allocate(gantry_reader *reader, size_t count, size_t size) {
    void *memory = gantry_arena_allocate(&reader->arena, count, size);
    if (!memory) gantry_reader_record_memory(reader);
    return memory;
}

bool gantry_reader_check(gantry_reader *reader, const gantry_buffer *buffer) {
    if (buffer->failed) gantry_reader_record_memory(reader);
    return !buffer->failed;
}

bool gantry_reader_spend(gantry_reader *reader, const gantry_token *at, size_t steps, size_t text_bytes) {
    reader->steps += steps;
    reader->text_bytes += text_bytes;
    if (reader->steps > GANTRY_MAX_STEPS)
        return GANTRY_REFUSE(reader, at, "reading the program takes more than the limit of %d steps", GANTRY_MAX_STEPS);
    if (reader->text_bytes > GANTRY_MAX_TEXT_BYTES)
        return GANTRY_REFUSE(reader, at, "includes and macros make more text than the limit of %d bytes",
                             GANTRY_MAX_TEXT_BYTES);
    return true;
}

bool gantry_reader_enter(gantry_reader *reader, const gantry_token *at) {
    if (reader->status != GANTRY_OK) return false;
    if (reader->nesting == GANTRY_MAX_NESTING)
        return GANTRY_REFUSE(reader, at, "this is nested deeper than the limit of %d levels", GANTRY_MAX_NESTING);
    reader->nesting++;
    return true;
}

bool gantry_reader_append(gantry_reader *reader, gantry_buffer *list, const gantry_token *tokens, size_t count) {
    if (count == 0) return true;
    if (gantry_token_count(list) + count > GANTRY_MAX_TOKENS)
        return GANTRY_REFUSE(reader, tokens, "the program expands to more than the limit of %d tokens",
                             GANTRY_MAX_TOKENS);
    if (!gantry_reader_spend(reader, tokens, count, 0)) return false;
    gantry_buffer_append(list, tokens, count * sizeof *tokens);
    return gantry_reader_check(reader, list);
}

/* FNV-1a, folded because its low bits, which pick the bucket, are its weakest. */
static uint32_t hash_text(const char *text, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++) hash = (hash ^ (unsigned char)text[i]) * 16777619U;
    return hash ^ hash >> 16;
}

static bool add_buckets(gantry_reader *reader) {
    size_t count = reader->bucket_count ? 4 * reader->bucket_count : FIRST_BUCKET_COUNT;
    gantry_word **buckets = (gantry_word **)gantry_heap_allocate(count, sizeof *buckets);
    if (!buckets) {
        gantry_reader_record_memory(reader);
        return false;
    }
    for (size_t i = 0; i < reader->bucket_count; i++) {
        for (gantry_word *word = reader->buckets[i], *next; word; word = next) {
            next = word->next;
            word->next = buckets[word->hash & (count - 1)];
            buckets[word->hash & (count - 1)] = word;
        }
    }
    gantry_heap_free((void *)reader->buckets);
    reader->buckets = buckets;
    reader->bucket_count = count;
    return true;
}

gantry_word *gantry_reader_intern(gantry_reader *reader, const char *text, size_t length) {
    if (reader->word_count == reader->bucket_count && !add_buckets(reader)) return NULL;
    uint32_t hash = hash_text(text, length);
    gantry_word **bucket = &reader->buckets[hash & (reader->bucket_count - 1)];
    /* Each miss is a step, so names that were chosen to collide meet the limit like any other excess of work. */
    for (gantry_word *word = *bucket; word; word = word->next, reader->steps++)
        if (word->hash == hash && word->length == length && memcmp(word->text, text, length) == 0) return word;

    gantry_word *word = gantry_reader_allocate(reader, 1, sizeof *word + length + 1);
    if (!word) return NULL;
    memcpy(word->text, text, length);
    word->hash = hash;
    word->length = (uint32_t)length;
    if (length == 1 && (unsigned char)text[0] <= GANTRY_WORD_LAST_CHARACTER) word->code = (uint8_t)text[0];
    word->next = *bucket;
    *bucket = word;
    reader->word_count++;
    reader->steps += STEPS_PER_NEW_WORD;
    return word;
}

bool gantry_reader_respell(gantry_reader *reader, gantry_token *token, gantry_token_kind kind, gantry_buffer *text) {
    gantry_word *word = NULL;
    if (gantry_reader_check(reader, text) && gantry_reader_spend(reader, token, 1, text->size))
        word = gantry_reader_intern(reader, gantry_buffer_text(text), text->size);
    gantry_buffer_free(text);
    if (!word) return false;
    token->word = word;
    token->kind = (uint8_t)kind;
    token->flags &= (uint8_t)~GANTRY_TOKEN_NEVER_EXPAND;
    return true;
}
