/* The queues over other libraries' streams. Each is kept for the next launch there, until its stream is no longer used.
 */
#ifndef PYTHON_STREAMS_H
#define PYTHON_STREAMS_H

#include "queue.h"

bool streams_setup(void);

/* `given`, which may be NULL, is the object whose handle this is. */
queue_object *streams_find_queue(device_object *device, void *stream, PyObject *given);

/* Releases the queues whose streams only they hold, once their work is done. */
void streams_collect(void);

#endif
