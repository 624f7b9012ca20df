/* Switching between stacks within one thread. */
#ifndef GANTRY_BACKEND_CPU_CONTEXT_H
#define GANTRY_BACKEND_CPU_CONTEXT_H

#include <stddef.h>
#include <stdint.h>

/* Marks each function that runs on a fiber. Sanitizers track one stack for each thread; kept out of these functions,
 * as they are out of kernels, they need to be told of no switch, and a fiber can be abandoned at any point. */
#if defined(__clang__) && __clang_major__ >= 14
#define GANTRY_CPU_ON_FIBER __attribute__((no_sanitize("address"), disable_sanitizer_instrumentation))
#else
#define GANTRY_CPU_ON_FIBER __attribute__((no_sanitize("address", "thread")))
#endif

/* A suspended context is a place on its own stack. It holds nothing else, so it needs no release. */
typedef struct gantry_cpu_context gantry_cpu_context;

/* A context whose first resumption calls `start`, which must never return. The stack's ends are multiples of 16. */
gantry_cpu_context *gantry_cpu_context_make(char *stack, size_t stack_bytes, void (*start)(uint64_t value));

/* Suspends the caller into `*suspended` and resumes `resumed`, whose own call to this function returns `value`. */
uint64_t gantry_cpu_context_switch(gantry_cpu_context **suspended, gantry_cpu_context *resumed, uint64_t value);

#endif
