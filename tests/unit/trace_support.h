/* Reading a trace back. */
#ifndef TESTS_UNIT_TRACE_SUPPORT_H
#define TESTS_UNIT_TRACE_SUPPORT_H

#include <stdio.h>

#include "base/file.h"
#include "cpu_fixture.h"

/* Gives what follows the JSON value at `at`, and fails the test if there is none. */
static inline const char *skip_json(const char *at) {
    at += strspn(at, " \n");
    if (*at == '"') {
        for (at++; *at != '"'; at += *at == '\\' ? 2 : 1) EXPECT((unsigned char)*at >= ' ');
        at++;
    } else if (*at == '{' || *at == '[') {
        char close = *at == '{' ? '}' : ']';
        const char *first = at + 1 + strspn(at + 1, " \n");
        if (*first == close) at = first;
        while (*at != close) {
            if (close == '}') {
                EXPECT(at[1] == '"');
                at = skip_json(at + 1);
                EXPECT(*at == ':');
            }
            at = skip_json(at + 1);
            EXPECT(*at == ',' || *at == close);
        }
        at++;
    } else if (strncmp(at, "true", 4) == 0 || strncmp(at, "false", 5) == 0) {
        at += *at == 't' ? 4 : 5;
    } else {
        EXPECT(*at >= '0' && *at <= '9');
        at += strspn(at, "0123456789");
        if (*at == '.' && at[1] >= '0' && at[1] <= '9') at += 1 + strspn(at + 1, "0123456789");
    }
    return at + strspn(at, " \n");
}

/* Names a file in the test's folder. The path lasts until the next call. */
static inline const char *path_of(const char *name) {
    static char path[4200];
    snprintf(path, sizeof path, "%s/%s", test_directory(), name);
    return path;
}

static inline void trace_to(const char *name) {
    setenv("GANTRY_TRACE", path_of(name), 1);
}

/* The file's text, which is one JSON value. It lasts until the next call. */
static inline const char *read_trace(const char *name) {
    static gantry_buffer text;
    gantry_buffer_free(&text);
    EXPECT_OK(gantry_file_read(path_of(name), SIZE_MAX / 8, &text));
    EXPECT(skip_json(text.data) == text.data + text.size);
    return text.data;
}

/* Each event has a line. This gives the start of the next line that holds `part`, or NULL. */
static inline const char *next_event(const char *after, const char *part) {
    size_t length = strlen(part);
    for (const char *line = strchr(after, '\n'), *end; line && (end = strchr(++line, '\n')); line = end)
        if (memmem(line, (size_t)(end - line), part, length)) return line;
    return NULL;
}

static inline uint64_t count_events(const char *trace, const char *part) {
    uint64_t count = 0;
    while ((trace = next_event(trace, part))) count++;
    return count;
}

/* The number after `key` in an event. A time, which has three decimals, comes in nanoseconds. */
static inline int64_t number_in(const char *event, const char *key) {
    EXPECT(event);
    const char *found = memmem(event, (size_t)(strchr(event, '\n') - event), key, strlen(key));
    EXPECT(found);
    char *end;
    int64_t whole = strtoll(found + strlen(key), &end, 10);
    return *end == '.' ? whole * 1000 + strtoll(end + 1, NULL, 10) : whole;
}

static inline gantry_status queue_fill(gantry_queue *queue, void *memory, uint64_t bytes) {
    return gantry_queue_fill(queue, memory, &(uint8_t){1}, 1, bytes);
}

#endif
