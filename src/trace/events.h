/* The text of trace events. */
#ifndef GANTRY_TRACE_EVENTS_H
#define GANTRY_TRACE_EVENTS_H

#include "plan/plan.h"
#include "trace/file.h"

/* The format knows only processes and their threads, so a device is shown as the one, and a queue as the other. */
typedef struct gantry_trace_track {
    gantry_trace_file *file;
    uint64_t device_id, queue_id;
} gantry_trace_track;

void gantry_trace_name_device(const gantry_trace_track *track, const char *name);
void gantry_trace_name_queue(const gantry_trace_track *track, uint64_t number);

/* A description holds all of an event that is known when its work is queued. */
void gantry_trace_describe_launch(gantry_buffer *description, const char *kernel, const gantry_launch_plan *plan);
void gantry_trace_describe_transfer(gantry_buffer *description, const char *kind, uint64_t bytes);

/* Times are the host's, in nanoseconds. An instant is work that has no device time, for the reason given. */
void gantry_trace_add_span(const gantry_trace_track *track, const gantry_buffer *description, int64_t start,
                           int64_t duration);
void gantry_trace_add_instant(const gantry_trace_track *track, const gantry_buffer *description, int64_t queued,
                              const char *reason);

#endif
