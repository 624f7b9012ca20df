#include "fault.h"

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define BAD_ADDRESS "the kernel used a bad address; check that each array is long enough for the launch"
#define TRAP "the kernel trapped"

static const struct {
    int signal;
    const char *message;
} faults[] = {{SIGSEGV, BAD_ADDRESS},
              {SIGBUS, BAD_ADDRESS},
              {SIGFPE, "the kernel divided an integer by zero, or the quotient overflowed"},
              {SIGILL, TRAP},
              {SIGTRAP, TRAP}};
enum { FAULT_COUNT = sizeof faults / sizeof *faults };

static struct sigaction earlier[FAULT_COUNT];
static bool watching, reports_json;

static void put(const char *text) {
    if (write(reports_json ? STDOUT_FILENO : STDERR_FILENO, text, strlen(text)) < 0) _exit(EXIT_FAILURE);
}

/* The kernel may have damaged the heap, so this uses neither stdio nor the JSON writer. */
static void report_fault(int signal) {
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reported)) pause();
    put(reports_json ? "{\"error\": {\"reason\": \"kernel_fault\", \"message\": \"" : "gantry: kernel_fault: ");
    for (int i = 0; i < FAULT_COUNT; i++)
        if (faults[i].signal == signal) put(faults[i].message);
    put(reports_json ? "\"}}\n" : "\n");
    _exit(EXIT_FAILURE);
}

void fault_watch_begin(const launch_target *target, bool as_json) {
    watching = strcmp(target->device_info.backend, "cpu") == 0;
    reports_json = as_json;
    const struct sigaction action = {.sa_handler = report_fault};
    for (int i = 0; watching && i < FAULT_COUNT; i++) sigaction(faults[i].signal, &action, &earlier[i]);
}

void fault_watch_end(void) {
    for (int i = 0; watching && i < FAULT_COUNT; i++) sigaction(faults[i].signal, &earlier[i], NULL);
    watching = false;
}
