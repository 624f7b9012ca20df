/* A piece of PTX's text. One that is absent is zeroed. */
#ifndef GANTRY_PTX_SPAN_H
#define GANTRY_PTX_SPAN_H

#include <string.h>

#include "model/facts.h"

typedef struct gantry_ptx_span {
    const char *text;
    size_t length;
} gantry_ptx_span;

static inline const char *gantry_ptx_end(gantry_ptx_span span) {
    return span.text + span.length;
}

static inline gantry_ptx_span gantry_ptx_between(const char *start, const char *end) {
    return (gantry_ptx_span){start, (size_t)(end - start)};
}

static inline bool gantry_ptx_starts(gantry_ptx_span span, const char *text) {
    return span.length >= strlen(text) && memcmp(span.text, text, strlen(text)) == 0;
}

static inline bool gantry_ptx_is(gantry_ptx_span span, const char *text) {
    return span.length == strlen(text) && gantry_ptx_starts(span, text);
}

static inline bool gantry_ptx_contains(gantry_ptx_span span, const char *text) {
    return span.length && memmem(span.text, span.length, text, strlen(text));
}

static inline bool gantry_ptx_is_among(gantry_ptx_span span, const char *const *words) {
    while (*words && !(span.length && **words == *span.text && gantry_ptx_is(span, *words))) words++;
    return *words != NULL;
}

#define GANTRY_PTX_IS_ANY(span, ...) gantry_ptx_is_among(span, (const char *const[]){__VA_ARGS__, NULL})

#endif
