/* A file of trace events in Chrome's JSON form, which is whole after each write. It stays open until the process ends,
 * so that devices which are opened later add to it. The caller lets one thread at a time into these functions. */
#ifndef GANTRY_TRACE_FILE_H
#define GANTRY_TRACE_FILE_H

#include "base/buffer.h"

typedef struct gantry_trace_file gantry_trace_file;

/* Starts the file, or finds it among those that this process started. In `pattern`, %p is the process's id and %% a
 * percent sign. Gives NULL for a file that was started before a fork, as that is the parent's. */
gantry_status gantry_trace_file_open(const char *pattern, gantry_trace_file **file);

/* Begins an event's object, and returns the text to which the caller appends its members and its closing brace. */
gantry_buffer *gantry_trace_file_begin_event(gantry_trace_file *file);

/* Writes the events that were begun. Those that can't be written are dropped, and the file then says "truncated". */
void gantry_trace_file_flush(gantry_trace_file *file);

/* Makes the file say "truncated" from its next write on. */
void gantry_trace_file_note_loss(gantry_trace_file *file);

/* Appends a JSON string. Bytes that aren't UTF-8 become U+FFFD. */
void gantry_trace_append_string(gantry_buffer *json, const char *text);

#endif
