/* Memory stays flat over ten million launches. GANTRY_DEVICE chooses the device, which is otherwise the CPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "faults/support/failing.h"
#include "support/test.h"

enum { LAUNCHES = 10000000, WARM_UP = 200000, SIZES = 40, LAUNCHES_PER_EVENT = 1000 };

static const char source[] = "#include <gantry/kernel.h>\n"
                             "GANTRY_KERNEL void count(gantry_item item, GANTRY_GLOBAL uint32_t *total) {\n"
                             "    if (item.id[0] == 0) *total += 1;\n"
                             "}\n";

static int64_t resident_bytes(void) {
    gantry_buffer text = {0};
    EXPECT_OK(gantry_file_read("/proc/self/statm", 4096, &text));
    int64_t pages = strtoll(text.data + strcspn(text.data, " "), NULL, 10);
    gantry_buffer_free(&text);
    return pages * sysconf(_SC_PAGESIZE);
}

/* The range changes now and then, through more sizes than a thread keeps plans for. */
static void launch_many(gantry_queue *queue, gantry_kernel *kernel, uint32_t *total, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        gantry_launch_desc launch = GANTRY_LAUNCH(GANTRY_RANGE(1 + i / 100 % SIZES), GANTRY_ARGS(total));
        EXPECT_OK(gantry_launch(queue, kernel, &launch));
        if (i % LAUNCHES_PER_EVENT) continue;
        gantry_event *event;
        EXPECT_OK(gantry_queue_record_event(queue, &event));
        gantry_event_release(event);
    }
    EXPECT_OK(gantry_queue_wait(queue));
}

TEST(ten_million_launches) {
    gantry_device *device;
    gantry_queue *queue;
    gantry_program *program;
    gantry_kernel *kernel;
    uint32_t *total;
    setenv("GANTRY_DEVICE", "cpu", 0);
    EXPECT_OK(gantry_device_open(NULL, &device));
    EXPECT_OK(gantry_queue_create(device, &queue));
    EXPECT_OK(gantry_program_create(device, "count.c", source, strlen(source), NULL, &program));
    EXPECT_OK(gantry_program_get_kernel(program, "count", &kernel));
    EXPECT_OK(gantry_memory_allocate(device, GANTRY_MEMORY_SHARED, sizeof *total, (void **)&total));
    *total = 0;

    launch_many(queue, kernel, total, WARM_UP);
    int64_t bytes = resident_bytes();
    long blocks = failing_live_blocks();
    launch_many(queue, kernel, total, LAUNCHES);
    EXPECT_EQUAL(*total, WARM_UP + LAUNCHES);
    EXPECT_EQUAL(failing_live_blocks(), blocks);
    bytes = resident_bytes() - bytes;
    printf("resident memory grew by %jd bytes\n", (intmax_t)bytes);
#ifndef __SANITIZE_ADDRESS__ /* which holds on to freed blocks */
    EXPECT(bytes < 1 << 20);
#endif

    EXPECT_OK(gantry_memory_free(device, total));
    gantry_kernel_release(kernel);
    gantry_program_release(program);
    gantry_queue_release(queue);
    gantry_device_release(device);
}
