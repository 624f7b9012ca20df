#include "waiting.h"

#include "errors.h"

enum { SLICE_NANOSECONDS = 50000000 };

bool wait_for_queue(gantry_queue *queue) {
    gantry_status status;
    while ((status = WITHOUT_GIL(gantry_queue_wait_for(queue, SLICE_NANOSECONDS))) == GANTRY_ERROR_TIMEOUT)
        if (PyErr_CheckSignals() != 0) return false;
    return succeeded(status);
}

bool wait_for_event(gantry_event *event) {
    gantry_status status;
    while ((status = WITHOUT_GIL(gantry_event_wait_for(event, SLICE_NANOSECONDS))) == GANTRY_ERROR_TIMEOUT)
        if (PyErr_CheckSignals() != 0) return false;
    return succeeded(status);
}
