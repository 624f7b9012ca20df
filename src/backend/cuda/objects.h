/* The CUDA back end's objects, and what its files share. */
#ifndef GANTRY_BACKEND_CUDA_OBJECTS_H
#define GANTRY_BACKEND_CUDA_OBJECTS_H

#include <pthread.h>
#include <stdatomic.h>

#include "backend/common/grid_state.h"
#include "vendor/cuda/driver.h"

GANTRY_BACKEND_DECLARE(gantry_cuda)
extern const gantry_graph_functions gantry_cuda_graphs;
extern const gantry_pool_functions gantry_cuda_pool;
bool gantry_cuda_queue_is_capturing(void *queue);
gantry_pointer_facts gantry_cuda_pointer_describe(void *device, const void *pointer);

typedef struct gantry_cuda_device {
    CUdevice handle;
    CUcontext context; /* the primary one */
    gantry_device_facts facts;
    gantry_grid_states grid_states;
    pthread_mutex_t capture_lock; /* guards each queue's `captured_grid_state` and `capture_id` */
} gantry_cuda_device;

typedef struct gantry_cuda_queue {
    gantry_cuda_device *device;
    CUstream stream;
    bool owns_stream;
    uint32_t compute_units;

    gantry_grid_state *grid_state; /* for launches that run now */
    uint64_t captured_grid_state;  /* for those in the latest capture, whose graph owns it */
    cuuint64_t capture_id;
} gantry_cuda_queue;

typedef struct gantry_cuda_module {
    gantry_cuda_device *device;
    CUmodule handle;
    const gantry_artifact *artifact;
    gantry_source assembly; /* the PTX that variants are made from */
    bool is_checked;        /* each kernel then takes one more argument, after its own */
} gantry_cuda_module;

typedef struct gantry_cuda_function {
    gantry_cuda_device *device;
    const gantry_kernel_facts *facts;
    uint32_t argument_count; /* the kernel's own, and the checks' */
    CUfunction entries[GANTRY_ENTRY_COUNT];

    /* A native kernel's folded entry point is in a module of its own. */
    const gantry_cuda_module *module;
    pthread_mutex_t variant_lock;
    atomic_bool has_variant;
    CUmodule variant;
    uint32_t variant_group_items;
} gantry_cuda_function;

/* `max_registers` applies to PTX, and is 0 for no limit. */
gantry_status gantry_cuda_image_load(const gantry_cuda_device *device, const gantry_artifact *artifact,
                                     const char *data, unsigned max_registers, CUmodule *module);

/* For the sanitizer: loads PTX to which it has added checks. The text lasts until the module is unloaded. */
gantry_status gantry_cuda_module_load_checked(gantry_cuda_device *device, const gantry_artifact *artifact,
                                              const gantry_source *checked, void **module);

/* Finds an entry point, with the context current, and gives `found` its resources. */
CUresult gantry_cuda_entry_open(const gantry_cuda_device *device, CUmodule module, const char *symbol,
                                gantry_kernel_facts *found, CUfunction *function);

/* A launch's configuration, with room for its attributes. It points into itself. */
typedef struct gantry_cuda_config {
    CUlaunchConfig launch;
    CUlaunchAttribute attributes[3];
} gantry_cuda_config;

/* `cluster_size` is NULL without clusters. The grid is one cluster. */
void gantry_cuda_configure(gantry_cuda_config *config, CUstream stream, const uint32_t group_size[3],
                           uint64_t scratch_bytes, const uint32_t *cluster_size, bool cooperative);

#endif
