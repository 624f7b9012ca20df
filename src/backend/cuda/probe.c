/* Asking the driver how many groups it keeps resident. */
#include "backend/cuda/chain.h"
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

/* A graph that is thrown away runs nothing. No driver promises to check a cooperative node's size, so its word for one
 * group counts only if it refuses more than any kernel could keep resident. */
static bool takes_one_group(const gantry_limits *limits, CUfunction entry, const gantry_probe *probe,
                            void **arguments) {
    gantry_cuda_config config;
    gantry_cuda_configure(&config, NULL, probe->group_size, probe->scratch_bytes, NULL, true);
    if (!gantry_cuda_chain_accepts(&config.launch, entry, arguments)) return false;
    config.launch.gridDimX = limits->compute_units * limits->unit.groups + 1;
    return !gantry_cuda_chain_accepts(&config.launch, entry, arguments);
}

static CUresult try_one_group(const gantry_cuda_function *function, CUfunction entry, const gantry_probe *probe,
                              bool *taken) {
    void *zeros = gantry_heap_allocate(1, function->device->facts.limits.max_argument_bytes);
    void **arguments = gantry_heap_allocate(function->argument_count + 1, sizeof *arguments);
    CUresult result = zeros && arguments ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
    if (!result) {
        for (uint32_t i = 0; i <= function->argument_count; i++) arguments[i] = zeros;
        *taken = takes_one_group(&function->device->facts.limits, entry, probe, arguments);
    }
    gantry_heap_free(arguments);
    gantry_heap_free(zeros);
    return result;
}

static CUresult ask(const gantry_cuda_function *function, const gantry_cuda_queue *queue, const gantry_probe *probe,
                    gantry_probe_answer *answer) {
    CUfunction entry = function->entries[probe->entry];
    uint64_t groups;
    CUresult result = count_resident(function, entry, queue, probe, &groups);
    answer->groups = gantry_saturate_32(groups);
    if (result || groups || probe->cluster_size[0]) return result;
    return try_one_group(function, entry, probe, &answer->takes_one_group);
}

gantry_status gantry_cuda_function_probe(void *function, void *queue, const gantry_probe *probe,
                                         gantry_probe_answer *answer) {
    gantry_cuda_function *self = function;
    return gantry_cuda_check(GANTRY_CUDA_IN(self->device->context, ask(self, queue, probe, answer)),
                             "find how many groups fit");
}
