/* Arguments that tell a checked device the size of their memory. */
#include <string.h>

#include "support/test.h"

static const char source[] =
    "#include <gantry/kernel.h>\n"
    "GANTRY_KERNEL void copy(gantry_item item, GANTRY_GLOBAL const int *from, GANTRY_GLOBAL int *to) {\n"
    "    to[item.id[0]] = from[item.id[0]];\n"
    "}\n"
    "GANTRY_KERNEL void follow(gantry_item item, GANTRY_GLOBAL int *GANTRY_GLOBAL *table, GANTRY_GLOBAL int *to) {\n"
    "    *to = **table;\n"
    "}\n";

#define SPAN(pointer, count) \
    ((gantry_arg){&(gantry_memory_span){pointer, (count) * sizeof(int)}, sizeof(void *), GANTRY_TYPE_SPAN})
#define PLAIN(pointer) ((gantry_arg)GANTRY_ARG(pointer))

static struct {
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    int *memory; /* 64 of them */
} on;

static void open_device(gantry_check check) {
    EXPECT_OK(
        gantry_device_open_with("cpu", &(gantry_device_options){sizeof(gantry_device_options), check}, &on.device));
    EXPECT_OK(gantry_queue_create(on.device, &on.queue));
    EXPECT_OK(gantry_program_create(on.device, "k.c", source, strlen(source), NULL, &on.program));
    EXPECT_OK(gantry_memory_allocate(on.device, GANTRY_MEMORY_SHARED, 64 * sizeof(int), (void **)&on.memory));
    for (int i = 0; i < 64; i++) on.memory[i] = i;
}

static void close_device(void) {
    EXPECT_OK(gantry_memory_free(on.device, on.memory));
    gantry_program_release(on.program);
    gantry_queue_release(on.queue);
    gantry_device_release(on.device);
}

static gantry_status run(const char *name, uint64_t items, gantry_arg from, gantry_arg to) {
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_get_kernel(on.program, name, &kernel));
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(items), .args = (gantry_arg[]){from, to}, .arg_count = 2);
    gantry_status status = gantry_launch(on.queue, kernel, &launch);
    if (status == GANTRY_OK) status = gantry_queue_wait(on.queue);
    gantry_kernel_release(kernel);
    return status;
}

static void expect_bounds(int *m) {
    EXPECT_ERROR(run("copy", 5, SPAN(m, 8), SPAN(m + 16, 4)), "out_of_bounds",
                 "write of 4 bytes, 0 past the end of argument 1 (16 bytes)");
    EXPECT_ERROR(run("copy", 5, SPAN(m + 4, 4), SPAN(m + 16, 8)), "out_of_bounds",
                 "read of 4 bytes, 0 past the end of argument 0 (16 bytes)");
    EXPECT_ERROR(run("copy", 1, SPAN(m, 1), SPAN(m + 16, 0)), "out_of_bounds", "argument 1 (0 bytes)");
    EXPECT_OK(run("copy", 4, SPAN(m, 4), SPAN(m + 16, 4)));
    EXPECT_OK(run("copy", 4, SPAN(m + 4, 4), SPAN(m, 4)));
    EXPECT_OK(run("copy", 4, SPAN(m, 8), SPAN(m + 4, 8)));
    EXPECT_OK(run("copy", 4, SPAN(m, 64), SPAN(m + 4, 4)));
    EXPECT_OK(run("copy", 4, SPAN(m, 4), SPAN(m, 4)));
    EXPECT_OK(run("copy", 4, PLAIN(m + 32), SPAN(m, 4)));
}

TEST(a_span_bounds_part_of_an_allocation_for_one_launch) {
    open_device(GANTRY_CHECK_FULL);
    expect_bounds(on.memory);
    EXPECT_OK(run("copy", 32, PLAIN(on.memory), PLAIN(on.memory + 32)));
    EXPECT_ERROR(run("copy", 5, SPAN(on.memory, 8), SPAN(on.memory + 60, 4)), "out_of_bounds", "argument 1 (16 bytes)");
    close_device();
}

TEST(a_span_bounds_host_memory) {
    static int host[64];
    open_device(GANTRY_CHECK_FULL);
    expect_bounds(host);
    EXPECT_ERROR(run("copy", 5, PLAIN(host), SPAN(on.memory, 4)), "out_of_bounds", "argument 1 (16 bytes)");
    close_device();
}

TEST(a_table_of_pointers_may_lead_outside_the_spans) {
    open_device(GANTRY_CHECK_FULL);
    int *table = on.memory + 40;
    EXPECT_OK(run("follow", 1, SPAN(&table, 2), SPAN(on.memory, 1)));
    EXPECT_EQUAL(on.memory[0], 40);
    close_device();
}

TEST(a_span_past_its_allocation_is_refused_in_both_modes) {
    for (gantry_check check = GANTRY_CHECK_GUARDS; check <= GANTRY_CHECK_FULL; check++) {
        open_device(check);
        EXPECT_ERROR(run("copy", 1, SPAN(on.memory, 1), SPAN(on.memory + 60, 5)), "out_of_bounds",
                     "argument 1 is a span of 20 bytes at offset 240 of an allocation of 256");
        close_device();
    }
}

TEST(an_unchecked_device_takes_the_pointer) {
    open_device(GANTRY_CHECK_OFF);
    EXPECT_OK(run("copy", 2, SPAN(on.memory + 8, 1), SPAN(on.memory, 1)));
    EXPECT_EQUAL(on.memory[1], 9);
    close_device();
}

TEST(a_graph_keeps_its_spans) {
    open_device(GANTRY_CHECK_FULL);
    gantry_kernel *kernel;
    gantry_graph *graph;
    uint32_t node;
    gantry_arg args[] = {SPAN(on.memory, 8), SPAN(on.memory + 16, 4)};
    gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(8), .args = args, .arg_count = 2);
    EXPECT_OK(gantry_program_get_kernel(on.program, "copy", &kernel));
    EXPECT_OK(gantry_graph_create(on.queue, &graph));
    EXPECT_OK(gantry_graph_add_launch(graph, kernel, &launch, &node));
    EXPECT_OK(gantry_graph_replay(on.queue, graph));
    EXPECT_ERROR(gantry_queue_wait(on.queue), "out_of_bounds", "argument 1 (16 bytes)");
    EXPECT_OK(gantry_graph_set_arg(graph, node, 1, &PLAIN(on.memory + 16)));
    EXPECT_OK(gantry_graph_replay(on.queue, graph));
    EXPECT_OK(gantry_queue_wait(on.queue));
    EXPECT_OK(gantry_graph_set_arg(graph, node, 1, &SPAN(on.memory + 16, 7)));
    EXPECT_OK(gantry_graph_replay(on.queue, graph));
    EXPECT_ERROR(gantry_queue_wait(on.queue), "out_of_bounds", "argument 1 (28 bytes)");
    gantry_graph_release(graph);
    gantry_kernel_release(kernel);
    close_device();
}
