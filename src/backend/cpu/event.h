/* A moment in a queue's work. The core holds one reference, and each queued command that names it holds another. */
#ifndef GANTRY_BACKEND_CPU_EVENT_H
#define GANTRY_BACKEND_CPU_EVENT_H

#include "backend/cpu/thread.h"

typedef struct gantry_cpu_event gantry_cpu_event;

/* NULL if memory runs out. */
gantry_cpu_event *gantry_cpu_event_create(void);
void gantry_cpu_event_retain(gantry_cpu_event *event);
void gantry_cpu_event_release(gantry_cpu_event *event);

void gantry_cpu_event_complete(gantry_cpu_event *event);

#endif
