#include "inside.h"

#include "backend/cuda/chain.h"

static CUresult (*launch_graph)(CUgraphExec, CUstream);
static unsigned graph_launches;

static CUresult count_and_launch(CUgraphExec graph, CUstream stream) {
    graph_launches++;
    return launch_graph(graph, stream);
}

void inside_replay_as_graph(gantry_queue *queue, gantry_graph *graph) {
    graph_launches = 0;
    launch_graph = gantry_cu.cuGraphLaunch;
    gantry_cu.cuGraphLaunch = count_and_launch;
    gantry_status status = gantry_graph_replay(queue, graph);
    gantry_cu.cuGraphLaunch = launch_graph;
    EXPECT_OK(status);
    EXPECT_EQUAL(graph_launches, 1);
}

bool inside_probe_accepts(void *context, gantry_kernel *kernel, uint32_t groups, uint32_t items, uint32_t scratch_bytes,
                          void **arguments) {
    void *function;
    EXPECT_OK(gantry_kernel_get_native(kernel, &function));
    gantry_cuda_config config;
    gantry_cuda_configure(&config, NULL, (uint32_t[]){items, 1, 1}, scratch_bytes, NULL, true);
    config.launch.gridDimX = groups;
    gantry_cuda_scope scope;
    EXPECT(gantry_cuda_enter(context, &scope));
    bool accepted = gantry_cuda_chain_accepts(&config.launch, function, arguments);
    gantry_cuda_leave(&scope, CUDA_SUCCESS);
    return accepted;
}
