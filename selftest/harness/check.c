/* The life of one check: its device and queue, what it owns, and how it ends. */
#include "harness/check.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct owned {
    struct owned *earlier;
    void *object;
    void (*release)(void *object);
} owned;

static struct {
    const check_entry *entry;
    gantry_device *device;
    gantry_device_info info;
    gantry_queue *queue;
    owned *latest;
    char current_case[256];
    conformance_result result;
    jmp_buf end;
} running;

gantry_device *check_device(void) {
    return running.device;
}

const gantry_device_info *check_device_info(void) {
    return &running.info;
}

gantry_queue *check_queue(void) {
    return running.queue;
}

bool check_backend_is(const char *backend) {
    return strcmp(running.info.backend, backend) == 0;
}

const char *check_file(void) {
    return running.entry->file;
}

bool check_is_sanitized(void) {
    return running.info.flags & (GANTRY_DEVICE_CHECK_GUARDS | GANTRY_DEVICE_CHECK_FULL);
}

bool check_is_full(void) {
    return running.info.flags & GANTRY_DEVICE_CHECK_FULL;
}

uint32_t check_scale(uint32_t on_cpu, uint32_t elsewhere) {
    return check_backend_is("cpu") ? on_cpu : elsewhere;
}

void check_case(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(running.current_case, sizeof running.current_case, format, arguments);
    va_end(arguments);
}

void check_skip(const char *reason) {
    running.result.outcome = CONFORMANCE_SKIPPED;
    snprintf(running.result.message, sizeof running.result.message, "%s", reason);
    longjmp(running.end, 1);
}

void check_fail(const char *file, int line, const char *format, ...) {
    char *message = running.result.message;
    const char *slash = strrchr(file, '/');
    snprintf(message, sizeof running.result.message, "%s:%d: %s%s", slash ? slash + 1 : file, line,
             running.current_case, running.current_case[0] ? ": " : "");
    size_t used = strlen(message);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message + used, sizeof running.result.message - used, format, arguments);
    va_end(arguments);
    running.result.outcome = CONFORMANCE_FAILED;
    longjmp(running.end, 1);
}

void *check_own(void *object, void (*release)(void *object)) {
    owned *entry = malloc(sizeof *entry);
    if (!entry) {
        release(object);
        FAIL("the host is out of memory");
    }
    *entry = (owned){running.latest, object, release};
    running.latest = entry;
    return object;
}

static void release_entry(owned **link) {
    owned *entry = *link;
    *link = entry->earlier;
    entry->release(entry->object);
    free(entry);
}

void check_release(const void *object) {
    owned **link = &running.latest;
    while (*link && (*link)->object != object) link = &(*link)->earlier;
    EXPECT(*link);
    release_entry(link);
}

static void run_to_end(const check_entry *entry) {
    if (setjmp(running.end)) return;
    EXPECT_OK(gantry_device_get_info(running.device, &running.info));
    if (entry->mode) {
        running.device = check_open(entry->mode);
        EXPECT_OK(gantry_device_get_info(running.device, &running.info));
    }
    running.queue = check_new_queue(running.device);
    entry->run();
    EXPECT_OK(gantry_queue_wait(running.queue));
}

conformance_result check_run(const check_entry *entry, gantry_device *device) {
    memset(&running, 0, sizeof running);
    running.entry = entry;
    running.device = device;
    running.info.struct_size = sizeof running.info;
    run_to_end(entry);
    /* A check that failed may have left a copy to host memory in the queue. */
    if (running.queue) gantry_queue_wait(running.queue);
    while (running.latest) release_entry(&running.latest);
    return running.result;
}
