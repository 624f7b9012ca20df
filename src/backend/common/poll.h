#ifndef GANTRY_BACKEND_COMMON_POLL_H
#define GANTRY_BACKEND_COMMON_POLL_H

#include "backend/backend.h"

/* The table's event_wait_for, for a driver that has no wait with a time limit. */
gantry_status gantry_poll_event(const gantry_backend *backend, void *event, uint64_t nanoseconds, bool *complete);

#endif
