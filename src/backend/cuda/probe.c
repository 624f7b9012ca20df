/* Asking the driver how many groups it keeps resident. */
#include "backend/cuda/objects.h"
#include "base/heap.h"
#include "base/numbers.h"

/* Occupancy times units counts too many clusters, and too many groups on a stream of a green context. */
static CUresult count_resident(const gantry_cuda_function *function, CUfunction entry, const gantry_cuda_queue *queue,
                               const gantry_probe *probe, uint64_t *groups) {
    int count = 0;
    if (!probe->cluster_size[0]) {
        int items = (int)gantry_volume_32(probe->group_size);
        CUresult result =
            gantry_cu.cuOccupancyMaxActiveBlocksPerMultiprocessor(&count, entry, items, probe->scratch_bytes);
        *groups = (uint64_t)count * (queue ? queue->compute_units : function->device->facts.limits.compute_units);
        return result;
    }
    gantry_cuda_config config;
    gantry_cuda_configure(&config, queue ? queue->stream : NULL, probe->group_size, probe->scratch_bytes,
                          probe->cluster_size, false);
    CUresult result = gantry_cu.cuOccupancyMaxActiveClusters(&count, entry, &config.launch);
    *groups = result ? 0 : (uint64_t)count * gantry_volume_32(probe->cluster_size);
    return result == CUDA_ERROR_INVALID_CLUSTER_SIZE ? CUDA_SUCCESS : result;
}

/* The driver checks a launch as it captures it, and a graph that is thrown away runs nothing. */
static CUresult capture_one_group(CUfunction entry, const gantry_probe *probe, void **arguments, bool *taken) {
    CUstream stream;
    CUresult result = gantry_cu.cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING);
    if (result) return result;
    result = gantry_cu.cuStreamBeginCapture_v2(stream, CU_STREAM_CAPTURE_MODE_RELAXED);
    if (!result) {
        gantry_cuda_config config;
        gantry_cuda_configure(&config, stream, probe->group_size, probe->scratch_bytes, NULL, true);
        *taken = gantry_cu.cuLaunchKernelEx(&config.launch, entry, arguments, NULL) == CUDA_SUCCESS;
        CUgraph graph = NULL;
        if (gantry_cu.cuStreamEndCapture(stream, &graph) == CUDA_SUCCESS) gantry_cu.cuGraphDestroy(graph);
    }
    gantry_cu.cuStreamDestroy_v2(stream);
    return result;
}

static CUresult try_one_group(const gantry_kernel_facts *facts, CUfunction entry, const gantry_probe *probe,
                              bool *taken) {
    void *zeros = gantry_heap_allocate(1, facts->argument_bytes + sizeof(gantry_launch_header));
    void **arguments = gantry_heap_allocate(facts->parameter_count + 1, sizeof *arguments);
    CUresult result = CUDA_ERROR_OUT_OF_MEMORY;
    if (zeros && arguments) {
        for (uint32_t i = 0; i <= facts->parameter_count; i++) arguments[i] = zeros;
        result = capture_one_group(entry, probe, arguments, taken);
    }
    gantry_heap_free(arguments);
    gantry_heap_free(zeros);
    return result;
}

static CUresult ask(const gantry_cuda_function *function, const gantry_cuda_queue *queue, const gantry_probe *probe,
                    gantry_probe_answer *answer) {
    const gantry_kernel_facts *facts = function->facts;
    *answer = (gantry_probe_answer){GANTRY_UNLIMITED, !probe->cluster_size[0]};
    for (gantry_entry entry = 0; entry < gantry_entry_count(facts->kind); entry++) {
        if (!gantry_entry_can_be_cooperative(facts->kind, entry)) continue;
        uint64_t groups;
        CUresult result = count_resident(function, function->entries[entry], queue, probe, &groups);
        if (!result && groups == 0 && answer->takes_one_group)
            result = try_one_group(facts, function->entries[entry], probe, &answer->takes_one_group);
        if (result) return result;
        answer->groups = (uint32_t)gantry_min(answer->groups, groups);
    }
    answer->takes_one_group &= answer->groups == 0;
    return CUDA_SUCCESS;
}

gantry_status gantry_cuda_function_probe(void *function, void *queue, const gantry_probe *probe,
                                         gantry_probe_answer *answer) {
    gantry_cuda_function *self = function;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->device->context, ask(self, queue, probe, answer)),
                             "find how many groups fit");
}
