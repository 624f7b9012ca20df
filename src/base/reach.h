/* What can be reached in a graph, such as one of calls, whatever its cycles. Nothing here recurses. */
#ifndef GANTRY_BASE_REACH_H
#define GANTRY_BASE_REACH_H

#include <stdbool.h>
#include <stdint.h>

#include "base/arena.h"
#include "base/error.h"

/* It begins its owner's struct, and starts zeroed. */
typedef struct gantry_vertex {
    uint32_t marks;
    bool is_listed;
    const void *cause;         /* spreads with the marks, to each vertex that has none yet */
    struct gantry_edge *edges; /* the latest first */
    struct gantry_vertex *next;
} gantry_vertex;

typedef struct gantry_edge {
    gantry_vertex *to;
    struct gantry_edge *next;
} gantry_edge;

gantry_status gantry_vertex_link(gantry_arena *arena, gantry_vertex *from, gantry_vertex *to);

/* Passes marks on along the edges, until none gains any. With an edge from each function to each of its callers, doing
 * this once for every vertex tells each function what its callees do, in time linear in the graph. */
void gantry_vertex_spread(gantry_vertex *from);

/* Lists through `next` all that `from` reaches, nearest first, until the graph is next searched. No path goes on from
 * a vertex that has one of the marks `ends`. */
void gantry_vertex_list_reached(gantry_vertex *from, uint32_t ends);

#endif
