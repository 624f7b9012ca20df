#include "base/buffer.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "base/heap.h"

bool gantry_buffer_reserve(gantry_buffer *buffer, size_t extra) {
    if (extra > SIZE_MAX / 4 - buffer->size) return false;
    size_t needed = buffer->size + extra + 1;
    if (needed <= buffer->capacity) return true;
    size_t capacity = buffer->capacity ? 2 * buffer->capacity : 128;
    if (capacity < needed) capacity = needed;
    char *data = gantry_heap_resize(buffer->data, capacity, 1);
    if (!data) return false;
    data[buffer->size] = '\0';
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

char *gantry_buffer_extend(gantry_buffer *buffer, size_t size) {
    if (buffer->failed || !gantry_buffer_reserve(buffer, size)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void gantry_buffer_append(gantry_buffer *buffer, const void *data, size_t size) {
    char *room = gantry_buffer_extend(buffer, size);
    if (room && size) memcpy(room, data, size);
}

void gantry_buffer_append_text(gantry_buffer *buffer, const char *text) {
    gantry_buffer_append(buffer, text, strlen(text));
}

void gantry_buffer_format(gantry_buffer *buffer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);

    char *room = gantry_buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length);
    if (!room) return;
    va_start(arguments, format);
    vsnprintf(room, (size_t)length + 1, format, arguments);
    va_end(arguments);
}

void gantry_buffer_truncate(gantry_buffer *buffer, size_t size) {
    if (size >= buffer->size) return;
    buffer->size = size;
    buffer->data[size] = '\0';
}

const char *gantry_buffer_text(const gantry_buffer *buffer) {
    return buffer->data ? buffer->data : "";
}

void gantry_buffer_free(gantry_buffer *buffer) {
    gantry_heap_free(buffer->data);
    *buffer = (gantry_buffer){0};
}
