/* A device, a queue, one kernel and some memory, for the tests of the OpenCL back end. */
#ifndef TESTS_DRIVERS_OPENCL_SESSION_H
#define TESTS_DRIVERS_OPENCL_SESSION_H

#include "base/error.h"
#include "support/test.h"

#define CONFORMANCE_KERNELS TEST_SOURCE_DIR "/selftest/kernels/"
#define LAUNCH(...) (&(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))

enum { SESSION_WORDS = 1024 };

typedef struct session {
    gantry_device *device;
    gantry_device_info info;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *kernel;
    uint32_t *words;
} session;

/* Close it even if this fails. */
static inline gantry_status session_open(session *own, const char *device, const char *path, const char *kernel) {
    *own = (session){.info = GANTRY_INIT(gantry_device_info)};
    GANTRY_TRY(gantry_device_open(device, &own->device));
    GANTRY_TRY(gantry_device_get_info(own->device, &own->info));
    GANTRY_TRY(gantry_queue_create(own->device, &own->queue));
    GANTRY_TRY(gantry_memory_allocate(own->device, GANTRY_MEMORY_DEVICE, SESSION_WORDS * sizeof *own->words,
                                      (void **)&own->words));
    GANTRY_TRY(gantry_program_load(own->device, path, NULL, &own->program));
    return gantry_program_get_kernel(own->program, kernel, &own->kernel);
}

static inline void session_close(session *own) {
    if (own->words) gantry_memory_free(own->device, own->words);
    gantry_kernel_release(own->kernel);
    gantry_program_release(own->program);
    gantry_queue_release(own->queue);
    gantry_device_release(own->device);
}

#endif
