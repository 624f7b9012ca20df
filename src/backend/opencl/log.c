#include <stdlib.h>
#include <string.h>

#include "backend/opencl/program.h"

static const char directive[] = "#line ";

static void append_place(const char *file, const char *text, unsigned long wanted, gantry_buffer *log) {
    int file_length = (int)strlen(file);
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

static void restore(const char *name, const char *text, gantry_buffer *log) {
    gantry_buffer restored = {0};
    const char *at = gantry_buffer_text(log);
    for (const char *found; (found = strstr(at, name));) {
        const char *path = found, *after = found + strlen(name);
        while (path > at && !strchr(" \n", path[-1])) path--;
        gantry_buffer_append(&restored, at, (size_t)((*after == ':' ? path : after) - at));
        char *rest = (char *)after;
        if (*after == ':') append_place(name, text, strtoul(after + 1, &rest, 10), &restored);
        at = rest;
    }
    gantry_buffer_append_text(&restored, at);
    gantry_buffer_free(restored.failed ? &restored : log);
    if (restored.data) *log = restored;
}

void gantry_opencl_log_restore_lines(const char *text, const char *copies, gantry_buffer *log) {
    restore("<kernel>", text, log);
    for (const char *name = copies; *name; name = text + strlen(text) + 1) {
        text = name + strlen(name) + 1;
        restore(name, text, log);
    }
}
