#include "gpu.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* A barrier that never opens can't be stopped from the host, but the driver stops it when the process ends. */
enum { HANG_SECONDS = 30 };

struct gpu_driver driver;
struct gpu gpu;

static void resolve(void *library, const char *name, void *field) {
    void *address = dlsym(library, name);
    if (!address) FAIL("the driver lacks %s; it is older than the toolkit", name);
    memcpy(field, &address, sizeof address);
}

static _Noreturn void skip_all(void) {
    puts("skipped: no NVIDIA GPU");
    exit(77);
}

/* cuda.h turns each name into that of its latest version before it is quoted. */
#define QUOTE(name) #name
#define RESOLVE(name) resolve(library, QUOTE(name), &driver.name);

static void start_driver(void) {
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library) skip_all();
    GPU_DRIVER_FUNCTIONS(RESOLVE)
    CUresult started = driver.cuInit(0);
    if (started == CUDA_ERROR_NO_DEVICE || started == CUDA_ERROR_STUB_LIBRARY) skip_all();
    EXPECT_EQUAL(started, CUDA_SUCCESS);
}

static void open_gpu(void) {
    start_driver();
    EXPECT_CUDA(cuDeviceGet(&gpu.handle, 0));
    EXPECT_OK(gantry_device_open("cuda:0", &gpu.device));
    gpu.info.struct_size = sizeof gpu.info;
    EXPECT_OK(gantry_device_get_info(gpu.device, &gpu.info));
    EXPECT_OK(gantry_device_get_native(gpu.device, (void **)&gpu.context));
    EXPECT_OK(gantry_queue_create(gpu.device, &gpu.queue));
    printf("%s, %u compute units, %s\n", gpu.info.description, gpu.info.compute_units, gpu.info.driver);
}

void gpu_begin(void) {
    alarm(HANG_SECONDS);
    if (!gpu.queue) open_gpu();
    EXPECT_CUDA(cuCtxSetCurrent(NULL));
}

bool gpu_is_h100(void) {
    return strstr(gpu.info.description, "H100") && gpu.info.compute_units == 132;
}

gantry_kernel *gpu_load_kernel(const char *path, const char *name) {
    char full_path[4096];
    snprintf(full_path, sizeof full_path, TEST_SOURCE_DIR "/tests/%s", path);
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(gantry_program_load(gpu.device, full_path, NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, name, &kernel));
    gantry_program_release(program);
    return kernel;
}

uint32_t *gpu_allocate_words(uint64_t count) {
    void *words;
    EXPECT_OK(gantry_memory_allocate(gpu.device, GANTRY_MEMORY_DEVICE, count * sizeof(uint32_t), &words));
    EXPECT_OK(gantry_queue_fill(gpu.queue, words, "", 1, count * sizeof(uint32_t)));
    EXPECT_OK(gantry_queue_wait(gpu.queue));
    return words;
}

uint32_t gpu_read_word(gantry_queue *queue, const uint32_t *word) {
    uint32_t value = 0;
    EXPECT_OK(gantry_queue_copy(queue, &value, word, sizeof value));
    EXPECT_OK(gantry_queue_wait(queue));
    return value;
}

CUresult gpu_launch_raw(gantry_queue *queue, gantry_kernel *kernel, CUlaunchConfig config, bool cooperative,
                        uint32_t cluster, void **arguments) {
    void *function, *stream;
    EXPECT_OK(gantry_kernel_get_native(kernel, &function));
    EXPECT_OK(gantry_queue_get_native(queue, &stream));
    CUlaunchAttribute attributes[] = {
        {.id = CU_LAUNCH_ATTRIBUTE_COOPERATIVE, .value.cooperative = cooperative},
        {.id = CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION, .value.clusterDim = {cluster, 1, 1}}};
    config.hStream = stream;
    config.attrs = attributes;
    config.numAttrs = cluster ? 2 : 1;
    EXPECT_CUDA(cuCtxSetCurrent(gpu.context));
    CUresult result = driver.cuLaunchKernelEx(&config, function, arguments, NULL);
    EXPECT_CUDA(cuCtxSetCurrent(NULL));
    return result;
}
