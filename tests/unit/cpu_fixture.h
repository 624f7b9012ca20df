/* What the tests of the CPU device share: a device with one queue, one kernel and a zeroed buffer. */
#ifndef TESTS_UNIT_CPU_FIXTURE_H
#define TESTS_UNIT_CPU_FIXTURE_H

#include <stdlib.h>
#include <string.h>

#include "base/buffer.h"
#include "support/test.h"

typedef struct cpu_fixture {
    gantry_device *device;
    gantry_queue *queue;
    gantry_kernel *kernel;
    uint32_t *data;
} cpu_fixture;

enum { FIXTURE_WORDS = 1 << 20 };

/* Compiles `source` as "user.c". Its first line is line 2. */
static inline gantry_status create_program(gantry_device *device, const char *source, uint32_t flags,
                                           const char *const *compiler_options, gantry_program **program) {
    gantry_buffer text = {0};
    gantry_buffer_format(&text, "#include <gantry/kernel.h>\n%s\n", source);
    gantry_program_options options = GANTRY_INIT(gantry_program_options);
    options.flags = flags;
    options.compiler_options = compiler_options;
    gantry_status status = gantry_program_create(device, "user.c", text.data, text.size, &options, program);
    gantry_buffer_free(&text);
    return status;
}

/* The source's kernel named "k". */
static inline gantry_kernel *create_kernel(gantry_device *device, const char *source, uint32_t flags) {
    gantry_program *program;
    gantry_kernel *kernel;
    EXPECT_OK(create_program(device, source, flags, NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "k", &kernel));
    gantry_program_release(program);
    return kernel;
}

/* `threads` is fixed so that a test takes the same paths on any machine. `source` may be NULL. */
static inline cpu_fixture open_fixture(const char *name, const char *threads, const char *source) {
    cpu_fixture fixture = {0};
    void *data;
    setenv("GANTRY_CPU_THREADS", threads, 1);
    EXPECT_OK(gantry_device_open(name, &fixture.device));
    EXPECT_OK(gantry_queue_create(fixture.device, &fixture.queue));
    EXPECT_OK(gantry_memory_allocate(fixture.device, GANTRY_MEMORY_SHARED, FIXTURE_WORDS * sizeof(uint32_t), &data));
    fixture.data = memset(data, 0, FIXTURE_WORDS * sizeof(uint32_t));
    if (source) fixture.kernel = create_kernel(fixture.device, source, 0);
    return fixture;
}

static inline void close_fixture(cpu_fixture *fixture) {
    EXPECT_OK(gantry_memory_free(fixture->device, fixture->data));
    gantry_kernel_release(fixture->kernel);
    gantry_queue_release(fixture->queue);
    gantry_device_release(fixture->device);
}

/* Launches the fixture's kernel, and gives the status of the wait. */
static inline gantry_status run_launch(const cpu_fixture *fixture, const gantry_launch_desc *launch) {
    EXPECT_OK(gantry_launch(fixture->queue, fixture->kernel, launch));
    return gantry_queue_wait(fixture->queue);
}
#define RUN(fixture, ...) run_launch(&(fixture), &(gantry_launch_desc)GANTRY_LAUNCH(__VA_ARGS__))

#endif
