#include "backend/opencl/log.h"

#include <stdlib.h>
#include <string.h>

static const char unnamed[] = "<kernel>:", directive[] = "#line ";

static void append_place(const char *text, unsigned long wanted, gantry_buffer *log) {
    const char *file = unnamed;
    int file_length = (int)strlen(unnamed) - 1;
    unsigned long line = 1;
    for (const char *end; wanted-- > 1 && (end = strchr(text, '\n')); text = end + 1) {
        line++;
        if (strncmp(text, directive, strlen(directive)) != 0) continue;
        char *rest;
        line = strtoul(text + strlen(directive), &rest, 10);
        if (end - rest < 3 || rest[1] != '"') continue;
        file = rest + 2;
        file_length = (int)(end - file) - 1;
    }
    gantry_buffer_format(log, "%.*s:%lu", file_length, file, line);
}

void gantry_opencl_log_restore_lines(const char *text, gantry_buffer *log) {
    gantry_buffer restored = {0};
    const char *at = gantry_buffer_text(log);
    for (const char *found; (found = strstr(at, unnamed));) {
        char *rest;
        gantry_buffer_append(&restored, at, (size_t)(found - at));
        append_place(text, strtoul(found + strlen(unnamed), &rest, 10), &restored);
        at = rest;
    }
    gantry_buffer_append_text(&restored, at);
    gantry_buffer_free(restored.failed ? &restored : log);
    if (restored.data) *log = restored;
}
