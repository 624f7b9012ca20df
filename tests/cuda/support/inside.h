/* What the back end does, where the public API doesn't show it. Its own types clash with cuda.h's, so none is here. */
#ifndef TESTS_CUDA_SUPPORT_INSIDE_H
#define TESTS_CUDA_SUPPORT_INSIDE_H

#include <stdbool.h>

#include "support/test.h"

/* Replays the graph, and expects that to launch one of the driver's graphs rather than fall back on plain calls. */
void inside_replay_as_graph(gantry_queue *queue, gantry_graph *graph);

/* What the method of the one-group probe says of a cooperative launch of a native kernel. */
bool inside_probe_accepts(void *context, gantry_kernel *kernel, uint32_t groups, uint32_t items, uint32_t scratch_bytes,
                          void **arguments);

#endif
