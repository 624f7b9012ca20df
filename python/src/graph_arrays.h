/* The arrays of a graph, which it keeps alive, and looks at again before each replay. */
#ifndef PYTHON_GRAPH_ARRAYS_H
#define PYTHON_GRAPH_ARRAYS_H

#include "view.h"

typedef struct graph_arrays {
    /* A dictionary of capsules. A queue keeps it for a replay, so it is copied before it changes. */
    PyObject *all;
    PyObject *watched; /* a list of those that a replay needs a view of, or NULL after a change */
} graph_arrays;

/* Takes the reference to `key`, which names a place in the graph. A NULL view leaves that place empty. The strings of
 * `what` must outlive the graph. */
bool graph_arrays_set(graph_arrays *self, PyObject *key, const array_view *view, const subject *what);
void graph_arrays_clear(graph_arrays *self);

typedef struct replay_views {
    array_view *views;
    uint32_t count;
    PyObject *all; /* keeps every array alive */
} replay_views;

/* Gives a view of each tensor, and of an array on each stream. Refuses an array whose memory is no longer what the
 * graph has. Close them whether or not this succeeds. */
bool replay_views_open(replay_views *self, graph_arrays *arrays);
void replay_views_close(replay_views *self);

#endif
