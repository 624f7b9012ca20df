/* A compiler that counts its runs, and a request for it, for the tests of the compile cache. */
#ifndef TESTS_SUPPORT_FAKE_COMPILER_H
#define TESTS_SUPPORT_FAKE_COMPILER_H

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "support/test.h"
#include "toolchain/build.h"

static struct {
    atomic_int runs;
    const char *identity;    /* NULL if the compiler is missing */
    void (*meanwhile)(void); /* runs in the middle of a compile */
    gantry_source source;
    gantry_compile_request request;
    char cache[4096];
} fake;

static inline gantry_status fake_identify(const gantry_compile_request *request, gantry_buffer *identity) {
    (void)request;
    if (!fake.identity) return GANTRY_FAIL(COMPILER_NOT_FOUND, "no fake compiler");
    gantry_buffer_append_text(identity, fake.identity);
    return GANTRY_OK;
}

/* The binary is the source as it was asked for. */
static inline gantry_status fake_compile(const gantry_compile_request *request, gantry_artifact *compiled) {
    fake.runs++;
    if (fake.meanwhile) fake.meanwhile();
    gantry_buffer_append(&compiled->parts[GANTRY_PART_CODE], fake.source.data, fake.source.size);
    gantry_buffer_append_text(&compiled->parts[GANTRY_PART_LOG], "a warning");
    return strstr(request->source->data, "#error") ? GANTRY_FAIL(INVALID_PROGRAM, "it has an error") : GANTRY_OK;
}

static const gantry_compiler fake_compiler = {
    .identify = fake_identify, .compile = fake_compile, .dialect = &gantry_cpu_dialect};

static inline void fake_set_text(const char *text) {
    fake.source.data = text;
    fake.source.size = strlen(text);
}

/* Starts a test with CUDA source at source/k.cu, and a cache folder that doesn't exist yet. */
static inline void fake_begin(const char *text) {
    static const char *const none[] = {NULL};
    fake.identity = "fake 1.0";
    fake.meanwhile = NULL;
    fake.source = (gantry_source){test_write_file("source/k.cu", text), text, strlen(text), none, none};
    fake.request = (gantry_compile_request){.source = &fake.source, .format = GANTRY_FORMAT_CUDA, .options = none};
    snprintf(fake.cache, sizeof fake.cache, "%s/new/cache", test_directory());
    setenv("GANTRY_CACHE_DIR", fake.cache, 1);
}

static inline bool fake_is_right(const gantry_artifact *compiled) {
    return compiled->parts[GANTRY_PART_CODE].size == fake.source.size &&
           strcmp(gantry_buffer_text(&compiled->parts[GANTRY_PART_CODE]), fake.source.data) == 0 &&
           strcmp(gantry_buffer_text(&compiled->parts[GANTRY_PART_LOG]), "a warning") == 0 &&
           compiled->parts[GANTRY_PART_PTX].size == 0;
}

/* Loads the request, which must give the right result, and tells whether it came from the cache. */
static inline bool fake_hits(void) {
    gantry_artifact compiled = {0};
    int runs = fake.runs;
    EXPECT_OK(gantry_build(&fake_compiler, &fake.request, &compiled));
    bool hit = compiled.from_cache;
    EXPECT(fake_is_right(&compiled));
    EXPECT_EQUAL(fake.runs - runs, !hit);
    gantry_artifact_free(&compiled);
    return hit;
}

#define EXPECT_MISS_THEN_HIT() EXPECT(!fake_hits() && fake_hits())
#define EXPECT_UNCACHED() EXPECT(!fake_hits() && !fake_hits())

#endif
