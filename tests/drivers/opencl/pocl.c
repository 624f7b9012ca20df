/* Gantry beside the caller's own OpenCL, on a driver that runs kernels. */
#include <CL/cl.h>
#include <stdlib.h>

#include "session.h"

static session begin(const char *path, const char *kernel) {
    session own;
    EXPECT_OK(session_open(&own, "opencl:0", path, kernel));
    EXPECT_OK(gantry_queue_fill(own.queue, own.words, &(uint32_t){0}, 4, sizeof(uint32_t) * SESSION_WORDS));
    EXPECT_OK(gantry_queue_wait(own.queue));
    return own;
}

static uint32_t read_word(const session *own, size_t index) {
    uint32_t word;
    EXPECT_OK(gantry_queue_copy(own->queue, &word, own->words + index, sizeof word));
    EXPECT_OK(gantry_queue_wait(own->queue));
    return word;
}

static cl_context context_of(const session *own, cl_device_id *device) {
    void *context;
    EXPECT_OK(gantry_device_get_native(own->device, &context));
    EXPECT_EQUAL(clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof(cl_device_id), device, NULL), CL_SUCCESS);
    return context;
}

TEST(the_host_cannot_reach_variables) {
    static const char source[] = "constant int table[2] = {1, 2}; kernel void k(global int *i) { *i = table[*i]; }";
    session own = begin(CONFORMANCE_KERNELS "basics.c", "add");
    gantry_program *program;
    EXPECT_OK(gantry_program_create(own.device, "k.cl", source, sizeof source - 1, NULL, &program));
    EXPECT_ERROR(gantry_queue_read_variable(own.queue, program, "table", 0, own.words, 4), "unsupported");
    EXPECT_CONTAINS(gantry_last_error()->message, "pass a pointer instead");
    gantry_program_release(program);
    session_close(&own);
}

/* The caller's own event holds the launch back. */
TEST(a_wrapped_queue_keeps_the_callers_order) {
    session own = begin(CONFORMANCE_KERNELS "basics.c", "add");
    cl_device_id device;
    cl_context context = context_of(&own, &device);
    cl_command_queue native = clCreateCommandQueue(context, device, 0, NULL);
    cl_event gate = clCreateUserEvent(context, NULL);
    gantry_queue *wrapped;
    gantry_event *start, *done;
    EXPECT_OK(gantry_queue_wrap(own.device, native, &wrapped));
    EXPECT_OK(gantry_queue_record_event(wrapped, &start));
    EXPECT_EQUAL(clEnqueueBarrierWithWaitList(native, 1, &gate, NULL), CL_SUCCESS);
    EXPECT_OK(gantry_launch(wrapped, own.kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(own.words, 5U))));
    EXPECT_OK(gantry_queue_record_event(wrapped, &done));
    uint32_t complete;
    EXPECT_OK(gantry_event_is_complete(done, &complete));
    EXPECT(!complete);
    EXPECT_EQUAL(clSetUserEventStatus(gate, CL_COMPLETE), CL_SUCCESS);
    EXPECT_EQUAL(clFinish(native), CL_SUCCESS);
    EXPECT_EQUAL(read_word(&own, 0), 5);

    int64_t nanoseconds;
    EXPECT_OK(gantry_event_elapsed(start, done, &nanoseconds));
    EXPECT(nanoseconds > 0);
    gantry_event_release(start);
    gantry_event_release(done);
    gantry_queue_release(wrapped);
    clReleaseEvent(gate);
    EXPECT_EQUAL(clReleaseCommandQueue(native), CL_SUCCESS);
    session_close(&own);
}

TEST(unsuitable_queues_are_refused) {
    session own = begin(CONFORMANCE_KERNELS "basics.c", "add");
    cl_device_id device;
    cl_context context = context_of(&own, &device), other = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    cl_command_queue foreign = clCreateCommandQueue(other, device, 0, NULL);
    cl_command_queue unordered = clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    gantry_queue *wrapped;
    EXPECT_ERROR(gantry_queue_wrap(own.device, NULL, &wrapped), "invalid_argument", "no default queue");
    EXPECT_ERROR(gantry_queue_wrap(own.device, foreign, &wrapped), "wrong_device", "another context");
    EXPECT_ERROR(gantry_queue_wrap(own.device, unordered, &wrapped), "unsupported", "out of order");
    clReleaseCommandQueue(unordered);
    clReleaseCommandQueue(foreign);
    clReleaseContext(other);
    session_close(&own);
}

