/* A moment in a queue's work. The core holds one reference, and each queued command that names it holds another;
 * event_destroy lets go of one.
 *
 * An event carries the failure of a kernel before it, unless a wait had already reported that when it was recorded. */
#ifndef GANTRY_BACKEND_CPU_EVENT_H
#define GANTRY_BACKEND_CPU_EVENT_H

#include "backend/cpu/launch.h"
#include "backend/cpu/thread.h"

/* How many of one queue's failures have been reported. Its events share it, and may outlive the queue. */
typedef struct gantry_cpu_reports {
    _Atomic uint64_t references, count;
} gantry_cpu_reports;

typedef struct gantry_cpu_event gantry_cpu_event;

/* These two give NULL if memory runs out. */
gantry_cpu_reports *gantry_cpu_reports_create(void);
gantry_cpu_event *gantry_cpu_event_create(gantry_cpu_reports *reports);

void gantry_cpu_reports_release(gantry_cpu_reports *reports);
void gantry_cpu_event_retain(gantry_cpu_event *event);

/* Fails as `failure` says, which stands for the queue's first `count`. */
gantry_status gantry_cpu_report(gantry_cpu_reports *reports, uint64_t count, const gantry_cpu_failure *failure);

/* `count` of the queue's kernels have failed so far, and `failure` stands for them. */
void gantry_cpu_event_complete(gantry_cpu_event *event, uint64_t count, const gantry_cpu_failure *failure);

/* Waits, and gives the event's failure or NULL, without reporting it. */
const gantry_cpu_failure *gantry_cpu_event_await(gantry_cpu_event *event);

#endif
