/* Places a device's events on the host's monotonic clock, by their distance from an anchor: an event whose time on the
 * host is known. The anchor is renewed, because the two clocks drift, and because a driver may give a distance as a
 * float, which is too coarse after some seconds. One thread at a time uses a clock. */
#ifndef GANTRY_TRACE_CLOCK_H
#define GANTRY_TRACE_CLOCK_H

#include "backend/backend.h"

typedef struct gantry_trace_clock {
    const gantry_backend *backend;
    void *queue; /* its own, which runs nothing but anchors */
    void *anchor;
    int64_t anchor_time;
    void *candidate; /* the next anchor, until it completes */
    int64_t candidate_queued;
} gantry_trace_clock;

/* Waits for the first anchors. If it fails, there is nothing to stop. */
gantry_status gantry_trace_clock_start(gantry_trace_clock *clock, const gantry_backend *backend, void *device);
void gantry_trace_clock_stop(gantry_trace_clock *clock);

/* Renewing never waits for the device. Where it fails, the old anchor stays. */
bool gantry_trace_clock_is_stale(const gantry_trace_clock *clock, int64_t now);
void gantry_trace_clock_renew(gantry_trace_clock *clock);

/* `event` is complete. */
gantry_status gantry_trace_clock_read(const gantry_trace_clock *clock, void *event, int64_t *time);

#endif
