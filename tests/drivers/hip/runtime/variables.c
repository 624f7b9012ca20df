/* Variables, as far as copies show them. The test driver runs no kernel, and its variables start as zeros. */
#include <string.h>

#include "../support/fixture.h"

static const char source[] = "__constant__ float weights[4] = {1, 2, 3, 4};\n"
                             "namespace stats { __device__ int counter; }\n"
                             "template <class T> __global__ void add(T *out) {\n"
                             "    *out = weights[threadIdx.x] + stats::counter++;\n"
                             "}\n"
                             "template __global__ void add(int *);\n";

/* The place of the first call of this name from `start` on, or the number of calls. */
static unsigned find_call(const char *part, unsigned start) {
    while (start < test_driver.call_count && !strstr(test_driver.calls[start], part)) start++;
    return start;
}

DRIVER_TEST(variables_are_written_and_read_and_an_instance_carries_them) {
    fixture_open();
    gantry_program *program;
    gantry_program_info info = GANTRY_INIT(gantry_program_info);
    EXPECT_OK(gantry_program_create(fixture.device, "add.hip", source, strlen(source), NULL, &program));
    EXPECT_OK(gantry_program_get_info(program, &info));
    EXPECT_EQUAL(info.variable_count, 2);
    int written = 42, found = 0;
    EXPECT_OK(gantry_queue_write_variable(fixture.queue, program, "stats::counter", 0, &written, sizeof written));
    EXPECT_OK(gantry_queue_write_variable(fixture.queue, program, "weights", 12, &written, sizeof written));
    EXPECT_ERROR(gantry_queue_write_variable(fixture.queue, program, "weights", 13, &written, 4), "out_of_bounds");

    EXPECT_OK(gantry_program_get_kernel(program, "add<float>", &fixture.kernels[fixture.kernel_count++]));
    fixture_launch(fixture.kernels[0], LAUNCH(GANTRY_RANGE(4), GANTRY_ARGS(fixture.data)));
    unsigned launch = find_call("LaunchKernel", 0);
    EXPECT(find_call("Memcpy", 0) < launch && find_call("Memcpy", launch) < test_driver.call_count);
    EXPECT_OK(gantry_queue_read_variable(fixture.queue, program, "stats::counter", 0, &found, sizeof found));
    EXPECT_OK(gantry_queue_wait(fixture.queue));
    EXPECT_EQUAL(found, written);
    gantry_program_release(program);
}
