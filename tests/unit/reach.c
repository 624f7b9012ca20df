#include "base/reach.h"

#include <string.h>

#include "support/test.h"

static gantry_arena arena;
static gantry_vertex vertices[6];

/* Each pair of digits is an edge. */
static void make_graph(const char *edges) {
    gantry_arena_free(&arena);
    memset(vertices, 0, sizeof vertices);
    for (; *edges; edges += edges[2] ? 3 : 2)
        EXPECT_OK(gantry_vertex_link(&arena, &vertices[edges[0] - '0'], &vertices[edges[1] - '0']));
}

static const char *reached(int from, uint32_t ends) {
    static char digits[7];
    char *digit = digits;
    gantry_vertex_list_reached(&vertices[from], ends);
    for (const gantry_vertex *at = &vertices[from]; at; at = at->next) *digit++ = (char)('0' + (at - vertices));
    *digit = '\0';
    return digits;
}

TEST(marks_and_causes_spread_round_cycles_and_never_backwards) {
    make_graph("01 12 21 22 23 43");
    vertices[0].marks = 1;
    vertices[2].marks = 2;
    vertices[4].marks = 4;
    vertices[1].cause = "first";
    vertices[3].cause = "own";
    for (int i = 0; i < 6; i++) gantry_vertex_spread(&vertices[i]);
    static const uint32_t marks[] = {1, 3, 3, 7, 4, 0};
    for (int i = 0; i < 6; i++) EXPECT_EQUAL(vertices[i].marks, marks[i]);
    EXPECT(!vertices[0].cause && vertices[2].cause == vertices[1].cause);
    EXPECT_TEXT(vertices[3].cause, "own");
}

TEST(what_is_reached_is_listed_once_and_nearest_first) {
    make_graph("01 02 13 30 23 24 50");
    vertices[2].marks = 1;
    EXPECT_TEXT(reached(0, 0), "02143");
    EXPECT_TEXT(reached(0, 1), "0213");
    EXPECT_TEXT(reached(4, 0), "4");
    EXPECT_TEXT(reached(5, 2), "502143");
}
