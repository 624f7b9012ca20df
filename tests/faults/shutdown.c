/* Releasing from a global destructor, after every exit handler, with work still queued. GANTRY_DEVICE chooses the
 * device. */
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/test.h"

static const char source[] = "#include <gantry/kernel.h>\n"
                             "GANTRY_KERNEL void k(gantry_item item, GANTRY_GLOBAL int *out) { out[item.id[0]]++; }\n";

static gantry_device *device;
static gantry_queue *queue;
static gantry_program *program;
static gantry_kernel *kernel;
static gantry_graph *graph;
static gantry_event *event;
static void *plain, *pooled;

TEST(objects_are_left_for_a_destructor) {
    EXPECT_OK(gantry_device_open(NULL, &device));
    EXPECT_OK(gantry_queue_create(device, &queue));
    EXPECT_OK(gantry_program_create(device, "k.c", source, strlen(source), NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "k", &kernel));
    EXPECT_OK(gantry_memory_allocate(device, GANTRY_MEMORY_DEVICE, 1024 * sizeof(int), &plain));
    EXPECT_OK(gantry_queue_allocate(queue, 64, &pooled));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1024), GANTRY_ARGS(plain));
    EXPECT_OK(gantry_graph_create(queue, &graph));
    EXPECT_OK(gantry_graph_add_launch(graph, kernel, &launch, NULL));
    EXPECT_OK(gantry_graph_replay(queue, graph));
    EXPECT_OK(gantry_queue_wait(queue)); /* a driver may compile at the first launch, which must not outlast main */
    EXPECT_OK(gantry_launch(queue, kernel, &launch));
    EXPECT_OK(gantry_queue_record_event(queue, &event));
}

/* main() has returned, so the exit status is the only way left to fail. */
__attribute__((destructor)) static void release_everything(void) {
    if (!event) return;
    FILE *noise = tmpfile();
    int output = dup(STDOUT_FILENO);
    if (!noise || dup2(fileno(noise), STDOUT_FILENO) < 0 || dup2(fileno(noise), STDERR_FILENO) < 0) _exit(EXIT_FAILURE);

    bool freed = gantry_memory_free(device, plain) == GANTRY_OK && gantry_memory_free(device, pooled) == GANTRY_OK;
    gantry_event_release(event);
    gantry_graph_release(graph);
    gantry_kernel_release(kernel);
    gantry_program_release(program);
    gantry_queue_release(queue);
    gantry_device_release(device);

    fflush(NULL);
    long printed = (long)lseek(fileno(noise), 0, SEEK_END);
    dprintf(output, "%s; %ld bytes printed\n", freed ? "freed" : gantry_last_error()->message, printed);
    if (!freed || printed) _exit(EXIT_FAILURE);
}
