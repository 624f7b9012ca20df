/* Waits with a time limit. Not every driver has one, so these poll an event. */
#include <sched.h>
#include <time.h>

#include "base/clock.h"
#include "base/numbers.h"
#include "core/queue.h"

/* A pause is a share of the time waited so far, which bounds both the delay that it adds and the cost of polling.
 * The system would stretch a shorter pause than the shortest, so the first moments are spent awake. */
enum { PAUSE_DIVISOR = 16, SHORTEST_PAUSE = 50000, LONGEST_PAUSE = 1000000 };

/* An event takes a moment to pass through even an idle queue, so a shorter limit might never be met. */
enum { MARKER_NANOSECONDS = 1000000 };

static gantry_status poll_event(gantry_event *event, uint64_t start, uint64_t nanoseconds) {
    for (;;) {
        uint32_t complete;
        GANTRY_TRY(gantry_event_is_complete(event, &complete));
        if (complete) return GANTRY_OK;
        uint64_t waited = gantry_clock_now() - start;
        if (waited >= nanoseconds)
            return GANTRY_FAIL(TIMEOUT, "the work is not done after %g seconds; it goes on", (double)nanoseconds / 1e9);
        uint64_t pause = gantry_min(gantry_min(waited / PAUSE_DIVISOR, LONGEST_PAUSE), nanoseconds - waited);
        if (pause >= SHORTEST_PAUSE)
            nanosleep(&(struct timespec){.tv_nsec = (long)pause}, NULL);
        else
            sched_yield();
    }
}

gantry_status gantry_event_wait_for(gantry_event *event, uint64_t nanoseconds) {
    GANTRY_REQUIRE(event);
    GANTRY_TRY(poll_event(event, gantry_clock_now(), nanoseconds));
    return gantry_event_wait(event);
}

/* Takes the event. One that isn't reached stays with the queue, so that repeated waits don't fill it with events. */
static gantry_status reach(gantry_queue *queue, gantry_event *event, uint64_t start, uint64_t nanoseconds) {
    gantry_status status = poll_event(event, start, nanoseconds);
    gantry_event_release(status == GANTRY_ERROR_TIMEOUT ? atomic_exchange(&queue->awaited, event) : event);
    return gantry_queue_name_suspects(queue, status);
}

gantry_status gantry_queue_wait_for(gantry_queue *queue, uint64_t nanoseconds) {
    GANTRY_REQUIRE_HANDLE(queue);
    uint64_t start = gantry_clock_now();
    gantry_event *event = atomic_exchange(&queue->awaited, NULL);
    if (event) GANTRY_TRY(reach(queue, event, start, nanoseconds));
    GANTRY_TRY(gantry_queue_record_event(queue, &event));
    GANTRY_TRY(reach(queue, event, start, gantry_max(nanoseconds, MARKER_NANOSECONDS)));
    return gantry_queue_wait(queue);
}