TEST(the_native_kernel_has_arguments_of_its_own) {
    test_write_file("amount.h", "#define AMOUNT amount\n");
    session own = begin(test_write_file("add.cl", "#include \"amount.h\"\n"
                                                  "kernel void add(global uint *p, uint amount) { *p += AMOUNT; }"),
                        "add");
    void *native;
    EXPECT_OK(gantry_kernel_get_native(own.kernel, &native));
    for (int i = 0; i < 2; i++) {
        EXPECT_OK(gantry_launch(own.queue, own.kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(own.words, 5U))));
        EXPECT_EQUAL(clSetKernelArg(native, 1, sizeof(cl_uint), &(cl_uint){1000}), CL_SUCCESS);
    }
    EXPECT_EQUAL(read_word(&own, 0), 10);
    session_close(&own);
}

/* The groups would be resident together, but PoCL wouldn't make them wait. */
static void expect_no_device_barrier(const session *own, gantry_program *program) {
    gantry_kernel *meet;
    EXPECT_OK(gantry_program_get_kernel(program, "meet", &meet));
    EXPECT_ERROR(gantry_launch(own->queue, meet, LAUNCH(GANTRY_GROUPS(1), .flags = GANTRY_LAUNCH_COOPERATIVE)),
                 "unsupported", "device scope");
    gantry_kernel_release(meet);
}

TEST(spirv_runs_where_the_device_takes_it) {
    session own = begin(CONFORMANCE_KERNELS "basics.c", "add");
    gantry_program *program;
    gantry_status status =
        gantry_program_load(own.device, TEST_BINARY_DIR "/tests/drivers/opencl/reverse.spv", NULL, &program);
    if (strtol(own.info.driver, NULL, 10) < 7 && status != GANTRY_OK) {
        EXPECT_ERROR(status, "unsupported", "SPIR-V");
    } else {
        gantry_kernel *reverse;
        EXPECT_OK(status);
        EXPECT_OK(gantry_program_get_kernel(program, "reverse", &reverse));
        EXPECT_OK(gantry_launch(own.queue, own.kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(own.words, 5U))));
        EXPECT_OK(
            gantry_launch(own.queue, reverse,
                          LAUNCH(GANTRY_GROUPS(1), .group_size = {8}, .scratch_bytes = 32, GANTRY_ARGS(own.words))));
        EXPECT_EQUAL(read_word(&own, 7), 5);
        gantry_kernel_release(reverse);
        expect_no_device_barrier(&own, program);
    }
    gantry_program_release(program);
    session_close(&own);
}

/* Two handles launch all the groups that fit, while a third keeps the device's threads busy. */
TEST(cooperative_launches_of_several_handles_take_turns) {
    enum { ROUNDS = 50 };
    session sessions[] = {begin(CONFORMANCE_KERNELS "cooperative.c", "end_on_barrier"),
                          begin(CONFORMANCE_KERNELS "cooperative.c", "end_on_barrier")};
    session busy = begin(CONFORMANCE_KERNELS "basics.c", "write_slowly");
    uint32_t groups = busy.info.compute_units;
    for (uint32_t i = 0; i < 2 * ROUNDS; i++) {
        const session *own = &sessions[i % 2];
        EXPECT_OK(gantry_launch(busy.queue, busy.kernel, LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(busy.words, 100000U))));
        EXPECT_OK(gantry_launch(own->queue, own->kernel,
                                LAUNCH(GANTRY_MAX_GROUPS, .group_size = {2}, .flags = GANTRY_LAUNCH_COOPERATIVE,
                                       GANTRY_ARGS((i / 2 + 1) * groups, own->words))));
    }
    for (int i = 0; i < 2; i++) {
        EXPECT_EQUAL(read_word(&sessions[i], 0), ROUNDS * groups);
        EXPECT_EQUAL(read_word(&sessions[i], 1), 0);
        session_close(&sessions[i]);
    }
    session_close(&busy);
}
