/* A graph is captured from a stream of its own. Launches then take the same path as on a queue, and so keep every
 * property, and the driver turns each launch's leave to overlap into the right kind of edge. */
#include "backend/cuda/grid_state.h"
#include "backend/cuda/launch.h"
#include "base/heap.h"

typedef struct cuda_graph {
    gantry_cuda_device *device;
    CUgraph captured; /* owns the nodes */
    CUgraphExec executable;
    uint64_t grid_state;
    CUgraphNode *nodes;  /* one for each pass of each launch */
    size_t first_node[]; /* of each command */
} cuda_graph;

typedef struct node_cursor {
    const cuda_graph *graph;
    CUgraphNode *node;
} node_cursor;

static void destroy(void *graph) {
    cuda_graph *self = graph;
    if (self->executable) GANTRY_CUDA_IN(self->device->context, gantry_cu.cuGraphExecDestroy(self->executable));
    if (self->captured) GANTRY_CUDA_IN(self->device->context, gantry_cu.cuGraphDestroy(self->captured));
    gantry_heap_free(self->nodes);
    gantry_heap_free(self);
}

static CUresult capture_pass(void *cursor, const CUlaunchConfig *config, CUfunction entry, void **arguments) {
    CUstreamCaptureStatus capturing;
    const CUgraphNode *latest;
    size_t count = 0;
    CUresult result = gantry_cu.cuLaunchKernelEx(config, entry, arguments, NULL);
    if (!result) result = gantry_cu.cuStreamGetCaptureInfo_v2(config->hStream, &capturing, NULL, NULL, &latest, &count);
    if (!result && count != 1) result = CUDA_ERROR_INVALID_VALUE;
    if (!result) *((node_cursor *)cursor)->node++ = *latest;
    return result;
}

static gantry_status capture_command(cuda_graph *graph, gantry_cuda_queue *recorder, uint32_t index,
                                     const gantry_command *command) {
    if (command->kind != GANTRY_COMMAND_LAUNCH) return gantry_command_queue(&gantry_cuda_backend, recorder, command);
    if (command->launch.plan->needs_grid_state) GANTRY_TRY(gantry_cuda_grid_state_find(recorder, &graph->grid_state));
    node_cursor cursor = {graph, &graph->nodes[graph->first_node[index]]};
    return gantry_cuda_check(gantry_cuda_each_pass(command->launch.function, command->launch.plan, command->launch.args,
                                                   recorder->stream, graph->grid_state, capture_pass, &cursor),
                             "record a launch");
}

static gantry_status capture(cuda_graph *graph, gantry_cuda_queue *recorder, const gantry_command *commands,
                             uint32_t count) {
    GANTRY_TRY(gantry_cuda_check(gantry_cu.cuStreamBeginCapture_v2(recorder->stream, CU_STREAM_CAPTURE_MODE_RELAXED),
                                 "record a graph"));
    gantry_status status = GANTRY_OK;
    for (uint32_t i = 0; status == GANTRY_OK && i < count; i++)
        status = capture_command(graph, recorder, i, &commands[i]);
    CUresult result = gantry_cu.cuStreamEndCapture(recorder->stream, &graph->captured);
    GANTRY_TRY(status);
    if (!result) result = gantry_cu.cuGraphInstantiateWithFlags(&graph->executable, graph->captured, 0);
    return gantry_cuda_check(result, "prepare a graph");
}

static gantry_status record(cuda_graph *graph, const gantry_command *commands, uint32_t count) {
    size_t node_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        graph->first_node[i] = node_count;
        if (commands[i].kind == GANTRY_COMMAND_LAUNCH) node_count += commands[i].launch.plan->shape.passes;
    }
    graph->nodes = gantry_heap_allocate(node_count + 1, sizeof(CUgraphNode));
    if (!graph->nodes) return GANTRY_FAIL_MEMORY();

    gantry_cuda_scope scope;
    if (!gantry_cuda_enter(graph->device->context, &scope)) return gantry_cuda_check(scope.entered, "record a graph");
    void *recorder;
    gantry_status status = gantry_cuda_queue_create(graph->device, &recorder);
    if (status == GANTRY_OK) {
        status = capture(graph, recorder, commands, count);
        gantry_cuda_queue_destroy(recorder);
    }
    gantry_cuda_leave(&scope, CUDA_SUCCESS);
    return status;
}

static gantry_status build(void *device, const gantry_command *commands, uint32_t count, void **graph) {
    if (!gantry_cu.cuGraphInstantiateWithFlags || !gantry_cu.cuGraphLaunch || !gantry_cu.cuGraphExecDestroy ||
        !gantry_cu.cuGraphExecKernelNodeSetParams_v2)
        return GANTRY_OK;
    cuda_graph *made = gantry_heap_allocate(1, sizeof *made + count * sizeof made->first_node[0]);
    if (!made) return GANTRY_FAIL_MEMORY();
    made->device = device;
    gantry_status status = record(made, commands, count);
    if (status == GANTRY_OK)
        *graph = made;
    else
        destroy(made);
    return status;
}

/* A node keeps its attributes and its edges. */
static CUresult update_pass(void *cursor, const CUlaunchConfig *config, CUfunction entry, void **arguments) {
    node_cursor *at = cursor;
    CUDA_KERNEL_NODE_PARAMS_v2 parameters = {entry,
                                             config->gridDimX,
                                             config->gridDimY,
                                             config->gridDimZ,
                                             config->blockDimX,
                                             config->blockDimY,
                                             config->blockDimZ,
                                             config->sharedMemBytes,
                                             .kernelParams = arguments};
    return gantry_cu.cuGraphExecKernelNodeSetParams_v2(at->graph->executable, *at->node++, &parameters);
}

static gantry_status update(void *graph, uint32_t index, const gantry_command *command) {
    cuda_graph *self = graph;
    node_cursor cursor = {self, &self->nodes[self->first_node[index]]};
    CUresult result =
        GANTRY_CUDA_IN(self->device->context,
                       gantry_cuda_each_pass(command->launch.function, command->launch.plan, command->launch.args, NULL,
                                             self->grid_state, update_pass, &cursor));
    return gantry_cuda_check(result, "change a graph's argument");
}

/* The driver can't launch a graph into a capture. It runs one instance of a graph at a time, on whichever streams, so
 * replays can share the grid state. */
static CUresult launch_unless_capturing(const cuda_graph *graph, CUstream stream, bool *launched) {
    CUstreamCaptureStatus capturing;
    CUresult result = gantry_cu.cuStreamGetCaptureInfo_v2(stream, &capturing, NULL, NULL, NULL, NULL);
    *launched = !result && capturing != CU_STREAM_CAPTURE_STATUS_ACTIVE;
    return *launched ? gantry_cu.cuGraphLaunch(graph->executable, stream) : result;
}

static gantry_status replay(void *queue, void *graph, bool *replayed) {
    const gantry_cuda_queue *on = queue;
    return gantry_cuda_check(GANTRY_CUDA_IN(on->device->context, launch_unless_capturing(graph, on->stream, replayed)),
                             "replay a graph");
}

const gantry_graph_functions gantry_cuda_graphs = {build, update, replay, destroy};
