/* Reading portable source in tests. What a reading gives lasts until the next one. */
#ifndef TESTS_UNIT_PORTABLE_SUPPORT_H
#define TESTS_UNIT_PORTABLE_SUPPORT_H

#include <string.h>

#include "language/portable.h"
#include "support/test.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Reading the text fails, with a message that holds each of the strings that follow. */
#define EXPECT_REFUSED(text, ...) EXPECT_ERROR(read_text(text), "invalid_program", __VA_ARGS__)

/* The text is for the CPU, so GANTRY_TARGET_CPU is defined. */
static struct {
    gantry_artifact artifact;
    gantry_buffer text;
    gantry_program_facts facts;
} last;

/* Whatever `source` leaves zeroed takes its default. */
static inline gantry_status read_source(gantry_source source) {
    static const char *const none[] = {NULL};
    if (!source.path) source.path = "k.c";
    if (!source.size) source.size = strlen(source.data);
    if (!source.defines) source.defines = none;
    if (!source.include_directories) source.include_directories = none;
    gantry_artifact_free(&last.artifact);
    gantry_buffer_free(&last.text);
    gantry_status status = gantry_portable_read(&(gantry_portable_request){&source, .dialect = &gantry_cpu_dialect},
                                                &last.artifact, &last.text);
    last.facts = last.artifact.facts;
    return status;
}

static inline gantry_status read_text(const char *text) {
    return read_source((gantry_source){.data = text});
}

#endif
