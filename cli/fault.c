#include "fault.h"

#include <fcntl.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <ucontext.h>
#include <unistd.h>

static const int signals[] = {SIGSEGV, SIGBUS};
enum { SIGNAL_COUNT = sizeof signals / sizeof *signals };

static struct sigaction earlier[SIGNAL_COUNT];
static bool watching, reports_json;
static int json_descriptor = -1; /* standard output, while that is set aside */
static char kernel_name[256];

static void put(const char *text) {
    if (write(!reports_json         ? STDERR_FILENO
              : json_descriptor < 0 ? STDOUT_FILENO
                                    : json_descriptor,
              text, strlen(text)) < 0)
        _exit(EXIT_FAILURE);
}

/* The stack pointer is then at the address that couldn't be reached, give or take a frame's first pages. */
static bool is_stack_overflow(const siginfo_t *info, const ucontext_t *context) {
    enum { NEAR_BYTES = 64 << 10 };
#if defined(__x86_64__)
    uintptr_t stack = (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
#elif defined(__aarch64__)
    uintptr_t stack = context->uc_mcontext.sp;
#else
    uintptr_t stack = UINTPTR_MAX / 2;
    (void)context;
#endif
    return (uintptr_t)info->si_addr + NEAR_BYTES - stack < (uintptr_t)2 * NEAR_BYTES;
}

/* The kernel may have damaged the heap, so this uses neither stdio nor the JSON writer. */
static void report_fault(int signal, siginfo_t *info, void *context) {
    (void)signal;
    static atomic_flag reported = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&reported)) pause();
    put(reports_json ? "{\"error\": {\"reason\": \"kernel_fault\", \"message\": \"" : "gantry: kernel_fault: ");
    put("kernel '");
    put(kernel_name);
    put(is_stack_overflow(info, context)
            ? "' overflowed its stack"
            : "' used a bad or misaligned address; check that each array is long enough for the launch");
    put(reports_json ? "\"}}\n" : "\n");
    _exit(EXIT_FAILURE);
}

/* JSON needs no escape for what is left. */
static void keep_name(const char *name) {
    size_t length = strnlen(name, sizeof kernel_name - 1);
    for (size_t i = 0; i < length; i++) {
        kernel_name[i] = name[i];
        if (name[i] < ' ' || name[i] > '~' || name[i] == '"' || name[i] == '\\') kernel_name[i] = '?';
    }
    kernel_name[length] = '\0';
}

void fault_watch_begin(const launch_target *target, bool as_json) {
    watching = strcmp(target->device_info.backend, "cpu") == 0;
    reports_json = as_json;
    if (as_json && (json_descriptor = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1)) >= 0)
        dup2(STDERR_FILENO, STDOUT_FILENO);
    keep_name(target->kernel_info.name);
    const struct sigaction action = {.sa_sigaction = report_fault, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int i = 0; watching && i < SIGNAL_COUNT; i++) sigaction(signals[i], &action, &earlier[i]);
}

void fault_watch_end(void) {
    for (int i = 0; watching && i < SIGNAL_COUNT; i++) sigaction(signals[i], &earlier[i], NULL);
    watching = false;
    if (json_descriptor < 0) return;
    fflush(stdout);
    dup2(json_descriptor, STDOUT_FILENO);
    close(json_descriptor);
    json_descriptor = -1;
}
