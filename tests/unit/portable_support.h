/* Reading portable source in tests. What a reading gives lasts until the next one. */
#ifndef TESTS_UNIT_PORTABLE_SUPPORT_H
#define TESTS_UNIT_PORTABLE_SUPPORT_H

#include <string.h>

#include "language/portable.h"
#include "support/test.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reading the text fails, with a message that holds each of the strings that follow. */
#define EXPECT_REFUSED(text, ...) EXPECT_ERROR(read_text(text), "invalid_program", __VA_ARGS__)
#define EXPECT_TOKENS(text, expected) (EXPECT_OK(read_text(text)), EXPECT_TEXT(emitted_tokens(), expected))

static struct {
    gantry_arena arena;
    gantry_buffer text, tokens;
    gantry_program_facts facts;
} last;

/* Whatever `source` leaves zeroed takes its default. */
static inline gantry_status read_source(gantry_source source) {
    static const char *const none[] = {NULL};
    if (!source.path) source.path = "k.c";
    if (!source.size) source.size = strlen(source.data);
    if (!source.defines) source.defines = none;
    if (!source.include_directories) source.include_directories = none;
    gantry_arena_free(&last.arena);
    gantry_buffer_free(&last.text);
    return gantry_portable_read(&source, NULL, LIST("GANTRY_TARGET_TEST"), &last.arena, &last.text, &last.facts);
}

static inline gantry_status read_text(const char *text) {
    return read_source((gantry_source){.data = text});
}

/* The emitted text without its #line directives, and with one space for each run of white space. */
static inline const char *emitted_tokens(void) {
    gantry_buffer_free(&last.tokens);
    const char *text = gantry_buffer_text(&last.text);
    for (text += strspn(text, " \n"); *text; text += strspn(text, " \n")) {
        bool is_directive = strncmp(text, "#line ", strlen("#line ")) == 0;
        size_t length = strcspn(text, is_directive ? "\n" : " \n");
        if (!is_directive && last.tokens.size) gantry_buffer_append_text(&last.tokens, " ");
        if (!is_directive) gantry_buffer_append(&last.tokens, text, length);
        text += length;
    }
    return gantry_buffer_text(&last.tokens);
}

#endif
