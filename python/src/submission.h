/* Where a piece of work is queued, how it is ordered with its arrays' streams, and who keeps them alive. */
#ifndef PYTHON_SUBMISSION_H
#define PYTHON_SUBMISSION_H

#include "queue.h"

typedef struct submission {
    queue_object *queue;
    array_view *views; /* some may be empty */
    uint32_t view_count;
    bool is_given;    /* the caller chose the queue */
    bool blocks;      /* nobody else could wait for the work */
    bool borrowed;    /* from the device's idle queues */
    PyObject *others; /* a list of the queues over its arrays' other streams, or NULL */
} submission;

/* Chooses the queue: the one given, which may be NULL, a gantry.Queue or a stream; else the current stream of the first
 * array that has one; else PyTorch's or CuPy's, or one of Gantry's, which submission_finish waits for unless it is
 * being captured. That is all that a query needs. */
bool submission_open(submission *self, device_object *device, PyObject *given, array_view *views, uint32_t count);
void submission_close(submission *self);

/* Call these before and after queueing the work. `kept`, unless it is NULL, lives until it is done, as the views do. */
bool submission_start(submission *self);
bool submission_finish(submission *self, PyObject *kept);

#endif
