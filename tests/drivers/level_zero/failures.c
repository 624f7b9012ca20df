/* A test driver that fails, and a process that forks or ends. */
#include <dlfcn.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../cuda/support/seams.h"
#include "base/error.h"
#include "support/driver_test.h"

static void expect_in_a_child(bool (*holds)(void)) {
    pid_t child = fork();
    if (child == 0) _exit(!holds());
    int status = -1;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
}

static bool is_absent_and_hides_nothing(const char *reason) {
    gantry_device *device;
    return gantry_device_open("level-zero:0", &device) == GANTRY_ERROR_NOT_FOUND &&
           strstr(gantry_last_error()->message, reason) && gantry_device_open("cpu", &device) == GANTRY_OK;
}

static bool without_a_loader(void) {
    seams.absent = "libze_loader";
    return is_absent_and_hides_nothing("loader is not installed");
}

static bool with_a_loader_that_is_too_old(void) {
    seams.absent = "zeCommandListCreateImmediate";
    return is_absent_and_hides_nothing("lacks zeCommandListCreateImmediate");
}

static bool with_a_broken_driver(void) {
    inject("zeDeviceGet", ZE_RESULT_ERROR_UNKNOWN);
    return is_absent_and_hides_nothing("doesn't start: ZE_RESULT_ERROR_UNKNOWN");
}

static bool without_a_compiler(void) {
    gantry_device *device;
    gantry_program *program;
    seams.absent = "libocloc";
    setenv("PATH", test_directory(), 1);
    return gantry_device_open("level-zero:0", &device) == GANTRY_OK &&
           gantry_program_load(device, KERNELS "native.cl", NULL, &program) != GANTRY_OK &&
           strcmp(gantry_last_error()->reason, "compiler_not_found") == 0;
}

static bool compiles(void) {
    gantry_device *device;
    gantry_program *program;
    gantry_program_options options = {.struct_size = sizeof options, .flags = GANTRY_PROGRAM_NO_CACHE};
    return gantry_device_open("level-zero:0", &device) == GANTRY_OK &&
           gantry_program_load(device, KERNELS "native.cl", &options, &program) == GANTRY_OK;
}

static bool with_a_compiler_that_is_off_the_path(void) {
    setenv("PATH", test_directory(), 1);
    return compiles();
}

static bool with_a_compiler_that_is_only_on_the_path(void) {
    seams.absent = "libocloc";
    return compiles();
}

static char *page;
static atomic_bool has_compiled;

static void open_page(int signal) {
    (void)signal;
    mprotect(page, 1, PROT_READ | PROT_WRITE);
}

static void *take_faults(void *count) {
    for (; !has_compiled; ++*(unsigned *)count) {
        mprotect(page, 1, PROT_NONE);
        *(volatile char *)page = 1;
        usleep(100);
    }
    return NULL;
}

/* Intel's driver moves shared memory to the host in just this way. */
static bool while_a_thread_takes_page_faults(void) {
    pthread_t thread;
    unsigned count = 0;
    page = mmap(NULL, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = open_page}, NULL);
    if (pthread_create(&thread, NULL, take_faults, &count)) return false;
    bool compiled = compiles();
    has_compiled = true;
    pthread_join(thread, NULL);
    return compiled && count > 0;
}

static void release_late(void) {
    unsigned calls = test_driver.call_count;
    bool refused = gantry_queue_wait(fixture.queue) == GANTRY_ERROR_DEVICE;
    fixture_close();
    _exit(!refused || test_driver.call_count != calls);
}

static bool releasing_after_the_loader_has_ended(void) {
    atexit(release_late);
    fixture_open();
    gantry_queue_fill(fixture.queue, allocate_memory(GANTRY_MEMORY_DEVICE, 1), "", 1, 1);
    exit(1);
}

/* This comes first: the library opens the loader once, so each child must be the first to. */
TEST(each_start_and_end) {
    test_driver_reset();
    expect_in_a_child(without_a_loader);
    expect_in_a_child(with_a_loader_that_is_too_old);
    expect_in_a_child(with_a_broken_driver);
    expect_in_a_child(without_a_compiler);
    expect_in_a_child(with_a_compiler_that_is_off_the_path);
    expect_in_a_child(with_a_compiler_that_is_only_on_the_path);
    expect_in_a_child(while_a_thread_takes_page_faults);
    expect_in_a_child(releasing_after_the_loader_has_ended);
}

static bool after_a_fork(void) {
    return is_absent_and_hides_nothing("before a fork");
}

DRIVER_TEST(a_child_cannot_use_the_parents_driver) {
    fixture_open();
    expect_in_a_child(after_a_fork);
}

DRIVER_TEST(a_module_that_the_driver_rejects_has_its_log) {
    gantry_program *program;
    fixture_open();
    EXPECT_ERROR(
        gantry_program_load(fixture.device, test_write_file("bad.cl", "kernel void unbuildable() {}"), NULL, &program),
        "invalid_program", "bad.cl", "MODULE_BUILD_FAILURE", "the test driver rejects this module");
}

