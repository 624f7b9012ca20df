/* What the sanitizer prints because no call can return it. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cpu_fixture.h"

static const char overrun[] = "GANTRY_KERNEL void k(gantry_item item, uint32_t *data) { data[item.id[0]] = 1; }";

/* The standard error of a process that does this and then exits. It lasts until the next call. */
static const char *errors_of(const char *mode, void (*work)(void)) {
    static char text[1024];
    const char *path = test_write_file("errors", "");
    fflush(NULL);
    pid_t child = fork();
    if (child == 0) {
        setenv("GANTRY_CHECK", mode, 1);
        if (!freopen(path, "w", stderr)) _exit(1);
        work();
        exit(0);
    }
    int status;
    EXPECT(waitpid(child, &status, 0) == child && status == 0);
    FILE *file = fopen(path, "r");
    EXPECT(file);
    text[fread(text, 1, sizeof text - 1, file)] = '\0';
    fclose(file);
    return text;
}

/* These are static so that LeakSanitizer sees no leak of its own. */
static gantry_device *device;
static cpu_fixture fixture;

static void leak(void) {
    void *memory;
    gantry_device_open("cpu", &device);
    gantry_memory_allocate(device, GANTRY_MEMORY_DEVICE, 4000, &memory);
    gantry_memory_allocate(device, GANTRY_MEMORY_PINNED, 100, &memory);
    gantry_memory_allocate(device, GANTRY_MEMORY_DEVICE, 50000, &memory);
    gantry_memory_free(device, memory);
    gantry_device_release(device);
}

TEST(leaks_are_printed_at_exit) {
    static const char expected[] = "gantry: leak: cpu: 2 allocations never freed: 4100 bytes, the largest 4000\n";
    EXPECT_TEXT(errors_of("guards", leak), expected);
    EXPECT_TEXT(errors_of("full", leak), expected);
    EXPECT_TEXT(errors_of("off", leak), "");
}

static void launch_without_waiting(uint64_t offset) {
    fixture = open_fixture("cpu", "2", overrun);
    gantry_launch(fixture.queue, fixture.kernel,
                  &(gantry_launch_desc)GANTRY_LAUNCH(GANTRY_RANGE(1), .offset = {offset}, GANTRY_ARGS(fixture.data)));
    gantry_kernel_release(fixture.kernel);
    gantry_queue_release(fixture.queue);
    gantry_memory_free(fixture.device, fixture.data);
    gantry_device_release(fixture.device);
}

static void stay_within(void) {
    launch_without_waiting(FIXTURE_WORDS - 1);
}

static void stray(void) {
    launch_without_waiting(FIXTURE_WORDS);
}

TEST(findings_that_no_wait_returned_are_printed) {
    EXPECT_TEXT(errors_of("guards", stray), "gantry: cpu: no wait returned this:\nkernel 'k': write of 4 bytes, 0 past "
                                            "the end of argument 0 (4194304 bytes)\n");
    EXPECT_CONTAINS(errors_of("full", stray), "item (1048576, 0, 0): write of 4 bytes, 0 past the end of argument 0 "
                                              "(4194304 bytes), at user.c:2\n");
    EXPECT_TEXT(errors_of("guards", stay_within), "");
    EXPECT_TEXT(errors_of("full", stay_within), "");
}
