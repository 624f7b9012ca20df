#include "base/reach.h"

gantry_status gantry_vertex_link(gantry_arena *arena, gantry_vertex *from, gantry_vertex *to) {
    gantry_edge *edge = gantry_arena_allocate(arena, 1, sizeof *edge);
    if (!edge) return GANTRY_FAIL_MEMORY();
    *edge = (gantry_edge){to, from->edges};
    from->edges = edge;
    return GANTRY_OK;
}

static void append(gantry_vertex **last, gantry_vertex *vertex) {
    if (vertex->is_listed) return;
    vertex->is_listed = true;
    vertex->next = NULL;
    if (*last) (*last)->next = vertex;
    *last = vertex;
}

/* A vertex is listed again only when it gains something, and there is little to gain. */
void gantry_vertex_spread(gantry_vertex *from) {
    gantry_vertex *last = NULL;
    append(&last, from);
    for (gantry_vertex *at = from; at; at->is_listed = false, at = at->next) {
        for (const gantry_edge *edge = at->edges; edge; edge = edge->next) {
            gantry_vertex *to = edge->to;
            if (!(at->marks & ~to->marks) && (to->cause || !at->cause)) continue;
            to->marks |= at->marks;
            if (!to->cause) to->cause = at->cause;
            append(&last, to);
        }
    }
}

void gantry_vertex_list_reached(gantry_vertex *from, uint32_t ends) {
    gantry_vertex *last = NULL;
    append(&last, from);
    for (const gantry_vertex *at = from; at; at = at->next)
        for (const gantry_edge *edge = at->marks & ends ? NULL : at->edges; edge; edge = edge->next)
            append(&last, edge->to);
    for (gantry_vertex *at = from; at; at = at->next) at->is_listed = false;
}
