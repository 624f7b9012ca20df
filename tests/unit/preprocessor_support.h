/* Preprocessing source in tests. What a reading gives lasts until the next one. */
#ifndef TESTS_UNIT_PREPROCESSOR_SUPPORT_H
#define TESTS_UNIT_PREPROCESSOR_SUPPORT_H

#include <string.h>

#include "language/text/emitter.h"
#include "support/test.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reading the text fails, with a message that holds each of the strings that follow. */
#define EXPECT_REFUSED(text, ...) EXPECT_ERROR(read_text(text), "invalid_program", __VA_ARGS__)
#define EXPECT_TOKENS(text, expected) (EXPECT_OK(read_text(text)), EXPECT_TEXT(emitted_tokens(), expected))

static struct { gantry_buffer text, tokens; } last;

/* Whatever `source` leaves zeroed takes its default. */
static inline gantry_status read_source(gantry_source source) {
    static const char *const none[] = {NULL};
    if (!source.path) source.path = "k.c";
    if (!source.size) source.size = strlen(source.data);
    if (!source.defines) source.defines = none;
    if (!source.include_directories) source.include_directories = none;
    gantry_buffer_free(&last.text);
    gantry_reader reader;
    gantry_preprocessed program = {0};
    gantry_snapshot *files = gantry_snapshot_create(NULL);
    if (gantry_reader_start(&reader) &&
        gantry_preprocess(&reader, &source, files, LIST("GANTRY_TARGET_TEST"), &program))
        gantry_emit(&reader, &program, &last.text);
    gantry_buffer_free(&program.tokens);
    gantry_buffer_free(&program.pragmas);
    gantry_reader_free(&reader);
    gantry_snapshot_release(files);
    return reader.status;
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
