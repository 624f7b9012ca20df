#include "fixture.h"

#include <stdlib.h>

#include "base/numbers.h"

struct fixture fixture;

void fixture_reset(void) {
    unsetenv("HSA_CU_MASK");
    test_driver_reset();
    fixture = (struct fixture){.info = GANTRY_INIT(gantry_device_info)};
}

void fixture_open(void) {
    EXPECT_OK(gantry_device_open("hip:1", &fixture.device));
    EXPECT_OK(gantry_device_get_info(fixture.device, &fixture.info));
    EXPECT_TEXT(fixture.info.description, TEST_DRIVER_NAME);
    EXPECT_OK(gantry_queue_create(fixture.device, &fixture.queue));
    EXPECT_OK(gantry_memory_allocate(fixture.device, GANTRY_MEMORY_DEVICE, FIXTURE_BYTES, &fixture.data));
}

/* Kernels go first, while their launches are still queued. */
void fixture_close(void) {
    while (fixture.kernel_count) gantry_kernel_release(fixture.kernels[--fixture.kernel_count]);
    gantry_queue_release(fixture.queue);
    if (fixture.data) EXPECT_OK(gantry_memory_free(fixture.device, fixture.data));
    gantry_device_release(fixture.device);
    EXPECT_TEXT(test_driver_audit(), "");
    fixture_reset();
}

gantry_kernel *fixture_kernel(const char *file, const char *name, const char *option) {
    gantry_program_options options = {.struct_size = sizeof options,
                                      .compiler_options = (const char *[]){option, NULL}};
    gantry_program *program;
    EXPECT(fixture.kernel_count < GANTRY_COUNT_OF(fixture.kernels));
    EXPECT_OK(gantry_program_load(fixture.device, file, &options, &program));
    EXPECT_OK(gantry_program_get_kernel(program, name, &fixture.kernels[fixture.kernel_count]));
    gantry_program_release(program);
    return fixture.kernels[fixture.kernel_count++];
}

const test_launch *fixture_launch(gantry_kernel *kernel, const gantry_launch_desc *launch) {
    void *stream;
    test_driver.call_count = test_driver.launch_count = 0;
    EXPECT_OK(gantry_launch(fixture.queue, kernel, launch));
    EXPECT_OK(gantry_queue_get_native(fixture.queue, &stream));
    EXPECT(test_driver.launch_count > 0 && test_driver.launches[0].stream == stream);
    return test_driver.launches;
}
