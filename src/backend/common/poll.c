#include "backend/common/poll.h"

#include <sched.h>

#include "base/clock.h"

/* A pause is a share of the time waited so far, which bounds both the delay that it adds and the cost of polling.
 * The system would stretch a shorter pause than the shortest, so the first moments are spent awake. */
enum { PAUSE_DIVISOR = 16, SHORTEST_PAUSE = 50000, LONGEST_PAUSE = 1000000 };

gantry_status gantry_wait_or_poll(const gantry_backend *backend, void *event, uint64_t nanoseconds, bool *complete) {
    if (backend->event_wait_for) return backend->event_wait_for(event, nanoseconds, complete);
    for (uint64_t start = gantry_clock_now();;) {
        GANTRY_TRY(backend->event_is_complete(event, complete));
        uint64_t waited = gantry_clock_now() - start;
        if (*complete || waited >= nanoseconds) return GANTRY_OK;
        uint64_t pause = gantry_min(gantry_min(waited / PAUSE_DIVISOR, LONGEST_PAUSE), nanoseconds - waited);
        if (pause >= SHORTEST_PAUSE)
            nanosleep(&(struct timespec){.tv_nsec = (long)pause}, NULL);
        else
            sched_yield();
    }
}
