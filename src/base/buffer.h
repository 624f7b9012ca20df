/* A growing run of bytes or text. A zeroed buffer is empty. Once memory runs out, appends do nothing, so build the
 * whole buffer and then check it once. */
#ifndef GANTRY_BASE_BUFFER_H
#define GANTRY_BASE_BUFFER_H

#include <stdbool.h>
#include <stddef.h>

#include "base/error.h"

typedef struct gantry_buffer {
    char *data; /* NULL while nothing was appended; else followed by a NUL */
    size_t size, capacity;
    bool failed;
} gantry_buffer;

/* Makes sure that appending `extra` bytes won't fail. If it can't, the buffer stays as it was, and usable. */
bool gantry_buffer_reserve(gantry_buffer *buffer, size_t extra);

/* Adds `size` uncleared bytes and returns them, or NULL. */
char *gantry_buffer_extend(gantry_buffer *buffer, size_t size);
void gantry_buffer_append(gantry_buffer *buffer, const void *data, size_t size);
void gantry_buffer_append_text(gantry_buffer *buffer, const char *text);
void gantry_buffer_format(gantry_buffer *buffer, const char *format, ...) GANTRY_PRINTF(2);

/* Drops all but the first `size` bytes. */
void gantry_buffer_truncate(gantry_buffer *buffer, size_t size);

/* The content as a string, never NULL. */
const char *gantry_buffer_text(const gantry_buffer *buffer);

/* Fails with "out_of_memory" if an append did. */
static inline gantry_status gantry_buffer_check(const gantry_buffer *buffer) {
    return buffer->failed ? GANTRY_FAIL_MEMORY() : GANTRY_OK;
}

/* Leaves the buffer empty and usable. */
void gantry_buffer_free(gantry_buffer *buffer);

#endif
