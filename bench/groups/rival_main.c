/* The process of one rival; see rival.h. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "cpu/opencl.h"
#include "groups/problems.h"
#include "groups/rival.h"
#include "support/check.h"
#include "support/settings.h"

extern const char bench_groups_source[];

struct settings settings;

static void reply(const void *data, size_t bytes) {
    if (send(RIVAL_SOCKET, data, bytes, MSG_NOSIGNAL) != (ssize_t)bytes) FAIL("the benchmark has ended");
}

/* A driver may copy an array that is less aligned. */
static void *allocate_pages(size_t bytes) {
    void *memory;
    CHECK_ZERO(posix_memalign(&memory, 4096, bytes));
    return memory;
}

static void serve(const opencl_cpu *driver, const char *name) {
    kernel_call call = {0};
    size_t current = PROBLEM_COUNT, wanted;
    while (recv(RIVAL_SOCKET, &wanted, sizeof wanted, MSG_WAITALL) == sizeof wanted && wanted < PROBLEM_COUNT) {
        if (wanted != current) {
            free(call.in);
            free(call.out);
            call = problem_describe(current = wanted);
            call.in = allocate_pages(call.in_bytes);
            call.out = allocate_pages(call.out_bytes);
            problem_check(current, &call, driver->run, name);
        }
        double milliseconds = problem_sample(&call, driver->run);
        reply(&milliseconds, sizeof milliseconds);
    }
    free(call.in);
    free(call.out);
}

int main(int argc, char **argv) {
    if (argc != 5) FAIL("bench runs this program, with a platform, a folder of drivers, threads, and quick or full");
    const char *platform = argv[1], *vendors = argv[2];
    settings.quick = strcmp(argv[4], "quick") == 0;
    if (*vendors) CHECK_ZERO(setenv("OCL_ICD_VENDORS", vendors, 1));
    const opencl_cpu *driver = opencl_cpu_open(platform, (uint32_t)strtoul(argv[3], NULL, 10), bench_groups_source);
    if (!driver) return EXIT_SUCCESS;

    rival_greeting greeting = {.threads = driver->threads};
    snprintf(greeting.name, sizeof greeting.name, "%s %.*s", strcmp(platform, POCL_PLATFORM) == 0 ? "PoCL" : "Intel",
             (int)strspn(driver->version, "0123456789."), driver->version);
    reply(&greeting, sizeof greeting);
    serve(driver, greeting.name);
    driver->close();
    return EXIT_SUCCESS;
}
