/* A chain of small dependent kernels, in a graph and on a stream. */
#include "cuda/gpu.h"
#include "suites/suites.h"
#include "support/report.h"

/* The number of kernels is even, so the result ends in the first array, and in its first order. */
enum { KERNELS = 1000, ITEMS = 32768, GROUP_SIZE = 256, STEP = 7, ROUNDS = 31 };

typedef struct chain {
    const char *name;
    gantry_kernel *kernel; /* NULL to run `function` */
    CUfunction function;
    uint32_t *arrays[2];
    uint32_t first_step; /* what the first kernel adds; each of the others adds STEP */
    gantry_graph *graph;
    uint32_t first_node;
    CUgraph raw_graph;
    CUgraphExec raw_executable;
    CUgraphNode raw_first_node;
} chain;

/* Launches the chain, or adds it to `graph` if that isn't NULL. */
static void issue(chain *self, gantry_graph *graph) {
    for (uint32_t i = 0; i < KERNELS; i++) {
        uint32_t step = i ? STEP : self->first_step, items = ITEMS;
        uint32_t *in = self->arrays[i % 2], *out = self->arrays[1 - i % 2];
        if (!self->kernel) {
            gpu_launch(gpu_config(ITEMS / GROUP_SIZE, GROUP_SIZE), self->function,
                       (void *[]){&step, &in, &out, &items});
            continue;
        }
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(ITEMS), GANTRY_ARGS(step, in, out));
        if (graph)
            CHECK(gantry_graph_add_launch(graph, self->kernel, &launch, i ? NULL : &self->first_node));
        else
            CHECK(gantry_launch(gpu.space->queue, self->kernel, &launch));
    }
}

static void capture(chain *self) {
    CHECK_CUDA(cuStreamBeginCapture(gpu.stream, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
    issue(self, NULL);
    CHECK_CUDA(cuStreamEndCapture(gpu.stream, &self->raw_graph));
    CHECK_CUDA(cuGraphGetRootNodes(self->raw_graph, &self->raw_first_node, &(size_t){1}));
    CHECK_CUDA(cuGraphInstantiate(&self->raw_executable, self->raw_graph, 0));
}

static void replay(chain *self) {
    if (self->kernel)
        CHECK(gantry_graph_replay(gpu.space->queue, self->graph));
    else
        CHECK_CUDA(cuGraphLaunch(self->raw_executable, gpu.stream));
}

static void change_first_step(chain *self) {
    uint32_t step = ++self->first_step, items = ITEMS;
    if (self->kernel) {
        CHECK(gantry_graph_set_arg(self->graph, self->first_node, 0, &(gantry_arg)GANTRY_ARG(step)));
        return;
    }
    void *arguments[] = {&step, &self->arrays[0], &self->arrays[1], &items};
    CUDA_KERNEL_NODE_PARAMS node = {self->function,           ITEMS / GROUP_SIZE, 1, 1, GROUP_SIZE, 1, 1,
                                    .kernelParams = arguments};
    CHECK_CUDA(cuGraphExecKernelNodeSetParams(self->raw_executable, self->raw_first_node, &node));
}

static uint32_t host_array[ITEMS];

static void reset(chain *self) {
    for (uint32_t i = 0; i < ITEMS; i++) host_array[i] = i + 1;
    workspace_poison(gpu.space, self->arrays[1], sizeof host_array);
    workspace_copy(gpu.space, self->arrays[0], host_array, sizeof host_array);
}

static void check_result(chain *self) {
    workspace_copy(gpu.space, host_array, self->arrays[0], sizeof host_array);
    for (uint32_t i = 0; i < ITEMS; i++)
        if (host_array[i] != i + 1 + self->first_step + (KERNELS - 1) * STEP)
            FAIL("%s: item %u of the chain is wrong", self->name, i);
}

static double time_each_kernel(chain *self, bool from_graph) {
    reset(self);
    gantry_event *start = workspace_start_timer(gpu.space);
    if (from_graph)
        replay(self);
    else
        issue(self, NULL);
    double microseconds = workspace_stop_timer(gpu.space, start);
    check_result(self);
    return microseconds / KERNELS;
}

static double sample_graph(void *state) {
    return time_each_kernel(state, true);
}

static double sample_stream(void *state) {
    return time_each_kernel(state, false);
}

static double time_change(chain *self, bool waits) {
    reset(self);
    double start = now_microseconds();
    change_first_step(self);
    replay(self);
    if (waits) CHECK(gantry_queue_wait(gpu.space->queue));
    double microseconds = now_microseconds() - start;
    check_result(self);
    return microseconds;
}

static double sample_change(void *state) {
    return time_change(state, false);
}

static double sample_change_and_wait(void *state) {
    return time_change(state, true);
}

static void compare(const char *name, const char *baseline, double (*sample)(void *), chain *ours, chain *raw) {
    contender field[] = {{sample, .state = ours}, {sample, .state = raw}};
    measure(field, COUNT_OF(field), ROUNDS);
    report_row((row){name, "us", field[0].result, NULL, baseline, field[1].result});
}

void graph_suite(void) {
    if (!gpu_begin()) return;
    workspace *space = gpu.space;
    gantry_program *program = workspace_load(space, KERNEL_PATH("graph.c"));
    chain ours = {"Gantry", workspace_kernel(space, program, "advance"), .first_step = STEP};
    chain raw = {"CUDA", .function = gpu_baseline("graph", "advance"), .first_step = STEP};
    for (int i = 0; i < 2; i++) ours.arrays[i] = raw.arrays[i] = workspace_allocate(space, NULL, sizeof host_array);
    CHECK(gantry_graph_create(space->queue, &ours.graph));
    issue(&ours, ours.graph);
    capture(&raw);

    compare("each of 1000 kernels in a graph", "captured CUDA graph", sample_graph, &ours, &raw);
    compare("each of 1000 kernels on a stream", "cuLaunchKernelEx", sample_stream, &ours, &raw);
    compare("set argument and replay, host side", "...KernelNodeSetParams", sample_change, &ours, &raw);
    compare("set argument, replay and wait", "...KernelNodeSetParams", sample_change_and_wait, &ours, &raw);

    gantry_graph_release(ours.graph);
    CHECK_CUDA(cuGraphExecDestroy(raw.raw_executable));
    CHECK_CUDA(cuGraphDestroy(raw.raw_graph));
}
