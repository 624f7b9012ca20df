#include "trace/events.h"

#include <inttypes.h>

static gantry_buffer *begin_event(const gantry_trace_track *track, char phase) {
    gantry_buffer *json = gantry_trace_file_begin_event(track->file);
    gantry_buffer_format(json, "\"ph\":\"%c\",\"pid\":%" PRIu64 ",\"tid\":%" PRIu64 ",", phase, track->device_id,
                         track->queue_id);
    return json;
}

void gantry_trace_name_device(const gantry_trace_track *track, const char *name) {
    gantry_buffer *json = begin_event(track, 'M');
    gantry_buffer_append_text(json, "\"name\":\"process_name\",\"args\":{\"name\":");
    gantry_trace_append_string(json, name);
    gantry_buffer_append_text(json, "}}");
}

void gantry_trace_name_queue(const gantry_trace_track *track, uint64_t number) {
    gantry_buffer_format(begin_event(track, 'M'), "\"name\":\"thread_name\",\"args\":{\"name\":\"queue %" PRIu64 "\"}}",
                         number);
}

static void append_sizes(gantry_buffer *json, const char *key, uint64_t x, uint64_t y, uint64_t z) {
    gantry_buffer_format(json, "\"%s\":[%" PRIu64 ",%" PRIu64 ",%" PRIu64 "],", key, x, y, z);
}

#define APPEND_SIZES(json, shape, field) \
    append_sizes(json, #field, (shape)->field[0], (shape)->field[1], (shape)->field[2])

/* A description ends inside "args", so that an instant can add to them. */
void gantry_trace_describe_launch(gantry_buffer *description, const char *kernel, const gantry_launch_plan *plan) {
    const gantry_plan *shape = &plan->shape;
    gantry_buffer_append_text(description, "\"cat\":\"launch\",\"name\":");
    gantry_trace_append_string(description, kernel);
    gantry_buffer_append_text(description, ",\"args\":{");
    APPEND_SIZES(description, shape, range);
    APPEND_SIZES(description, shape, groups);
    APPEND_SIZES(description, shape, group_size);
    APPEND_SIZES(description, shape, items_per_thread);
    APPEND_SIZES(description, shape, cluster_size);
    gantry_buffer_format(
        description, "\"scratch_bytes\":%" PRIu64 ",\"cooperative\":%s,\"folded\":%s,\"passes\":%" PRIu64,
        shape->scratch_bytes, plan->cooperative ? "true" : "false", shape->folded ? "true" : "false", shape->passes);
}

void gantry_trace_describe_transfer(gantry_buffer *description, const char *kind, uint64_t bytes) {
    gantry_buffer_format(description, "\"cat\":\"%s\",\"name\":\"%s\",\"args\":{\"bytes\":%" PRIu64, kind, kind, bytes);
}

/* The format counts microseconds. Printing a double would follow the program's locale. */
static void append_time(gantry_buffer *json, const char *key, int64_t nanoseconds) {
    gantry_buffer_format(json, "\"%s\":%" PRId64 ".%03" PRId64 ",", key, nanoseconds / 1000, nanoseconds % 1000);
}

void gantry_trace_add_span(const gantry_trace_track *track, const gantry_buffer *description, int64_t start,
                           int64_t duration) {
    gantry_buffer *json = begin_event(track, 'X');
    append_time(json, "ts", start);
    append_time(json, "dur", duration);
    gantry_buffer_format(json, "%s}}", gantry_buffer_text(description));
}

void gantry_trace_add_instant(const gantry_trace_track *track, const gantry_buffer *description, int64_t queued,
                              const char *reason) {
    gantry_buffer *json = begin_event(track, 'i');
    append_time(json, "ts", queued);
    gantry_buffer_format(json, "%s,\"untimed\":\"%s\"}}", gantry_buffer_text(description), reason);
}
