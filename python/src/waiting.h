/* Waits that a signal's handler can interrupt, as Ctrl-C's does. The work then goes on. They release the GIL. */
#ifndef PYTHON_WAITING_H
#define PYTHON_WAITING_H

#include "support.h"

/* False, with an exception. */
bool wait_for_queue(gantry_queue *queue);
bool wait_for_event(gantry_event *event);

/* From now on, each wait first flushes sys.stdout. */
void expect_printing(void);

#endif