DRIVER_TEST(a_lost_device_is_a_kernel_fault_and_is_still_released) {
    fixture_open();
    gantry_kernel *kernel = portable_kernel("scale");
    gantry_launch_desc launch =
        GANTRY_LAUNCH(GANTRY_RANGE(1), GANTRY_ARGS(1.0F, allocate_memory(GANTRY_MEMORY_DEVICE, 4)));
    EXPECT_OK(gantry_launch(fixture.queue, kernel, &launch));
    test_driver.lost = true;
    EXPECT_ERROR(gantry_queue_wait(fixture.queue), "kernel_fault", "DEVICE_LOST");
    EXPECT_ERROR(gantry_launch(fixture.queue, kernel, &launch), "kernel_fault");
}

typedef struct made {
    gantry_device *device;
    gantry_queue *queues[2];
    gantry_program *programs[2];
    gantry_kernel *kernels[2];
    gantry_event *event;
    void *data;
} made;

static gantry_status use_everything(made *all) {
    void *native;
    GANTRY_TRY(gantry_device_open("level-zero:0", &all->device));
    GANTRY_TRY(gantry_memory_allocate(all->device, GANTRY_MEMORY_SHARED, 64, &all->data));
    for (int i = 0; i < 2; i++) {
        gantry_launch_desc launch =
            GANTRY_LAUNCH(GANTRY_RANGE(448), GANTRY_ARGS(all->data), COOPERATIVE, .scratch_bytes = 4096);
        GANTRY_TRY(gantry_queue_create(all->device, &all->queues[i]));
        GANTRY_TRY(
            gantry_program_load(all->device, i ? KERNELS "native.cl" : KERNELS "portable.c", NULL, &all->programs[i]));
        GANTRY_TRY(gantry_program_get_kernel(all->programs[i], i ? "k" : "meet", &all->kernels[i]));
        GANTRY_TRY(gantry_queue_fill(all->queues[i], all->data, "01234567", 8, 32));
        GANTRY_TRY(gantry_launch(all->queues[i], all->kernels[i], &launch));
    }
    GANTRY_TRY(gantry_kernel_get_native(all->kernels[1], &native));
    GANTRY_TRY(gantry_queue_record_event(all->queues[1], &all->event));
    GANTRY_TRY(gantry_event_wait(all->event));
    GANTRY_TRY(gantry_queue_follow_event(all->queues[0], all->event));
    GANTRY_TRY(gantry_queue_get_native(all->queues[0], &native));
    GANTRY_TRY(gantry_queue_copy(all->queues[0], (char *)all->data + 32, all->data, 32));
    return gantry_queue_wait(all->queues[0]);
}

/* Goes as far as it can, and releases all that it got. The releases neither fail nor stay in the record. */
static gantry_status use_and_release(void) {
    made all = {0};
    gantry_status status = use_everything(&all);
    test_driver.injected.call = NULL;
    unsigned calls = test_driver.call_count;
    gantry_event_release(all.event);
    for (int i = 0; i < 2; i++) {
        gantry_kernel_release(all.kernels[i]);
        gantry_program_release(all.programs[i]);
        gantry_queue_release(all.queues[i]);
    }
    if (all.data) EXPECT_OK(gantry_memory_free(all.device, all.data));
    gantry_device_release(all.device);
    test_driver.call_count = calls;
    return status;
}

TEST(any_call_may_fail_and_nothing_leaks) {
    static struct test_driver whole;
    for (int i = 0; i < 2; i++) { /* the first run may also start the driver, and compile */
        test_driver_reset();
        EXPECT_OK(use_and_release());
    }
    whole = test_driver;
    EXPECT(whole.call_count > 50);
    for (unsigned i = 0; i < whole.call_count; i++) {
        const char *call = whole.calls[i];
        test_driver_reset();
        inject(call, ZE_RESULT_ERROR_UNKNOWN);
        for (unsigned j = 0; j < i; j++) test_driver.injected.passes += whole.calls[j] == call;
        gantry_status status = use_and_release();
        if (*test_driver_audit()) FAIL("after call %u, %s, failed: %s", i, call, test_driver_audit());
        if (status == GANTRY_OK) FAIL("call %u, %s, failed unnoticed", i, call);
        EXPECT_CONTAINS(gantry_last_error()->message, "ZE_RESULT_ERROR_UNKNOWN");
    }
}

DRIVER_TEST(the_loaders_validation_is_in_between) {
    fixture_open();
    __typeof__(zeContextDestroy) *destroy;
    *(void **)&destroy = dlsym(dlopen("libze_loader.so.1", RTLD_NOW | RTLD_NOLOAD), "zeContextDestroy");
    EXPECT_EQUAL(destroy(NULL), ZE_RESULT_ERROR_INVALID_NULL_HANDLE);
}

TEST(the_test_driver_notices_misuse) {
    void *context;
    test_driver_reset();
    fixture_open();
    EXPECT_OK(gantry_device_get_native(fixture.device, &context));
    char *data = allocate_memory(GANTRY_MEMORY_DEVICE, 1);
    ze_command_list_handle_t list = test_driver_create_list(context);
    test_driver_fill(list, data, 0, 1);
    test_driver_fill(list, data, 0, 1);
    EXPECT_CONTAINS(test_driver_audit(), "needs_barrier");
    test_driver.lost = true;
    fixture_close();
}
