#ifndef GANTRY_BACKEND_COMMON_POLL_H
#define GANTRY_BACKEND_COMMON_POLL_H

#include "backend/backend.h"

/* The table's event_wait_for if it has one, and else the same by polling. */
gantry_status gantry_wait_or_poll(const gantry_backend *backend, void *event, uint64_t nanoseconds, bool *complete);

#endif
